"""A verified log as its choices: what each seat could see at each, and the move that was made."""

from bisect import bisect_right

from engine.game import Deal, Move, Seat, TurnUp
from engine.view import Draw, Moment, View
from p2p import wire
from p2p.audit.replay import Replay
from p2p.deck.choice import Choice
from p2p.log.records import Entry
from p2p.log.steps import Step
from p2p.log.viewer import Viewer


def moments(replay: Replay) -> list[Moment]:
    """One for each choice, and one for the end. Each seat's view is read with that seat's seed alone."""
    assert replay.report.machine
    line, numbers = replay.report.machine.line, [step.number for step in replay.steps]
    viewers = {seat: Viewer({seat: seed}) for seat, seed in sorted(replay.seeds.items())}
    found, draws = [], list[Draw]()

    def views(step: Step) -> dict[Seat, View]:
        return {seat: viewer.view(step, seat, choosing=True) for seat, viewer in viewers.items()}

    for step, following in zip(line, [*line[1:], None], strict=True):
        if following is None or isinstance(step.task, Choice):
            move = _move(step, following, viewers.get(following.parts[0].seat)) if following else None
            found.append(Moment(max(0, bisect_right(numbers, step.number) - 1), views(step), move, draws))
            draws = []
        elif _draws(step, following):
            draws.append(Draw(views(step), views(following)))
    return found


def _draws(step: Step, following: Step) -> bool:
    """Whether this step dealt or turned up cards. Steps that rebuild the deck after a drop do not."""
    before, after = step.state.game_state, following.state.game_state
    return (
        isinstance(step.state.game.need(before), Deal | TurnUp)
        and step.drops == following.drops
        and before != after
    )


def _move(step: Step, following: Step, author: Viewer | None) -> Move | None:
    """The move that led from one step to the next, unless a drop did or its maker's cards are unknown."""
    entry = following.parts[0]
    if not (isinstance(step.task, Choice) and isinstance(entry, Entry) and author):
        return None
    kind, args, places, cards = wire.unpack(entry.payload)[:4]
    if places and step.task.choose.unseen_to is not None:
        cards = next(event.cards for event in reversed(author.history(following)) if event.kind == "passed")
    return Move(kind, tuple(cards), tuple(args))
