"""What an owner proves about its own cards: which they are, and which they are not."""

from collections.abc import Sequence

from engine.cards import ALL_CARDS, Card, Cards
from p2p import wire
from p2p.deck import shuffle
from p2p.deck.cipher import Ciphers, card_point, decrypt, in_the_open
from p2p.deck.group import Point, sub
from p2p.deck.linear import Multiples
from p2p.deck.transcript import Context, Prover
from p2p.errors import ProtocolError


def read_cards(value: object, count: int) -> Cards:
    cards = tuple(wire.blob(value, "the cards", count))
    if len(set(cards).intersection(ALL_CARDS)) != count:
        raise ProtocolError("it names a card twice, or one that does not exist")
    return cards


def faces(key: Point, pile: Ciphers, cards: Cards) -> Multiples:
    """The statement that these ciphertexts are these cards."""
    masks = [sub(cipher.b, card_point(card)) for cipher, card in zip(pile, cards, strict=True)]
    return Multiples("face", key, [cipher.a for cipher in pile], masks)


def prove_within(me: Prover, key: Point, hand: Ciphers, allowed: Sequence[Card]) -> tuple[object, bytes]:
    """Shuffle the allowed cards so that the hand's come first, and prove the match, naming none."""
    first = [allowed.index(card) for card in decrypt(hand, me.secret)]
    psi = first + [place for place in range(len(allowed)) if place not in first]
    arranged, payload = shuffle.make(me, key, in_the_open(allowed, key), psi)
    return payload, _same_cards(key, hand, arranged).prove(me, me.secret)


def check_within(
    at: Context, key: Point, hand: Ciphers, allowed: Sequence[Card], payload: object, proof: object
) -> None:
    otherwise = "it says that it cannot play, and does not prove it"
    if len(hand) > len(allowed):
        raise ProtocolError(otherwise)
    arranged = shuffle.check(at, key, in_the_open(allowed, key), payload).after
    _same_cards(key, hand, arranged).check(at, proof, otherwise)


def _same_cards(key: Point, hand: Ciphers, arranged: Ciphers) -> Multiples:
    """Two ciphertexts hold the same card if and only if their difference decrypts to the identity."""
    pairs = list(zip(hand, arranged[: len(hand)], strict=True))
    return Multiples("within", key, [sub(x.a, y.a) for x, y in pairs], [sub(x.b, y.b) for x, y in pairs])
