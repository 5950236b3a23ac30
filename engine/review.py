"""An account of a game: each seat's chances, its mistakes, and what the cards did for it.

A choice is judged by what its maker could see, and is a mistake only once `engine.trial` has confirmed it.
The cards are measured at each draw, by `engine.draws`. What one seat gains or gives away, the others lose or
gain in proportion to their chances. The rest is not put down to anything, so for every seat

    start + cards + mistakes + leaving + unexplained = result

Effort is counted and seeds are fixed, so a game has one review, however the work is shared out.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import Any, NamedTuple

from engine import draws
from engine.game import Analyst, Move, Over, Seat, Setup
from engine.games import GAMES
from engine.plain import PlainDealer
from engine.trial import Suspicion, try_out
from engine.variants.model import Variant
from engine.view import Moment, View
from engine.words import Phrase

EFFORT = 100_000
"""About how many moves are simulated to confirm mistakes. Each seat has an equal part."""
LEAST_EFFORT = 2_500
"""No trial is begun with less effort than this left."""
LEAST_LOSS = 0.065
"""A choice that costs less is not called a mistake. Such small ones too often fail an independent check."""
WORST = 3
"""How many mistakes are listed for each player, and how many of a player's are tried at a time."""
OPENING_HANDS = 300
"""A seat's chance before the deal is its mean over so many hands, shared among the players."""
DECISIVE = 0.6
"""A part decided a game if it is this much of all that pushed towards the result."""
STRETCH = 4
"""So many moments are rated in one job."""

Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
"""Like `map`, perhaps in other processes."""


class JudgedChoice(NamedTuple):
    at: int
    """The position before it, as an index in the replay."""
    point: int
    """That position, as an index in the review's points."""
    turn: int
    seat: Seat
    view: View
    played: Move
    best: Move
    """The move played, unless another was clearly better."""
    chance: float
    """The chooser's chance with the best move."""
    loss: float

    def why(self) -> Phrase:
        """What the best move gains or avoids."""
        return _analyst(self.view).reason(self.view, self.best, self.played)


class Account(NamedTuple):
    start: float
    """The seat's chance before the deal."""
    cards: float
    mistakes: float
    """The net effect on this seat of everyone's mistakes."""
    leaving: float
    """The same for anyone's leaving the game."""
    result: float
    loss: float
    """What its own mistakes gave away."""

    @property
    def unexplained(self) -> float:
        return self.result - self.start - self.cards - self.mistakes - self.leaving

    @property
    def decided_by(self) -> str | None:
        """The name of the part that clearly outweighs all the others and the unexplained, if one does."""
        change = self.result - self.start
        parts = {"cards": self.cards, "mistakes": self.mistakes, "leaving": self.leaving}
        total = sum(max(0, part * change) for part in (*parts.values(), self.unexplained))
        deciding = (name for name, part in parts.items() if part * change > DECISIVE * total)
        return next(deciding, None) if abs(change) >= 0.1 else None


class Point(NamedTuple):
    at: int
    turn: int
    chances: Mapping[Seat, float]
    """Each from its own seat's view, so they need not add up to 1."""


@dataclass(frozen=True)
class Review:
    points: Sequence[Point]
    """Before each choice, and at the end. Several may have the same index."""
    choices: Sequence[JudgedChoice]
    """Those that had more than one answer, in order."""
    accounts: Mapping[Seat, Account]
    """For the seats whose cards are known."""
    finished: bool
    """If not, a seat's result is its last chance."""
    calibrated: bool
    """If not, the chances are rough at a table of this size."""

    def worst(self, seat: Seat) -> list[JudgedChoice]:
        """A seat's mistakes, the costliest first, as far as they are listed."""
        mistakes = [choice for choice in self.choices if choice.seat == seat and choice.loss]
        return sorted(mistakes, key=lambda choice: -choice.loss)[:WORST]


class _Doubt(NamedTuple):
    better: Move
    loss: float
    computed: bool


class _Rating(NamedTuple):
    """The evaluator's opinion of one moment."""

    chances: Mapping[Seat, float]
    doubt: _Doubt | None
    gains: Sequence[Mapping[Seat, float]]
    """Each seat's gain from each of the draws that led to this moment."""


def review(
    moments: Sequence[Moment],
    spread: Spread = map,
    progress: Callable[[float], object] = lambda _: None,
    sketch: Callable[[Sequence[Point], int], object] = lambda points, total: None,
) -> Review:
    """Play must have begun, some seat's cards be known, and the game have an analyst.

    `progress` is told the part that is done, and `sketch` the points so far and how many there will be.
    """
    table = moments[-1].any_view
    game = table.game
    ratings, points = list[_Rating](), list[Point]()
    for stretch in spread(_rate, [moments[at : at + STRETCH] for at in range(0, len(moments), STRETCH)]):
        for rating, moment in zip(stretch, moments[len(ratings) :], strict=False):
            ratings.append(rating)
            points.append(Point(moment.at, game.turn(moment.state), rating.chances))
        sketch(tuple(points), len(moments))
        progress(0.25 * len(points) / len(moments))

    choices = {
        n: JudgedChoice(point.at, n, point.turn, seat, view, move, move, point.chances[seat], 0.0)
        for n, (moment, point) in enumerate(zip(moments, points, strict=True))
        for seat, view in moment.views.items()
        if (move := moment.move) and len(view.moves()) > 1
    }
    doubts = {n: doubt for n in choices if (doubt := ratings[n].doubt)}
    share = EFFORT // len(table.seating.order)
    costs = _confirmed(choices, doubts, share, spread, lambda done: progress(0.25 + 0.75 * done))
    for n, cost in costs.items():
        choices[n] = choices[n]._replace(best=doubts[n].better, loss=cost)
    finished = isinstance(game.need(table.state), Over)
    calibrated = all(map(_analyst(table).calibrated, (moment.any_view for moment in moments[:-1])))
    return Review(points, list(choices.values()), _accounts(moments, ratings, choices), finished, calibrated)


def _rate(moments: Sequence[Moment]) -> list[_Rating]:
    analysts, ratings = {seat: _analyst(view) for seat, view in moments[0].views.items()}, []
    for moment in moments:
        chances, doubt = {}, None
        for seat, view in moment.views.items():
            if moment.move and view.choice:
                doubt = _doubt(analysts[seat], view, moment.move)
            chances[seat] = analysts[seat].chance(view)
        ratings.append(_Rating(chances, doubt, [draws.gains(draw) for draw in moment.draws]))
    return ratings


def _doubt(analyst: Analyst[View], view: View, played: Move) -> _Doubt | None:
    chances = analyst.rate(view, played)
    better = next(iter(chances))
    loss = chances[better] - chances[played]
    computed = analyst.computed(view, better) and analyst.computed(view, played)
    return _Doubt(better, loss, computed) if loss >= LEAST_LOSS else None


def _confirmed(
    choices: Mapping[int, JudgedChoice],
    doubts: Mapping[int, _Doubt],
    share: int,
    spread: Spread,
    progress: Callable[[float], object],
) -> dict[int, float]:
    """The cost of each real mistake. A seat's doubts are tried from the gravest, until its share is spent."""
    costs = {n: doubt.loss for n, doubt in doubts.items() if doubt.computed}
    waiting = sorted(doubts.keys() - costs.keys(), key=lambda n: (-doubts[n].loss, n))
    left = {choices[n].seat: share for n in waiting}
    while True:
        wave: dict[int, Suspicion] = {}
        for seat, effort in left.items():
            affordable = min(WORST, max(0, effort) // LEAST_EFFORT)
            due = [n for n in waiting if choices[n].seat == seat][:affordable]
            for n in due:
                wave[n] = Suspicion(choices[n].view, choices[n].played, doubts[n].better, effort // len(due))
        if not wave:
            return costs
        for n, verdict in zip(wave, spread(try_out, list(wave.values())), strict=True):
            waiting.remove(n)
            left[choices[n].seat] -= verdict.effort
            if verdict.cost >= LEAST_LOSS:
                costs[n] = min(verdict.cost, doubts[n].loss)
            progress(1 - max(0, sum(left.values())) / (share * len(left)))


def _accounts(
    moments: Sequence[Moment], ratings: Sequence[_Rating], choices: Mapping[int, JudgedChoice]
) -> dict[Seat, Account]:
    table = moments[-1].any_view
    game, order = table.game, table.seating.order
    start = dict(zip(order, _starts(table.variant, len(order)), strict=True))
    cards, mistakes, leaving = (dict.fromkeys(order, 0.0) for _ in range(3))
    standing = _standing(start, game.seating(moments[0].state).playing)
    for n, (moment, rating) in enumerate(zip(moments, ratings, strict=True)):
        playing = game.seating(moment.state).playing
        for leaver in sorted(standing.keys() - playing):
            _shift(leaving, standing, leaver, -standing.pop(leaver))
        for draw, gains in zip(moment.draws, rating.gains, strict=True):
            for seat, gain in gains.items():
                # A turn-up's gain was measured for every seat, so it is not also taken from the others.
                _shift(cards, standing if draw.is_private else {}, seat, gain)
        standing = _standing(rating.chances, playing)
        if n in choices:
            _shift(mistakes, standing, choices[n].seat, -choices[n].loss)
    loss = {seat: sum(it.loss for it in choices.values() if it.seat == seat) for seat in order}
    return {
        seat: Account(start[seat], cards[seat], mistakes[seat], leaving[seat], result, loss[seat])
        for seat, result in ratings[-1].chances.items()
    }


def _analyst(view: View) -> Analyst[View]:
    analyst = view.analyst()
    assert analyst is not None
    return analyst


def _standing(known: Mapping[Seat, float], playing: Sequence[Seat]) -> dict[Seat, float]:
    """Everyone's chance. Seats whose cards are unknown share what the others leave."""
    rest = max(0, 1 - sum(known.values())) / max(1, len(set(playing) - set(known)))
    return {seat: known.get(seat, rest) for seat in playing}


def _shift(part: dict[Seat, float], standing: Mapping[Seat, float], gainer: Seat, amount: float) -> None:
    """One seat gains an amount, which the others lose in proportion to their standing."""
    weights = {seat: chance + 1e-6 for seat, chance in standing.items() if seat != gainer}
    part[gainer] += amount
    for seat, weight in weights.items():
        part[seat] -= amount * weight / sum(weights.values())


@cache
def _starts(variant: Variant, players: int) -> list[float]:
    """The chance of each place in the turn order, before the deal."""
    game, totals = GAMES[variant.game], [0.0] * players
    for deal in range(OPENING_HANDS // players):
        dealer = PlainDealer.start(game, Setup(players, 0, variant), Random(deal))
        for seat in range(players):
            view = replace(dealer.view(seat), choice=None)
            totals[seat] += _analyst(view).chance(view)
    return [total / sum(totals) for total in totals]


def dealer_at(choice: JudgedChoice, rng: Random) -> PlainDealer:
    """The game as it stood at a choice, with the cards that its maker could not see dealt afresh."""
    view = choice.view
    deck, hands = _analyst(view).deal(view, rng)
    dealer = PlainDealer(view.game, view.state, deck, hands, rng)
    dealer.events = list(view.history)
    return dealer
