"""Were the cards as chance would have them? What players were dealt, against its exact distribution.

Only the opening deal is counted. Each game's is independent of all earlier play, so the distribution of a
total is known exactly, which it is not for cards that a player chooses whether to draw.

A player decides whether to open a hand after seeing it, so the opened hands are no fair sample. The verdict
therefore rests on the total over all hands, with each unknown one given whatever value looks most innocent.
That is never more extreme than the true total, so no way of choosing can raise the rate of false alarms.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from engine.cards import ALL_CARDS, HIDDEN, JOKER, Cards, rank
from engine.distribution import FLOOR, Distribution, of_hand, of_sum
from engine.games import GAMES
from engine.measure import Measure, Scoring
from engine.view import View

FALSE_ALARMS = 0.02
"""At most this share of honest runs is called suspicious, however many measures a run has."""
JOKERS = Measure("opening-jokers", "joker", "jokers", "", lambda kind, held, showing: held * (kind == JOKER))
GOING_FIRST = Measure(
    "going-first", "first turn", "first turns", "First turns count only where the coin chose.", lambda *_: 0
)

_IN_THE_PACK = Counter(map(rank, ALL_CARDS))


class DealtHand(NamedTuple):
    """One player's deal in one game."""

    game: str
    player: str
    hand: Cards
    """HIDDEN cards if it is not known, and none if the game stopped before the deal."""
    face_up: Cards
    """The cards that could not be dealt."""
    first: bool | None
    """Whether they went first. None if the game was broken off when someone may have known that."""
    flipped_among: int | None
    """How many players the coin chose the first from; None if they had agreed on one."""
    standard: bool = True
    """If the cards do other things than usual, nothing says which are strong, so only jokers are counted."""


class Sample(NamedTuple):
    value: int | None
    chance: Distribution


@dataclass(frozen=True)
class Finding:
    """One measure of one player's games of one kind."""

    game: str
    player: str
    measure: Measure
    known: Sequence[Sample]
    unknown: Sequence[Sample]

    @property
    def observed(self) -> int:
        return sum(sample.value or 0 for sample in self.known)

    @property
    def chance(self) -> Distribution:
        return of_sum(sample.chance for sample in self.known)

    @property
    def p(self) -> float:
        """The two-sided p-value, on the assumption that the known hands are a fair sample."""
        return _two_sided(self.chance, self.observed, self.observed)

    @property
    def p_regardless(self) -> float:
        """The largest p-value that all the games can have, whatever the unknown hands were."""
        return self.p_regardless_of(self.observed)

    def p_regardless_of(self, observed: int) -> float:
        whole = of_sum(sample.chance for sample in (*self.known, *self.unknown))
        least = observed + sum(sample.chance.low for sample in self.unknown)
        most = observed + sum(sample.chance.high for sample in self.unknown)
        return _two_sided(whole, least, most)


@dataclass(frozen=True)
class Luck:
    findings: Sequence[Finding]

    @classmethod
    def of(cls, first_hands: Iterable[DealtHand]) -> "Luck":
        dealt = defaultdict[tuple[str, str], list[DealtHand]](list)
        for first in first_hands:
            dealt[first.game, first.player].append(first)
        order = sorted(dealt, key=lambda key: (key[0], -len(dealt[key]), key[1]))
        return cls([finding for key in order for finding in _findings(*key, dealt[key])])

    @property
    def threshold(self) -> float:
        """Bonferroni's correction, which holds however the measures depend on one another."""
        return FALSE_ALARMS / max(1, len(self.findings))

    @property
    def suspicious(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.p_regardless <= self.threshold]

    @property
    def inconclusive(self) -> list[Finding]:
        """Suspicious in the known hands, but the choice of which to open could explain it."""
        return [finding for finding in self.findings if finding.p <= self.threshold < finding.p_regardless]

    def alarm_at(self, finding: Finding) -> int | None:
        """The least total that would have been suspiciously high, if any possible one would."""
        totals = range(int(finding.chance.mean) + 1, sum(sample.chance.high for sample in finding.known) + 1)
        at = bisect_left(totals, True, key=lambda total: finding.p_regardless_of(total) <= self.threshold)
        return totals[at] if at < len(totals) else None


def first_hands(view: View, names: Sequence[str], *, flipped: bool) -> list[DealtHand]:
    """From a view taken as the first turn begins. `flipped` says that the coin chose who goes first."""
    begins = next(at for at, event in enumerate(view.history) if event.kind == "turn")
    hands = {e.seat: e.cards for e in view.history[:begins] if e.kind == "drew" and e.seat is not None}
    face_up, first = view.game.face_up(view.state), view.history[begins].seat
    among, standard = len(hands) if flipped else None, not view.variant.changes_play
    return [
        DealtHand(view.game.name, names[seat], hand, face_up, seat == first, among, standard)
        for seat, hand in hands.items()
    ]


def _findings(game: str, player: str, dealt: Sequence[DealtHand]) -> Iterator[Finding]:
    samples = {
        measure: [_sample(measure, it) for it in dealt if it.hand and (it.standard or measure is JOKERS)]
        for measure in (JOKERS, *GAMES[game].measures())
    }
    samples[GOING_FIRST] = [
        Sample(it.first, Distribution(0, (1 - 1 / n, 1 / n))) for it in dealt if (n := it.flipped_among)
    ]
    for measure, taken in samples.items():
        if taken and samples[JOKERS]:
            known = [sample for sample in taken if sample.value is not None]
            yield Finding(game, player, measure, known, [sample for sample in taken if sample.value is None])


def _sample(measure: Measure, first: DealtHand) -> Sample:
    showing = tuple(sorted(map(rank, first.face_up)))
    scores, chance = _scoring(measure.score, showing, len(first.hand))
    if HIDDEN in first.hand:
        return Sample(None, chance)
    held = list(map(rank, first.hand))
    return Sample(sum(scores[kind][held.count(kind)] for kind in _IN_THE_PACK), chance)


@cache
def _scoring(
    score: Scoring, showing: tuple[int, ...], size: int
) -> tuple[dict[int, tuple[int, ...]], Distribution]:
    scores = {
        kind: tuple(score(kind, held, showing.count(kind)) for held in range(count - showing.count(kind) + 1))
        for kind, count in _IN_THE_PACK.items()
    }
    return scores, of_hand(tuple(sorted(scores.values())), size)


def _two_sided(chance: Distribution, least: int, most: int) -> float:
    """Twice the smaller tail, for a total that lies somewhere from `least` to `most`."""
    return max(FLOOR, min(1.0, 2 * chance.at_least(least), 2 * chance.at_most(most)))
