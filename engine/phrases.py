"""Small pieces of English that all games share."""

from collections.abc import Sequence

from engine.cards import HIDDEN, Cards, name

_WITH_ARTICLE = ("pair", "straight", "flush", "full-house", "straight-flush")


def count_of(count: int, thing: str = "card") -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def either(items: Sequence[str]) -> str:
    return listed(items, "or")


def cards_in_words(cards: Cards) -> str:
    """Their names, or their number if they are hidden."""
    if HIDDEN in cards:
        return count_of(len(cards))
    return " ".join(map(name, cards)) or "nothing"


def in_points(chance: float) -> int:
    """Only a certainty is called 0 or 100."""
    return round(100 * (chance if chance in (0, 1) else min(0.99, max(0.01, chance))))


def percent(chance: float) -> str:
    return f"{in_points(chance)}%"


def spoken(hand: str) -> str:
    """A hand's name as it stands in a sentence: "a full house", "two pair"."""
    return ("a " if hand in _WITH_ARTICLE else "") + hand.replace("-", " ")


def who_won(winners: Sequence[int], names: Sequence[str]) -> str:
    people = listed([names[seat] for seat in winners])
    return f"{people} share the win" if len(winners) > 1 else f"{people or 'Nobody'} wins"


def rules_page(package: str) -> str:
    from importlib.resources import files

    return (files(package) / "rules.md").read_text(encoding="utf-8")
