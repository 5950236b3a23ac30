"""The real disk: files that only grow, such as a game's log and keys, and files that are replaced whole."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


class AppendFile:
    """Nothing is created until the first write. A secret file can be read by its owner alone."""

    def __init__(self, path: Path, *, secret: bool) -> None:
        self.path = path
        self.name = str(path)
        self._secret = secret
        self._file: io.FileIO | None = None
        self._folder_synced = False
        self._deleted = False

    def read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""

    def append(self, data: bytes) -> None:
        if self._deleted:
            return
        with self._open() as file:
            rest = memoryview(data)
            while rest:
                rest = rest[file.write(rest) :]

    def sync(self) -> None:
        if self._deleted:
            return
        with self._open() as file:
            sync(file.fileno())
        if not self._folder_synced:
            sync_folder(self.path.parent)
            self._folder_synced = True

    def cut(self, size: int, *, keep_copy: bool = False) -> None:
        if self._deleted:
            return
        if keep_copy:
            names = (self.path.with_name(f"{self.path.name}.damaged-{n}") for n in range(1, 1000))
            free = (name for name in names if not name.exists())
            shutil.copy(self.path, next(free, f"{self.path}.damaged"))
        with self._open() as file:
            file.truncate(size)

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def delete(self) -> None:
        """Later writes go nowhere. The file is closed first, since Windows cannot delete an open one."""
        self.close()
        self._deleted = True
        self.path.unlink(missing_ok=True)

    @contextmanager
    def _open(self) -> Iterator[io.FileIO]:
        try:
            if self._file is None:
                self.path.parent.mkdir(mode=0o700 if self._secret else 0o777, parents=True, exist_ok=True)
                mode = 0o600 if self._secret else 0o666
                self._file = io.FileIO(self.path, "a", opener=lambda path, flags: os.open(path, flags, mode))
            yield self._file
        except OSError as error:
            error.filename = error.filename or self.name
            raise


def replace_file(path: Path, data: bytes, *, secret: bool = False) -> None:
    """Give a file this content, or raise OSError and leave it as it was.

    A symbolic link stays a link, and its target gets the content. A secret file can be read by its owner
    alone. Any other keeps the permissions that it had, and is not replaced if they forbid writing.
    """
    if path.exists() and not path.is_file():  # A device or a pipe must stay what it is.
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    keeps_mode = not secret and target.exists()
    if keeps_mode and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    with new_draft(target.parent, secret=secret) as draft:
        with draft:
            if keeps_mode:
                shutil.copymode(target, draft.name)
            draft.write(data)
            draft.flush()
            sync(draft.fileno())
        os.replace(draft.name, target)
    sync_folder(target.parent)


@contextmanager
def new_draft(folder: Path, *, secret: bool) -> Iterator[io.BufferedWriter]:
    """A file that is deleted unless it is renamed. On Windows, `tempfile` hangs in an unwritable folder."""
    name = folder / f".draft-{os.urandom(8).hex()}"
    mode = 0o600 if secret else 0o666
    try:
        with open(name, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as draft:
            yield draft
    finally:
        with suppress(OSError):
            name.unlink()


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # On macOS, plain fsync leaves the data in the drive's cache. Some file systems lack F_FULLFSYNC.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a new file's name last. Windows and some file systems cannot, and need not."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
