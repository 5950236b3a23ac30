"""What a comparison shows clearly, in words.

Two questions are asked of a figure: whether it is past the limit of a fault, and whether it differs between
the two sets of rules. Among so many questions, some would pass a 95% test by chance. So the 5% is divided
among all of them (Bonferroni's correction), and at most one playtest in twenty has a finding made by chance.
"""

from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

from engine.figures import (
    FINISHES,
    HOLDER_WINS,
    PLAYED,
    PLAYS,
    QUICK,
    SEATS,
    SHARED,
    TURNS_EACH,
    UNFINISHED,
    WORTH,
    Figure,
    Unit,
)
from engine.playtest.comparison import Comparison, Plan, Row
from engine.playtest.estimates import Estimate

FALSE_ALARMS = 0.05
ABOVE, BELOW = 1, -1


class Finding(NamedTuple):
    kind: str
    card: str | None
    text: str


class Findings(NamedTuple):
    own: list[Finding]
    """The variant's faults, and then its other differences from the baseline."""
    inherited: list[Finding]
    """Faults that the variant has not clearly brought or made worse."""
    differing: set[Figure]


class Fault(NamedTuple):
    kind: str
    figure: Figure
    side: int
    limit: float
    """The figure must be past this beyond chance."""
    text: str
    margin: float = 0
    """How far past the limit it must have come out, to be worth telling."""

    def shows_in(self, it: Estimate | None) -> bool:
        return it is not None and self.side * (it.value - self.limit) > self.margin

    def is_proved_by(self, it: Estimate, z: float) -> bool:
        """One game that does not end is proof enough."""
        return self.shows_in(it) and (self.figure == UNFINISHED or it.differs_from(self.limit, z))


def faults(players: int) -> Iterator[Fault]:
    """The gravest first."""
    fair = 1 / players
    even = f"where an even share is {fair:.0%}"
    yield Fault("unfinished", UNFINISHED, ABOVE, 0, "Some games do not end: {value} reach the limit of turns")
    yield Fault("too-short", TURNS_EACH, BELOW, 4, "Games are too short: each player gets {value} turns")
    yield Fault("too-short", QUICK, ABOVE, 0.2, "Many games end early: {value} are over within two rounds")
    yield Fault("too-long", TURNS_EACH, ABOVE, 20, "Games are very long: each player gets {value} turns")
    strong = "{card} is too strong: "
    gain = "drawing it adds {value} points to the chance of winning"
    yield Fault("too-strong", WORTH, ABOVE, fair / 10, strong + gain, 0.05)
    dealt = "whoever is dealt it wins {value}, " + even
    yield Fault("too-strong", HOLDER_WINS, ABOVE, fair, strong + dealt, 0.05)
    yield Fault("too-strong", FINISHES, ABOVE, 1 / 2, strong + "it ends {value} of games")
    yield Fault("too-strong", PLAYS, ABOVE, 2 / 3, strong + "it makes up {value} of all plays")
    for seat in SEATS:
        who = f"The {seat.label.removesuffix(' wins').lower()}"
        for side, has in (ABOVE, "has an edge"), (BELOW, "is at a disadvantage"):
            yield Fault("seat-edge", seat, side, fair, f"{who} {has}, and wins {{value}}, {even}", 0.03)
    yield Fault("often-shared", SHARED, ABOVE, 0.1, "Wins are often shared: in {value} of games")
    rare = "{card} is {hardly} played: "
    yield Fault("never-played", PLAYED, BELOW, 0.1, rare + "{value} of the times that it is drawn", 0.07)
    yield Fault("never-played", PLAYS, BELOW, 0.005, rare + "it makes up {value} of all plays")


def findings(comparison: Comparison) -> Findings:
    plan = comparison.plan
    rows = sorted(comparison.rows(), key=lambda row: not (row.figure.card and plan.rewrites(row.figure.card)))
    asked = [(it, row) for it in faults(plan.players) for row in rows if row.figure.name == it.figure.name]
    z = NormalDist().inv_cdf(1 - FALSE_ALARMS / (len(asked) + 2 * len(rows)))  # A difference has two sides.
    found = Findings([], [], {row.figure for row in rows if abs(row.apart) > z})
    faulty = set()
    for fault, row in asked:
        if row.new and fault.is_proved_by(row.new, z):
            faulty.add(row.figure)
            card, hardly = row.figure.card, "hardly ever" if row.new.value else "never"
            if card and any((it.kind, it.card) == (fault.kind, card) for it in found.own + found.inherited):
                continue
            text = fault.text.format(card=card_name(plan, row.figure), value=in_full(row.new), hardly=hardly)
            group = found.own if _is_own(plan, fault, row, z) else found.inherited
            group.append(_finding(plan, fault.kind, row, text))
    for row in rows:
        if row.figure in found.differing - faulty:
            found.own.extend(_difference(plan, row))
    return found


def _difference(plan: Plan, row: Row) -> Iterator[Finding]:
    figure, new, old, _ = row
    if new and old and abs(new.value - old.value) >= figure.notable:
        label = f"{card_name(plan, figure)}, {figure.label.lower()}" if figure.card else figure.label
        way = "up" if new.value > old.value else "down"
        yield _finding(plan, "difference", row, f"{label}: {way} to {in_full(new)}")


def _is_own(plan: Plan, fault: Fault, row: Row, z: float) -> bool:
    """Whether a fault is the variant's doing. A rewritten card's always is, even if the old card had it."""
    if row.figure.card and plan.rewrites(row.figure.card):
        return True
    if row.figure == UNFINISHED and not fault.shows_in(row.old):
        return True
    return fault.side * row.apart > z


def _finding(plan: Plan, kind: str, row: Row, text: str) -> Finding:
    if row.old and plan.variant != plan.baseline:
        baseline = "Without the change" if plan.on_trial else "With the standard rules"
        text += f". {baseline}: {shown(row.old.value, row.old.unit)}"
    return Finding(kind, row.figure.card, text + ".")


def card_name(plan: Plan, figure: Figure) -> str:
    """Like "K (King Player)" or "Two pair"."""
    if figure.card is None:
        return ""
    name, title = figure.card[:1].upper() + figure.card[1:], plan.section(figure.card).title
    return f"{name} ({title})" if title else name


def shown(value: float, unit: Unit) -> str:
    """A share that is near 0 or 1 keeps a decimal, so that it is not taken for a certainty."""
    if unit != "share":
        return f"{value:.1f}" if unit == "turns" else f"{100 * value:+z.0f}"
    if 0 < value < 0.001 or 0.999 < value < 1:
        return "<0.1%" if value < 0.5 else ">99.9%"
    return f"{value:.1%}" if 0 < value < 0.095 or 0.99 < value < 1 else f"{value:.0%}"


def interval_of(it: Estimate) -> str:
    return " to ".join(shown(end, it.unit) for end in it.interval() or ()) or "few games"


def in_full(it: Estimate) -> str:
    return f"{shown(it.value, it.unit)} ({interval_of(it)})"
