"""An account of a game: each seat's chances, what each choice cost, and how much was left to the cards.

A choice is judged by what its maker could see. What it gives away is gained by the others, in proportion to
their chances. All other changes in a seat's chance are put down to the cards, so for every seat

    start + luck + skill = result
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from engine.analyst import noise
from engine.game import Analyst, Move, Over, Seat, Setup
from engine.games import GAMES
from engine.plain import PlainDealer
from engine.variants.model import Variant
from engine.view import Moment, View

DEALS = 64
"""A choice is played out before it is listed as a mistake, in so many deals divided by the players."""
WORST = 3
"""How many mistakes are listed for each player."""
OPENING_HANDS = 300
"""A seat's chance before the deal is its mean over so many hands, shared among the players."""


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

    def why(self, names: Sequence[str]) -> str:
        """What the best move gains or avoids."""
        return _analyst(self.view).reason(self.view, self.best, names, self.played)


class Account(NamedTuple):
    start: float
    """The seat's chance before the deal."""
    luck: float
    skill: float
    """The net effect on this seat of every choice that could be judged, and of anyone's leaving."""
    loss: float
    """What its own choices gave away."""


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

    def worst(self, seat: Seat) -> list[JudgedChoice]:
        """A seat's mistakes, the costliest first, as far as they are listed."""
        mistakes = [choice for choice in self.choices if choice.seat == seat and choice.loss]
        return sorted(mistakes, key=lambda choice: -choice.loss)[:WORST]


def review(
    moments: Sequence[Moment],
    progress: Callable[[float], object] = lambda _: None,
) -> Review:
    """Play must have begun, some seat's cards be known, and the game have an analyst.

    `progress` is told the part that is done.
    """
    last = moments[-1].state
    game = next(iter(moments[-1].views.values())).game
    players = len(game.sizes(last)[1])
    analysts = {seat: _analyst(view) for seat, view in moments[-1].views.items()}
    points, choices = [], {}
    for number, (at, views, move) in enumerate(moments):
        state, chances = moments[number].state, {}
        for seat, view in views.items():
            if move and view.choice and len(view.moves()) > 1:
                choices[number] = _judge(analysts[seat], at, number, view, move)
                chances[seat] = choices[number].chance
            else:
                chances[seat] = analysts[seat].chance(view)
        points.append(Point(at, game.turn(state), chances))
        progress(0.4 * (number + 1) / len(moments))

    suspects = sorted((n for n in choices if choices[n].loss), key=lambda n: -choices[n].loss)
    for done, number in enumerate(suspects):
        seat = choices[number].seat
        if sum(choices[n].seat == seat and choices[n].loss > 0 for n in suspects[:done]) < WORST:
            choices[number] = _confirm(analysts[seat], choices[number])
        progress(0.4 + 0.6 * (done + 1) / len(suspects))

    skill = [0.0] * players
    for number, point in enumerate(points):
        seating = game.seating(moments[number].state)
        standing = _standing(point.chances, seating.playing)
        if number in choices:
            _give_away(skill, standing, choices[number].seat, choices[number].loss)
        later = game.seating(moments[min(number + 1, len(moments) - 1)].state)
        for leaver in sorted(set(later.left) - set(seating.left)):
            _give_away(skill, standing, leaver, standing[leaver])
            del standing[leaver]

    order, accounts = game.seating(last).order, {}
    for seat, result in points[-1].chances.items():
        start = _starts(game.variant(last), players)[order.index(seat)]
        loss = sum(choice.loss for choice in choices.values() if choice.seat == seat)
        accounts[seat] = Account(start, result - start - skill[seat], skill[seat], loss)
    return Review(points, list(choices.values()), accounts, isinstance(game.need(last), Over))


def _analyst(view: View) -> Analyst[View]:
    analyst = view.analyst()
    assert analyst is not None
    return analyst


def _judge(analyst: Analyst[View], at: int, point: int, view: View, played: Move) -> JudgedChoice:
    assert view.seat is not None
    chances = analyst.rate(view, played)
    better = max(chances, key=chances.__getitem__)
    loss = chances[better] - chances[played]
    turn = view.game.turn(view.state)
    choice = JudgedChoice(at, point, turn, view.seat, view, played, better, chances[better], loss)
    return choice if loss > noise(choice.chance - loss / 2) else _acquitted(choice)


def _confirm(analyst: Analyst[View], choice: JudgedChoice) -> JudgedChoice:
    """A second opinion, from playing both moves on in the same deals. It can only acquit."""
    rng, gaps = Random(choice.turn), []
    for _ in range(DEALS // len(choice.view.seating.playing)):
        better, played = analyst.play_out(choice.view, (choice.best, choice.played), rng)
        gaps.append(better - played)
    # The two opinions are weighed by their precision. `noise` is two standard errors.
    first, second = (noise(choice.chance - choice.loss / 2) / 2) ** 2, stdev(gaps) ** 2 / len(gaps) + 0.02**2
    gap = (choice.loss * second + fmean(gaps) * first) / (first + second)
    return choice if gap > 2 * sqrt(first * second / (first + second)) else _acquitted(choice)


def _acquitted(choice: JudgedChoice) -> JudgedChoice:
    return choice._replace(best=choice.played, loss=0.0)


def _standing(known: Mapping[Seat, float], playing: Sequence[Seat]) -> dict[Seat, float]:
    """Everyone's chance. Seats whose cards are unknown share what the others leave."""
    rest = max(0, 1 - sum(known.values())) / max(1, len(set(playing) - set(known)))
    return {seat: known.get(seat, rest) for seat in playing}


def _give_away(skill: list[float], standing: Mapping[Seat, float], giver: Seat, amount: float) -> None:
    weights = {seat: chance + 1e-6 for seat, chance in standing.items() if seat != giver}
    skill[giver] -= amount
    for seat, weight in weights.items():
        skill[seat] += amount * weight / sum(weights.values())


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
