"""Dvorak Poker, by mp122984. The rules are in rules.md."""
