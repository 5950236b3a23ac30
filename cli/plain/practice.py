"""A practice game or a guided one, line by line, in the same loop as a live game."""

from collections import deque
from collections.abc import Mapping

from cli.plain.console import Console, News
from cli.plain.game_commands import GAME_COMMANDS
from cli.plain.loop import InputLoop
from cli.plain.narrator import Narrator
from cli.plain.typed import TypedCommand
from cli.plain.visit import PlainVisit
from cli.present.games import describe_move
from cli.present.guide import GuidedGame
from cli.present.lessons import with_cards
from cli.present.practice import PracticeGame, PracticeSession
from cli.present.preferences import Preferences
from p2p.client.model import GameStatus, Snapshot
from p2p.client.plans import Join


def play_practice(console: Console, preferences: Preferences, game: PracticeGame) -> None:
    _play(Narrator(console, preferences, Join(), game.first_event), game, GAME_COMMANDS)


def play_guide(console: Console, preferences: Preferences, game: str) -> None:
    guide = GuidedGame(game, preferences.name)
    preferences.note_guide_offered(game)
    step = TypedCommand("hint", "repeat this step", GAME_COMMANDS["moves"].run)
    _play(_Coach(console, preferences, guide), guide, GAME_COMMANDS | {"hint": step})


def _play(narrator: Narrator, game: PracticeGame, commands: Mapping[str, TypedCommand]) -> None:
    narrator.write(f"{game.title.capitalize()}: nothing is signed or kept. Type `quit` to go back.")
    visit = _PracticeVisit(narrator, game)
    InputLoop(visit, commands).run()
    narrator.console.put_back = visit.outside
    if game.is_over:
        narrator.write(*game.closing())


class _PracticeVisit(PlainVisit):
    """A live game may be waiting behind this one, so the console's snapshots are not this visit's."""

    def __init__(self, narrator: Narrator, game: PracticeGame) -> None:
        super().__init__(narrator)
        self.game = game
        self.snapshots: deque[Snapshot] = deque()
        self.session = PracticeSession(game, self.snapshots.append)
        self.outside: Snapshot | None = None
        """The latest snapshot of the game that waits."""

    def start(self) -> None:
        self.session.run()

    def next_news(self, *, reading: bool) -> News:
        if self.game.is_over and not self.snapshots:
            self.leave()
        if self.snapshots:
            return self.snapshots.popleft()
        while isinstance(news := super().next_news(reading=reading), Snapshot):
            self.outside = news
        return news


class _Coach(Narrator):
    """Gives the lesson's step in place of the list of moves."""

    def __init__(self, console: Console, preferences: Preferences, guide: GuidedGame) -> None:
        super().__init__(console, preferences, Join())
        self.guide = guide

    def tell_moves(self, status: GameStatus, limit: int | None = None) -> None:
        scene = self.scene(status)
        self.write(scene.words(with_cards(f"{self.guide.progress}. {self.guide.step.idea}")))
        self.write(*describe_move(scene, self.guide.wanted()))
        self.write(f"To do that, type `{self.guide.step.move}`.")
