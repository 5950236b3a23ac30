"""The first screen: tables nearby, bots, unfinished games and past ones."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from cli.present import past
from cli.present.numbering import TableNumbers
from cli.present.preferences import Preferences
from cli.present.text import Span, cut, wrap_all
from cli.tui.kit.canvas import Area
from cli.tui.kit.cards import FLAT, LARGE, draw_row, has_tiles
from cli.tui.kit.dialogs import Dial, Form, Pager, Prompt, Question
from cli.tui.kit.field import Field
from cli.tui.kit.keys import Key, key
from cli.tui.kit.menu import Item, Menu
from cli.tui.kit.screen import Screen, Stage
from engine.cards import parse_cards
from engine.games import GAMES
from engine.variants.model import Variant
from p2p.client.plans import Join, Options, Plan, Resume
from p2p.client.watcher import TableWatcher
from p2p.store.games import PastGame
from p2p.store.index import Index
from p2p.store.mend import mended_index
from p2p.text import MAX_NAME_CHARS, tidy

if TYPE_CHECKING:
    from p2p.client.background import SessionThread
    from p2p.client.model import FoundTable, Snapshot

SUBTITLE = "Pokeruno and Dvorak Poker"
"""It is written out because asking the games for their titles would import them before the first frame."""
EMBLEM = parse_cards("Ac Ad Ah As")
COLUMNS = 96
ROWS = 26
BANNER_ROWS = LARGE.rows + 2


class _Unfinished(NamedTuple):
    kind: str
    title: str
    plan: Resume


class Home(Screen):
    def __init__(self, stage: Stage, preferences: Preferences, options: Options) -> None:
        self.stage = stage
        self.preferences = preferences
        self.options = options
        self.menu = Menu()
        self.tables: tuple[FoundTable, ...] = ()
        self.numbers = TableNumbers()
        self.address = Field()
        """The address that was typed last, to correct or to use again."""
        self.advice: str | None = None
        self.index = Index([], [], {}, [])
        self.session: SessionThread | None = None
        """The latest session."""
        self._watcher: TableWatcher | None = None
        if not preferences.now.name:
            self._ask_name()

    def arrive(self) -> None:
        self.index = mended_index()
        self.stage.show(self)
        self._watcher = TableWatcher(
            self.options.interface, lambda it: self.stage.post(partial(self.see, it))
        )
        self.stage.spawn(self._watcher.run)

    def stop_looking(self) -> None:
        if self._watcher:
            self._watcher.stop()

    def see(self, found: "Snapshot") -> None:
        self.tables, self.advice = found.nearby, found.advice

    def draw(self, area: Area) -> None:
        if self._dialog_fills(area):
            return
        page = area.middle(COLUMNS, ROWS)
        self._draw_banner(page.part(height=BANNER_ROWS))
        if self.dialog:
            return
        own, items = self._own_items(), self._items()
        panels = page.part(0, BANNER_ROWS + 1, height=page.height - BANNER_ROWS - 2)
        gap = int(panels.height >= len(own) + 6)
        left = panels.part(width=page.width * 2 // 5 + 1).framed("Play").inset(0, gap)
        self.menu.draw(left, items, slice(len(own)))
        if unfinished := self._unfinished():
            text = wrap_all([f"Unfinished: {unfinished.title}"], left.width - 4)
            left.part(2, len(own)).write(text, "quiet")
        elif self.index.problems:
            left.part(2, len(own)).write(
                wrap_all(["Some games cannot be read: g says why."], left.width - 4), "bad"
            )
        right = panels.part(left.width + 3)
        nearby = right.framed("Tables nearby").inset(0, gap)
        self.menu.draw(nearby, items, slice(len(own), None))
        looking = [] if self.tables else ["Looking for tables on this network…"]
        notes = wrap_all([*looking, "", *(self.advice or "").split("\n")], nearby.width - 2)
        nearby.part(1, len(self.tables)).write(notes, "quiet")
        if self.advice and len(notes) + len(self.tables) > nearby.height:
            right.inset(2).right(right.height - 1, [Span(" w", "key"), Span(" reads on ")])

    def dialog_area(self, area: Area) -> Area:
        return area if self._dialog_fills(area) else area.middle(COLUMNS, ROWS).part(y=BANNER_ROWS - 1)

    def _dialog_fills(self, area: Area) -> bool:
        """Whether the dialog needs the banner's rows too."""
        tall = isinstance(self.dialog, Form) and self.dialog.rows + 2 > min(area.height, ROWS) - BANNER_ROWS
        return tall or isinstance(self.dialog, Pager)

    def keys(self) -> list[Key]:
        why = partial(self.open, partial(Pager, {"Why is no table listed?": (self.advice or "").split("\n")}))
        items = self._items()
        join = [key(it.shortcut, "join", it.action) for it in items if it.shortcut.isdecimal()][:1]
        return [
            *self.menu.keys(items),
            *join,
            *([key("w", "why no tables?", why)] if self.advice else []),
            key("q", "quit", self.stage.exit),
        ]

    def sit(self, plan: Plan) -> None:
        from cli.tui.router import visit_table  # The first frame does not wait for the tables.

        self.stop_looking()
        self.tables, self.advice = (), None
        options = replace(self.options, name=self.preferences.name)
        self.session = visit_table(self.stage, self.preferences, plan, options, self._come_back)

    def _come_back(self, snapshot: "Snapshot") -> None:
        self.arrive()
        self.menu = Menu()
        if snapshot.error:
            self.open(partial(Pager, {"Back home": snapshot.error.split("\n")}))

    def _draw_banner(self, area: Area) -> None:
        inside = area.filled("felt").middle(74, LARGE.rows)
        draw_row(inside.part(width=FLAT.columns * 4), EMBLEM, FLAT if has_tiles(area) else LARGE)
        text = inside.part(27)
        text.put(0, 0, "D E A L E R L E S S", "accent")
        text.put(0, 1, SUBTITLE, "strong")
        text.put(0, 2, "No server, no dealer: every shuffle is proved.", "quiet")
        if name := self.preferences.now.name:
            text.put(0, 4, cut(f"Hello, {name}.", text.width))

    def _unfinished(self) -> _Unfinished | None:
        """What the user can resume: an unfinished game if there is one, or else an unfinished match."""
        if (saved := self.index.to_resume) is None:
            return None
        if saved.game and saved.game.resumable:
            return _Unfinished("game", past.title(saved.game), Resume(None, saved.key))
        where = "against bots" if saved.offline else f"at {saved.name}"
        return _Unfinished("match", f"first to {saved.first_to} {where}", Resume(None, saved.key))

    def _own_items(self) -> list[Item]:
        resume = []
        if unfinished := self._unfinished():
            resume.append(Item("r", f"Resume your {unfinished.kind}", partial(self.sit, unfinished.plan)))
        return [
            Item("p", "Play against bots", partial(self._set_up, bots=True)),
            Item("o", "Open a table for friends", partial(self._set_up, bots=False)),
            Item("j", "Join by address", self._ask_address),
            Item("v", "Watch a table", self._ask_watch),
            *resume,
            Item("g", "Past games and standings", self._show_past),
            Item("t", "Learn in a guided game", self._ask_guide),
            Item("?", "How to play", self._ask_rules),
            Item("s", "Settings", self._show_settings),
        ]

    def _items(self) -> list[Item]:
        if not self.tables:
            return self._own_items()
        from cli.tui.finding import table_items

        return self._own_items() + table_items(self.numbers.of(self.tables), self._approach)

    def _approach(self, found: "FoundTable") -> None:
        table, address = found.banner, str(found.address)
        join = partial(self.sit, Join(address))
        if not table.playing and table.seated < table.seats:
            join()
            return
        items = [
            Item("j", "Join for the next game" if table.playing else "Ask for a seat anyway", join),
            Item("w", "Watch", partial(self.sit, Join(address, watch=True))),
        ]
        state = "A game is under way." if table.playing else "This table is full."
        self.open(partial(Question, table.table, [state], items))

    def _show_past(self) -> None:
        from cli.tui.past import PastGames

        def resume(game: PastGame) -> None:
            self.sit(Resume(game.log, game.key))

        PastGames(self.stage, mended_index(), resume, partial(self.stage.show, self)).show()

    def _ask_guide(self) -> None:
        def start(game: str) -> None:
            from cli.tui.practice import GuidePage

            self.stage.show(GuidePage(self.stage, self.preferences, game, partial(self.stage.show, self)))

        items = [
            Item(str(number), game.title, partial(start, game.name))
            for number, game in enumerate(GAMES.values(), 1)
        ]
        text = ["Each takes about three minutes, and needs no poker."]
        self.open(partial(Question, "A guided game", text, items))

    def _ask_watch(self) -> None:
        from cli.tui.finding import table_items

        tables = self.numbers.of(self.tables)
        items = table_items(tables, lambda found: self.sit(Join(str(found.address), watch=True)))
        typed = Item("a", "Type an address", partial(self._ask_address, watch=True))
        text = ["You see no hand. If no game has begun, you wait in the lobby."]
        self.open(partial(Question, "Watch a table", text, [*items, typed]))

    def _ask_address(self, *, watch: bool = False) -> None:
        from cli.tui.finding import address_prompt

        self.open(partial(address_prompt, self.address, lambda address: self.sit(Join(address, watch=watch))))

    def _set_up(self, *, bots: bool) -> None:
        from cli.tui import forms  # The first frame does not wait for the games' texts.

        self.open(partial(forms.against_bots if bots else forms.with_friends, self.sit))

    def _ask_rules(self) -> None:
        from cli.tui.rulebook import rulebook

        items = [
            Item(str(number), game.title, partial(self.open, partial(rulebook, Variant(game.name), ())))
            for number, game in enumerate(GAMES.values(), 1)
        ]
        self.open(partial(Question, "How to play", [], items))

    def _ask_name(self) -> None:
        def answer(text: str) -> str | None:
            if not tidy(text):
                return "Type a name."
            self.preferences.change(name=tidy(text))
            return None

        field = Field(self.preferences.name, MAX_NAME_CHARS)
        first = not self.preferences.now.name
        text = "What should the other players call you? Type a name, or keep this one."
        self.open(partial(Prompt, "Welcome" if first else "Your name", text, field, answer, needed=first))

    def _show_settings(self) -> None:
        preferences = self.preferences

        def draw_in_ascii(_: int) -> None:
            self.stage.ascii = not self.stage.ascii
            preferences.change(ascii=self.stage.ascii)

        def dials() -> list[Dial]:
            now = preferences.now
            tips = () if now.tips_seen else tuple(GAMES)
            return [
                Dial(
                    "Name",
                    now.name or "",
                    lambda _: self._ask_name(),
                    "Press an arrow, or click, to change it.",
                ),
                Dial(
                    "Bell",
                    "on" if now.bell else "off",
                    lambda _: preferences.change(bell=not now.bell),
                    "Rings on your turn, and when someone nudges you.",
                ),
                Dial(
                    "Tips",
                    "seen" if now.tips_seen else "on",
                    lambda _: preferences.change(tips_seen=tips),
                    "A few, during your first game of each kind.",
                ),
                Dial(
                    "Characters",
                    "ASCII only" if self.stage.ascii else "all",
                    draw_in_ascii,
                    "Choose ASCII if the cards look broken.",
                ),
            ]

        self.open(partial(Form, "Settings", dials, "done", lambda: None))
