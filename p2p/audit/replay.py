"""A verified log as a sequence of positions, with the hidden cards of the seats that opened."""

from collections.abc import Mapping
from copy import copy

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
        self.seeds = machine.seeds
        self._tip = machine.tip
        eventful = [
            step for step in machine.line if any(logged.event.kind != "mixed" for logged in step.events)
        ]
        self.steps = eventful or [machine.tip]
        self._viewers: dict[Seat | None, Viewer] = {None: Viewer(machine.seeds)}
        self.public = self
        """This replay with only what its log shows. Nothing else may be saved or passed on."""

    def knowing(self, seeds: Mapping[Seat, bytes]) -> "Replay":
        """A replay that also shows the cards of seats that did not open, to someone who has their seeds."""
        private = copy(self)
        private.seeds = {**seeds, **self.seeds}
        private._viewers = {None: Viewer(private.seeds)}
        return private

    def __len__(self) -> int:
        return len(self.steps)

    def view(self, index: int, seat: Seat | None) -> View:
        """A seat's view, its cards HIDDEN unless it opened; or, for None, all that was opened."""
        return self._viewer(seat).view(self.steps[index], seat)

    def hands(self, index: int) -> Mapping[Seat, Cards]:
        return {seat: self._viewer(None).hand(self.steps[index], seat) for seat in sorted(self.seeds)}

    def events(self, seat: Seat | None = None) -> list[Event]:
        return [*self._viewer(seat).history(self._tip), *self._viewer(None).openings(self._tip)]

    def _viewer(self, seat: Seat | None) -> Viewer:
        if seat not in self._viewers:
            self._viewers[seat] = Viewer({own: seed for own, seed in self.seeds.items() if own == seat})
        return self._viewers[seat]
