"""Gathering players, and an evening of games between them. No sockets."""
