"""Storage: keeping a game on disk, and getting it back after a crash (protocol.md, section 11).

A seat has two files. The log is public. The key file is private, and holds the seat's secrets and a copy of
every record that it has signed.

The invariant is that a record of ours is synced to both before it is sent. Otherwise a power cut could make
the seat forget a move that the others hold, and sign a different one for the same step, which is proof of
cheating (section 9). The log is synced first, so it is never behind the key file unless someone put back an
older copy; the node then signs nothing until its peers have filled the gap. The one exception is a shuffle of
the deck, which is sent once it is in the key file, so that the others can check it while we do.

Other seats' records need no sync of their own, since their authors can send them again.
"""

import io

from p2p.deck.parallel import with_parallel_proofs
from p2p.errors import ProtocolError, UserError
from p2p.lockstep.journal import File, Journal
from p2p.lockstep.keyring import Keyring
from p2p.log import records
from p2p.log.framing import LOG_HEADING, MAX_LOG_BYTES, Torn, frame, read_frames
from p2p.log.machine import Machine
from p2p.log.records import Record
from p2p.progress import Progress


class Storage:
    def __init__(self, keyring: Keyring, file: File | None, progress: Progress) -> None:
        """Takes up whatever sound records the file has, and drops a torn or damaged tail."""
        self.machine = Machine(keyring.terms)
        self._keyring = keyring
        self._journal: Journal | None = None
        self._queued = 0 if file is None else self._load(file, progress)
        self._must_sync = True
        self.saved = 0
        """How many records are in the log, and synced if they are ours. Only these may be sent."""

    def _load(self, file: File, progress: Progress) -> int:
        terms = self._keyring.terms
        data, start = file.read(), LOG_HEADING + frame(terms.encode())
        if not data.startswith(start):
            if not start.startswith(data.rstrip(b"\0")):
                raise UserError(f"{file.name} is not the log of this game, or its beginning is damaged.")
            file.cut(0)
            self._journal = Journal(file, 0)
            self._journal.add([terms.encode()], LOG_HEADING)
            return 0

        def take_up() -> tuple[Machine, int, int, bool]:
            machine, count, size = Machine(terms), 0, len(start)
            try:
                for raw in read_frames(io.BytesIO(data[size:])):
                    machine.offer(records.read(raw, terms))
                    if count >= len(machine.kept) or machine.kept[count].raw != raw:
                        break
                    count, size = count + 1, size + len(frame(raw))
                    progress(size / len(data))
            except ProtocolError as error:
                return machine, count, size, isinstance(error, Torn)
            return machine, count, size, False

        self.machine, count, size, torn = with_parallel_proofs(take_up, len(data))
        if size < len(data):
            file.cut(size, keep_copy=not torn)
        file.sync()
        self._journal = Journal(file, size)
        return count

    def note_ahead(self, record: Record) -> None:
        """The next `save` syncs this record of ours, which the log lacks yet, and all that it rests on."""
        self._keyring.remember(record)
        self._must_sync = True

    def save(self) -> None:
        """Raises OSError or UserError, and may then be called again."""
        kept = self.machine.kept
        if self._journal:
            self._journal.add([record.raw for record in kept[self._queued :]])
        self._queued = len(kept)
        for record in kept[self.saved :]:
            self._keyring.remember(record)
            self._must_sync |= record.id in self._keyring.signed
        self._must_sync |= self.machine.tip.ending is not None
        if self._journal:
            if self._journal.size > MAX_LOG_BYTES:
                raise UserError(f"The log has reached its limit of {MAX_LOG_BYTES} bytes.")
            self._journal.flush(sync=self._must_sync)
        # The log is flushed first, so that it is never behind the key file.
        if self._keyring.journal:
            self._keyring.journal.flush(sync=True)
        self._must_sync, self.saved = False, len(kept)
