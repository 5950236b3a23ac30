"""The rules as pages: those that apply now, how to play, and all of them."""

import re
from collections.abc import Sequence

from cli.present.games import GAME_TEXTS, primer
from cli.present.text import Span, Text, hanging
from cli.tui.kit.canvas import Action
from cli.tui.kit.dialogs import Pager
from engine.games import GAMES
from engine.notation import rules_text


def rulebook(game: str, house_rules: Sequence[str], now: Sequence[Text], close: Action) -> Pager:
    pages: dict[str, Sequence[Text]] = {"Right now": now} if now else {}
    pages["How to play"] = primer(game, house_rules)
    pages["Poker hands"] = GAME_TEXTS[game].hands_chart(None)
    pages["All the rules"] = _unwrapped(rules_text(GAMES[game]))
    return Pager(pages, close)


def _unwrapped(markdown: str) -> list[Text]:
    """Markdown as paragraphs, to be wrapped afresh for the window."""
    paragraphs: list[Text] = []
    for line in re.sub(r"(?<=\S)\n(?![-|#\n]|\d\. ) *", " ", markdown).splitlines():
        if line.startswith("#"):
            paragraphs.append([Span(line.lstrip("# "), "accent")])
        elif line.startswith("- "):
            paragraphs.append(hanging("- ", line[2:]))
        elif not line.startswith("|"):
            paragraphs.append(line)
        elif re.search(r"\w", line):
            _, first, *others = line.split("|")
            paragraphs.append(hanging(f" {first}  ", " ".join(others).strip()))
    return paragraphs
