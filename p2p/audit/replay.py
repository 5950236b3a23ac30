"""A verified log as a sequence of positions, with the hidden cards of the seats that opened."""

from collections.abc import Mapping

from engine.cards import Cards
from engine.game import Event, Seat
from engine.view import View
from p2p.audit.report import verify
from p2p.errors import Unreadable, UserError
from p2p.log.viewer import Viewer
from p2p.progress import Progress, unwatched


class Replay:
    """It goes as far as the log is sound. Raises UserError if there is nothing to show."""

    def __init__(self, data: bytes, progress: Progress = unwatched) -> None:
        self.log = data
        self.report = verify(data, progress)
        machine = self.report.machine
        if machine is None:
            raise (Unreadable if self.report.status == "unreadable" else UserError)(self.report.reason)
        self.terms = machine.terms
        self._seeds = machine.seeds
        self._tip = machine.tip
        eventful = [
            step for step in machine.line if any(logged.event.kind != "mixed" for logged in step.events)
        ]
        self._steps = eventful or [machine.tip]
        self._viewers: dict[Seat | None, Viewer] = {None: Viewer(machine.seeds)}

    def __len__(self) -> int:
        return len(self._steps)

    def view(self, index: int, seat: Seat | None) -> View:
        """A seat's view, its cards HIDDEN unless it opened; or, for None, all that was opened."""
        return self._viewer(seat).view(self._steps[index], seat)

    def hands(self, index: int) -> Mapping[Seat, Cards]:
        return {seat: self._viewer(None).hand(self._steps[index], seat) for seat in sorted(self._seeds)}

    def events(self, seat: Seat | None = None) -> list[Event]:
        return [*self._viewer(seat).history(self._tip), *self._viewer(None).openings(self._tip)]

    def _viewer(self, seat: Seat | None) -> Viewer:
        if seat not in self._viewers:
            self._viewers[seat] = Viewer({own: seed for own, seed in self._seeds.items() if own == seat})
        return self._viewers[seat]
