"""Lost players and cheats in plain words, with what the user can do."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.game import Seat
from engine.phrases import listed
from p2p.lockstep.status import GameStatus

DROP_EFFECT = (
    "This takes the vote of everyone who stays. The leaver's cards go back into the deck, and there is no "
    "way back into this game. Your own hand stays as it is, and stays secret."
)


class Alert(NamedTuple):
    title: str
    what: str
    remedy: str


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


def alert(status: GameStatus, names: Sequence[str], drop_key: str, quit_key: str) -> Alert | None:
    """The keys say how to ask for those things, such as "press x"."""
    me = status.view.seat

    def who(seats: Sequence[Seat]) -> str:
        return listed(["you" if seat == me else names[seat] for seat in seats])

    if status.trouble:
        return Alert("Paused", status.trouble, f"Wait, or {quit_key} to save the game for later.")
    if status.result:
        return None
    if me is not None and status.seats[me].out:
        return Alert(
            "You are out", "The others went on without you.", f"Stay and watch, or {quit_key} to leave."
        )
    for number, seat in enumerate(status.seats):
        if seat.cheat and not seat.out:
            what = f"{names[number]} {seat.cheat.rstrip('.')}."
            return Alert(
                "Cheat", what, "It was refused, and the log holds the signed proof. They are being dropped."
            )
        if seat.resigned and not seat.out:
            return Alert("Resigned", f"{names[number]} resigned.", "Play goes on once all have confirmed it.")
    for drop in status.drops:
        what = f"Proposed by {who(drop.backers)}: go on without {who(drop.leavers)}."
        if me in drop.awaited and me not in drop.backers:
            return Alert("Vote", what, f"To agree, {drop_key}. To refuse, do nothing.")
        undo = f" To take it back, {drop_key}." if me in drop.backers else ""
        return Alert("Vote", what, f"Waiting for {who(drop.awaited) or 'the votes'}.{undo}")
    if not (gone := lost(status)):
        return None
    if me is None:
        remedy = "The players may wait, or vote to go on."
    elif to_drop(status, stalling=False):
        remedy = f"Wait, or {drop_key} to propose going on without them."
    else:
        remedy = f"Too few are here to vote them out. Wait, or {quit_key} to save the game for later."
    return Alert("Lost player", _why_lost(status, gone, who(gone)), remedy)


def _why_lost(status: GameStatus, gone: Sequence[Seat], names: str) -> str:
    if any(status.seats[seat].out_of_step for seat in gone):
        return f"The program of {names} disagrees with ours about the game, so its move was refused."
    seconds = min(status.seats[seat].silent_s or 0 for seat in gone)
    return f"Nothing from {names} for {duration(seconds)}. The game goes on if they come back."
