"""Chances of winning for a seat's view and for each of its moves, for `expert`, hints and reviews."""

from collections.abc import Callable, Mapping, Sequence
from math import sqrt
from random import Random
from typing import Any, NamedTuple

from engine.belief import Belief, Worlds, pile_sizes
from engine.cards import Card, Cards
from engine.endgame import Endgame, Prospect
from engine.evaluation import Evaluator, Odds, Outlook, Search, share
from engine.game import AnyGame, Choose, Event, Move, Seat
from engine.lookahead import Playout, Policy, best_move, play_on, redealt
from engine.masks import EVERY_CARD, mask
from engine.phrases import percent
from engine.plain import PlainDealer
from engine.view import View
from engine.words import Phrase, Words

MAX_MOVES = 150
"""Of more moves than this, only those that the game thinks worth a look are rated."""
CLOSER_LOOKS = 4
"""So many of the best moves are followed to the end of the mover's turn."""
HEAD_START = 15
"""The network's opinion of a move counts for as much as this many playouts."""
NOISE = 0.05
"""The least difference between two moves that is believed, in an even position."""
NETWORK_MOVE = 12
"""A move that the network chooses costs about as much as this many by rules of thumb."""
MAX_TURNS = 60
"""No playout is longer. The network rates the rare game that is still going."""
LAST_ROUND_MOVES, LAST_ROUND_DEALS = 6, 24
"""In a last round, so many of the likeliest moves are played out, each in so many deals."""
STRAYING = 0.25
"""There, this share of the rivals' moves are random. Those who cannot win may do anything, and it matters."""
NO_PLAIN_REASON = "It rates best, though no one reason stands out."
SLIM, HOPES = 0.25, 50
"""A hint gives a chance below SLIM only if one of the likeliest moves wins in one of HOPES deals."""


def _noise(chance: float) -> float:
    """How far the network's opinion of two moves may be out. It errs less when a game is all but decided."""
    return NOISE * max(0.4, sqrt(4 * chance * (1 - chance)))


class Case(NamedTuple):
    """A move to be explained."""

    view: View
    move: Move
    instead: Move | None
    """A worse move to set it against."""
    chances: Mapping[Move, float]
    outlook: Outlook


class _Opinion(NamedTuple):
    chance: float
    prospect: Prospect


class NetworkAnalyst:
    def __init__(self, evaluator: Evaluator, reason: Callable[[Case], Phrase], policy: Policy) -> None:
        """`policy` is the game's rules of thumb, which choose the moves in playouts."""
        self.evaluator, self._reason, self._policy = evaluator, reason, policy
        self._belief = Belief()
        self._noted: tuple[Event, ...] = ()
        self._worlds: tuple[View, Worlds] | None = None
        self._rated: tuple[View, dict[Move, _Opinion]] | None = None

    def chance(self, view: View) -> float:
        """The share of the win that the view's seat can expect, if everyone plays well from here."""
        assert view.seat is not None
        if view.seat in view.seating.left:
            return 0.0
        if view.choice:
            return max(self.rate(view).values())
        guess = self.outlook(view).chance(view.state, view.hand)
        can_deal = view.history and isinstance(view.game.need(view.state), Choose)
        return self._played_out(view, {None: guess})[0] if can_deal and self._is_last_round(view) else guess

    def calibrated(self, view: View) -> bool:
        """Whether chances at a table of this size have been found to come true as often as they say."""
        return len(view.seating.playing) in self.evaluator.calibrated

    def rate(self, view: View, also: Move | None = None) -> dict[Move, float]:
        """That chance after each move, the best first. `also` is a legal move to be rated as closely."""
        return {move: opinion.chance for move, opinion in self._opinions(view, also).items()}

    def computed(self, view: View, move: Move) -> bool:
        """Whether a rated move's chance was worked out to the end of the game, without the network."""
        return self._opinions(view, move)[move].prospect.mean is not None

    def choose(self, view: View, rng: Random) -> Move:
        """The best move. Those that the network cannot tell apart are played on for a round in many deals."""
        players = len(view.seating.playing)
        search = self.evaluator.search(players)
        close = self._contenders(view, search)
        best = self._opinions(view)[next(iter(close))]
        if len(close) == 1 or best.prospect.mean is not None:
            return next(iter(close))
        playout = Playout(self._policy, players, self._estimator(view))
        candidates = [(move, HEAD_START * chance) for move, chance in close.items()]
        return best_move(view, self._worlds_of(view), playout, candidates, search.effort, rng)

    def hint(self, view: View, rng: Random) -> tuple[Move, Words]:
        """The best move, with its reason and its chance."""
        move = self.choose(view, rng)
        chance, prospect = self._opinions(view)[move]
        if prospect.mean is None and chance < SLIM and not self._can_win(view, rng):
            return move, Words("None of the likeliest moves won in any of {} deals that were tried.", HOPES)
        figure = percent(chance)
        if prospect.mean is None and not self.calibrated(view):
            figure = f"roughly {figure}"
        return move, Words("{} Your chance: {}.", self.reason(view, move), figure)

    def reason(self, view: View, move: Move, instead: Move | None = None) -> Phrase:
        """What a good move gains or avoids, in a sentence addressed to its maker."""
        opinions = self._opinions(view, move)
        chance, prospect = opinions[move]
        if len(moves := view.moves()) == 1:
            return "It is your only move."
        if prospect.certain:
            endgame = Endgame(self.outlook(view), view.state, view.hand)
            if all(
                (opinions[it].prospect if it in opinions else endgame.prospect(it)) == prospect
                for it in moves
            ):
                return "No move changes the result."
            if chance:
                return "It wins the game." if chance == 1 else "It makes sure of a shared win."
        return self._reason(Case(view, move, instead, self.rate(view), self.outlook(view)))

    def deal(self, view: View, rng: Random) -> tuple[list[Card], list[list[Card]]]:
        """A deck, and each seat's hand, that fit all that the view's seat has seen."""
        return self._worlds_of(view).sample(rng)

    def play_a_round(self, view: View, moves: Sequence[Move], rng: Random) -> tuple[list[float], int]:
        """Each move's chance after a round of the network's replies in one deal, and the effort spent."""
        dealers = redealt(view, self._worlds_of(view), len(moves), rng)
        chances, made = zip(*map(self._play_a_round, dealers, moves), strict=True)
        return list(chances), NETWORK_MOVE * sum(made)

    def play_to_the_end(self, view: View, moves: Sequence[Move], rng: Random) -> tuple[list[float], int]:
        """Each move's result when rules of thumb finish the game in one deal, and the effort spent."""
        assert view.seat is not None
        dealers = redealt(view, self._worlds_of(view), len(moves), rng)
        playout = Playout(self._policy, MAX_TURNS, self._estimator(view))
        played = [play_on(dealer, view.seat, it, playout) for dealer, it in zip(dealers, moves, strict=True)]
        return [result for result, _ in played], sum(made for _, made in played)

    def outlook(self, view: View) -> Outlook:
        assert view.seat is not None
        if view.history[: len(self._noted)] != self._noted:
            self._belief, self._noted = Belief(), ()
        for event in view.history[len(self._noted) :]:
            self._belief.note(event)
            self.evaluator.note(self._belief, event)
        self._noted, piles = view.history, self._belief.piles
        whole = all(len(piles[pile]) == size for pile, size in pile_sizes(view.game, view.state).items())
        odds = Odds(piles) if whole else _forgetful_odds(view.game, view.state, view.hand)
        if view.choice and not whole:
            odds = odds.seeing(view.choice.source, view.source)
        network = self.evaluator.network(len(view.seating.playing))
        return Outlook(view.game, self.evaluator, network, view.seat, odds)

    def _opinions(self, view: View, also: Move | None = None) -> dict[Move, _Opinion]:
        """Each move's rating, best first. Ties go to the surest move, then to the one that does least."""
        if self._rated and self._rated[0] is view and (also is None or also in self._rated[1]):
            return self._rated[1]
        outlook, state, hand, moves = self.outlook(view), view.state, view.hand, view.moves()
        endgame = Endgame(outlook, state, hand)
        prospects = {move: endgame.prospect(move) for move in moves}
        chances = {move: it.mean for move, it in prospects.items() if it.mean is not None}
        open_moves = [move for move in moves if move not in chances]
        if len(open_moves) > MAX_MOVES:
            open_moves = [move for it in self.evaluator.families(state, hand, open_moves) for move in it]
        if also and also not in prospects:  # The same cards may be named in another order.
            prospects[also] = endgame.prospect(also)
        if also and (mean := prospects[also].mean) is not None:
            chances[also] = mean
        for move, chance in self._estimates(outlook, view, open_moves, None if also in chances else also):
            chances[move] = min(max(chance, prospects[move].least), prospects[move].most)
        ranked = sorted(chances, key=lambda it: (-chances[it], -prospects[it].least, len(it.cards + it.args)))
        self._rated = view, {move: _Opinion(chances[move], prospects[move]) for move in ranked}
        return self._rated[1]

    def _estimates(
        self, outlook: Outlook, view: View, moves: Sequence[Move], also: Move | None
    ) -> Sequence[tuple[Move, float]]:
        state, hand = view.state, view.hand

        def closer_look(move: Move) -> float:
            return outlook.chance(*outlook.line(state, hand, move, whole_turn=True))

        stand_ins = {move: self.evaluator.in_effect(state, move) for move in (*moves, *filter(None, [also]))}
        asked = stand_ins[also] if also else None
        chances = {move: outlook.chance_with(state, hand, move) for move in dict.fromkeys(stand_ins.values())}
        closer = sorted(chances, key=lambda move: -chances[move])[:CLOSER_LOOKS]
        chances |= {move: closer_look(move) for move in closer}
        # A move that had no closer look must not come out on top merely because the others had one.
        top = max([chances[move] for move in closer], default=0.0)
        chances = {move: min(chance, top) for move, chance in chances.items()}
        if asked and asked not in closer:
            chances[asked] = closer_look(asked)
        # In a last round the likeliest moves are played out, and the others go unrated.
        if guesses := {move: chances.pop(move) for move in list(chances) if self._is_last_round(view, move)}:
            likeliest = sorted(guesses, key=lambda move: -guesses[move])
            tried = [move for at, move in enumerate(likeliest) if at < LAST_ROUND_MOVES or move == asked]
            chances.update(zip(tried, self._played_out(view, {it: guesses[it] for it in tried}), strict=True))
        return [(move, chances[stand_in]) for move, stand_in in stand_ins.items() if stand_in in chances]

    def _is_last_round(self, view: View, move: Move | None = None) -> bool:
        """The network knows one rival well. Among more, it needs a second opinion of a last round."""
        return len(view.seating.playing) > 2 and self.evaluator.last_round(view.state, move)

    def _played_out(self, view: View, guesses: Mapping[Move | None, float]) -> list[float]:
        """The chance after each move, or with none: midway between the network's guess and some playouts.

        Against real Showdowns, that foretold the winner better than either did alone.
        """
        assert view.seat is not None
        rng, whims = Random(len(view.history)), Random()

        def policy(state: Any, choice: Choose, hand: list[Card], source: list[Card]) -> Move:
            if choice.seat != view.seat and whims.random() < STRAYING:
                return whims.choice(view.game.moves(state, tuple(source)))
            return self._policy(state, choice, hand, source)

        playout, wins = Playout(policy, 1, self._estimator(view)), dict.fromkeys(guesses, 0.0)
        for deal in range(LAST_ROUND_DEALS):
            for move, dealer in zip(wins, redealt(view, self._worlds_of(view), len(wins), rng), strict=True):
                whims.seed(deal)
                wins[move] += play_on(dealer, view.seat, move, playout)[0]
        return [(guesses[move] + won / LAST_ROUND_DEALS) / 2 for move, won in wins.items()]

    def _contenders(self, view: View, search: Search) -> dict[Move, float]:
        """The moves that may be the best, with their chances."""
        chances = self.rate(view)
        top = max(chances.values())
        close = [
            (move, chance)
            for move, chance in chances.items()
            if top - chance < search.doubt * _noise((top + chance) / 2)
            and self.evaluator.in_effect(view.state, move) == move
        ]
        return dict(close[: search.moves])

    def _can_win(self, view: View, rng: Random) -> bool:
        moves = list(self.rate(view))[: 2 * CLOSER_LOOKS]
        return any(self.play_to_the_end(view, [move], rng)[0][0] for move in moves * HOPES)

    def _worlds_of(self, view: View) -> Worlds:
        if self._worlds is None or self._worlds[0] is not view:
            self._worlds = view, Worlds(view, self.evaluator.note)
        return self._worlds[1]

    def _estimator(self, view: View) -> Callable[[Any, Seat, list[Card]], float]:
        network = self.evaluator.network(len(view.seating.playing))

        def estimate(state: Any, seat: Seat, hand: list[Card]) -> float:
            odds = _forgetful_odds(view.game, state, tuple(hand))
            return network(self.evaluator.features(state, seat, tuple(hand), odds))

        return estimate

    def _play_a_round(self, dealer: PlainDealer, move: Move) -> tuple[float, int]:
        game, choice = dealer.game, dealer.need
        assert isinstance(choice, Choose)
        seat, turn, made = choice.seat, game.turn(dealer.state), 0
        network = self.evaluator.network(len(game.seating(dealer.state).playing))
        dealer.play_legal(move)
        while isinstance(need := dealer.need, Choose):
            made += 1
            state, hand = dealer.state, tuple(sorted(dealer.hands[need.seat]))
            outlook = Outlook(game, self.evaluator, network, need.seat, _forgetful_odds(game, state, hand))
            move, chance = outlook.quick_choice(state, hand, tuple(sorted(dealer.pile(need.source))))
            if need.seat == seat and game.turn(state) > turn:
                return chance, made
            dealer.play_legal(move)
        return share(need, seat), max(1, made)


def _forgetful_odds(game: AnyGame, state: Any, hand: Cards) -> Odds:
    """The odds for someone who sees the table and their hand, and remembers nothing."""
    unseen = EVERY_CARD & ~mask(game.face_up(state) + hand)
    return Odds({pile: [unseen] * size for pile, size in pile_sizes(game, state).items()})
