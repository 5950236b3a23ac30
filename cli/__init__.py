"""Commands and screens. Private: the supported command line is in docs/commands.md."""

__all__: list[str] = []
