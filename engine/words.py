"""Text that is built from pieces, so that nothing ever has to be found in it again.

    Words("{who} takes {cards} from {}.", Words.seat(2), who=Words.seat(0), cards=Words.cards(taken))

Only a template is read for its braces, and only programmers write templates. Whatever is filled in as a
string, such as a card's title, stays literal text. A front end gives each kind of piece its own style.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import Formatter

from engine.cards import Card, Cards, names


@dataclass(frozen=True, slots=True)
class CardsPiece:
    cards: Cards
    bare: bool = False
    """Whether a lone joker goes without its article, as in "only one red joker"."""


@dataclass(frozen=True, slots=True)
class SeatPiece:
    seat: int


@dataclass(frozen=True, slots=True)
class Colon:
    """Stands between the gist of a sentence and its detail."""


Piece = str | CardsPiece | SeatPiece | Colon


@dataclass(frozen=True, slots=True, init=False)
class Words:
    pieces: tuple[Piece, ...]

    def __init__(self, template: str = "", /, *values: "Phrase | int", **named: "Phrase | int") -> None:
        """Each `{}` takes the next value, and each `{name}` the value of that name."""
        pieces: list[Piece] = []
        unnamed = iter(values)
        for text, field in _fields(template):
            pieces.append(text)
            if field is not None:
                pieces += _pieces_of(named[field] if field else next(unnamed))
        object.__setattr__(self, "pieces", _merged(pieces))

    @staticmethod
    def of(*parts: "Words | Piece") -> "Words":
        """The parts, one after another. A string is literal text here, not a template."""
        words = Words()
        object.__setattr__(words, "pieces", _merged(piece for part in parts for piece in _pieces_of(part)))
        return words

    @staticmethod
    def card(card: Card, *, bare: bool = False) -> "Words":
        return Words.of(CardsPiece((card,), bare))

    @staticmethod
    def cards(cards: Iterable[Card]) -> "Words":
        """Cards side by side. `phrases.cards_in_words` also copes with hidden cards, and with none."""
        return Words.of(CardsPiece(tuple(cards)))

    @staticmethod
    def seat(seat: int) -> "Words":
        return Words.of(SeatPiece(seat))

    @staticmethod
    def joined(parts: Iterable["Phrase"], between: str = " ") -> "Words":
        return Words.of(*[each for part in parts for each in (between, part)][1:])

    def detailed(self, detail: "Phrase") -> "Words":
        """These words, a colon, and the detail. `gist` and `detail` give the two halves back."""
        return Words.of(self, Colon(), detail)

    @property
    def gist(self) -> "Words":
        return Words.of(*self.pieces[: self._colon()])

    @property
    def detail(self) -> "Words":
        return Words.of(*self.pieces[self._colon() + 1 :])

    @property
    def seats(self) -> frozenset[int]:
        """The seats that are named."""
        return frozenset(piece.seat for piece in self if isinstance(piece, SeatPiece))

    def capitalised(self) -> "Words":
        first = self.pieces[0] if self else None
        return Words.of(first[0].upper() + first[1:], *self.pieces[1:]) if isinstance(first, str) else self

    def plain(self, players: Sequence[str] = ()) -> str:
        """As a string, with cards spelled as they are typed. Without names, players go by their numbers."""
        return "".join(_plain(piece, players) for piece in self)

    __str__ = plain

    def __iter__(self) -> Iterator[Piece]:
        return iter(self.pieces)

    def __len__(self) -> int:
        return len(self.pieces)

    def __add__(self, other: "Phrase") -> "Words":
        return Words.of(self, other)

    def __radd__(self, other: str) -> "Words":
        return Words.of(other, self)

    def _colon(self) -> int:
        return self.pieces.index(Colon()) if Colon() in self.pieces else len(self)


Phrase = Words | str
"""Words, or a string that is literal text throughout."""


def reason_of(error: Exception) -> Words:
    """An error's message, with its pieces if it was raised with Words."""
    return error.args[0] if error.args and isinstance(error.args[0], Words) else Words.of(str(error))


@lru_cache(maxsize=1024)
def _fields(template: str) -> tuple[tuple[str, str | None], ...]:
    return tuple((text, field) for text, field, _, _ in Formatter().parse(template))


def _pieces_of(value: Words | Piece | int) -> tuple[Piece, ...]:
    if isinstance(value, Words):
        return value.pieces
    return (str(value) if isinstance(value, int) else value,)


def _merged(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """Neighbouring strings become one, so that Words that read alike are equal."""
    merged: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, str) and merged and isinstance(merged[-1], str):
            merged[-1] += piece
        elif piece != "":
            merged.append(piece)
    return tuple(merged)


def _plain(piece: Piece, players: Sequence[str]) -> str:
    match piece:
        case CardsPiece(cards):
            return names(cards)
        case SeatPiece(seat):
            return players[seat] if players else f"player {seat + 1}"
        case Colon():
            return ": "
    return piece
