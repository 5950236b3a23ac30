"""Past games and standings: a row of tabs, with the list of games first."""

from collections.abc import Callable, Sequence
from functools import partial

from cli.present import past
from cli.present.preferences import Preferences
from cli.present.standings import recap, sheet, sheets
from cli.present.text import Span, Text, cut, padded, wrap
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.dialogs import Pager
from cli.tui.kit.keys import Key, key, stepper
from cli.tui.kit.menu import Item, Menu
from cli.tui.kit.screen import Screen, Stage, draw_title
from cli.tui.kit.waiting import Waiting
from cli.tui.luck import open_luck
from cli.tui.replay import open_replay
from cli.tui.review import ReviewPage
from cli.tui.sheet import CopyPage, Sheet
from engine.phrases import count_of
from p2p.store.games import PastGame
from p2p.store.index import Index
from p2p.store.standings import AllStandings, Totals

DETAIL_ROWS = 4
NOTHING_YET = {
    "night": "Games with other people will be totalled here.",
    "all_time": "Games with other people will be totalled here.",
    "practice": "Games of one person against bots are totalled here, and nowhere else.",
}


class PastGames(Screen):
    def __init__(
        self, stage: Stage, index: Index, resume: Callable[[PastGame], object], back: Action
    ) -> None:
        self.stage = stage
        self.index = index
        self.back = back
        self.record = AllStandings.of(index.games)
        self.list = GameList(self, resume)
        self.tabs: dict[str, Screen] = {"Games": self.list}
        for (title, totals), scope in zip(sheets(self.record).items(), AllStandings._fields, strict=True):
            self.tabs[title] = Sheet(partial(_standings, totals, NOTHING_YET[scope]))
        self.tab = 0
        if index.problems:
            self._show_problems()

    def show(self) -> None:
        self.stage.show(self)

    def draw(self, area: Area) -> None:
        warning = [Span("Some games cannot be read", "bad")] if self.index.problems else ""
        count = count_of(len(self.index.games), "game") if self.index.games else ""
        body = draw_title(area, "Past games", count, warning).inset(1)
        x = 0
        for number, title in enumerate(self.tabs):
            label, style = (f"[{title}]", "chosen") if number == self.tab else (f" {title} ", "")
            start, x = x, body.put(x, 0, label, style) + 1
            body.part(start, 0, x - start, 1).on_click(partial(self._turn, number - self.tab))
        self._shown().draw(body.part(y=1).framed())

    def keys(self) -> list[Key]:
        return self._shown().keys()

    def more_keys(self) -> list[Key]:
        luck = partial(open_luck, self.stage, self, self.index, self.show)
        return [
            stepper("left", "right", "games and standings", self._turn),
            *([key("c", "recap", self._show_recap)] if self.index.games else []),
            *([key("l", "luck", luck)] if self.index.played else []),
            *([key("w", "what is wrong?", self._show_problems)] if self.index.problems else []),
            key("escape", "back", self.back),
            key("q", "", self.back),
        ]

    def _shown(self) -> Screen:
        return list(self.tabs.values())[self.tab]

    def _turn(self, by: int) -> None:
        self.tab = (self.tab + by) % len(self.tabs)

    def _show_recap(self) -> None:
        if lines := recap(self.record):
            self.stage.show(CopyPage(self.stage, "Recap", lines, "dealerless games --recap", self.show))
        else:
            self.open(partial(Pager, {"Recap": ["No game of the latest night has a result."]}))

    def _show_problems(self) -> None:
        self.open(partial(Pager, {"Some games cannot be read": list(map(str, self.index.problems.values()))}))


class GameList(Screen):
    def __init__(self, page: PastGames, resume: Callable[[PastGame], object]) -> None:
        self.page = page
        self.games = page.index.games
        self.resume = resume
        self.menu = Menu()
        self._rows = 1
        self._columns = 0
        self._items = self._make_items()

    def draw(self, area: Area) -> None:
        if not self.games:
            nothing = "Your games will be listed here, each with its replay."
            area.centre(
                area.height // 2, "No game can be read." if self.page.index.problems else nothing, "quiet"
            )
            return
        self._rows = area.height - DETAIL_ROWS - 1
        if area.width != self._columns:
            self._columns = area.width
            self._items = self._make_items()
        self.menu.draw(area.part(height=self._rows), self._items)
        area.put(0, self._rows, "─" * area.width, "quiet")
        area.inset(1).right(self._rows, f" {self.menu.cursor + 1} of {len(self.games)} ", "quiet")
        game, detail = self.games[self.menu.cursor], area.part(y=self._rows + 1).inset(1)
        log = wrap([Span(f"Log: {game.log}", "quiet")], detail.width)
        detail.write([*wrap(past.summary(game), detail.width), *log])

    def keys(self) -> list[Key]:
        if not self.games:
            return []
        jump = partial(self.menu.jump, self._items)
        return [
            *self.menu.keys(self._items, "replay"),
            stepper("pageup", "pagedown", "", jump, self._rows),
            stepper("home", "end", "", jump, len(self.games)),
            *self._game_keys(self.games[self.menu.cursor]),
        ]

    def _game_keys(self, game: PastGame) -> list[Key]:
        """What can be done with the game under the cursor."""
        stage, back = self.page.stage, self.page.show
        path = CopyPage(stage, "The signed log", [str(game.log)], "dealerless games", back)
        return [
            *([key("r", "resume", partial(self.resume, game))] if game.resumable else []),
            key("a", "review", lambda: stage.show(ReviewPage(stage, Preferences(), game.log, None, back))),
            key("v", "verify", partial(self._verify, game)),
            key("p", "log's path", partial(stage.show, path)),
        ]

    def _verify(self, game: PastGame) -> None:
        waiting = Waiting(
            self.page.stage, self.page, "Verify", "Checking every signature and proof in the log"
        )
        waiting.start(
            partial(past.checked, game), lambda lines: self.page.open(partial(Pager, {"Verify": lines}))
        )

    def _make_items(self) -> list[Item]:
        room = self._columns - 17
        title_columns, items = room * 3 // 5, []
        for number, game in enumerate(self.games):
            outcome = past.outcome(game)
            label = [
                Span(f"{past.when(game)}  ", "quiet"),
                Span(f"{padded(past.title(game), title_columns)} "),
                Span(cut(outcome.text, room - title_columns), outcome.style),
            ]
            replay = partial(open_replay, self.page.stage, self.page, game.log, self.page.show)
            items.append(Item("", label, replay, identity=number))
        return items


def _standings(totals: Totals, nothing: str, columns: int) -> Sequence[Text]:
    return sheet(totals, columns) if totals.games else [[Span(nothing, "quiet")]]
