"""The warnings about a log: what is true of it, and makes its result less sure than its status suggests."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.game import Seat
from engine.phrases import listed
from p2p.audit import facts
from p2p.audit.report import Report
from p2p.log import finality
from p2p.log.machine import Machine
from p2p.log.proposal import SILENT


@dataclass(frozen=True, slots=True)
class Caveat:
    kind: str
    """A word that programs may rely on; docs/fairness.md lists them."""
    text: str


def who(machine: Machine, seats: Iterable[Seat]) -> str:
    return listed([machine.terms.names[seat] for seat in seats])


def caveats(report: Report) -> Iterator[Caveat]:
    if (machine := report.machine) is None:
        return
    if (rival := finality.rival_winners(machine)) is not None:
        yield Caveat(
            "disputed",
            f"The game is disputed. {who(machine, machine.cheats)} signed two versions of it, and the other "
            f"one is won by {who(machine, rival) or 'nobody'}. Honest players may hold either.",
        )
    if resigned := [seat for seat in report.unconfirmed if seat not in machine.tip.state.staying]:
        yield Caveat(
            "provisional",
            f"The result is provisional: it rests on the resignation of {who(machine, resigned)}, who wrote "
            "nothing after the vote before it, and may have resigned from a game that went on without this "
            "log's winner. Ask for another player's log.",
        )
    elif report.unconfirmed:
        yield Caveat(
            "provisional",
            f"The result is provisional: this log has no acknowledgement of it by "
            f"{who(machine, report.unconfirmed)}. A loser who walks off has still lost, but a log that was "
            "cut short looks the same, and the whole may end differently. Ask for another player's log.",
        )
    yield from _lasting(machine)


def lasting_warnings(machine: Machine) -> tuple[str, ...]:
    """The warnings that no later record could lift, which a table can show as soon as it has a result."""
    return tuple(caveat.text for caveat in _lasting(machine))


def _lasting(machine: Machine) -> Iterator[Caveat]:
    for winners in facts.results_set_aside(machine):
        yield Caveat(
            "result-set-aside",
            f"This log also holds an earlier result, won by {who(machine, winners) or 'nobody'}. A drop set "
            "it aside before everyone had acknowledged it.",
        )
    for drop in facts.drops(machine):
        if drop.ground == SILENT and not drop.after_result:
            yield from _voted_out(machine, drop)
    for reveal in facts.abandoned_reveals(machine):
        yield Caveat("abandoned-reveal", _abandoned(machine, reveal))


def _voted_out(machine: Machine, drop: facts.Dropped) -> Iterator[Caveat]:
    name, voters = machine.terms.names[drop.seat], who(machine, drop.voters)
    yield Caveat(
        "voted-out",
        f"{name} was dropped WITHOUT THEIR OWN SIGNATURE, on the word of {voters}. "
        f"If {name} disputes that, verify their log beside this one.",
    )
    if len(machines := {facts.run_by(machine.terms, seat) for seat in drop.voters}) == 1:
        yield Caveat(
            "one-machine",
            f"The drop of {name} rests on one machine's word: {who(machine, machines)} cast every vote, "
            "their own and their bots'.",
        )


def _abandoned(machine: Machine, reveal: facts.AbandonedReveal) -> str:
    """Anyone can leave a share out of a copy of the log, so a missing one proves nothing against its seat."""
    start = f"The drop at step {reveal.step} came during a reveal, which was drawn again."
    if not reveal.missing:
        return f"{start} Every share of it is in this log, so its outcome may have been seen."
    return (
        f"{start} This log has no share of it from {who(machine, reveal.missing)}. Whoever held the other "
        "shares could have seen the outcome first. The log does not show that anyone did, or held one back."
    )
