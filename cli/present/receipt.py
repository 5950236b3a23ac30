"""What `verify` tells a person about one log."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from cli.present.wording import in_plain_text
from engine.changes import changes, full_title
from engine.phrases import count_of
from p2p.audit import facts
from p2p.audit.caveats import caveats, who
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
    "When the game was played, or that no other game was begun and thrown away.",
)


def verdict(report: Report) -> str:
    headline = CHEAT_CAUGHT if report.stands_despite_a_cheat else HEADLINES[report.status]
    if report.status == "valid" and not report.final:
        headline = f"VALID, but the result is {'DISPUTED' if report.disputed else 'PROVISIONAL'}."
    return " ".join(filter(None, (headline, report.reason)))


def receipt(report: Report) -> Iterator[str]:
    """It opens with five lines: the verdict, who won, the deck, who was put out, and who held the seats."""
    yield verdict(report)
    if (machine := report.machine) is None:
        return
    if report.status == "invalid":
        yield (
            "Nobody's own signature is at fault." if report.culprit is None else "Their signature proves it."
        )
    else:
        yield f"Who won?       {_who_won(report, machine)}"
        yield f"A fair deck?   {_fair_deck(machine)}"
        yield f"Anyone out?    {_anyone_out(machine)}"
        yield f"Who played?    {_who_played(machine)}"
    for caveat in caveats(report):
        yield from ("", f"WARNING: {caveat.text}")
    terms = machine.terms
    when = datetime.fromtimestamp(terms.opened_at, UTC).strftime("%Y-%m-%d %H:%M UTC")
    yield from section("Game", [f"{full_title(terms.variant)}, dated {when} by its opener's clock."])
    yield from section("Changed from the standard game", map(str, changes(terms.variant)))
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


def _who_won(report: Report, machine: Machine) -> str:
    if report.head is None:
        return "Nobody yet."
    winners = who(machine, report.winners) or "Nobody"
    if report.final:
        return f"{winners}. Final: acknowledged by {who(machine, report.confirmed)}."
    standing = "DISPUTED, and" if report.disputed else "PROVISIONAL:"
    return f"{winners}. {standing} not acknowledged by {who(machine, report.unconfirmed)}."


def _fair_deck(machine: Machine) -> str:
    done = [it for it in facts.rounds(machine) if tuple(it.seats) == machine.line[it.step].state.staying]
    if not done:
        return "The log ends before everyone had shuffled it."
    return "Yes, for each honest player: everyone in the game shuffled it, with proof."


def _anyone_out(machine: Machine) -> str:
    how = {RESIGNED: "resigned", CHEATED: "was dropped for a proven cheat", SILENT: "was voted out"}
    out = [
        f"{machine.terms.names[drop.seat]} {how[drop.ground]}{' after the result' * drop.after_result}."
        for drop in facts.drops(machine)
    ]
    return " ".join(out) or "Nobody was dropped."


def _who_played(machine: Machine) -> str:
    terms = machine.terms
    if bots := [seat for seat, player in enumerate(terms.players) if player.bot]:
        holder = terms.names[facts.run_by(terms, bots[0])]
        return f"{holder}'s machine held the cards and votes of {who(machine, bots)}. Keys are listed below."
    return f"The keys named {who(machine, range(len(terms.players)))}. Compare their fingerprints, below."


def _players(machine: Machine) -> Iterator[str]:
    for seat, (name, player) in enumerate(zip(machine.terms.names, machine.terms.players, strict=True)):
        signed = machine.tip.number > 0 or seat in machine.filed
        holder = machine.terms.names[facts.run_by(machine.terms, seat)]
        bot = f" (a bot, on {holder}'s machine)" if player.bot else ""
        unsigned = "" if signed else " (NEVER SIGNED the terms)"
        yield f"{name}{bot}{unsigned}: {fingerprint(player.key)}"


def _result(report: Report, machine: Machine) -> Iterator[str]:
    events = [logged.event for step in machine.line for logged in step.events]
    turns = sum(event.kind == "turn" for event in events)
    if report.head is None:
        yield f"None yet, in turn {turns}." if turns else "None: play had not begun."
        if resigned := [seat for seat in machine.tip.state.staying if seat in machine.resigned]:
            yield f"{who(machine, resigned)} resigned."
        return
    over = next(event for event in events if event.kind == "over")
    yield f"{in_plain_text(machine.terms.rules, over, machine.terms.names)} Turns played: {turns}."
    yield f"Head, to compare with other players' logs: {report.head.hex()}"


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
        yield f"Step {done.step}: {count_of(done.cards)}, by {names}."


def _dropped(machine: Machine, drop: facts.Dropped) -> str:
    how = {
        RESIGNED: "resigned, over their own signature",
        CHEATED: "cheated, as their own signature proves",
        SILENT: f"was voted silent by {who(machine, drop.voters)}",
    }[drop.ground]
    when = "after the result" if drop.after_result else f"at step {drop.step}"
    return f"{machine.terms.names[drop.seat]} {how}, {when}."


def _openings(machine: Machine) -> Iterator[str]:
    made = Counter(done.at.seat for done in facts.shuffles(machine))
    declined = facts.declined(machine)
    for seat, name in enumerate(machine.terms.names):
        if seat in machine.seeds:
            yield f"{name} opened. The seed fits its seal, and recomputes their shuffles ({made[seat]})."
        else:
            yield f"{name} {'chose not to' if seat in declined else 'did not'} open. The proofs hold anyway."
