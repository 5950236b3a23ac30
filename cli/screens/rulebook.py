"""The rules as pages: those that apply now, how to play, and all of them."""

from collections.abc import Sequence

from cli.screens import words
from cli.screens.kit.canvas import Action
from cli.screens.kit.dialogs import Pager
from cli.screens.kit.text import Span, Text
from engine.games import GAMES
from engine.words import rules_text


def rulebook(game: str, house_rules: Sequence[str], now: Sequence[Text], close: Action) -> Pager:
    pages: dict[str, Sequence[Text]] = {"Right now": now} if now else {}
    pages["How to play"] = words.primer(game, house_rules)
    pages["All the rules"] = [_styled(line) for line in rules_text(GAMES[game]).splitlines()]
    return Pager(pages, close)


def _styled(line: str) -> Text:
    return [Span(line.lstrip("# "), "accent")] if line.startswith("#") else line
