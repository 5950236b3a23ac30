"""A file of framed records that only grows, and that can be mended after a failed write."""

from collections.abc import Sequence
from typing import Protocol

from p2p.log.framing import frame


class File(Protocol):
    """Any method may raise OSError. After a crash, what was not synced may be lost or garbled."""

    name: str

    def read(self) -> bytes:
        """Everything; nothing if the file does not exist."""

    def append(self, data: bytes) -> None: ...

    def sync(self) -> None: ...

    def cut(self, size: int, *, keep_copy: bool = False) -> None: ...


class Journal:
    def __init__(self, file: File, size: int) -> None:
        """The file's first `size` bytes are sound and synced, and there are no more."""
        self.file = file
        self.size = size
        self._synced = size
        self._unsynced: list[bytes] = []
        self._written = 0
        self._doubtful = False

    def add(self, raws: Sequence[bytes], heading: bytes = b"") -> None:
        if data := heading + b"".join(map(frame, raws)):
            self._unsynced.append(data)
            self.size += len(data)

    def flush(self, *, sync: bool) -> None:
        # After a failure the system may have dropped any unsynced page, so all of them are written again.
        if self._doubtful:
            self.file.cut(self._synced)
            self._written = 0
        self._doubtful = True
        if self._written < len(self._unsynced):
            self.file.append(b"".join(self._unsynced[self._written :]))
            self._written = len(self._unsynced)
        if sync and self._unsynced:
            self.file.sync()
            self._synced, self._unsynced, self._written = self.size, [], 0
        self._doubtful = False
