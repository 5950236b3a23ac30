"""A playtest as one web page. Its charts are SVG, and it has no script."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from math import ceil, floor
from pathlib import Path
from string import Template

from cli.present import playtest
from engine.changes import changes
from engine.figures import HOLDER_WINS, SEATS, WORTH, Figure
from engine.playtest.comparison import Comparison, Plan, Row
from engine.playtest.estimates import Estimate
from engine.playtest.findings import Findings, card_name, findings, in_full, interval_of, shown
from engine.variants.sentence import written
from p2p.errors import UserError, cause_of
from p2p.store.files import replace_file

MARK = b'<meta name="generator" content="dealerless playtest">'
SIDES = ("variant", "standard")
BARS = 24


def check_room(path: Path) -> None:
    """Refuse an unusable path before any game is played. Only an earlier playtest may be overwritten."""
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else "its folder does not exist"
        raise UserError(f"Cannot write {path}: {cause}.")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if MARK not in file.read(1024):
                raise UserError(f"{path} exists already, and is not a playtest. Choose another name.")


def save(comparison: Comparison, path: Path) -> None:
    try:
        replace_file(path, render(comparison).encode())
    except OSError as error:
        raise UserError(f"Cannot write {path}: {cause_of(error)}.") from error


def render(comparison: Comparison) -> str:
    plan, found, cards = comparison.plan, findings(comparison), playtest.by_card(comparison.rows())
    sides = _sides(plan)
    whole, rules = cards.pop(None), changes(plan.variant)
    return Template((files("cli.web") / "playtest.html").read_text(encoding="utf-8")).substitute(
        title=escape(playtest.title(plan)),
        method=escape(playtest.method(comparison)),
        findings="".join(_findings(plan, found)),
        legend="".join(f'<span class="{side}">{side} rules</span>' for side in sides),
        games="".join(
            f'<div class="row"><h3>{escape(row.figure.label)}</h3>'
            f"{_plot(plan, row, _scale([row], from_zero=True), found)}</div>"
            for row in whole
        ),
        lengths=_lengths(comparison, sides),
        cards_heading="Cards" if any(plan.cards().values()) else "Hands",
        cards="".join(_cards(plan, [*cards.values()], found)),
        rules=_list("Changes from the standard rules", (f"<li>{escape(str(it))}</li>" for it in rules)),
        chance=playtest.CHANCE,
    )


def _sides(plan: Plan) -> Sequence[str]:
    return ("standard",) if playtest.is_standard(plan) else SIDES


def _list(heading: str, items: Iterable[str]) -> str:
    return f"<section><h2>{heading}</h2><ul>{text}</ul></section>" if (text := "".join(items)) else ""


def _findings(plan: Plan, found: Findings) -> Iterator[str]:
    for group in playtest.groups(plan, found):
        items = [f'<li class="finding {it.kind}">{escape(it.text)}</li>' for it in group.findings]
        yield _list(group.heading, items or [f'<li class="finding none">{group.if_none}</li>'])


def _cards(plan: Plan, cards: Sequence[list[Row]], found: Findings) -> Iterator[str]:
    """A row of plots for each card. Each column has one scale, so that the cards can be compared."""
    figures = plan.tally.SECTION_FIGURES
    scales = [
        _scale(column, from_zero=figure not in (HOLDER_WINS, WORTH))
        for figure, column in zip(figures, zip(*cards, strict=True), strict=True)
    ]
    yield '<div class="row heads"><div></div>'
    for figure, scale in zip(figures, scales, strict=True):
        ends = " to ".join(shown(end, figure.unit) for end in scale)
        meaning = playtest.MEANINGS[figure.name]
        yield f"<div><h3>{figure.label}</h3>"
        yield f"<p>{meaning[0].upper()}{meaning[1:]}. Scale: {ends}.</p></div>"
    yield "</div>"
    for rows in cards:
        name = rows[0].figure.card or ""
        tag = ' <span class="tag">changed</span>' if plan.rewrites(name) else ""
        yield f'<div class="row"><div><h3>{escape(card_name(plan, rows[0].figure))}{tag}</h3>'
        yield f"<p>{escape(written(plan.section(name).sentences))}</p></div>"
        yield from (_plot(plan, row, scale, found) for row, scale in zip(rows, scales, strict=True))
        yield "</div>"


def _scale(rows: Sequence[Row], *, from_zero: bool) -> tuple[float, float]:
    estimates = [it for row in rows for it in (row.new, row.old) if it]
    ends = [end for it in estimates for end in it.interval() or [it.value]] or [0, 1]
    if rows[0].figure.unit == "turns":
        return 0, 1.25 * max(ends)
    return (0, 1) if from_zero else (floor(20 * min(ends)) / 20, floor(20 * max(ends) + 1) / 20)


def _even(plan: Plan, figure: Figure) -> float | None:
    """What the figure would be if the seat or the card made no difference."""
    if figure.name == WORTH.name:
        return 0
    return 1 / plan.players if figure in SEATS or figure.name == HOLDER_WINS.name else None


def _plot(plan: Plan, row: Row, scale: tuple[float, float], found: Findings) -> str:
    """For each side, a dot on its interval, and the same in figures."""

    def at(value: float) -> str:
        return f"{100 * (value - scale[0]) / (scale[1] - scale[0]):.1f}%"

    def line(side: str, it: Estimate | None) -> str:
        if it is None:
            return f'<div class="{side}"><svg></svg><span>no cases</span></div>'
        (low, high), even = it.interval() or (it.value, it.value), _even(plan, row.figure)
        marks = '<line class="track" x2="100%" y1="50%" y2="50%"/>'
        if even is not None and scale[0] <= even <= scale[1]:
            marks += f'<line class="even" x1="{at(even)}" x2="{at(even)}" y2="100%"/>'
        marks += f'<line class="interval" x1="{at(low)}" x2="{at(high)}" y1="50%" y2="50%"/>'
        marks += f'<circle cx="{at(it.value)}" cy="50%" r="4"/>'
        star = "*" if side == "variant" and row.figure in found.differing else ""
        reach = playtest.reach_of(it)
        rest = f"\u00b1{ceil(reach)}" if row.figure.card and reach else f"({interval_of(it)})"
        figures = f"<b>{escape(shown(it.value, it.unit))}{star}</b> <small>{escape(rest)}</small>"
        title = escape(f"{side}: {in_full(it)}")
        return f'<div class="{side}" title="{title}"><svg>{marks}</svg><span>{figures}</span></div>'

    estimates = {"variant": row.new, "standard": row.old}
    label = f' data-label="{row.figure.label}"' if row.figure.card else ""
    return f'<div class="plot"{label}>{"".join(line(side, estimates[side]) for side in _sides(plan))}</div>'


def _lengths(comparison: Comparison, sides: Sequence[str]) -> str:
    """A histogram of the turns in a game. The longest hundredth of the games share the last bar."""
    lengths = {
        side: Counter({int(row): times for (table, row), times in counts.items() if table == "turns"})
        for side, counts in zip(SIDES, comparison.counts, strict=True)
        if side in sides
    }
    longest = max(sorted(it.elements())[comparison.games * 99 // 100] for it in lengths.values())
    step = ceil((longest + 1) / BARS)
    last = longest // step
    bars = Counter[tuple[str, int]]()
    for side, counted in lengths.items():
        for turns, times in counted.items():
            bars[side, min(turns // step, last)] += times
    slot, tallest = 100 / (last + 1), max(bars.values())
    width, marks = 0.84 * slot / len(sides), []
    for (side, place), times in sorted(bars.items()):
        x, height = (place + 0.08) * slot + sides.index(side) * width, 86 * times / tallest
        marks.append(
            f'<rect class="{side}" x="{x:.2f}%" y="{88 - height:.2f}%" width="{width:.2f}%" '
            f'height="{height:.2f}%"><title>{side}: {times / comparison.games:.1%} of games</title></rect>'
        )
    for place in range(last, -1, -3):
        label = f"{place * step}+" if place == last else str(place * step)
        marks.append(f'<text x="{(place + 0.5) * slot:.2f}%" y="98%">{label}</text>')
    return f'<svg role="img" aria-label="How many games took each number of turns">{"".join(marks)}</svg>'
