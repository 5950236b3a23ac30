"""What a playtest measures. Each game's `tally.py` says which of these it has, and adds its own."""

from math import inf
from typing import Literal, NamedTuple

Unit = Literal["share", "turns", "points"]
"""Points are a change in a chance of winning, from -1 to 1."""


class Figure(NamedTuple):
    """A ratio of two sums over all the games, such as wins to games, or plays to cards drawn."""

    name: str
    label: str
    notable: float = inf
    """A clear difference of this size between two sets of rules is told as a finding."""
    unit: Unit = "share"
    card: str | None = None
    """The section of a variant that it is about: a rank, a card or a hand."""

    def of(self, card: str) -> "Figure":
        return self._replace(card=card)


Part = tuple[float, float]
"""What one game adds to the top and to the bottom of a ratio."""
Observed = dict[Figure, Part]
"""A figure to which the game adds nothing may be absent."""

TURNS = Figure("turns", "Turns in a game", unit="turns")
TURNS_EACH = Figure("turns_each", "Turns each", 0.5, unit="turns")
QUICK = Figure("quick", "Over within two rounds")
SHARED = Figure("shared", "Shared wins", 0.03)
UNFINISHED = Figure("unfinished", "Games that do not end")
_LATER_PLACES = ("Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth")
SEATS = (
    Figure("seat_1", "First player wins", 0.03),
    *(Figure(f"seat_{number}", f"{place} player wins") for number, place in enumerate(_LATER_PLACES, 2)),
)
"""These are shares of the games that had one winner."""

PLAYED = Figure("played", "Played")
BANKED = Figure("banked", "Banked")
"""Both are shares of the times that the card came into a hand, other than from another hand."""
HOLDER_WINS = Figure("holder_wins", "Holder wins")
"""The share of wins among players who were dealt the card. A shared win is divided among its winners."""
WORTH = Figure("worth", "Worth", unit="points")
"""What drawing the card, and not some other, adds to a player's chance of winning."""

PLAYS = Figure("plays", "Share of plays", 0.1)
FINISHES = Figure("finishes", "Ends the game")
"""A hand's share of all plays, and the share of games in which its effect shed the winner's last cards."""
