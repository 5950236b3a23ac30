"""The kinds of card that a step may apply to, and their names."""

from engine.cards import ACE, ALL_CARDS, COLOURS, JACK, JOKER, KING, SUIT_NAMES, Cards, colour, rank, suit

RANK_WORDS = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("Jack", "Queen", "King", "ace", "joker"),
)
ANY = ""
KINDS: dict[str, Cards] = {
    ANY: ALL_CARDS,
    **{name: tuple(card for card in ALL_CARDS if colour(card) == name) for name in COLOURS},
    "face": tuple(card for card in ALL_CARDS if JACK <= rank(card) <= KING),
    **{
        name[:-1]: tuple(card for card in ALL_CARDS if suit(card) == at) for at, name in enumerate(SUIT_NAMES)
    },
    **{name: tuple(card for card in ALL_CARDS if rank(card) == at) for at, name in enumerate(RANK_WORDS)},
}
"""Those that anyone may write in a sentence."""

# These depend on the position.
HIGHEST = "highest"
COMPLETING = "completing"
AKIN = "akin"
"""Of the rank or the suit of the card that is being played."""


def noun(kind: str) -> str:
    """One card of a kind that is in KINDS: "red card", "heart", "seven"."""
    return f"{kind} card".strip() if kind in (ANY, "face", *COLOURS) else kind


def plural_ending(kind: str) -> str:
    return "es" if kind == "six" else "s"


def one(kind: str) -> str:
    """With its article: "a red card", "an eight"."""
    return f"{'an' if kind in ('eight', 'ace') else 'a'} {noun(kind)}"


def several(kind: str, count: int) -> str:
    return one(kind) if count == 1 else f"{count} {noun(kind)}{plural_ending(kind)}"


def predicate(kind: str) -> str:
    """As it follows "it is": "red", "a heart"."""
    return kind if kind in COLOURS else one(kind)


def highest(cards: Cards) -> Cards:
    """Those of the highest rank. Jokers are lowest."""
    top = max((rank(card) for card in cards if rank(card) <= ACE), default=JOKER)
    return tuple(card for card in cards if rank(card) == top)


def of_kind(kind: str, cards: Cards) -> Cards:
    """For a kind that is in KINDS, or HIGHEST."""
    return highest(cards) if kind == HIGHEST else tuple([card for card in cards if card in KINDS[kind]])


def number_word(number: int) -> str:
    return ("none", "one", *RANK_WORDS[:9])[number] if number <= 10 else str(number)
