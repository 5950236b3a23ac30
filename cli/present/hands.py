"""The poker hands in order, for someone who has never played poker."""

from collections.abc import Mapping, Sequence

from cli.present.cards import label
from cli.present.text import Span, Spans, Text, width
from engine.cards import parse_cards
from engine.hands import HANDS

TITLE = "Poker hands, best first"
EXAMPLES = {
    "five-of-a-kind": ("8c 8d 8h 8s RJ", "", "five of one rank, with a joker"),
    "straight-flush": ("5h 6h 7h 8h 9h", "", "five in a row, all of one suit"),
    "four-of-a-kind": ("Jc Jd Jh Js", "3d", "four of one rank"),
    "full-house": ("4c 4d 4s Kh Ks", "", "three of one rank, two of another"),
    "flush": ("2d 5d 9d Jd Ad", "", "five of one suit"),
    "straight": ("5c 6d 7s 8h 9c", "", "five in a row; ace is high or low"),
    "three-of-a-kind": ("7c 7h 7s", "Kd 2c", "three of one rank"),
    "two-pair": ("Qd Qs 6c 6h", "9s", "two of one rank, two of another"),
    "pair": ("9c 9h", "Ad 7s 3c", "two of one rank"),
    "high-card": ("Ks", "Jh 8d 5c 2h", "none of these"),
}
"""For each hand: the cards that make it, its kickers, and what it is."""
RANKS = "Ranks rise from 2 to 10, then jack (J), queen (Q), king (K) and ace (A)."
NAME_COLUMNS, CARD_COLUMNS = 19, 17


def chart(hands: Sequence[str], marks: Mapping[str, str], effects: Mapping[str, str]) -> list[Text]:
    """A line for each hand, and under it its effect and whatever `marks` says of it now."""
    lines: list[Text] = []
    for hand in sorted(hands, key=HANDS.index, reverse=True):
        makers, kickers, meaning = EXAMPLES[hand]
        cards = [span for card in parse_cards(makers) for span in (label(card), Span(" "))]
        cards += [Span(f"{label(card).text} ", "quiet") for card in parse_cards(kickers)]
        name = f"{'►' if hand in marks else ' '} {hand.replace('-', ' ')}".ljust(NAME_COLUMNS)
        gap = Span(" " * (CARD_COLUMNS - width(cards)))
        lines.append([Span(name, "accent" if hand in marks else "strong"), *cards, gap, Span(meaning)])
        if hand in marks or hand in effects:
            mark = f"    {marks.get(hand, '')} ".ljust(NAME_COLUMNS)
            below: Spans = [Span(mark, "accent"), Span(effects.get(hand, ""), "quiet")]
            lines.append(below)
    return lines
