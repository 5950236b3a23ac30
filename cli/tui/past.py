"""Past games and standings."""

from collections.abc import Callable, Sequence
from functools import partial

from cli.present.past import outcome, title, when
from cli.present.text import Span, cut, padded
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.keys import Key, key
from cli.tui.kit.menu import Item, Menu
from cli.tui.kit.screen import Screen, draw_title
from engine.phrases import count_of
from p2p.store.games import PastGame
from p2p.store.standings import standings


class PastGames(Screen):
    def __init__(
        self,
        games: Sequence[PastGame],
        replay: Callable[[PastGame], object],
        resume: Callable[[PastGame], object],
        back: Action,
    ) -> None:
        self.games = games
        self.standings = standings(games)
        self.replay = replay
        self.resume = resume
        self.back = back
        self.menu = Menu()

    def draw(self, area: Area) -> None:
        body = draw_title(area, "Past games", count_of(len(self.games), "game")).inset(1)
        if not self.games:
            body.centre(body.height // 2, "Your games will be listed here, each with its replay.", "quiet")
            return
        rows = min(len(self.standings), body.height // 3) + 3
        games = body.part(y=1, height=body.height - rows - 1).framed("Games")
        self.menu.draw(games, self._items(games.width))
        table = body.part(y=body.height - rows).framed("Standings").inset(2)
        table.put(0, 0, f"{'':26}{'won':>5}{'played':>9}{'went silent':>14}", "quiet")
        for y, row in enumerate(self.standings, 1):
            table.put(0, y, f"{padded(row.name, 26)}{row.wins:5}{row.played:9}{row.abandoned or '':14}")

    def keys(self) -> list[Key]:
        items = self._items(0)
        keys = self.menu.keys(items, "replay")
        if (at := self.menu.at(items)) is not None and (game := self.games[at]).resumable:
            keys.append(key("r", "resume", partial(self.resume, game)))
        return [*keys, key("escape", "back", self.back), key("q", "", self.back)]

    def _items(self, columns: int) -> list[Item]:
        room = columns * 2 // 5 - 1
        return [
            Item(
                "",
                [
                    Span(f"{when(game)}  ", "quiet"),
                    Span(f"{padded(title(game), room)} "),
                    Span(cut(outcome(game).text, columns - room - 17), outcome(game).style),
                ],
                partial(self.replay, game),
                identity=(game.log, game.key),
            )
            for game in self.games
        ]
