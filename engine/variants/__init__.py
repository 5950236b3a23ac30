"""Variants: a game's rules as a table has rewritten them, in sentences. Nothing here names a game."""
