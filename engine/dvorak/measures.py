"""What makes an opening hand good in Dvorak Poker. `python -m benchmarks.luck worth` fits the points."""

from engine.cards import EIGHT, JACK, JOKER, KING, QUEEN, THREE
from engine.measure import strong_cards, worth

POINTS = {JOKER: 3, KING: 3, QUEEN: 2, THREE: 2, JACK: 1, EIGHT: 1}

MEASURES = (
    strong_cards(
        "The strong cards are Kings and Queens.", lambda rank, held, _: held * (rank in (KING, QUEEN))
    ),
    worth(
        "A joker or King is worth 3 points, a Queen or a three 2, and a Jack or an eight 1.",
        lambda rank, held, _: held * POINTS.get(rank, 0),
    ),
)
