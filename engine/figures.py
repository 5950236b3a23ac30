"""What a playtest measures. Each game's `tally.py` says which of these it has, and adds its own."""

from math import inf
from typing import NamedTuple


class Figure(NamedTuple):
    """A ratio of two sums over all the games, such as wins to games, or plays to cards drawn."""

    name: str
    label: str
    notable: float = inf
    """A clear difference of this size between two sets of rules is told as a finding."""
    is_share: bool = True
    card: str | None = None
    """The section of a variant that it is about: a rank, a card or a hand."""

    def of(self, card: str) -> "Figure":
        return self._replace(card=card)


Observed = dict[Figure, tuple[float, int]]
"""What one game adds to the two sums of each figure. A figure to which it adds nothing may be absent."""

TURNS = Figure("turns", "Turns in a game", is_share=False)
TURNS_EACH = Figure("turns_each", "Turns each", 0.5, is_share=False)
QUICK = Figure("quick", "Over within two rounds")
SHARED = Figure("shared", "Shared wins", 0.03)
UNFINISHED = Figure("unfinished", "Games that do not end")
SEATS = (
    Figure("seat_1", "First player wins", 0.03),
    *(
        Figure(f"seat_{number}", f"{place} player wins")
        for number, place in enumerate(
            ["Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"], 2
        )
    ),
)
"""Of the games that had one winner."""

PLAYED = Figure("played", "Played")
BANKED = Figure("banked", "Banked")
"""Both are of the times that the card came into a hand from outside the hands."""
HOLDER_WINS = Figure("holder_wins", "Holder wins")
"""Of the players who were dealt it at the start. A shared win is divided among the winners."""

PLAYS = Figure("plays", "Share of plays", 0.1)
FINISHES = Figure("finishes", "Ends the game")
"""A hand's share of all plays, and the share of games in which the winner went out with it."""
