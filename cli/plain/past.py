"""Past games and standings, line by line."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from cli.plain.console import Console
from cli.plain.review import review_log
from cli.present import past
from cli.present.luck import LuckText
from cli.present.preferences import Preferences
from cli.present.scene import shown_names
from cli.present.standings import recap, sheet, sheets
from cli.present.transcript import log_in_lines
from cli.web import link, page
from p2p.audit.replay import Replay
from p2p.audit.source import read_log
from p2p.errors import UserError
from p2p.progress import Meter, Progress
from p2p.store.games import PastGame
from p2p.store.mend import mended_index
from p2p.store.standings import AllStandings

GAMES_LISTED = 20
COLUMNS = 79
PROGRESS_EVERY_S = 5
_LEAVE = object()
"""An action's answer when the list is out of date, so that it is not offered again."""

Action = Callable[[], object]
Chooser = Callable[[str, Sequence[tuple[str, Any]]], Any]


class PlainPast:
    def __init__(
        self,
        console: Console,
        choose: Chooser,
        resume: Callable[[PastGame], object],
        interface: str | None = None,
    ) -> None:
        self.console = console
        self.write = console.write
        self.choose = choose
        self.resume = resume
        self.interface = interface
        self.index = mended_index()
        self.record = AllStandings.of(self.index.games)

    def run(self) -> None:
        self.write(*map(str, self.index.problems.values()))
        if not self.index.games:
            if not self.index.problems:
                self.write("You have played no games yet.")
            return
        self.write(*recap(self.record))
        choices = [("Back", None), *self.choices()]
        while action := self.choose("Past games:", choices):
            try:
                if action() is _LEAVE:
                    return
            except UserError as error:
                self.write(str(error))

    def choices(self) -> list[tuple[str, Action]]:
        shown = {title: totals for title, totals in sheets(self.record).items() if totals.games}
        return [
            ("Games", self._pick_game),
            *((title, partial(self.write, *sheet(totals, COLUMNS))) for title, totals in shown.items()),
            ("Recap for a chat", partial(self.write, *(recap(self.record) or ["No game has a result."]))),
            *([("Luck of the deal", self._tell_luck)] if self.index.played else []),
        ]

    def game_choices(self, game: PastGame) -> list[tuple[str, Action]]:
        """What can be done with one game."""
        return [
            ("Replay it", partial(self._replay, game)),
            ("Review it", lambda: review_log(game.log, self.console, Preferences())),
            ("Verify it", lambda: self.write(*past.checked(game, self._progress()))),
            *([("Resume it", partial(self._resume, game))] if game.resumable else []),
            ("Show it in browsers", partial(self._serve, game)),
        ]

    def _serve(self, game: PastGame) -> None:
        replay = Replay(read_log(game.log), self._progress())
        reviewing = Meter("Reviewing the game", self.write, PROGRESS_EVERY_S)
        with closing(page.serve(replay, None, self.interface, reviewing)) as server:
            link.announce(server, link.REPLAY, self.console.look)
            self.console.ask("Press Enter to stop.")

    def _replay(self, game: PastGame) -> None:
        replay = Replay(read_log(game.log), self._progress())
        names = shown_names(replay.terms.names, ascii=self.console.look.ascii)
        self.write(*log_in_lines(replay, None, names))

    def _tell_luck(self) -> None:
        self.write(*LuckText.of_own_games(self.index, self._progress()).paragraphs(picture=False))

    def _progress(self) -> Progress:
        """Progress as an occasional new line, since a screen reader cannot follow one that is redrawn."""
        return Meter("Checking signatures and proofs", self.write, PROGRESS_EVERY_S)

    def _pick_game(self, first: int = 0) -> object:
        games, last = self.index.games, first + GAMES_LISTED
        listing: list[tuple[str, Action]] = [
            (f"{past.when(game)}, {past.title(game)}: {past.outcome(game).text}", partial(self._offer, game))
            for game in games[first:last]
        ]
        older = [("Older games", partial(self._pick_game, last))] if games[last:] else []
        return self._ask("Which game?", [*listing, *older])

    def _offer(self, game: PastGame) -> object:
        self.write(past.summary(game), f"Its signed log: {game.log}")
        return self._ask("What would you like to do with it?", self.game_choices(game))

    def _ask(self, question: str, choices: Sequence[tuple[str, Action]]) -> object:
        return self.choose(question, [("Back", lambda: None), *choices])()

    def _resume(self, game: PastGame) -> object:
        self.resume(game)
        return _LEAVE
