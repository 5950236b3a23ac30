"""Making the status that screens see from a machine's state."""

from collections.abc import Iterable

from engine.game import Event, Seat
from engine.view import View
from p2p.deck.ceremony import Closed, Reveal
from p2p.deck.rounds import Mixing
from p2p.lockstep import voting
from p2p.lockstep.keyring import LocalSeat
from p2p.lockstep.status import DropStatus, GameStatus, Result, SeatStatus
from p2p.lockstep.voter import Voter
from p2p.log import finality
from p2p.log.machine import Machine
from p2p.log.polls import Poll
from p2p.log.proposal import Proposal
from p2p.log.viewer import Viewer


class StatusBuilder:
    def __init__(self, machine: Machine, seats: Iterable[LocalSeat], voter: Voter) -> None:
        self._machine = machine
        self._voter = voter
        # One viewer for each seat: a bot and a person in one process do not see each other's cards.
        self._viewers: dict[Seat | None, Viewer] = {own.seat: Viewer({own.seat: own.seed}) for own in seats}
        self._viewers[None] = Viewer({})
        self._opened = Viewer(machine.seeds)

    def view(self, seat: Seat | None, *, choosing: bool) -> View:
        tip = self._machine.tip
        return self._viewers[seat].view(tip, seat, choosing=choosing, extra=self._openings())

    def _openings(self) -> tuple[Event, ...]:
        return self._opened.openings(self._machine.tip)

    def status(
        self, view: View, trouble: str | None, catching_up: tuple[Seat, ...], superseding: Proposal | None
    ) -> GameStatus:
        machine, tip, terms = self._machine, self._machine.tip, self._machine.terms
        out = dict(superseding.out if superseding else tip.gone)
        opened = {event.seat: event.cards for event in self._openings()}
        seats = tuple(
            SeatStatus(
                name=terms.names[seat],
                key=player.key,
                local=seat in self._viewers,
                silent_s=None if (wait_s := self._voter.silent_s(seat)) is None else int(wait_s),
                out=out.get(seat),
                resigned=seat in machine.resigned,
                cheat=machine.cheats.get(seat),
                out_of_step=self._voter.out_of_step_s(seat) is not None,
                opened=opened.get(seat),
                bot=player.bot,
            )
            for seat, player in enumerate(terms.players)
        )
        staying, rival = tip.state.staying, finality.rival_winners(machine)
        return GameStatus(
            game_id=terms.id,
            seats=seats,
            view=view,
            position=(tip.drops, tip.number),
            task=tip.task.name,
            awaited=tuple(seat for seat in tip.task.writers if seat not in machine.filed),
            shuffled_by=staying[: tip.task.done] if isinstance(tip.task, Mixing) else _last_shufflers(view),
            proofs_checked=machine.proofs_checked,
            droppable=staying if len(staying) > 2 and tip.number > 0 else (),
            drops=tuple(map(self._drop_status, voting.live_polls(machine))),
            result=Result(*tip.ending, finality.unconfirmed(machine), rival is not None)
            if tip.ending
            else None,
            closed=isinstance(tip.task, Closed),
            trouble=trouble,
            coin_may_be_out=any(isinstance(step.task, Reveal) for step in machine.steps.values()),
            catching_up=catching_up,
            rival_winners=rival,
            spent=frozenset(voting.spent(machine)),
        )

    def _drop_status(self, poll: Poll) -> DropStatus:
        done, grace_s = poll.votes if poll.is_backed else poll.backers, self._voter.grace_s(poll)
        return DropStatus(
            leavers=tuple(seat for seat, _ in poll.proposal.leavers),
            backers=tuple(sorted(poll.backers)),
            awaited=tuple(seat for seat in poll.members if seat not in done),
            voters=tuple(sorted(poll.votes)) if poll.is_backed else (),
            grace_s=None if grace_s is None else max(round(grace_s), 0),
        )


def _last_shufflers(view: View) -> tuple[Seat, ...]:
    seats: list[Seat] = []
    for event in reversed(view.history):
        if event.kind == "mixed" and event.seat is not None:
            seats.insert(0, event.seat)
        elif seats:
            break
    return tuple(seats)
