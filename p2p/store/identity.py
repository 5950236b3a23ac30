"""The user's lasting keys, and the locks that give each seat to one process."""

import contextlib
import os
import secrets
from collections.abc import Collection
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from p2p.errors import UserError
from p2p.hashing import derive
from p2p.log.signing import Signer
from p2p.store import home

MAX_IDENTITIES = 32
CREATION_TIMEOUT_S = 30


def identity(number: int = 0) -> Signer:
    """The user's identity. Further numbers serve further seats at one table, from one home folder."""
    first = _load_or_create(home.data_folder() / "identity.json")
    return Signer(derive(first.secret, "further-identity", number)[:32]) if number else first


def lock_seat(table: bytes, key: bytes) -> BaseFileLock | None:
    """The lock on a key at a table, or None if another process has it. It ends with the process."""
    path = home.data_folder() / "locks" / f"{table.hex()}-{key[:8].hex()}"
    lock = FileLock(path, thread_local=False)
    with home.writing(path):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
    return lock


def free_identity(table: bytes, taken: Collection[bytes] = ()) -> tuple[Signer, BaseFileLock]:
    """An identity that is not in use at the table, and its lock.

    `taken` holds the key of whoever answered our call, and any of our keys that were found in use there. The
    latter means that a copy of this home folder is at the table. The copy may be choosing again at this
    moment, so the search then starts at a random identity, to keep the two from choosing the same one.
    """
    start = secrets.randbelow(MAX_IDENTITIES) if len(taken) > 1 else 0
    for number in range(start, start + MAX_IDENTITIES):
        signer = identity(number % MAX_IDENTITIES)
        if signer.key not in taken and (lock := lock_seat(table, signer.key)):
            return signer, lock
    raise UserError(f"{MAX_IDENTITIES} processes with this home folder are at that table already.")


def identity_with(key: bytes) -> Signer:
    for number in range(MAX_IDENTITIES):
        if (signer := identity(number)).key == key:
            return signer
    raise UserError("That match was played with another identity than the one in this home folder.")


def _load_or_create(path: Path) -> Signer:
    if not os.path.lexists(path):
        with home.writing(path), FileLock(path.with_suffix(".lock"), timeout=CREATION_TIMEOUT_S):
            if not os.path.lexists(path):
                signer = Signer(secrets.token_bytes(32))
                home.write(path, {"secret": signer.secret.hex(), "key": signer.key.hex()})
    try:
        fields = home.read(path) or {}
        signer = Signer(bytes.fromhex(fields["secret"]))
        if signer.key.hex() != fields["key"]:
            raise ValueError("the secret does not fit the key")
    except (home.Damaged, KeyError, TypeError, ValueError) as error:
        cause = error if isinstance(error, home.Damaged) else f"{path} is damaged."
        raise UserError(
            f"{cause} It holds your identity, so it was left as it is. Restore it from a backup, "
            "or move it away to get a new key, which your friends will be warned of."
        ) from None
    with contextlib.suppress(OSError):
        if path.stat().st_mode & 0o077:  # As after a copy from a backup.
            path.chmod(0o600)
    return signer
