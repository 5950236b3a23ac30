"""A session on the plain dealer that looks to a front end like a live one. Nothing is signed or stored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from cli.present.text import Text
from engine.game import Choose, Move, Over, Seat
from engine.plain import PlainDealer
from engine.view import View
from engine.words import Words
from p2p.client.commands import Command, Leave, Play
from p2p.client.model import GameStatus, Line, Result, SeatStatus, Snapshot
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
    ) -> None:
        self.dealer = dealer
        self.names = names
        self.bot = bot
        self.seat = seat
        self.moves_made = 0
        self.first_event = len(dealer.events)
        """The history before this is known to the user already."""

    @property
    def is_over(self) -> bool:
        return isinstance(self.dealer.need, Over)

    def bot_view(self) -> View | None:
        """The view for which `bot` must choose next, if it is not the user's turn or the end."""
        need = self.dealer.need
        return self.dealer.view(need.seat) if isinstance(need, Choose) and need.seat != self.seat else None

    def objection(self, move: Move) -> Words | None:
        """Why the user may not make a legal move here."""
        return None

    def closing(self) -> list[Text]:
        """What the user is told once the game is over, in paragraphs."""
        return []

    def play(self, move: Move) -> None:
        self.dealer.play(move)
        self.moves_made += 1

    def snapshot(self) -> Snapshot:
        need = self.dealer.need
        over = self.is_over
        seats = (
            SeatStatus(name, b"", True, None, None, False, None, False, tuple(hand) if over else None)
            for name, hand in zip(self.names, self.dealer.hands, strict=True)
        )
        status = GameStatus(
            game_id=b"practice",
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


class PracticeSession:
    """Takes commands and publishes snapshots as a real session does, but has no thread of its own.

    Each move of a bot is handed to `defer`, which may pause first and may use another thread. The user has no
    move until that is done, so only one thread at a time touches the game.
    """

    def __init__(
        self,
        game: PracticeGame,
        publish: Callable[[Snapshot], object],
        defer: Callable[[Callable[[], None]], object] = lambda work: work(),
    ) -> None:
        self.game = game
        self._publish = publish
        self._defer = defer
        self._lines: tuple[Line, ...] = ()
        self._left = False

    def run(self) -> None:
        """Publish the position, and set the bots going if they are to move."""
        if self._left:
            return
        self._publish(replace(self.game.snapshot(), lines=self._lines))
        if view := self.game.bot_view():
            self._defer(partial(self._move_bot, view))

    def send(self, command: Command) -> None:
        if isinstance(command, Leave):
            self._left = True
            self._publish(Snapshot("ended"))
        elif isinstance(command, Play):
            if objection := self.game.objection(command.move):
                text = objection.plain(self.game.names)
                self._lines = (*self._lines, Line(len(self._lines), "refused", text, command=command))
            else:
                self.game.play(command.move)
            self.run()

    def _move_bot(self, view: View) -> None:
        self.game.play(self.game.bot(view))
        self.run()
