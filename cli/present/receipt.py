"""What `verify` tells a person about one log."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from engine.game import Seat
from engine.notation import describe
from engine.phrases import listed
from p2p.audit import facts
from p2p.audit.report import Report
from p2p.log.machine import Machine
from p2p.log.proposal import CHEATED, RESIGNED, SILENT
from p2p.wordlist import fingerprint

HEADLINES = {
    "valid": "VALID. Every signature and proof holds, and every move was legal.",
    "unfinished": "UNFINISHED. Sound as far as it goes.",
    "invalid": "INVALID.",
    "unreadable": "UNREADABLE.",
}
CHEAT_CAUGHT = "VALID. The result stands, but a cheat was caught."
PROOFS = {
    "key": "that a player knows the secret of their part of the deck's key",
    "deck shuffle": "that a shuffle of the deck added, lost and changed no card",
    "hand shuffle": "the same for a shuffle of a hand",
    "share": "that a player unlocked the cards that were due, and truly",
    "face": "that a card played or shown was really there",
    "handover": "that cards passed unseen were the ones held",
    "cannot play": "that a player who drew held no playable card",
    "blinding": "that the deck was rebuilt without showing a hand",
}
GUARANTEES = (
    "If even one player was honest, nobody could choose or foresee the order of the deck.",
    "Nobody played a card that they did not hold, or made a move that the rules forbid.",
    "The protocol showed each player only what they would see at a real table.",
)
LIMITS = (
    "That the keys are your friends': compare the fingerprints with theirs. One person can hold every seat.",
    "That nobody showed their cards to someone else, or had a program's help.",
)


def verdict(report: Report) -> str:
    headline = CHEAT_CAUGHT if report.stands_despite_a_cheat else HEADLINES[report.status]
    return " ".join(filter(None, (headline, report.reason)))


def receipt(report: Report) -> Iterator[str]:
    yield verdict(report)
    if (machine := report.machine) is None:
        return
    yield from _warnings(machine)
    if report.status == "invalid":
        yield (
            "Nobody's own signature is at fault." if report.culprit is None else "Their signature proves it."
        )
    terms = machine.terms
    when = datetime.fromtimestamp(terms.opened_at, UTC).strftime("%Y-%m-%d %H:%M UTC")
    house = f", with {listed(list(terms.house_rules))}" if terms.house_rules else ""
    yield from section("Game", [f"{terms.rules.title}{house}, dated {when} by its players."])
    yield from section("Players", _players(machine))
    if report.status == "invalid":
        return
    yield from section("Result", _result(report, machine))
    yield from section("Commitments", _commitments(machine))
    yield from section("Shuffles", _shuffles(machine))
    counts = facts.proofs(machine)
    yield from section(
        "Proofs checked", (f"{counts[kind]:>4}  {PROOFS[kind]}" for kind in PROOFS if counts[kind])
    )
    yield from section("Dropped", (_dropped(machine, drop) for drop in facts.drops(machine)))
    yield from section("Opened", _openings(machine) if machine.tip.ending else ())
    yield from section("This shows", GUARANTEES if facts.rounds(machine) else ())
    yield from section("It does not show", LIMITS)


def section(title: str, lines: Iterable[str]) -> Iterator[str]:
    if body := [f"  {line}" for line in lines]:
        yield from ("", title, *body)


def who(machine: Machine, seats: Iterable[Seat]) -> str:
    return listed([machine.terms.names[seat] for seat in seats])


def _warnings(machine: Machine) -> Iterator[str]:
    for drop in facts.drops(machine):
        name = machine.terms.names[drop.seat]
        if drop.ground == SILENT and not drop.after_result:
            yield (
                f"WARNING: {name} was dropped WITHOUT THEIR OWN SIGNATURE, on the word of "
                f"{who(machine, drop.voters)}. If {name} disputes that, verify their log beside this one."
            )
        if drop.during_reveal:
            yield (
                f"WARNING: {name} left during a reveal, at step {drop.step}, and may have seen "
                "what was about to come. It was drawn again."
            )


def _players(machine: Machine) -> Iterator[str]:
    for seat, (name, player) in enumerate(zip(machine.terms.names, machine.terms.players, strict=True)):
        signed = machine.tip.number > 0 or seat in machine.filed
        remark = (" (a bot)" if player.bot else "") + ("" if signed else " (NEVER SIGNED the terms)")
        yield f"{name}{remark}: {fingerprint(player.key)}"


def _result(report: Report, machine: Machine) -> Iterator[str]:
    events = [logged.event for step in machine.line for logged in step.events]
    turns = sum(event.kind == "turn" for event in events)
    if report.head is None:
        yield f"None yet, in turn {turns}." if turns else "None: play had not begun."
        if resigned := [seat for seat in machine.tip.state.staying if seat in machine.resigned]:
            yield f"{who(machine, resigned)} resigned."
        return
    over = next(event for event in events if event.kind == "over")
    yield f"{describe(machine.terms.rules, over, machine.terms.names)} Turns played: {turns}."
    yield f"Head, the same in every player's log: {report.head.hex()}"


def _commitments(machine: Machine) -> Iterator[str]:
    state = machine.tip.state
    if state.seals:
        yield "Each player sealed a secret seed before anyone revealed anything:"
        yield from (f"{machine.terms.names[seat]}: {seal.hex()[:32]}" for seat, seal in state.seals.items())
    if state.keys:
        yield "Every key and coin revealed afterwards matched its commitment."


def _shuffles(machine: Machine) -> Iterator[str]:
    for done in facts.rounds(machine):
        names = ", then ".join(machine.terms.names[seat] for seat in done.seats)
        yield f"Step {done.step}: {done.cards} card{'s' * (done.cards != 1)}, by {names}."


def _dropped(machine: Machine, drop: facts.Dropped) -> str:
    how = {
        RESIGNED: "resigned, over their own signature",
        CHEATED: "cheated, as their own signature proves",
        SILENT: f"was voted silent by {who(machine, drop.voters)}",
    }[drop.ground]
    when = "after the result, which stands" if drop.after_result else f"at step {drop.step}"
    return f"{machine.terms.names[drop.seat]} {how}, {when}."


def _openings(machine: Machine) -> Iterator[str]:
    made = Counter(done.at.seat for done in facts.shuffles(machine))
    declined = facts.declined(machine)
    for seat, name in enumerate(machine.terms.names):
        if seat in machine.seeds:
            yield f"{name} opened. The seed fits its seal, and recomputes their shuffles ({made[seat]})."
        else:
            yield f"{name} {'chose not to' if seat in declined else 'did not'} open. The proofs hold anyway."
