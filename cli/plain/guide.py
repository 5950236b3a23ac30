"""A guided first game, line by line."""

from cli.plain.console import Console
from cli.plain.narrator import Narrator
from cli.present.games import GAME_TEXTS, describe_move, primer
from cli.present.guide import GuidedGame
from cli.present.preferences import Preferences
from cli.present.text import Text
from engine.old_words import from_old
from p2p.client.changes import Changes
from p2p.client.model import GameStatus, Join, Snapshot
from p2p.text import for_parsing

HELP = (
    "Type the step's move. `hands` lists the poker hands, `rules` explains, `table` repeats, `quit` leaves."
)


class PlainGuide(Narrator):
    """Tells the game as usual, but gives the lesson's step in place of the list of moves."""

    def __init__(self, console: Console, preferences: Preferences, game: str) -> None:
        super().__init__(console, preferences, Join())
        self.guide = GuidedGame(game, preferences.name)
        preferences.note_guide_offered(game)

    def tell_moves(self, status: GameStatus, limit: int | None = None) -> None:
        scene = self.scene(status)
        self.write(scene.words(from_old(f"{self.guide.progress}. {self.guide.step.idea}")))
        for line in describe_move(scene, self.guide.wanted()):
            self.write(line)
        self.write(f"To do that, type `{self.guide.step.move}`.")

    def run(self) -> None:
        self.write(f"This is a guided game, and nothing is signed or kept. {HELP}")
        guide, before = self.guide, Snapshot("connecting")
        while True:
            now = guide.snapshot()
            assert now.game
            self.follow(Changes(before, now))
            if now.game.result:
                self.write(guide.lesson.closing)
                return
            before = now
            if view := guide.bot_view():
                guide.play(guide.bot(view))
            elif not self._take_line(now.game):
                return

    def _take_line(self, status: GameStatus) -> bool:
        """Returns whether the user stays."""
        line, scene, game = self.console.ask(), self.scene(status), status.view.game.name
        word = "quit" if line is None else for_parsing(line).lower()
        pages: dict[str, list[Text]] = {
            "hands": GAME_TEXTS[game].hands_chart(scene),
            "rules": primer(game, ()),
            "help": [HELP],
            "": [],
        }
        if word in ("quit", "q", "exit"):
            return False
        if word in pages:
            for text in pages[word]:
                self.write(text)
        elif word in ("table", "hint", "moves"):
            self.tell_table(status)
            self.tell_moves(status)
        else:
            try:
                move = scene.parse(word)
                if objection := self.guide.objection(move):
                    raise ValueError(objection)
                self.guide.play(move)
            except ValueError as reason:
                self.write(scene.refusal(reason))
                self.write(f"To go on, type `{self.guide.step.move}`.")
        return True
