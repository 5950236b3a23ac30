"""A game on the plain dealer that looks to a front end like a live one. Nothing is signed, sent or stored."""

from collections.abc import Callable, Sequence

from engine.game import Choose, Move, Over, Seat
from engine.plain import PlainDealer
from engine.view import View
from engine.words import Words
from p2p.client.model import GameStatus, Result, SeatStatus, Snapshot
from p2p.deck.task_name import TaskName


class PracticeGame:
    """The user plays `seat` from wherever the dealer stands, and `bot` chooses for every other seat."""

    title = "practice"

    def __init__(
        self,
        dealer: PlainDealer,
        names: Sequence[str],
        bot: Callable[[View], Move],
        seat: Seat = 0,
        house_rules: tuple[str, ...] = (),
    ) -> None:
        self.dealer = dealer
        self.names = names
        self.bot = bot
        self.seat = seat
        self.house_rules = house_rules
        self.moves_made = 0

    def bot_view(self) -> View | None:
        """The view for which `bot` must choose next, if it is not the user's turn or the end."""
        need = self.dealer.need
        return self.dealer.view(need.seat) if isinstance(need, Choose) and need.seat != self.seat else None

    def objection(self, move: Move) -> Words | None:
        """Why the user may not make a legal move here."""
        return None

    def play(self, move: Move) -> None:
        self.dealer.play(move)
        self.moves_made += 1

    def snapshot(self) -> Snapshot:
        need = self.dealer.need
        over = isinstance(need, Over)
        seats = (
            SeatStatus(name, b"", True, None, None, False, None, False, tuple(hand) if over else None)
            for name, hand in zip(self.names, self.dealer.hands, strict=True)
        )
        status = GameStatus(
            game_id=b"practice",
            house_rules=self.house_rules,
            seats=tuple(seats),
            view=self.dealer.view(self.seat),
            position=(0, self.moves_made),
            task=TaskName.CLOSED if over else TaskName.MOVE,
            awaited=() if isinstance(need, Over) else (need.seat,),
            shuffled_by=(),
            proofs_checked=0,
            droppable=(),
            drops=(),
            result=Result(need.winners, b"") if isinstance(need, Over) else None,
            closed=over,
            trouble=None,
        )
        return Snapshot("game", game=status)
