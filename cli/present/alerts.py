"""Lost players and cheats in plain words, with what the user can do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.game import Seat
from engine.phrases import listed
from p2p.client.model import GameStatus

DROP_EFFECT = (
    "This takes the vote of everyone who stays. The leaver's cards go back into the deck, and there is no "
    "way back into this game. Your own hand stays as it is, and stays secret."
)


class Alert(NamedTuple):
    title: str
    what: str
    seats: tuple[Seat, ...] = ()
    """Whom it is about. With the title, this identifies an alert while its wording changes."""
    remedy: str = ""


def note(status: GameStatus, seat: Seat) -> str:
    """A word to put beside a name."""
    player = status.seats[seat]
    if player.cheat or player.out == "cheated":
        return "cheated"
    if player.resigned or player.out == "resigned":
        return "resigned"
    if player.out:
        return "dropped"
    if player.out_of_step:
        return "out of step"
    return "" if player.silent_s is None or status.result else f"silent {duration(player.silent_s)}"


def duration(seconds: int) -> str:
    return f"{seconds} s" if seconds < 120 else f"{seconds // 60} min"


def lost(status: GameStatus) -> tuple[Seat, ...]:
    return tuple(
        number
        for number, seat in enumerate(status.seats)
        if not seat.out and not seat.local and (seat.silent_s is not None or seat.out_of_step)
    )


def backing(status: GameStatus) -> bool:
    return any(status.view.seat in drop.backers for drop in status.drops)


def to_drop(status: GameStatus, *, stalling: bool) -> tuple[Seat, ...]:
    """Whom the user could ask to go on without: those already proposed, the lost, or else the slow."""
    me = status.view.seat
    if me is None or status.result or status.seats[me].out:
        return ()
    for drop in status.drops:
        if me in drop.awaited and me not in drop.backers:
            return drop.leavers
    slow = tuple(seat for seat in status.awaited if stalling and not status.seats[seat].local)
    seats = lost(status) or slow
    majority = 2 * len(seats) < sum(not seat.out for seat in status.seats)
    return seats if majority and set(seats) <= set(status.droppable) else ()


def problems(status: GameStatus, names: Sequence[str]) -> Iterator[Alert]:
    """All that is wrong with a game, the most urgent first, without remedies."""
    if status.trouble:
        yield Alert("Paused", status.trouble)
    for number, seat in enumerate(status.seats):
        if seat.cheat:
            yield Alert("Cheat", f"{names[number]} {seat.cheat.rstrip('.')}.", (number,))
        if seat.resigned:
            yield Alert("Resigned", f"{names[number]} resigned.", (number,))
    for drop in status.drops:
        if not all(status.seats[seat].resigned for seat in drop.leavers):
            backers, leavers = _who(status, names, drop.backers), _who(status, names, drop.leavers)
            yield Alert("Vote", f"Proposed by {backers}: go on without {leavers}.", drop.leavers)
    if gone := lost(status):
        yield Alert("Lost player", _why_lost(status, gone, _who(status, names, gone)), gone)


def alert(status: GameStatus, names: Sequence[str], drop_key: str, quit_key: str) -> Alert | None:
    """The most urgent problem and its remedy. The keys say how to ask for those things: "press x"."""
    me, save = status.view.seat, f"Wait, or {quit_key} to save the game for later."
    if status.result and not status.trouble:
        return None
    if me is not None and status.seats[me].out and not status.trouble:
        return Alert(
            "You are out", "The others went on without you.", (me,), f"Watch, or {quit_key} to leave."
        )
    current = (it for it in problems(status, names) if not any(status.seats[s].out for s in it.seats))
    if (found := next(current, None)) is None:
        return None
    remedy = {
        "Paused": save,
        "Cheat": "It was refused, and the log holds the signed proof. They are being dropped.",
        "Resigned": "Play goes on once all have confirmed it.",
        "Lost player": f"Too few are here to vote them out. {save}" if status.droppable else save,
    }.get(found.title, "")
    if found.title == "Vote":
        drop = next(drop for drop in status.drops if drop.leavers == found.seats)
        undo = f" To take it back, {drop_key}." if me in drop.backers else ""
        remedy = f"Waiting for {_who(status, names, drop.awaited) or 'the votes'}.{undo}"
        if me in drop.awaited and me not in drop.backers:
            remedy = f"To agree, {drop_key}. To refuse, do nothing."
    elif found.title == "Lost player" and me is None:
        remedy = "The players may wait, or vote to go on."
    elif found.title == "Lost player" and to_drop(status, stalling=False):
        remedy = f"Wait, or {drop_key} to propose going on without them."
    return found._replace(remedy=remedy)


def if_saved(status: GameStatus, names: Sequence[str]) -> list[str]:
    """What becomes of the other people at the table if the user leaves with the game saved."""
    others = [names[number] for number, seat in enumerate(status.seats) if not (seat.local or seat.out)]
    vote = ", or may vote to go on without you" * (status.view.seat in status.droppable)
    return [f"If you save, {listed(others)} must wait for you{vote}."] if others else []


def _who(status: GameStatus, names: Sequence[str], seats: Sequence[Seat]) -> str:
    return listed(["you" if seat == status.view.seat else names[seat] for seat in seats])


def _why_lost(status: GameStatus, gone: Sequence[Seat], names: str) -> str:
    if any(status.seats[seat].out_of_step for seat in gone):
        return f"The program of {names} disagrees with ours about the game, so its move was refused."
    seconds = min(status.seats[seat].silent_s or 0 for seat in gone)
    return f"Nothing from {names} for {duration(seconds)}. The game goes on if they come back."
