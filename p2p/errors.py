"""What can go wrong, by whose fault."""


class UserError(Exception):
    """Something that the user can understand and perhaps mend. The message is a whole explanation."""


class ProtocolError(Exception):
    """Bytes from a peer or a file break the protocol. The message says how."""


class Unreadable(UserError):
    """It is no log, or it comes from a newer version."""
