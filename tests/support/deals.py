"""Opening deals from the plain dealer, honest or not."""

from engine.cards import BLACK_JOKER, HIDDEN, RED_JOKER, is_joker
from engine.game import Deal, Setup
from engine.games import GAMES
from engine.luck import first_hands
from engine.plain import PlainDealer
from engine.view import make_view
from tests.support.sitting import NAMES


class Slipping(PlainDealer):
    """Slips North one more joker in the opening deal."""

    def wanted(self, hand):
        return [joker for joker in (BLACK_JOKER, RED_JOKER) if joker not in hand]

    def _carry_out(self, need):
        if isinstance(need, Deal) and not any(self.hands):
            places = [place for place, seat in enumerate(need.seats) if seat == 0]
            for joker in self.wanted([self.deck[place] for place in places])[:1]:
                here = next(place for place in places if not is_joker(self.deck[place]))
                there = self.deck.index(joker)
                self.deck[here], self.deck[there] = joker, self.deck[here]
        return super()._carry_out(need)


class Careful(Slipping):
    """Does so only if North would have had none."""

    def wanted(self, hand):
        return [] if any(map(is_joker, hand)) else [BLACK_JOKER]


def deals(game, players, games, rng, crook=PlainDealer):
    """A crook deals every third game."""
    found = []
    for number in range(games):
        dealer = (crook if number % 3 == 2 else PlainDealer).start(GAMES[game], Setup(players), rng)
        found += first_hands(
            make_view(dealer.game, dealer.state, None, (), None, dealer.events), NAMES, flipped=True
        )
    return found


def hiding(dealt, secret):
    """North does not open a hand for which `secret` holds."""
    return [
        it._replace(hand=(HIDDEN,) * len(it.hand)) if it.player == "North" and secret(it.hand) else it
        for it in dealt
    ]


def has_joker(hand):
    return any(map(is_joker, hand))
