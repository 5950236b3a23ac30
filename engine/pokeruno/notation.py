"""Pokeruno's choices in plain words, previews of plays, and typed moves."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.cards import Card, Cards, name, parse_cards, plain_spelling
from engine.game import Move
from engine.phrases import cards_in_words, count_of, either, listed, rules_page, spoken
from engine.pokeruno.board import COVERS, PILES, Claims, Piles, claims, misfit, playable, put
from engine.pokeruno.game import piles_and_claim
from engine.pokeruno.rules import STANDARD, Effects
from engine.pokeruno.sentences import SCHEMA, Effect
from engine.pokeruno.state import State
from engine.seating import after
from engine.variants.model import Variant
from engine.variants.sentence import bullet, written
from engine.view import IllegalMove, View
from engine.words import Phrase, Words

_PLACING = re.compile(
    r"(\w+?)(?: ?(?:@|>|:|-| on | to | ) ?(?:pile )?(\d+)\b| ?(?:@|>| on ) ?(\w+))?(?: and | |$)"
)

_VARIANT_RULINGS = """
## In a variant (Ruling)

- A play that makes no hand has the effect of high card.
- While reshuffles are left, the covered cards become a new deck as soon as the
  deck is empty, and a draw or a reset goes on from it. With no covered cards,
  the deck has run out.
- From a very large hand, cards are discarded or given one at a time.
"""


class Preview(NamedTuple):
    board: Cards
    """The five cards that would show."""
    claims: Claims
    """The hands that may be claimed, best first."""
    effects: tuple[Words, ...]
    """What each claim would do, in words."""
    moves: tuple[Move, ...]
    """The move for each claim."""


def preview(state: State, cards: Cards, piles: Piles) -> Preview:
    """What a play would do. Piles count from 0. Raises IllegalMove, saying why, if it does not fit."""
    if reason := misfit(state.board, cards, piles, state.rules.separate_piles):
        raise IllegalMove(reason)
    hands = claims(state.board, cards, piles)
    other = Words.seat(after(state.seat, state.order, state.left))
    cards_left, table = state.hands[state.seat] - len(cards), state.effects(len(cards))
    effects = tuple(
        Words("you win") if state.rules.wins(cards_left, hand) else effect_words(table[hand], other)
        for hand in hands
    )
    moves = tuple(Move("play", cards, (*piles, hand)) for hand in hands)
    return Preview(put(state.board, cards, piles)[0], hands, effects, moves)


def effect_words(effect: Effect, other: Phrase = "the next player") -> Words:
    parts = [
        (effect.own_draws, f"you draw {effect.own_draws}"),
        (effect.discard, f"you discard up to {effect.discard}"),
        (effect.give, "you give " + other + f" {effect.give}"),
        (effect.other_draws, other + f" draws {effect.other_draws}"),
        (effect.each_other_draws, f"each other player draws {effect.each_other_draws}"),
        (effect.skip, other + " misses a turn"),
        (effect.reset, "the board is reset"),
    ]
    return Words.joined((text for applies, text in parts if applies), ", ") or Words("no effect")


def rulebook(variant: Variant) -> str:
    """For a variant, its own hands take the place of the page's one table."""
    page = rules_page("engine.pokeruno")
    if not variant.changes_play:
        return page
    hands = (SCHEMA.section(variant, name) for name in SCHEMA.names.values)
    items = "".join(f"{bullet(f'{hand.name}: {written(hand.sentences)}')}\n" for hand in hands)
    return re.sub(r"(?m)(^\|.*\n)+", items, page) + _VARIANT_RULINGS


def prompt(view: View) -> Phrase:
    state: State = view.state
    step = state.steps[0]
    if step.name in ("discard", "give"):
        count, later = count_of(state.at_once), step.number - state.at_once
        if step.name == "give":
            more = f", and then {later} more" if later else ""
            return Words("Give {} {}{}.", Words.seat(step.seats[0]), count, more)
        more = f", and then up to {later} more" if later else ""
        return f"Discard up to {count} under the deck{more}."
    if view.choice and playable(state.board).isdisjoint(view.hand):
        return "Nothing fits: draw a card." if state.deck else "Nothing fits and the deck is empty: pass."
    return "Play one card or two, matching rank or suit."


def rules_now(view: View) -> list[Phrase]:
    state: State = view.state
    if state.steps[0].name == "discard":
        return ["Discards go face down under the deck, in the order that you choose. You may discard none."]
    if state.steps[0].name == "give":
        return ["You choose the cards to give. Only you and the receiver see them."]
    piles = "on two different piles" if state.rules.separate_piles else "on two piles or on one"
    return [
        f"Be the first with no cards, or hold the fewest when the deck runs out{_after_reshuffles(state)}.",
        f"Cover one or two of the five cards, {piles}, matching rank or suit. "
        f"After two, you draw one{' unless they make a hand' if state.rules.score_skips_draw else ''}. "
        "If nothing fits, draw until something does.",
        "A joker goes on anything and is wild for that turn. Only its colour, or a joker, covers it.",
        "The five cards showing make a poker hand, which counts if a card that you played is part of it:",
        *(
            Words("  {}: {}", hand.replace("-", " "), effect_words(effect))
            for hand, effect in worth_listing(state.effects()).items()
        ),
    ]


def _after_reshuffles(state: State) -> str:
    times = state.reshuffles_left
    return f" after {count_of(times, 'more reshuffle')} of the covered cards" if times else ""


def worth_listing(effects: Effects) -> Effects:
    """Every hand, but high card only if a variant gives it an effect."""
    return {hand: effect for hand, effect in effects.items() if hand != "high-card" or any(effect)}


def examples(view: View) -> str:
    step = view.state.steps[0]
    if step.name == "play":
        return "Type a card and its pile, like 5h@3, or two, like 5h@3 9c@1. If nothing fits, type draw."
    return f"Type the cards to {step.name}, like 5h 9c{', or none' if step.name == 'discard' else ''}."


def move_words(view: View, move: Move) -> Words:
    state: State = view.state
    match move.kind:
        case "play":
            piles, claim = piles_and_claim(move)
            seen = preview(state, move.cards, piles)
            puts = [
                Words("{} on pile {}", Words.card(card), pile + 1)
                for card, pile in zip(move.cards, piles, strict=True)
            ]
            made = "" if claim == "high-card" else f" for {spoken(claim)}"
            return Words("Play {}{}", listed(puts), made).detailed(seen.effects[seen.claims.index(claim)])
        case "discard":
            return Words("Discard {}", cards_in_words(move.cards))
        case "give":
            return Words("Give {} {}", Words.seat(state.steps[0].seats[0]), cards_in_words(move.cards))
    return Words("Draw a card" if move.kind == "draw" else "Pass")


def typed(view: View, move: Move, names: Sequence[str]) -> str:
    if move.kind in ("draw", "pass"):
        return move.kind
    if move.kind != "play":
        return f"{move.kind} {cards_in_words(move.cards).plain()}"
    piles, claim = piles_and_claim(move)
    words = [f"{name(card)}@{pile + 1}" for card, pile in zip(move.cards, piles, strict=True)]
    only_claim = len(claims(view.state.board, move.cards, piles)) == 1
    return " ".join(words if only_claim else [*words, claim])


def parse(view: View, text: str, names: Sequence[str]) -> Move:
    """A play that names no claim takes the best."""
    state: State = view.state
    ask, text = state.steps[0].name, plain_spelling(text)
    if ask != "play":
        text = text.removeprefix(ask).strip()
        return Move(ask, () if text in ("none", "nothing", "pass", "done", "0") else parse_cards(text))
    if text in ("draw", "d", "pass"):
        return Move("pass" if text == "pass" else "draw")
    text, claim = _split_claim(text.removeprefix("play "))
    cards, piles = parse_play(state.board, text)
    for card in cards:
        if card not in view.hand:
            raise IllegalMove(Words.card(card) + " is not in your hand.")
    return Move("play", cards, (*piles, claim or preview(state, cards, piles).claims[0]))


def parse_play(board: Cards, text: str) -> tuple[Cards, Piles]:
    """Cards and their piles, from `5h@3 9c@1`, `5h 3`, `5h on 5d`, or `5h` if only one pile fits."""
    text, tops = plain_spelling(text), list(board)
    played, piles = [], []
    while text:
        if not (found := _PLACING.match(text)) or len(cards := parse_cards(found[1])) != 1:
            raise ValueError("Write each card with its pile, like 5h@3.")
        pile = _pile(tops, cards[0], found[2], found[3])
        if 0 <= pile < PILES:
            tops[pile] = cards[0]
        played.append(cards[0])
        piles.append(pile)
        text = text[found.end() :]
    return tuple(played), tuple(piles)


def _pile(tops: list[Card], card: Card, number: str | None, on: str | None) -> int:
    if number:
        return int(number[:9]) - 1
    if on:
        if (top := parse_cards(on)[-1]) not in tops:
            raise ValueError(Words.card(top) + " is not showing.")
        return tops.index(top)
    fits = [pile for pile, top in enumerate(tops) if card in COVERS[top]]
    if not fits:
        raise ValueError(Words.card(card) + " fits no pile.")
    if len(fits) > 1:
        raise ValueError(f"Say which pile: {either([f'{name(card)}@{pile + 1}' for pile in fits])}.")
    return fits[0]


def _split_claim(text: str) -> tuple[str, str | None]:
    for hand in sorted(STANDARD.effects(), key=len, reverse=True):
        if text.replace("-", " ").endswith(" " + hand.replace("-", " ")):
            return text[: -len(hand)].strip(), hand
    return text, None
