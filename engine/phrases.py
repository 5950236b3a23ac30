"""Small pieces of English that all games share."""

from collections.abc import Sequence
from typing import overload

from engine.cards import HIDDEN, Cards
from engine.words import Phrase, Words

_WITH_ARTICLE = ("pair", "straight", "flush", "full-house", "straight-flush")


def count_of(count: int, thing: str = "card") -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


@overload
def listed(items: Sequence[str], joint: str = "and") -> str: ...
@overload
def listed(items: Sequence[Words], joint: str = "and") -> Words: ...
def listed(items: Sequence[Phrase], joint: str = "and") -> Phrase:
    """Strings give a string, and Words give Words. No items give an empty string."""
    before_last = f" {joint} " if len(items) > 1 else ""
    words = Words.of(Words.joined(items[:-1], ", "), before_last, *items[-1:])
    return words.plain() if all(isinstance(item, str) for item in items) else words


def either(items: Sequence[str]) -> str:
    return listed(items, "or")


def in_quotes(text: str) -> str:
    """A player's own text in double quotes, which it cannot close early. Empty text stays empty."""
    return '"' + text.replace('"', "'") + '"' if text else ""


def cards_in_words(cards: Cards) -> Words:
    """Their names, or their number if they are hidden."""
    if HIDDEN in cards:
        return Words.of(count_of(len(cards)))
    return Words.cards(cards) if cards else Words("nothing")


def in_points(chance: float) -> int:
    """Only a certainty is called 0 or 100."""
    return round(100 * (chance if chance in (0, 1) else min(0.99, max(0.01, chance))))


def percent(chance: float) -> str:
    return f"{in_points(chance)}%"


def spoken(hand: str) -> str:
    """A hand's name as it stands in a sentence: "a full house", "two pair"."""
    return ("a " if hand in _WITH_ARTICLE else "") + hand.replace("-", " ")


def who_won(winners: Sequence[int], *, you: int | None = None, past: bool = False) -> Words:
    """The one wording of a game's outcome. The seat `you` is addressed, and comes first."""
    people = [Words.seat(seat) for seat in winners if seat != you]
    if you in winners:
        people.insert(0, Words("You"))
    if len(winners) > 1:
        verb = "shared the win" if past else "share the win"
    else:
        verb = "won" if past else "win" if you in winners else "wins"
    return Words("{} {}", listed(people) or "Nobody", verb)


def rules_page(package: str) -> str:
    from importlib.resources import files

    return (files(package) / "rules.md").read_text(encoding="utf-8")
