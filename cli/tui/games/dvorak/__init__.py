"""Dvorak Poker on the full screen."""
