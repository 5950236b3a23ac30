"""Pokeruno on the full screen."""
