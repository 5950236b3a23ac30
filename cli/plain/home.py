"""The home screen, line by line."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from cli.look import Look
from cli.plain.commands import TYPED_COMMANDS
from cli.plain.console import Console
from cli.plain.loop import InputLoop
from cli.plain.practice import play_guide
from cli.plain.visit import LiveVisit
from cli.present.lobby import table_summary
from cli.present.preferences import Preferences
from cli.present.score import farewell
from cli.present.variants import players_in_words, suggestion
from engine.bots import LEVELS
from engine.games import GAMES, signed_form, too_small
from engine.phrases import count_of
from engine.variants.model import Variant
from p2p.client.model import Snapshot, TableSettings
from p2p.client.plans import Host, Join, Options, Plan, Resume
from p2p.client.watcher import TableWatcher
from p2p.errors import UserError
from p2p.store import variants
from p2p.store.settings import default_name
from p2p.text import as_typed, tidy

T = TypeVar("T")

LOOK_S = 5


class Finished(Exception):
    """The user has quit, or the input has ended."""


class PlainHome:
    def __init__(self, options: Options, look: Look, preferences: Preferences) -> None:
        self.options = options
        self.console = Console(look)
        self.write = self.console.write
        self.preferences = preferences

    def run(self) -> None:
        """Returns when the user quits, or the console is signalled."""
        self.write(
            "Dealerless: card games with no server and no dealer. `dealerless --help` lists its commands."
        )
        menu: dict[str, Callable[[], None]] = {
            "Play against bots": self._play_bots,
            "Open a table for friends": lambda: self._sit(Host(self._ask_rules())),
            "Join or watch a table": self._join,
            "Resume your game or match": lambda: self._sit(Resume()),
            "Past games and standings": self._past,
            "Learn in a guided game": lambda: play_guide(self.console, self.preferences, self._ask_game()),
        }
        try:
            while not self.console.signalled:
                try:
                    self._choose("What would you like to do?", list(menu.items()))()
                except UserError as error:
                    self.write(str(error))
        except Finished:
            return

    def _ask(self, question: str) -> str:
        answer = self.console.ask(question)
        if answer is None or as_typed(answer) in ("q", "quit", "exit"):
            raise Finished
        return answer

    def _choose(self, question: str, choices: Sequence[tuple[str, T]]) -> T:
        """Ask for a choice, by its number or the start of its label. An empty line takes the first."""
        self.write(question)
        for number, (label, _) in enumerate(choices, 1):
            self.write(f"  {number}. {label}")
        while True:
            answer = as_typed(self._ask(f"Type a number from 1 to {len(choices)}, or `quit`."))
            for number, (label, value) in enumerate(choices, 1):
                if answer == str(number) or (not answer.isdecimal() and as_typed(label).startswith(answer)):
                    return value

    def _ask_game(self) -> str:
        return self._choose("Which game?", [(game.title, name) for name, game in GAMES.items()])

    def _ask_rules(self) -> TableSettings:
        choices = [(game.title, Variant(name)) for name, game in GAMES.items()]
        for name, variant, _ in variants.listed():
            about = f"{GAMES[variant.game].title} for {players_in_words(variant)}"
            choices.append((f"{variant.title or name}, a variant of {about}", variant))
        chosen = self._choose("Which game?", choices)
        return TableSettings(chosen.game, signed_form(chosen))

    def _play_bots(self) -> None:
        settings = self._ask_rules()
        counts = [
            n for n in range(1, GAMES[settings.game].max_players) if not too_small(settings.variant, n + 1)
        ]
        bots = self._choose("How many?", [(count_of(n, "bot"), n) for n in counts])
        if advice := suggestion(settings.variant, bots + 1, "type `variant {name}` after this game"):
            self.write(advice)
        level = self._choose("How good?", [(level, level) for level in LEVELS])
        self._sit(Host(settings, bots=bots, level=level, offline=True))

    def _join(self) -> None:
        self.write("Looking for tables on this network...")
        seen = self._look()
        if seen.advice:
            self.write(seen.advice)
        listing = [(f"{it.banner.table}: {table_summary(it)}", str(it.address)) for it in seen.nearby]
        chosen = self._choose("Which table?", [*listing, ("Type an address", "")])
        address = chosen or self._ask("Its address?")
        watch = self._choose("Play or watch?", [("Play", False), ("Watch", True)])
        self._sit(Join(address or None, watch=watch))

    def _look(self) -> Snapshot:
        seen, news = [Snapshot("searching")], threading.Event()

        def publish(snapshot: Snapshot) -> None:
            seen.append(snapshot)
            if snapshot.advice:
                news.set()
            elif snapshot.nearby:
                threading.Timer(0.5, news.set).start()  # Wait a moment, since more tables may answer.

        watcher = TableWatcher(self.options.interface, publish)
        threading.Thread(target=watcher.run, daemon=True).start()
        news.wait(LOOK_S)
        watcher.stop()
        return seen[-1]

    def _past(self) -> None:
        from cli.plain.past import PlainPast

        PlainPast(
            self.console,
            self._choose,
            lambda game: self._sit(Resume(game.log, game.key)),
            self.options.interface,
        ).run()

    def _sit(self, plan: Plan) -> None:
        if not self.preferences.now.name:
            name = self._ask(f"What should the other players call you? An empty line means {default_name()}.")
            self.preferences.change(name=tidy(name) or default_name())
        visit = LiveVisit(
            self.console, self.preferences, plan, replace(self.options, name=self.preferences.now.name or "")
        )
        try:
            InputLoop(visit, TYPED_COMMANDS).run()
        finally:
            visit.session.close()
        last = visit.session.last
        if last.error:
            self.write(last.error)
        else:
            self.write(*farewell(last, resigned=visit.session.resigned))
