"""Playing deals under two sets of rules, and the figures that come of it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine import simulation
from engine.cards import Cards
from engine.figures import QUICK, SEATS, SHARED, TURNS, TURNS_EACH, UNFINISHED, Figure, Observed
from engine.game import Tally
from engine.games import GAMES
from engine.plain import PlainDealer
from engine.playtest.estimates import Estimate, Sample
from engine.simulation import Counts, Series
from engine.variants.model import Section, Variant


class Plan(NamedTuple):
    variant: Variant
    baseline: Variant
    players: int
    level: str = "normal"
    seed: int = 0
    on_trial: str | None = None
    """The one section to study, if not all."""

    @property
    def tally(self) -> Tally:
        return GAMES[self.variant.game].tally()

    @property
    def series(self) -> tuple[Series, Series]:
        series = Series(self.variant.game, (self.level,) * self.players, self.seed, self.variant)
        return series, series._replace(variant=self.baseline)

    def cards(self) -> dict[str, Cards]:
        """The sections that are studied, with their cards. Both sides are counted by the same sections."""
        sections = self.tally.sections(self.variant)
        return {name: cards for name, cards in sections.items() if self.on_trial in (None, name)}

    def section(self, name: str, of: Variant | None = None) -> Section:
        schema = GAMES[self.variant.game].schema()
        assert schema
        return schema.section(of or self.variant, name)

    def rewrites(self, name: str) -> bool:
        return self.section(name).sentences != self.section(name, self.baseline).sentences

    def figures(self) -> list[Figure]:
        seats = SEATS[: self.players if self.players > 2 else 1]
        of_cards = [figure.of(name) for name in self.cards() for figure in self.tally.SECTION_FIGURES]
        return [TURNS_EACH, TURNS, QUICK, *seats, SHARED, UNFINISHED, *self.tally.FIGURES, *of_cards]


class Row(NamedTuple):
    figure: Figure
    new: Estimate | None
    old: Estimate | None
    apart: float
    """By how many standard errors the variant's figure is above the baseline's."""


@dataclass
class Comparison:
    """What has been counted so far. Comparisons of one plan add up in any order."""

    plan: Plan
    games: int = 0
    counts: tuple[Counts, Counts] = field(default_factory=lambda: (Counter(), Counter()))
    samples: defaultdict[Figure, Sample] = field(default_factory=lambda: defaultdict(Sample))

    def play(self, number: int) -> None:
        """Play one deal under both sets of rules."""
        plan, cards = self.plan, self.plan.cards()
        dealers = {series: simulation.play(series, number) for series in set(plan.series)}
        for series, counts in zip(plan.series, self.counts, strict=True):
            counts.update(simulation.counted(series, number, dealers[series]))
        new, old = (_observe(dealers[series], cards) for series in plan.series)
        for figure in new.keys() | old.keys():
            self.samples[figure] += Sample.of(new.get(figure, (0, 0)), old.get(figure, (0, 0)))
        self.games += 1

    def add(self, other: "Comparison") -> None:
        self.games += other.games
        for counts, more in zip(self.counts, other.counts, strict=True):
            counts.update(more)
        for figure, sample in other.samples.items():
            self.samples[figure] += sample

    def rows(self) -> list[Row]:
        rows = []
        for figure in self.plan.figures():
            sample = self.samples[figure]
            new, old = (sample.estimate(side, figure.unit) for side in (0, 1))
            rows.append(Row(figure, new, old, sample.standard_errors_apart()))
        return rows

    def reports(self) -> list[dict[str, Any]]:
        """For the variant and the baseline: what `simulate` reports, and the playtest's own figures."""
        reports = []
        for side, series in enumerate(self.plan.series):
            cards: dict[str | None, dict[str, object]] = defaultdict(dict)
            for row in self.rows():
                cards[row.figure.card][row.figure.name] = _exported((row.new, row.old)[side])
            turns = self.samples[TURNS_EACH].estimate(side, "turns")
            assert turns
            own = {"turns_each": round(turns.value, 2), "estimates": cards.pop(None), "cards": dict(cards)}
            reports.append(simulation.report(series, self.counts[side]) | own)
        return reports


def _observe(dealer: PlainDealer, cards: dict[str, Cards]) -> Observed:
    turns, players, winners = dealer.game.turn(dealer.state), len(dealer.hands), dealer.events[-1].seats
    seen: Observed = {TURNS: (turns, 1), TURNS_EACH: (turns / players, 1), QUICK: (turns <= 2 * players, 1)}
    seen |= {SHARED: (len(winners) > 1, 1), UNFINISHED: (not winners, 1)}
    if len(winners) == 1:
        seen |= {SEATS[seat]: (seat in winners, 1) for seat in range(players)}
    return seen | dealer.game.tally().observe(dealer.events, dealer.state, cards)


def _exported(it: Estimate | None) -> dict[str, float] | None:
    if it is None or (interval := it.interval()) is None:
        return None
    return {"value": round(it.value, 4), "low": round(interval[0], 4), "high": round(interval[1], 4)}
