"""What can go wrong, by whose fault."""


class Trouble(Exception):
    """Something that the user can understand and perhaps mend. The message says it all."""


class Invalid(Exception):
    """Bytes from a peer or a file break the protocol. The message says how."""


class Unreadable(Trouble):
    """It is no log, or it comes from a newer version."""
