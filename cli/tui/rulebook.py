"""The rules as pages: those that apply now, how to play, and all of them."""

import re
from collections.abc import Sequence

from cli.present import hands
from cli.present.games import primer, text_of
from cli.present.scene import Scene
from cli.present.text import Span, Text, hanging
from cli.present.variants import variant_page
from cli.tui.kit.canvas import Action
from cli.tui.kit.dialogs import Pager
from engine.games import GAMES
from engine.notation import rules_text
from engine.variants.model import Variant


def rulebook(variant: Variant, now: Sequence[Text], close: Action) -> Pager:
    pages: dict[str, Sequence[Text]] = {"Right now": now} if now else {}
    pages["How to play"] = primer(variant)
    if variant.rewritten:
        pages["The variant"] = variant_page(variant)
    pages["Poker hands"] = text_of(variant.game).hands_chart(variant, None)
    pages["All the rules"] = _unwrapped(rules_text(GAMES[variant.game], variant))
    return Pager(pages, close)


def hands_pager(scene: Scene, close: Action) -> Pager:
    """The poker hands. Once the cards are dealt, those on the table are marked."""
    chart = text_of(scene.view.game.name).hands_chart(scene.view.variant, scene if scene.turn else None)
    return Pager({hands.TITLE: chart}, close)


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
