"""The one game that a process follows, as far as the lobby needs to know it."""

from dataclasses import dataclass

from engine.phrases import listed
from p2p.lobby.notes import Present, Roster
from p2p.lockstep.keyring import LocalSeat
from p2p.lockstep.status import GameStatus, SeatStatus
from p2p.log.proposal import SILENT
from p2p.log.terms import Terms


@dataclass(frozen=True, slots=True)
class Begin:
    """Take part in a game: with no seats, as a spectator."""

    terms: Terms
    seats: tuple[LocalSeat, ...]


@dataclass(frozen=True, slots=True)
class CallOff:
    game_id: bytes


Order = Begin | CallOff


@dataclass
class FollowedGame:
    key: bytes
    """This process's own key."""
    terms: Terms | None = None
    clock_s: int | None = None
    """As it stood when the game began, so that no opener can hurry a player's program into a move."""
    status: GameStatus | None = None
    is_resumed: bool = False
    """This process has come back to its seat in it, and has yet to see that seat's part end."""

    @property
    def in_play(self) -> bool:
        return self.status is not None and self.status.result is None

    @property
    def is_busy(self) -> bool:
        """Is this process's own seat in it, with the game not over?"""
        if self.status is None:
            return self.terms is not None and self.terms.seat_of(self.key) is not None
        own = self.seat_of(self.key)
        return own is not None and not (self.status.result or own.out)

    @property
    def awaited(self) -> list[SeatStatus]:
        return (
            [self.status.seats[seat] for seat in self.status.awaited] if self.status and self.is_busy else []
        )

    def seat_of(self, key: bytes) -> SeatStatus | None:
        return next((seat for seat in self.status.seats if seat.key == key), None) if self.status else None

    def can_be_resumed_by(self, key: bytes) -> bool:
        seat = self.seat_of(key)
        return self.in_play and seat is not None and not (seat.out or seat.resigned)

    def has_most_players(self, present: Present) -> bool:
        """Is it under way, with most of its people at this table, whatever they say that they play?"""
        people = (
            [it.key for it in self.status.seats if not it.bot and self.can_be_resumed_by(it.key)]
            if self.status
            else []
        )
        return 2 * sum(key in present for key in people) > len(people)

    def goes_on(self, present: Present) -> bool:
        """Is anyone here playing it? Terms that not everyone has signed are not yet a game."""
        begun = self.status is None or not self.status.is_agreeing or bool(self.status.trouble)
        playing = (key for key, here in present.items() if self.terms and here.game == self.terms.id)
        return begun and (self.is_busy or any(map(self.can_be_resumed_by, playing)))

    def is_called_off(self, roster: Roster, present: Present) -> bool:
        """Whether the game is abandoned.

        It never is once a coin may have been revealed, or the opener could ask for new deals until it liked
        one.
        """
        terms, status = self.terms, self.status
        if terms is None or status is None or status.coin_may_be_out or status.trouble:
            return False
        hopeless = status.is_agreeing or self.has_backed_out(present)
        return terms.id in roster.called_off or (roster.playing != terms and hopeless)

    def has_backed_out(self, present: Present) -> bool:
        """Is someone whom the game waits for at the table, with a new nonce, and not in this game?"""
        assert self.terms and self.status
        awaited = (
            (it, present.get(it.key)) for it in map(self.terms.players.__getitem__, self.status.awaited)
        )
        return any(here and here.nonce != it.nonce and here.game != self.terms.id for it, here in awaited)

    def next_first(self, roster: Roster) -> str | None:
        """Whose turn it is to go first after this game."""
        turns = (event for event in self.status.view.history if event.kind == "turn") if self.status else ()
        began = next((event.seat for event in turns), None) or 0
        return roster.first_after(self.terms.players[began].key) if self.terms else None

    def news_of_being_dropped(self) -> str | None:
        own = self.seat_of(self.key)
        if self.status is None or own is None or own.out != SILENT:
            return None
        winners = (
            [self.status.seats[it].name for it in self.status.result.winners] if self.status.result else []
        )
        outcome = f", and {listed(winners)} won" if winners else ""
        return f"While you were away, the others voted to go on without you{outcome}."
