"""The one game that a process follows, as far as the lobby needs to know it."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.phrases import listed
from p2p.lobby.host import has_backed_out
from p2p.lobby.notes import Here, Roster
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
    """This process's own."""
    terms: Terms | None = None
    clock_s: int | None = None
    """As it stood when the game began, so that no opener can hurry a player's program into a move."""
    status: GameStatus | None = None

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

    def seat_of(self, key: bytes) -> SeatStatus | None:
        return next((seat for seat in self.status.seats if seat.key == key), None) if self.status else None

    def can_be_resumed_by(self, key: bytes) -> bool:
        seat = self.seat_of(key)
        return self.in_play and seat is not None and not (seat.out or seat.resigned)

    def players_present(self, present: Mapping[bytes, Here]) -> list[bool]:
        """For each person who is still in the game: are they at this table, and in this game?"""
        if self.terms is None:
            return []
        people = (it.key for it in self.terms.players if not it.bot and self.can_be_resumed_by(it.key))
        return [key in present and present[key].game == self.terms.id for key in people]

    def goes_on(self, present: Mapping[bytes, Here]) -> bool:
        """Is anyone here playing it? Terms that not everyone has signed are not yet a game."""
        begun = self.status is None or not self.status.is_agreeing or bool(self.status.trouble)
        return begun and (self.is_busy or any(self.players_present(present)))

    def is_called_off(self, roster: Roster, present: Mapping[bytes, Here]) -> bool:
        """Never once a coin may be out, or the opener could ask for a new deal until it liked one."""
        terms, status = self.terms, self.status
        if terms is None or status is None or status.coin_may_be_out or status.trouble:
            return False
        hopeless = status.is_agreeing or has_backed_out(terms, status, present)
        return terms.id in roster.called_off or (roster.playing != terms and hopeless)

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
