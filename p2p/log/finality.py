"""How sure a result is (protocol.md, section 10).

A result is provisional until every seat still in the game has acknowledged it. Until then a drop that was
voted before the last move can still set it aside, so the same log, cut short, can show another winner. From
then on the validator lets no drop lead back into the game, so no longer log has another result.
"""

from collections.abc import Iterator
from functools import lru_cache

from engine.game import Seat
from p2p.errors import ProtocolError
from p2p.log.machine import Machine
from p2p.log.proposal import RESIGNED, SILENT
from p2p.log.records import Conflict, Entry, Vote
from p2p.log.steps import Step, common_prefix


def confirmed(machine: Machine) -> tuple[Seat, ...]:
    """The remaining seats that have acknowledged the result. A drop before all have done so restarts this."""
    if machine.acknowledged:
        return machine.tip.state.staying
    return tuple(sorted(machine.filed)) if machine.tip.ending else ()


def unconfirmed(machine: Machine) -> tuple[Seat, ...]:
    """The seats whose acknowledgement the result lacks, if there is a result."""
    if machine.tip.ending is None:
        return ()
    awaited = set(machine.tip.state.staying).difference(confirmed(machine))
    return tuple(sorted(awaited.union(_resigned_unseen(machine))))


def _resigned_unseen(machine: Machine) -> Iterator[Seat]:
    """The seats whose resignation puts a drop for silence in doubt.

    They voted for the drop, wrote nothing after it and then resigned, and without them it has no majority.
    They may have superseded that drop, and resigned from the game that followed. A resignation names no
    branch, so whoever was left behind could use it to win here too. Drops after the acknowledgement are left
    out, so that they cannot put a final result in doubt.
    """
    tip = machine.acknowledged or machine.tip
    resigned = [seat for seat, ground in tip.gone if ground == RESIGNED]
    for step in tip.back_to(None) if resigned else ():
        if (drop := step.carried_out) and any(ground == SILENT for _, ground in drop.leavers):
            since = range(step.drops, tip.drops + 1)
            members = [seat for seat in step.state.staying if seat in resigned]
            unseen = [seat for seat in members if all(machine.index.latest_step(seat, d) < 0 for d in since)]
            if 2 * len(unseen) >= len(step.state.staying):
                yield from unseen


def rival_winners(machine: Machine) -> tuple[Seat, ...] | None:
    """If the game is disputed, who wins on the other branch that a two-faced seat made.

    The dispute is over once every seat but the cheats has acknowledged the result of this branch.
    """
    tip = machine.tip
    if machine.cheats and unconfirmed(machine) and (voided := _voided_result(machine)) is not None:
        return voided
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


def _voided_result(machine: Machine) -> tuple[Seat, ...] | None:
    """The winners that a voter held, if its drop went back before them. No honest seat follows that."""
    for step in machine.line:
        for named in (machine.steps[part.head] for part in step.parts if isinstance(part, Vote)):
            if named.ending and named.ending != step.ending:
                return named.ending[0]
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
