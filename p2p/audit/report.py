"""Running a log through the machine, and the verdict on it."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import BinaryIO, Literal

from engine.game import Seat
from engine.highlights import Highlight, highlights
from engine.phrases import who_won
from p2p.deck.parallel import with_parallel_proofs
from p2p.errors import ProtocolError, Unreadable
from p2p.log import finality, records
from p2p.log.framing import LOG_HEADING, Torn, frame, read_frames, read_heading
from p2p.log.machine import Machine, Verdict
from p2p.log.records import Conflict
from p2p.log.terms import Terms
from p2p.log.viewer import Viewer
from p2p.progress import Progress, unwatched

Status = Literal["valid", "invalid", "unreadable", "unfinished"]

_MISFITS = {
    Verdict.KNOWN: "it stands in the log twice",
    Verdict.EARLY: "it rests on something that is not in the log before it",
    Verdict.STALE: "it has no place in this game",
    Verdict.OUT_OF_STEP: "its state hash is wrong; either program may be at fault, so nobody is blamed",
}


@dataclass(frozen=True, slots=True)
class Report:
    status: Status
    reason: str | None
    machine: Machine | None = None
    """As the sound part of the log leaves it."""
    from_page: bool = False

    @property
    def terms(self) -> Terms | None:
        return self.machine.terms if self.machine else None

    @property
    def winners(self) -> tuple[Seat, ...]:
        return self._ending[0] if self._ending else ()

    @property
    def head(self) -> bytes | None:
        return self._ending[1] if self._ending else None

    @property
    def unconfirmed(self) -> tuple[Seat, ...]:
        """The seats still in the game that have not acknowledged the result."""
        return finality.unconfirmed(self.machine) if self.machine and self._ending else ()

    @property
    def confirmed(self) -> tuple[Seat, ...]:
        return finality.confirmed(self.machine) if self.machine and self._ending else ()

    @property
    def final(self) -> bool:
        return self._ending is not None and not self.unconfirmed

    @property
    def disputed(self) -> bool:
        """A two-faced seat has left other players with other winners."""
        return self.machine is not None and finality.rival_winners(self.machine) is not None

    @property
    def stands_despite_a_cheat(self) -> bool:
        return self.status == "valid" and self.culprit is not None and self.final

    @property
    def culprit(self) -> Seat | None:
        return next(iter(self.machine.cheats), None) if self.machine else None

    @property
    def opened(self) -> tuple[Seat, ...]:
        return tuple(sorted(self.machine.seeds)) if self.machine else ()

    @property
    def highlights(self) -> tuple[Highlight, ...]:
        return highlights_in(self.machine) if self.machine and self._ending else ()

    @property
    def _ending(self) -> tuple[tuple[Seat, ...], bytes] | None:
        return self.machine.tip.ending if self.machine and self.status != "invalid" else None


def highlights_in(machine: Machine) -> tuple[Highlight, ...]:
    return highlights(machine.terms.rules, Viewer({}).history(machine.tip))


def verify(data: bytes, progress: Progress = unwatched) -> Report:
    return verify_stream(io.BytesIO(data), progress)


def verify_stream(stream: BinaryIO, progress: Progress = unwatched) -> Report:
    if not stream.seekable():  # A pipe's log is read only once, and its length is unknown.
        return _validate(stream, lambda: None)
    start, end = stream.tell(), stream.seek(0, io.SEEK_END)

    def from_the_start() -> Report:
        stream.seek(start)
        return _validate(stream, lambda: progress(stream.tell() / end))

    return with_parallel_proofs(from_the_start, end - start)


def _validate(stream: BinaryIO, after_record: Callable[[], object]) -> Report:
    machine: Machine | None = None
    count, size = 0, len(LOG_HEADING)
    try:
        read_heading(stream)
        for raw in read_frames(stream):
            if machine is None:
                machine = Machine(Terms.decode(raw))
            else:
                count = _feed(machine, raw, count)
                after_record()
            size += len(frame(raw))
    except Unreadable as why:
        return Report("unreadable", str(why))
    except Torn:
        return _with_sound_part(_conclude(machine, torn=True), size)
    except ProtocolError as why:
        where = f"The record at step {machine.tip.number}" if machine else "The table's terms record"
        return _with_sound_part(Report("invalid", f"{where} is refused: {why}.", machine), size)
    return _conclude(machine, torn=False)


def _with_sound_part(report: Report, size: int) -> Report:
    """If the fault comes after a final result, say so: the game itself is whole."""
    machine = report.machine
    if machine is None or machine.tip.ending is None or finality.unconfirmed(machine):
        return report
    won = who_won(machine.tip.ending[0]).plain(machine.terms.names)
    whole = f"The first {size} bytes are a whole game, with a final result: {won}."
    rest = f"Stray bytes follow it, or the end of the file is damaged. {report.reason}"
    return replace(report, reason=f"{whole} {rest}")


def _feed(machine: Machine, raw: bytes, count: int) -> int:
    """Offer the next record, after `count` kept ones have been read. Returns the new count."""
    record = records.read(raw, machine.terms)
    # The machine writes out a conflict by itself, straight after the record that completes it.
    if isinstance(record, Conflict) and [kept.raw for kept in machine.kept[count : count + 1]] == [raw]:
        return count + 1
    count = len(machine.kept)
    if (verdict := machine.offer(record)) is not Verdict.KEPT:
        raise ProtocolError(_MISFITS[verdict])
    return count + 1


def _conclude(machine: Machine | None, *, torn: bool) -> Report:
    if machine is None:
        return Report("unfinished", "The log is cut off before the table's terms.")
    tip, names, doing = machine.tip, machine.terms.names, machine.tip.task.name.activity
    reasons = [f"{names[seat]} {did.rstrip('.')}." for seat, did in machine.cheats.items()]
    if tip.ending is None and any(seat in tip.state.staying for seat in machine.cheats):
        return Report("invalid", " ".join(reasons), machine)
    if torn:
        reasons.append(f"The log is cut off in the middle of a record, at step {tip.number}.")
    elif tip.ending is None:
        awaited = ", ".join(names[seat] for seat in tip.task.writers if seat not in machine.filed)
        reasons.append(f"The log stops at step {tip.number} ({doing}), waiting for {awaited}.")
    return Report("unfinished" if torn or tip.ending is None else "valid", " ".join(reasons) or None, machine)
