"""Sentences about hints at a live table, and about who was helped in a game."""

from collections.abc import Iterator, Mapping

from engine.phrases import count_of, listed
from p2p.client.model import Lobby, Snapshot

HINTS_OFF = "Hints are off at this table."


def hints_allowed(snapshot: Snapshot) -> bool:
    return snapshot.lobby is None or snapshot.lobby.settings.hints


def cautions(lobby: Lobby) -> Iterator[str]:
    if old := [member.name for member in lobby.members if member.facts.release < 3 and not member.bot]:
        even = "" if lobby.settings.hints else " even here"
        yield f"{listed(old)} can take hints unseen{even}, with an older release."


def counts(snapshot: Snapshot) -> dict[str, dict[str, int | None]]:
    """Each player's hints and bot moves, for JSON. A count is None if their program has not reported it."""
    seats = [*zip(snapshot.game.seats if snapshot.game else (), snapshot.assisted, strict=False)]
    return {
        "hints": {seat.name: None if had is None else had.hints for seat, had in seats},
        "bot_moves": {seat.name: None if had is None else had.bot_moves for seat, had in seats},
    }


def in_words(hints: Mapping[str, int | None], bot_moves: Mapping[str, int | None]) -> str:
    """A sentence on who had help. It is empty if everyone has reported that they had none."""
    helped = []
    for name, taken in hints.items():
        had = {"hint": taken, "bot move": bot_moves[name]}
        if parts := [count_of(count, thing) for thing, count in had.items() if count]:
            helped.append(f"{name} had {listed(parts)}")
    if unknown := [name for name, taken in hints.items() if taken is None]:
        helped.append(f"{listed(unknown)} did not say")
    return f"{'; '.join(helped)}." if helped else ""


def summary(snapshot: Snapshot) -> str:
    return in_words(**counts(snapshot))
