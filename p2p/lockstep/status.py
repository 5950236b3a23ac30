"""One game as a screen may know it: an immutable snapshot, made by `Node.status`."""

from collections.abc import Collection
from dataclasses import dataclass

from engine.cards import Cards
from engine.game import Seat
from engine.view import View
from p2p.deck.task_name import TaskName
from p2p.lockstep.halves import keeps_half


@dataclass(frozen=True, slots=True)
class SeatStatus:
    name: str
    key: bytes
    local: bool
    """Played by this process: the user's own seat, or a bot's."""
    silent_s: int | None
    """For how long nothing has come from it by any path; None while it is heard."""
    out: str | None
    """Why it was dropped, if it was: resigned, cheated or silent."""
    resigned: bool
    cheat: str | None
    """What its own signature proves against it, in plain words."""
    out_of_step: bool
    """Its latest entry was refused for a wrong state hash, so it counts as silent."""
    opened: Cards | None
    """The hand that it ended with, once it has opened."""
    bot: bool = False
    has_left: bool = False
    """Its player has saved the game and left the table. The client adds this, from the lobby."""


@dataclass(frozen=True, slots=True)
class DropStatus:
    """A live proposal to go on without some seats."""

    leavers: tuple[Seat, ...]
    backers: tuple[Seat, ...]
    awaited: tuple[Seat, ...]
    """Those who would stay, and have yet to back it or to vote."""
    voters: tuple[Seat, ...] = ()
    """Those who have voted, and so cannot take it back."""
    grace_s: int | None = None
    """If all members back it and a leaver is heard: the seconds in which a move by that leaver ends it."""


@dataclass(frozen=True, slots=True)
class Result:
    winners: tuple[Seat, ...]
    head: bytes
    unconfirmed: tuple[Seat, ...] = ()
    """The seats whose acknowledgement it lacks. While there are any, it is provisional."""
    disputed: bool = False
    """A two-faced seat has left other players with other winners."""

    @property
    def final(self) -> bool:
        return not self.unconfirmed


@dataclass(frozen=True, slots=True)
class GameStatus:
    game_id: bytes
    seats: tuple[SeatStatus, ...]
    view: View
    position: tuple[int, int]
    """The number of drops, and the step. A move is made for one position."""
    task: TaskName
    """What the step is for. Callers ask the properties below, and compare no names."""
    awaited: tuple[Seat, ...]
    """Who has yet to write this step."""
    shuffled_by: tuple[Seat, ...]
    """Who has shuffled the deck, with a checked proof, in the round under way or else the latest."""
    proofs_checked: int
    droppable: tuple[Seat, ...]
    """Seats that the others are a majority without."""
    drops: tuple[DropStatus, ...]
    result: Result | None
    closed: bool
    """Nothing more will be written: everyone has acknowledged the result, and opened or declined."""
    trouble: str | None
    """Why this process signs nothing for now: a full disk, or a log that is behind."""
    coin_may_be_out: bool = False
    """Some seat may have revealed its coin, so the game may no longer be called off. A drop that starts the
    game again at `commit` does not reset this."""
    catching_up: tuple[Seat, ...] = ()
    """After a restart, the seats whose logs this process must take in before it plays."""
    rival_winners: tuple[Seat, ...] | None = None
    """If the game is disputed, who wins on the other branch. This branch need not have a result."""
    spent: frozenset[frozenset[Seat]] = frozenset()
    """Sets of seats whose drop has been refused so often that it cannot be proposed again."""
    warnings: tuple[str, ...] = ()
    """What `verify` would warn of, besides a result's being provisional or disputed. The client adds them."""

    def may_drop(self, leavers: Collection[Seat]) -> bool:
        """Would the seats that are heard be able to drop these, if all their players asked for it?"""
        seats = {number: seat for number, seat in enumerate(self.seats) if not seat.out}
        unproven = [seats[n] for n in leavers if n in seats and not (seats[n].resigned or seats[n].cheat)]
        members = {n: seat for n, seat in seats.items() if not (n in leavers or seat.resigned or seat.cheat)}
        if not (unproven and set(leavers) <= set(self.droppable) and 2 * len(members) > len(seats)):
            return False
        if frozenset(seats.keys() - members.keys()) in self.spent:
            return False
        if any(seat.silent_s is not None for seat in members.values()):
            return False
        if any(seat.bot for seat in members.values()) and any(seat.silent_s is None for seat in unproven):
            return False
        # A member that has not voted for an earlier proposal can refuse it, and then it is in nobody's way.
        earlier = [(seats.keys() - set(drop.leavers), set(drop.voters)) for drop in self.drops if drop.voters]
        return all(keeps_half(old, members) for old, voters in earlier if old & members.keys() <= voters)

    @property
    def activity(self) -> str:
        """What the awaited seats are doing, in plain words."""
        return self.task.activity

    @property
    def gone(self) -> tuple[tuple[Seat, str], ...]:
        """Each seat that was dropped, and why."""
        return tuple((number, seat.out) for number, seat in enumerate(self.seats) if seat.out)

    @property
    def is_agreeing(self) -> bool:
        """Not everyone has signed the terms yet."""
        return self.task == TaskName.AGREE

    @property
    def is_shuffling(self) -> bool:
        return self.task in (TaskName.SHUFFLE, TaskName.REBUILD_SHUFFLE)

    @property
    def is_choosing(self) -> bool:
        """The step waits for a player's move."""
        return self.task == TaskName.MOVE

    @property
    def is_acknowledged(self) -> bool:
        """Every seat still in the game has acknowledged the result."""
        return self.task in (TaskName.OPEN, TaskName.CLOSED)
