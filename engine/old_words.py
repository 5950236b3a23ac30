"""Reads the sentences of modules that do not yet build `Words`. It goes when the last of them does."""

import re

from engine.cards import NAMES
from engine.words import CardsPiece, Colon, Phrase, Piece, SeatPiece, Words

STAND_INS = tuple(chr(0xE000 + seat) for seat in range(8))
_CARD = rf"\b(?:{'|'.join(NAMES)})\b(?! (?:a|an|the|things|your)\b)"
_PIECE = re.compile(rf"([\ue000-\ue007]|: |{_CARD}(?: {_CARD})*)")


def from_old(text: Phrase) -> Words:
    if isinstance(text, Words):
        return text
    pieces: list[Piece] = []
    for at, part in enumerate(_PIECE.split(text)):
        if at % 2 == 0:
            pieces.append(part)
        elif part in STAND_INS:
            pieces.append(SeatPiece(STAND_INS.index(part)))
        else:
            pieces.append(Colon() if part == ": " else CardsPiece(tuple(map(NAMES.index, part.split()))))
    return Words.of(*pieces)
