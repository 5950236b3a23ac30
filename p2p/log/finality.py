"""How sure a result is (protocol.md, section 10).

A result is provisional until every seat still in the game has acknowledged it. Until then a drop that was
voted before the last move can still set it aside, so the same log, cut short, can show another winner. From
then on the validator lets no drop lead back into the game, so no longer log has another result.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from engine.game import Seat
from p2p.deck.ceremony import Open
from p2p.errors import ProtocolError
from p2p.log.machine import Machine
from p2p.log.records import Conflict, Entry
from p2p.log.steps import Step, common_prefix


def confirmed(machine: Machine) -> tuple[Seat, ...]:
    """The seats still in the game that have acknowledged its result. A drop before all have asks again."""
    tip = machine.tip
    since_result = takewhile(lambda step: step.ending, tip.back_to(None))
    if any(isinstance(step.task, Open) for step in since_result):
        return tip.state.staying
    return tuple(sorted(machine.filed)) if tip.ending else ()


def unconfirmed(machine: Machine) -> tuple[Seat, ...]:
    """The seats still in the game that have yet to acknowledge its result, if it has one."""
    done = confirmed(machine)
    return tuple(seat for seat in machine.tip.state.staying if machine.tip.ending and seat not in done)


def rival_winners(machine: Machine) -> tuple[Seat, ...] | None:
    """If the game is disputed, who wins on the other branch that a two-faced seat made.

    The dispute is over once every seat but the cheats has acknowledged the result of this branch.
    """
    tip = machine.tip
    if machine.cheats.keys().isdisjoint(tip.state.staying):
        return None
    if tip.ending and machine.cheats.keys() >= set(unconfirmed(machine)):
        return None
    for step in (*machine.steps.values(), *_steps_in_evidence(machine)):
        if step.ending and step.drops == tip.drops and common_prefix(step, tip) is not tip:
            winners, _ = step.ending
            if tip.ending is None or winners != tip.ending[0]:
                return winners
    return None


def _steps_in_evidence(machine: Machine) -> Iterator[Step]:
    """The steps that a seat made alone with either half of a conflict."""
    for half in (half for record in machine.kept if isinstance(record, Conflict) for half in record.pair):
        parent = machine.steps.get(half.previous) if isinstance(half, Entry) else None
        if parent and parent.task.writers == (half.seat,) and (step := _step_after(parent, half)):
            yield step


@lru_cache(maxsize=16)
def _step_after(parent: Step, entry: Entry) -> Step | None:
    if entry.state != parent.state_hash:
        return None
    try:
        return parent.after_entries({entry.seat: (entry, parent.judge(entry))})
    except ProtocolError:
        return None
