"""The rules of the games, and their bots. Private: the supported API is in docs/api.md."""

__all__: list[str] = []
