"""The settings of a table: for bots, for friends, and between games."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from cli.present.games import GAME_TEXTS
from cli.tui.kit.canvas import Action
from cli.tui.kit.dialogs import Dial, Form
from engine.bots import LEVELS
from engine.games import GAMES
from p2p.client.model import Configure, Host, Lobby, TableSettings

T = TypeVar("T")

MATCH_LENGTHS = (None, 2, 3, 5, 7, 10)
LEVEL_HELP = {
    "easy": "Plays any legal move.",
    "normal": "Takes the best immediate gain.",
    "hard": "Thinks ahead. Like every bot, it sees only its own cards.",
}


class HostDraft:
    """A plan to host, as it is being filled in."""

    def __init__(self, plan: Host) -> None:
        self.plan = plan

    def set(self, **values: Any) -> None:
        """Change fields of the plan, or of its settings."""
        settings = {name: values.pop(name) for name in TableSettings._fields if name in values}
        self.plan = replace(self.plan, settings=self.plan.settings._replace(**settings), **values)

    def game(self) -> Dial:
        game = GAMES[self.plan.settings.game]
        return Dial("Game", game.title, self._turn_game, GAME_TEXTS[game.name].pitch)

    def bots(self, least: int) -> Dial:
        counts = range(least, GAMES[self.plan.settings.game].max_players)
        return self._dial("Bots", "bots", counts, str, "How many computer players sit at the table.")

    def level(self) -> Dial:
        return self._dial("Bots' skill", "level", LEVELS, str, LEVEL_HELP[self.plan.level])

    def match(self) -> Dial:
        def words(wins: int | None) -> str:
            return f"first to {wins} wins" if wins else "just keep score"

        return self._dial("Match", "first_to", MATCH_LENGTHS, words, "The score runs on from game to game.")

    def privacy(self) -> Dial:
        def turn(_: int) -> None:
            from p2p.wordlist import new_code

            self.set(code=None if self.plan.code else new_code())

        value = "those with the code" if self.plan.code else "anyone nearby"
        return Dial("Who may join", value, turn, "A private table gives you a few words to read out.")

    def house_rules(self) -> list[Dial]:
        def turn(rule: str, _: int) -> None:
            self.set(house_rules=tuple(sorted(set(self.plan.settings.house_rules) ^ {rule})))

        return [
            Dial(
                "House rule",
                f"{rule}: {'on' if rule in self.plan.settings.house_rules else 'off'}",
                partial(turn, rule),
                text,
            )
            for rule, text in GAMES[self.plan.settings.game].house_rules.items()
        ]

    def _dial(
        self, label: str, field: str, values: Sequence[T], words: Callable[[T], str], help: str
    ) -> Dial:
        now = getattr(self.plan.settings if field in TableSettings._fields else self.plan, field)
        return Dial(label, words(now), lambda by: self.set(**{field: _next(values, now, by)}), help)

    def _turn_game(self, by: int) -> None:
        game = GAMES[_next(list(GAMES), self.plan.settings.game, by)]
        self.set(game=game.name, house_rules=(), bots=min(self.plan.bots, game.max_players - 1))


def against_bots(start: Callable[[Host], object], close: Action) -> Form:
    draft = HostDraft(Host(TableSettings(next(iter(GAMES))), bots=1, offline=True))
    return Form(
        "Play against bots",
        lambda: [draft.game(), draft.bots(1), draft.level(), draft.match(), *draft.house_rules()],
        "deal",
        lambda: start(draft.plan),
        close,
    )


def with_friends(start: Callable[[Host], object], close: Action) -> Form:
    draft = HostDraft(Host(TableSettings(next(iter(GAMES)))))
    return Form(
        "Open a table",
        lambda: [draft.game(), draft.privacy(), draft.match(), *draft.house_rules()],
        "open it",
        lambda: start(draft.plan),
        close,
    )


def next_game(lobby: Lobby, send: Callable[[Configure], object], close: Action) -> Form:
    draft = HostDraft(Host(lobby.settings))
    return Form(
        "The next game",
        lambda: [draft.game(), draft.match(), *draft.house_rules()],
        "done",
        lambda: send(Configure(draft.plan.settings)),
        close,
    )


def _next(values: Sequence[T], now: T, by: int) -> T:
    return values[(values.index(now) + by) % len(values)] if now in values else values[0]
