"""The settings of a table: for bots, for friends, and between games."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from cli.present.games import GAME_TEXTS
from cli.present.preferences import Preferences
from cli.present.text import cut
from cli.present.variants import gist, suggested
from cli.tui.kit.canvas import Action
from cli.tui.kit.dialogs import Dial, Form
from cli.tui.kit.keys import cycled
from engine.bots import LEVELS
from engine.games import GAMES, signed_form, too_small
from engine.variants.model import Variant
from p2p.client.commands import Configure
from p2p.client.model import Lobby, TableSettings
from p2p.client.plans import Host
from p2p.store import variants

T = TypeVar("T")

MATCH_LENGTHS = (None, 2, 3, 5, 7, 10)
CLOCKS_S = (None, 15, 30, 60, 120, 300)
VALUE_COLUMNS = 30
VARIANT_HELP = "A variant rewrites the cards. To invent your own, press i in the lobby or after a game."
LEVEL_HELP = {
    "easy": "Plays any legal move.",
    "normal": "Takes the best immediate gain.",
    "hard": "Thinks ahead. Like every bot, it sees only its own cards.",
    "expert": "Has learned by playing itself. Hints and reviews come from it.",
}


class HostDraft:
    """A plan to host, as it is being filled in."""

    def __init__(self, plan: Host, lobby: Lobby | None = None) -> None:
        """`lobby` is given if the table is open already."""
        self.plan = plan
        self._lobby = lobby
        self._known = variants.listed()
        self._own = [plan.settings.variant, *(lobby.set_aside if lobby else ())]
        self._offered: dict[str, Sequence[object]] = {}
        """The values of each field that `_dial` has made a dial for."""

    def choices(self) -> dict[str, object]:
        """The choices to remember for next time. The code is left out, since each table gets a new one."""
        now = self.plan.settings.variant
        name = next((it.name for it in self._known if _alike(it.variant, now)), None)
        rules = {"game": now.game, "variant": name, "house_rules": now.house_rules}
        dialled = {field: self._get(field) for field in self._offered}
        return {**rules, "private": self.plan.code is not None, **dialled}

    def restore(self, choices: dict[str, Any], make_dials: Action) -> None:
        """Take those of the stored choices that the form offers today."""
        if choices.get("game") in list(GAMES):
            self.set(game=choices["game"])
        game = GAMES[self.plan.settings.game]
        named = (it.variant for it in self._known if it.name == choices.get("variant"))
        variant = next((it for it in named if it.game == game.name), Variant(game.name))
        if isinstance(rules := choices.get("house_rules"), list):
            self._set_rules(variant, (rule for rule in game.house_rules if rule in rules))
        else:
            self.set(house_rules=signed_form(variant))
        if choices.get("private") is True and not self.plan.offline:
            self.privacy().turn(1)
        make_dials()
        for field, values in self._offered.items():
            if field in choices and choices[field] in values:
                self.set(**{field: values[values.index(choices[field])]})

    def set(self, **values: Any) -> None:
        """Change fields of the plan, or of its settings."""
        settings = {name: values.pop(name) for name in TableSettings._fields if name in values}
        self.plan = replace(self.plan, settings=self.plan.settings._replace(**settings), **values)

    def game(self) -> Dial:
        game = GAMES[self.plan.settings.game]
        return Dial("Game", game.title, self._turn_game, GAME_TEXTS[game.name].pitch)

    def bots(self, least: int) -> Dial:
        most, variant = GAMES[self.plan.settings.game].max_players, self.plan.settings.variant
        counts = [bots for bots in range(least, most) if not too_small(variant, bots + 1)]
        return self._dial("Bots", "bots", counts, str, "How many computer players sit at the table.")

    def level(self) -> Dial:
        return self._dial("Bots' skill", "level", LEVELS, str, LEVEL_HELP[self.plan.level])

    def match(self, help: str = "The score runs on from game to game.") -> Dial:
        def words(wins: int | None) -> str:
            return f"first to {wins} wins" if wins else "just keep score"

        return self._dial("Match", "first_to", MATCH_LENGTHS, words, help)

    def clock(self) -> Dial:
        def words(seconds: int | None) -> str:
            return f"{seconds} s for each choice" if seconds else "none"

        help = "When your time runs out, your computer moves for you. Anyone can stop the clock."
        return self._dial("Clock", "clock_s", CLOCKS_S, words, help)

    def hints(self) -> Dial:
        words = {True: "on, and all are told", False: "off"}
        help = "A hint is the expert bot's move, and why."
        return self._dial("Hints", "hints", (True, False), words.__getitem__, help)

    def privacy(self) -> Dial:
        def turn(_: int) -> None:
            from p2p.wordlist import new_code

            self.set(code=None if self.plan.code else new_code())

        value = "those with the code" if self.plan.code else "anyone nearby"
        return Dial("Who may join", value, turn, "A private table gives you a few words to read out.")

    def variant(self) -> Dial:
        """A dial of the variants that fit this many players, led by any that is recommended for them."""
        now = self.plan.settings.variant
        players = len(self._lobby.members) if self._lobby else self.plan.bots + 1
        standard = Variant(now.game)
        advised = suggested(standard, players)
        others = [it.variant for it in ([advised] if advised else []) + self._known] + self._own
        offered = [standard]
        for other in others:
            is_new = not any(_alike(other, it) for it in offered)
            if is_new and other.game == now.game and not too_small(other, players):
                offered.append(other)
        chosen = next((it for it in offered if _alike(it, now)), now)

        def turn(by: int) -> None:
            new = cycled(offered, chosen, by)
            users_own = {*now.house_rules} - {*chosen.house_rules}
            self._set_rules(new, users_own | {*new.house_rules})

        if now.rewritten:
            name = next((it.name for it in self._known if _alike(it.variant, now)), now.label or "")
            return Dial("Variant", cut(now.title or name, VALUE_COLUMNS), turn, gist(now))
        if advised:
            help = f"{advised.variant.title} was made for a table of {players}. {gist(advised.variant)}"
            return Dial("Variant", cut(f"none; try {advised.variant.title}", VALUE_COLUMNS), turn, help)
        return Dial("Variant", "none", turn, VARIANT_HELP)

    def house_rules(self) -> list[Dial]:
        now = self.plan.settings.variant

        def turn(rule: str, _: int) -> None:
            self._set_rules(now, {*now.house_rules} ^ {rule})

        return [
            Dial(
                "House rule",
                f"{rule}: {'on' if rule in now.house_rules else 'off'}",
                partial(turn, rule),
                text,
            )
            for rule, text in GAMES[self.plan.settings.game].house_rules.items()
        ]

    def _dial(
        self, label: str, field: str, values: Sequence[T], words: Callable[[T], str], help: str
    ) -> Dial:
        now, self._offered[field] = self._get(field), values
        return Dial(label, words(now), lambda by: self.set(**{field: cycled(values, now, by)}), help)

    def _set_rules(self, variant: Variant, house_rules: Iterable[str]) -> None:
        self.set(house_rules=signed_form(replace(variant, house_rules=tuple(sorted(house_rules)))))

    def _get(self, field: str) -> Any:
        return getattr(self.plan.settings if field in TableSettings._fields else self.plan, field)

    def _turn_game(self, by: int) -> None:
        game = GAMES[cycled(list(GAMES), self.plan.settings.game, by)]
        rules = signed_form(self._lobby.variant_for(game.name)) if self._lobby else ()
        self.set(game=game.name, house_rules=rules, bots=min(self.plan.bots, game.max_players - 1))


def against_bots(start: Callable[[Host], object], close: Action) -> Form:
    draft = HostDraft(Host(TableSettings(next(iter(GAMES))), bots=1, offline=True))

    def dials() -> list[Dial]:
        return [
            draft.game(),
            draft.bots(1),
            draft.level(),
            draft.match(),
            draft.clock(),
            draft.variant(),
            *draft.house_rules(),
        ]

    return Form("Play against bots", dials, "deal", _remembering("bots", draft, dials, start), close)


def with_friends(start: Callable[[Host], object], close: Action) -> Form:
    draft = HostDraft(Host(TableSettings(next(iter(GAMES)))))

    def dials() -> list[Dial]:
        return [
            draft.game(),
            draft.privacy(),
            draft.match(),
            draft.clock(),
            draft.variant(),
            *draft.house_rules(),
            draft.hints(),
        ]

    return Form("Open a table", dials, "open it", _remembering("friends", draft, dials, start), close)


def next_game(lobby: Lobby, send: Callable[[Configure], object], close: Action) -> Form:
    draft = HostDraft(Host(lobby.settings), lobby)
    warning = "Changing this starts a new match, with no wins for anyone."
    return Form(
        "The next game",
        lambda: [
            draft.game(),
            draft.match(warning),
            draft.clock(),
            draft.variant(),
            *draft.house_rules(),
            draft.hints(),
        ],
        "done",
        lambda: send(Configure(draft.plan.settings)),
        close,
    )


def _remembering(form: str, draft: HostDraft, dials: Action, start: Callable[[Host], object]) -> Action:
    """Set the draft as this form was last sent. Returns the action that sends it, and remembers it."""
    preferences = Preferences()
    if isinstance(last := preferences.now.forms.get(form), dict):
        draft.restore(last, dials)

    def send() -> None:
        preferences.change(forms=preferences.now.forms | {form: draft.choices()})
        start(draft.plan)

    return send


def _alike(one: Variant, other: Variant) -> bool:
    """Whether two variants are equal apart from house rules, which have their own dials."""
    return replace(one, house_rules=()) == replace(other, house_rules=())
