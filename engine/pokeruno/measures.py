"""What makes an opening hand good in Pokeruno. `python -m benchmarks.luck worth` fits the points."""

from engine.cards import JOKER
from engine.measure import strong_cards, worth

JOKER_POINTS = 10


def _strong(rank: int, held: int, showing: int) -> int:
    return held if showing else 0


def _worth(rank: int, held: int, showing: int) -> int:
    return JOKER_POINTS * held if rank == JOKER else _strong(rank, held, showing) + max(0, held - 1)


MEASURES = (
    strong_cards("A strong card has the rank of one of the five piles.", _strong),
    worth(f"A joker is worth {JOKER_POINTS} points, a strong card 1, and each repeat of a rank 1.", _worth),
)
