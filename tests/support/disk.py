"""A disk that fills up, and that loses or garbles unsynced bytes when the power goes."""

import errno


class PowerCut(BaseException):
    pass


class Disk:
    def __init__(self, rng):
        self.rng = rng
        self.full = False
        self.operations_left = None
        """The power goes during the write or sync that takes this to zero."""
        self.log, self.keys = File(self, "log"), File(self, "keys")

    def operate(self):
        if self.operations_left is not None:
            self.operations_left -= 1
            if self.operations_left <= 0:
                self.operations_left = None
                raise PowerCut

    def lose_power(self):
        for file in (self.log, self.keys):
            tail = file.data[file.synced :]
            tail = tail[: self.rng.choice([0, len(tail), self.rng.randint(0, len(tail))])]
            if self.rng.random() < 0.3:
                start = self.rng.randint(0, len(tail))
                end = self.rng.randint(start, len(tail))
                tail[start:end] = bytes(end - start)
            file.data[file.synced :] = tail
            file.synced = len(file.data)


class File:
    def __init__(self, disk, name):
        self.disk, self.name = disk, name
        self.data, self.synced = bytearray(), 0

    def read(self):
        return bytes(self.data)

    def append(self, data):
        if self.disk.full:
            self.data += data[: self.disk.rng.randrange(len(data))]
            raise OSError(errno.ENOSPC, "No space left on device")
        self.data += data
        self.disk.operate()

    def sync(self):
        self.disk.operate()
        self.synced = len(self.data)

    def cut(self, size, *, keep_copy=False):
        del self.data[size:]
        self.synced = min(self.synced, size)

    def holds_durably(self, raw):
        return self.data.rfind(raw, 0, self.synced) >= 0
