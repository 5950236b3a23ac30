"""Pokeruno in words."""

from cli.present import hands
from cli.present.cards import named
from cli.present.games.text import GameText
from cli.present.scene import Scene, seat_in_words
from cli.present.text import Span, Text, hanging
from engine.cards import is_joker
from engine.game import Move
from engine.hands import HANDS, hand_name, strength
from engine.phrases import count_of, spoken
from engine.pokeruno.board import PILES
from engine.pokeruno.notation import effect_words, worth_listing
from engine.pokeruno.rules import STANDARD
from engine.pokeruno.sentences import Effect
from engine.pokeruno.state import State
from engine.view import View

PITCH = "Get rid of your cards by matching rank or suit, and make poker hands to slow the others. For 2 to 4."
PRIMER: tuple[Text, ...] = (
    "Be the first with no cards. On your turn, put one card or two on the five piles: each must match "
    "the rank or suit of the card that it covers. If you play two, you draw one. A joker goes on anything.",
    "If the deck runs out, the fewest cards win.",
    "",
    "The five piles are the board. If your card helps the board to make a poker hand, something happens:",
    *(
        hanging(f"  {spoken(hand).removeprefix('a '):17}", str(effect_words(effect)))
        for hand, effect in worth_listing(STANDARD.effects()).items()
    ),
)
TIPS = (
    "Be first to run out of cards. Match a pile's rank or suit. Lit piles take your card.",
    "Make a poker hand of the five piles, and it helps you: p lists them. Tab finds your scoring plays.",
    "Two cards can make a better hand, but may cost you a draw. Nothing is final until you confirm.",
    "If the deck runs out, the fewest cards win. Stuck for a plan? h gives a hint.",
)


def in_lines(scene: Scene) -> list[Text]:
    state: State = scene.view.state
    piles = [span for n, top in enumerate(state.board, 1) for span in (Span(f", pile {n}: "), named(top))]
    return [
        *(f"{seat_in_words(scene, seat)}." for seat in state.playing),
        [Span("Pile 1: "), *piles[1:], Span(f". Deck: {count_of(state.deck)}.")],
    ]


def gloss(scene: Scene) -> Text:
    played = next((event for event in reversed(scene.view.history) if event.kind == "played"), None)
    if played is None or played.word in (None, "high-card"):
        return ""
    effect = scene.view.state.effects()[played.word]
    return f"The last play made {spoken(str(played.word))}: {short_effect(effect)}."


def short_effect(effect: Effect) -> str:
    """An effect in words that fit whichever player made the hand."""
    parts = (
        (effect.discard, f"discard {effect.discard}"),
        (effect.give, f"give {effect.give}"),
        (effect.other_draws, f"next player draws {effect.other_draws}"),
        (effect.skip, "misses a turn" if effect.other_draws else "next player misses a turn"),
        (effect.reset, "board reset"),
    )
    return ", ".join(words for applies, words in parts if applies)


def scoring_plays(view: View) -> list[Move]:
    """The plays that win or make a poker hand, best first: one for each hand that a set of cards can make."""
    plays = {(m.args[-1], frozenset(m.cards)): m for m in reversed(view.moves()) if m.kind == "play"}

    def merit(move: Move) -> tuple[bool, int, int]:
        claim = str(move.args[-1])
        return (
            view.state.rules.wins(len(view.hand) - len(move.cards), claim),
            HANDS.index(claim),
            -len(move.cards),
        )

    return sorted((move for move in plays.values() if any(merit(move)[:2])), key=merit, reverse=True)


def ordered_moves(view: View) -> list[Move]:
    scoring = scoring_plays(view)
    rest = (move for move in view.moves() if move not in scoring)
    return [*scoring, *sorted(rest, key=lambda move: len(move.cards) if move.kind == "play" else 0)]


def hands_chart(scene: Scene | None) -> list[Text]:
    effects, marks = scene.view.state.effects() if scene else STANDARD.effects(), {}
    if scene:
        marks = {str(move.args[-1]): "you can make" for move in scoring_plays(scene.view)}
        naturals = [card for card in scene.view.state.board if not is_joker(card)]
        showing = hand_name(strength(naturals, PILES - len(naturals)))
        latest = next(event for event in reversed(scene.view.history) if event.kind in ("played", "turn"))
        marks[latest.word or showing] = "on the board"  # A joker is wild until its turn ends.
    told = {
        hand: short_effect(effect).replace("give", "give away")
        for hand, effect in effects.items()
        if hand != "high-card"
    }
    return [*hands.chart(list(effects), marks, told), hands.RANKS]


TEXT = GameText(PITCH, PRIMER, TIPS, in_lines, gloss, ordered_moves, hands_chart)
