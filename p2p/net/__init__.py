"""Transport alone: finding peers, and authenticated connections to them. It knows no lobby, store or game."""
