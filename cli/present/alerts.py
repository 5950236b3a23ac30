"""Lost players and cheats in plain words, with what the user can do."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from engine.game import Seat
from engine.phrases import listed
from p2p.client.model import DropStatus, GameStatus

DROP_EFFECT = (
    "This takes the vote of everyone who stays. The leaver's cards go back into the deck, and there is no "
    "way back into this game. Your own hand stays as it is, and stays secret."
)


class Trouble(Enum):
    """The kinds of alert, with their titles."""

    PAUSED = "Paused"
    DISPUTED = "Disputed"
    LOST = "Lost player"
    CHEAT = "Cheat"
    RESIGNED = "Resigned"
    VOTE = "Vote"
    VOTE_ON_YOU = "Vote on you"
    LAST_CALL = "Last call"
    CATCHING_UP = "Catching up"
    OUT = "You are out"


class Alert(NamedTuple):
    kind: Trouble
    what: str
    seats: tuple[Seat, ...] = ()
    """Whom it is about. With the kind, this identifies an alert while its wording changes."""
    remedy: str = ""

    @property
    def title(self) -> str:
        return self.kind.value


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
    if player.has_left and not status.result:
        return "saved and left"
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
    """Whether the user backs a drop, can still withdraw, and has no other drop to ask for."""
    me = status.view.seat
    open_to_me = (drop for drop in status.drops if me in drop.backers and me not in drop.voters)
    return any(_is_chosen(status, drop) for drop in open_to_me) and not to_drop(status, stalling=False)


def to_drop(status: GameStatus, *, stalling: bool) -> tuple[Seat, ...]:
    """The proposed, lost or slow seats whose drop the user could ask for with a chance of success."""
    me = status.view.seat
    if me is None or status.result or status.seats[me].out or status.rival_winners is not None:
        return ()
    proposed = [drop.leavers for drop in status.drops if me in drop.awaited and me not in drop.backers]
    slow = tuple(seat for seat in status.awaited if stalling and not status.seats[seat].local)
    # Whoever a vote waits for holds the game up too.
    owing = tuple(seat for drop in status.drops if stalling and me in drop.voters for seat in drop.awaited)
    backed = [set(drop.leavers) for drop in status.drops if me in drop.backers]
    for seats in (*proposed, (), owing, slow):
        leavers = tuple(sorted({*seats, *lost(status)}))
        if set(leavers) not in backed and me not in leavers and status.may_drop(leavers):
            return leavers
    return ()


def standing(status: GameStatus, names: Sequence[str]) -> str:
    """How sure the result is, in a sentence; nothing if it is final."""
    if status.rival_winners is not None:
        return f"Disputed: {_dispute(status, names)}"
    if status.result and status.result.unconfirmed:
        return f"Provisional: not yet acknowledged by {_who(status, names, status.result.unconfirmed)}."
    return ""


def problems(status: GameStatus, names: Sequence[str]) -> Iterator[Alert]:
    """All that is wrong with a game, the most urgent first, without remedies."""
    me, gone = status.view.seat, lost(status)
    if status.trouble:
        yield Alert(Trouble.PAUSED, status.trouble)
    if status.rival_winners is not None:
        yield Alert(Trouble.DISPUTED, _dispute(status, names))
    for drop in status.drops:
        if me is not None and me in drop.leavers and not _is_proven(status, me):
            yield _against_you(status, names, drop)
    # A vote that needs a lost player cannot end, so that loss matters more than the vote.
    if any(seat in drop.awaited for drop in status.drops for seat in gone) and not _is_covered(status, gone):
        yield Alert(Trouble.LOST, _why_lost(status, gone, _who(status, names, gone)), gone)
    for number, seat in enumerate(status.seats):
        if seat.cheat:
            yield Alert(Trouble.CHEAT, f"{names[number]} {seat.cheat.rstrip('.')}.", (number,))
        if seat.resigned:
            yield Alert(Trouble.RESIGNED, f"{names[number]} resigned.", (number,))
    # First come the votes that can end, and among them those that the user has yet to answer.
    for drop in sorted(status.drops, key=lambda it: (bool(set(gone) & set(it.awaited)), me in it.backers)):
        if me not in drop.leavers and not all(status.seats[seat].resigned for seat in drop.leavers):
            backers, leavers = _who(status, names, drop.backers), _who(status, names, drop.leavers)
            grace = f" They have {drop.grace_s} s to move." if drop.grace_s else ""
            yield Alert(Trouble.VOTE, f"Proposed by {backers}: go on without {leavers}.{grace}", drop.leavers)
    if gone:
        yield Alert(Trouble.LOST, _why_lost(status, gone, _who(status, names, gone)), gone)
    if status.catching_up:
        others = _who(status, names, status.catching_up)
        yield Alert(
            Trouble.CATCHING_UP, f"Before you play, your copy of the game is checked against {others}."
        )


def alert(status: GameStatus, names: Sequence[str], drop_key: str, quit_key: str) -> Alert | None:
    """The most urgent problem and its remedy. The keys say how to ask for those things: "press x"."""
    me, save = status.view.seat, f"Wait, or {quit_key} to save the game for later."
    if status.result and not status.trouble:
        return None
    if me is not None and status.seats[me].out and not status.trouble:
        return Alert(Trouble.OUT, "The others went on without you.", (me,), f"Watch, or {quit_key} to leave.")
    current = (it for it in problems(status, names) if not any(status.seats[s].out for s in it.seats))
    if (found := next(current, None)) is None:
        return None
    offer = to_drop(status, stalling=False)
    remedy = {
        Trouble.PAUSED: save,
        Trouble.DISPUTED: f"It cannot go on. The log holds the signed proof; {quit_key} to leave.",
        Trouble.VOTE_ON_YOU: "Make your move, and the vote ends.",
        Trouble.LAST_CALL: "Make your move before then, and you stay.",
        Trouble.CHEAT: "It was refused, and the log holds the signed proof. They are being dropped.",
        Trouble.RESIGNED: "Play goes on once all have confirmed it.",
        Trouble.LOST: f"Too few are here to vote them out. {save}" if status.droppable else save,
    }.get(found.kind, "")
    if found.kind in (Trouble.VOTE_ON_YOU, Trouble.LAST_CALL) and not status.view.choice:
        remedy = "It ends if your program writes its part of the game in time."
    elif found.kind is Trouble.VOTE:
        drop = next(drop for drop in status.drops if drop.leavers == found.seats)
        remedy = _vote_remedy(status, names, drop, drop_key)
    elif found.kind is Trouble.LOST and me is None:
        remedy = "The players may wait, or vote to go on."
    elif found.kind is Trouble.LOST and offer:
        remedy = f"Wait, or {drop_key} to propose going on without them."
    return found._replace(remedy=remedy)


def if_saved(status: GameStatus, names: Sequence[str]) -> list[str]:
    """What becomes of the other people at the table if the user leaves with the game saved."""
    others = [names[number] for number, seat in enumerate(status.seats) if not (seat.local or seat.out)]
    vote = ", or may vote to go on without you" if status.view.seat in status.droppable else ""
    return [f"If you save, {listed(others)} must wait for you{vote}."] if others else []


def _dispute(status: GameStatus, names: Sequence[str]) -> str:
    cheats = _who(status, names, [n for n, seat in enumerate(status.seats) if seat.cheat])
    winners = _who(status, names, status.rival_winners or ()) or "nobody"
    return f"{cheats} signed two versions of the game, and the other is won by {winners}."


def _against_you(status: GameStatus, names: Sequence[str], drop: DropStatus) -> Alert:
    backers = _who(status, names, drop.backers)
    if drop.grace_s is None:
        return Alert(Trouble.VOTE_ON_YOU, f"{backers} proposed to go on without you.", drop.leavers)
    return Alert(Trouble.LAST_CALL, f"{backers} will go on without you in {drop.grace_s} s.", drop.leavers)


def _vote_remedy(status: GameStatus, names: Sequence[str], drop: DropStatus, drop_key: str) -> str:
    me = status.view.seat
    if me in drop.awaited and me not in drop.backers:
        if to_drop(status, stalling=False):
            return f"To agree, {drop_key}. To refuse, do nothing."
        if any(status.seats[seat].bot for seat in drop.awaited):
            return "It cannot pass: a bot never votes against a player who is there."
    undo = f" To take it back, {drop_key}." if me in drop.backers and backing(status) else ""
    if drop.grace_s and not drop.voters:
        return f"If they do, the vote ends.{undo}"
    return f"Waiting for {_who(status, names, drop.awaited) or 'the votes'}.{undo}"


def _is_proven(status: GameStatus, seat: Seat) -> bool:
    return status.seats[seat].resigned or status.seats[seat].cheat is not None


def _is_chosen(status: GameStatus, drop: DropStatus) -> bool:
    """The program drops those who resigned or cheated by itself; any other drop is its player's choice."""
    return not all(_is_proven(status, seat) for seat in drop.leavers)


def _is_covered(status: GameStatus, gone: Sequence[Seat]) -> bool:
    return any(set(gone) <= set(drop.leavers) for drop in status.drops)


def _who(status: GameStatus, names: Sequence[str], seats: Sequence[Seat]) -> str:
    return listed(["you" if seat == status.view.seat else names[seat] for seat in seats])


def _why_lost(status: GameStatus, gone: Sequence[Seat], names: str) -> str:
    if any(status.seats[seat].out_of_step for seat in gone):
        return f"The program of {names} disagrees with ours about the game, so its move was refused."
    if all(status.seats[seat].has_left for seat in gone):
        return f"{names} saved the game and left. It goes on if they come back."
    seconds = min(status.seats[seat].silent_s or 0 for seat in gone)
    return f"Nothing from {names} for {duration(seconds)}. The game goes on if they come back."
