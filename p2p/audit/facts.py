"""What a verified log shows about how its game was run."""

from collections import Counter
from typing import NamedTuple

from engine.game import Seat
from p2p.deck.ceremony import Open, Reveal
from p2p.deck.rounds import Mixing, Sharing
from p2p.deck.shuffle import Shuffled
from p2p.log.machine import Machine
from p2p.log.records import Entry, signed_within
from p2p.log.terms import Terms


class Round(NamedTuple):
    """One shuffle of the deck, by each seat in turn."""

    step: int
    cards: int
    seats: list[Seat]


class Dropped(NamedTuple):
    seat: Seat
    ground: str
    step: int
    voters: tuple[Seat, ...]
    after_result: bool


class AbandonedReveal(NamedTuple):
    """A round of coins or shares that a drop cut short."""

    step: int
    missing: tuple[Seat, ...]
    """The seats that owed one, and whose entry is not in the log."""


def rounds(machine: Machine) -> list[Round]:
    found: list[Round] = []
    for step, following in zip(machine.line, machine.line[1:], strict=False):
        if isinstance(step.task, Mixing) and following.drops == step.drops:
            if step.task.done == 0:
                found.append(Round(step.number, len(step.task.pile), []))
            found[-1].seats.extend(step.task.writers)
    return found


def proofs(machine: Machine) -> Counter[str]:
    return Counter(proof for step in machine.line for proof in step.proofs)


def shuffles(machine: Machine) -> list[Shuffled]:
    """Of the deck and of hands, oldest first."""
    found, earlier = [], machine.tip.state.shuffles
    while earlier:
        done, earlier = earlier
        found.append(done)
    return found[::-1]


def drops(machine: Machine) -> list[Dropped]:
    found = []
    for step, following in zip(machine.line, machine.line[1:], strict=False):
        for seat, ground in following.gone:
            if seat in step.state.staying:
                voters = following.state.staying
                found.append(Dropped(seat, ground, step.number, voters, step.ending is not None))
    return found


def abandoned_reveals(machine: Machine) -> list[AbandonedReveal]:
    found = []
    for step, following in zip(machine.line, machine.line[1:], strict=False):
        if following.carried_out and isinstance(step.task, Reveal | Sharing):
            signed = (part for record in machine.kept for part in signed_within(record))
            given = {part.seat for part in signed if isinstance(part, Entry) and part.previous == step.head}
            found.append(AbandonedReveal(step.number, tuple(s for s in step.task.writers if s not in given)))
    return found


def results_set_aside(machine: Machine) -> list[tuple[Seat, ...]]:
    """The winners of each result that a drop has left behind on another branch."""
    tip = machine.tip
    endings = (step.ending for step in machine.steps.values() if step.drops < tip.drops)
    return [ending[0] for ending in dict.fromkeys(endings) if ending and ending != tip.ending]


def run_by(terms: Terms, seat: Seat) -> Seat:
    """Whose machine holds a seat's cards and vote. Bots run on the opener's, and the opener sits first."""
    return 0 if terms.players[seat].bot else seat


def declined(machine: Machine) -> list[Seat]:
    """Seats that signed that they keep their cards to themselves."""
    entries = (record for record in machine.kept if isinstance(record, Entry) and record.task == Open.name)
    return sorted({entry.seat for entry in entries}.difference(machine.seeds, machine.cheats))
