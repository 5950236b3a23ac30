"""Verifying and replaying logs, with no secret and no network."""
