"""A playtest's result in words and tables, for the terminal and for the page."""

import textwrap
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from cli.present.columns import columns
from cli.present.text import cut
from engine.changes import full_title
from engine.figures import PLAYS, TURNS_EACH, Figure
from engine.phrases import count_of
from engine.playtest.comparison import Comparison, Plan, Row
from engine.playtest.estimates import Estimate
from engine.playtest.findings import Finding, Findings, card_name, findings, in_full, shown

WIDTH = 79
FEW_GAMES = 500
MAX_NAME_CHARS = 18
MEANINGS = {
    "worth": "the points that drawing it, and not another card, adds to the chance of winning",
    "holder_wins": "how often a player wins who was dealt it at the start",
    "played": "as an Action, of the times that it is drawn",
    "banked": "as a Thing, of the times that it is drawn",
    "plays": "how many of all plays make this hand",
    "finishes": "in how many games its effect sheds the winner's last cards",
}
CHANCE = (
    "Each figure has a 95% interval. A finding must pass a stricter test, which allows for looking at many "
    "figures: chance alone puts one in at most 1 playtest of 20."
)


class Group(NamedTuple):
    heading: str
    findings: list[Finding]
    if_none: str = ""


def is_standard(plan: Plan) -> bool:
    return plan.variant == plan.baseline


def title(plan: Plan) -> str:
    return f"Playtest of {full_title(plan.variant)}"


def method(comparison: Comparison) -> str:
    plan, games = comparison.plan, comparison.games
    played = f"{games:,} game{'s' * (games != 1)}"
    beside = "" if is_standard(plan) else ", and the same deals with the standard rules"
    few = " So few games can show only large effects." if games < FEW_GAMES else ""
    return (
        f"{plan.players} {plan.level} bots played {played}{beside} (seed {plan.seed}). "
        f"People may play it differently.{few}"
    )


def groups(plan: Plan, found: Findings) -> list[Group]:
    if is_standard(plan):
        return [Group("Findings", found.inherited, "No fault stands out.")]
    own = Group("Findings", found.own, "No clear difference from the standard rules.")
    shared = Group("Faults that the standard rules may share", found.inherited)
    return [own, shared] if shared.findings else [own]


def by_card(rows: list[Row]) -> dict[str | None, list[Row]]:
    """The rows grouped by card. Figures about whole games have the key None."""
    return {card: [it for it in rows if it.figure.card == card] for card in (it.figure.card for it in rows)}


def in_lines(comparison: Comparison) -> Iterator[str]:
    plan, found, cards = comparison.plan, findings(comparison), by_card(comparison.rows())
    yield title(plan)
    yield textwrap.fill(method(comparison), WIDTH)
    for group in groups(plan, found):
        yield f"\n{group.heading}"
        for text in [it.text for it in group.findings] or [group.if_none]:
            yield textwrap.fill(text, WIDTH, initial_indent="- ", subsequent_indent="  ")

    sides = ["standard"] if is_standard(plan) else ["variant", "standard"]

    def cells(row: Row, short: bool) -> list[str]:
        new, old = (
            "-" if it is None else _short(it, row.figure) if short else in_full(it)
            for it in (row.new, row.old)
        )
        return [new + "*" * (row.figure in found.differing), old][: len(sides)]

    yield "\n" + columns([["", *sides], *([it.figure.label, *cells(it, False)] for it in cards.pop(None))])
    figures = plan.tally.SECTION_FIGURES
    names = [cut(card_name(plan, rows[0].figure), MAX_NAME_CHARS) for rows in cards.values()]
    pairs = [
        columns([cells(row, True) for row in rows], " ").split("\n")
        for rows in zip(*cards.values(), strict=True)
    ]
    table = [("", *(it.label for it in figures)), *zip(names, *pairs, strict=True)]
    order = "" if is_standard(plan) else ", with the variant and then with the standard rules"
    yield f"\nIn percent{order}:"
    yield columns(table) + "\n"
    notes = [f"{it.label}: {MEANINGS[it.name]}." for it in figures]
    if found.differing:
        notes.append("* marks a clear difference from the standard rules.")
    yield from (textwrap.fill(note, WIDTH) for note in [*notes, CHANCE])


def reach_of(it: Estimate) -> float | None:
    """The larger distance from an estimate to an end of its interval, in percent."""
    return max((100 * abs(end - it.value) for end in it.interval() or ()), default=None)


def _short(it: Estimate, figure: Figure) -> str:
    """Like "57±3". Rare hands need a decimal, and their table has room for one."""
    if (reach := reach_of(it)) is None:
        return "-"
    if figure.name == PLAYS.name:
        return f"{100 * it.value:.1f}\u00b1{ceil(10 * reach) / 10}"
    sign = "+" if it.unit == "points" else ""
    return f"{100 * it.value:{sign}z.0f}\u00b1{ceil(reach)}"


def in_brief(comparison: Comparison) -> list[str]:
    """The findings about the section on trial, and then its figures."""
    plan, found = comparison.plan, findings(comparison)
    lines = [it.text for it in found.own] or ["No clear fault was found."]
    for figure, new, old, _ in comparison.rows():
        if new and old and (figure.card or figure == TURNS_EACH):
            points = " points of winning chance" if figure.unit == "points" else ""
            lines.append(f"{figure.label}: {in_full(new)}{points}; before, {shown(old.value, old.unit)}.")
    games = count_of(comparison.games, "game")
    return [*lines, f"{plan.players} bots played {games}. A short test shows only large effects."]
