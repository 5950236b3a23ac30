"""What can go wrong, by whose fault."""

import errno
import os


class UserError(Exception):
    """Something that the user can understand and perhaps mend. The message is a whole explanation."""


class ProtocolError(Exception):
    """Bytes from a peer or a file break the protocol. The message says how."""


class Unreadable(UserError):
    """It is no log, or it comes from a newer version."""


def cause_of(error: OSError) -> str:
    """Why the system refused, as the end of a sentence."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    if isinstance(error, FileNotFoundError) and not os.path.isabs(str(error.filename or "")):
        try:
            os.getcwd()
        except FileNotFoundError:
            return "the current folder has been deleted"
    reason = error.strerror or str(error) or type(error).__name__
    return reason[:1].lower() + reason[1:].rstrip(".")
