"""What a verified log shows about how its game was run."""

from collections import Counter
from typing import NamedTuple

from engine.game import Seat
from p2p.deck.ceremony import Open, Reveal
from p2p.deck.rounds import Mixing, Sharing
from p2p.deck.shuffle import Shuffled
from p2p.log.machine import Machine
from p2p.log.records import Entry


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
    during_reveal: bool
    """It owed a coin or a share, and so may have seen what was coming before it went."""
    after_result: bool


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
                revealing = isinstance(step.task, Reveal | Sharing) and seat in step.task.writers
                voters = following.state.staying
                found.append(Dropped(seat, ground, step.number, voters, revealing, step.ending is not None))
    return found


def declined(machine: Machine) -> list[Seat]:
    """Seats that signed that they keep their cards to themselves."""
    entries = (record for record in machine.kept if isinstance(record, Entry) and record.task == Open.name)
    return sorted({entry.seat for entry in entries}.difference(machine.seeds, machine.cheats))
