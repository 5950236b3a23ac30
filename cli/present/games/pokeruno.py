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
from engine.pokeruno.rules import Rules
from engine.pokeruno.sentences import Effect
from engine.pokeruno.state import State
from engine.variants.model import Variant
from engine.view import View

PITCH = "Get rid of your cards by matching rank or suit, and make poker hands to slow the others. For 2 to 4."
TIPS = (
    "Be first to run out of cards. Match a pile's rank or suit. Lit piles take your card.",
    "Make a poker hand of the five piles, and it helps you: p lists them. Tab finds your scoring plays.",
    "Two cards can make a better hand, but may cost you a draw. Nothing is final until you confirm.",
    "If the deck runs out, the fewest cards win. Stuck for a plan? h gives a hint.",
)


def primer(variant: Variant) -> list[Text]:
    rules = Rules.of(variant)
    again = (
        f"The covered cards refill an empty deck {count_of(rules.reshuffles, 'time')}. If it runs out again"
    )
    return [
        "Be the first with no cards. On your turn, put one card or two on the five piles: each must match "
        "the rank or suit of the card that it covers. If you play two, you draw one. "
        "A joker goes on anything.",
        f"{again if rules.reshuffles else 'If the deck runs out'}, the fewest cards win.",
        "",
        "The five piles are the board. If your card helps the board to make a poker hand, something happens:",
        *(
            hanging(f"  {spoken(hand).removeprefix('a '):17}", effect_words(effect).plain())
            for hand, effect in worth_listing(rules.effects()).items()
        ),
    ]


def in_lines(scene: Scene) -> list[Text]:
    state: State = scene.view.state
    piles = [span for n, top in enumerate(state.board, 1) for span in (Span(f", pile {n}: "), named(top))]
    later = "" if state.last_deck else f", and {count_of(state.reshuffles_left, 'reshuffle')} to come"
    return [
        *(f"{seat_in_words(scene, seat)}." for seat in state.playing),
        [Span("Pile 1: "), *piles[1:], Span(f". Deck: {count_of(state.deck)}{later}.")],
    ]


def gloss(scene: Scene) -> Text:
    played = next((event for event in reversed(scene.view.history) if event.kind == "played"), None)
    effects = worth_listing(scene.view.state.effects())
    if played is None or played.word is None or played.word not in effects:
        return ""
    return f"The last play made {spoken(played.word)}: {short_effect(effects[played.word])}."


def short_effect(effect: Effect) -> str:
    """An effect in words that fit whichever player made the hand."""
    parts = (
        (effect.discard, f"discard {effect.discard}"),
        (effect.give, f"give {effect.give}"),
        (effect.other_draws, f"next player draws {effect.other_draws}"),
        (effect.skip, "misses a turn" if effect.other_draws else "next player misses a turn"),
        (effect.each_other_draws, f"all others draw {effect.each_other_draws}"),
        (effect.reset, "board reset"),
    )
    return ", ".join(words for applies, words in parts if applies) or "no effect"


def scoring_plays(view: View) -> list[Move]:
    """The plays that win or score, best first: one for each hand that a set of cards can make."""
    rules: Rules = view.state.rules
    plays = {(m.args[-1], frozenset(m.cards)): m for m in reversed(view.moves()) if m.kind == "play"}

    def merit(move: Move) -> tuple[bool, int, int, int]:
        claim, played = str(move.args[-1]), len(move.cards)
        return rules.wins(len(view.hand) - played, claim), *worth(rules, claim), -played

    return sorted((move for move in plays.values() if any(merit(move)[:3])), key=merit, reverse=True)


def worth(rules: Rules, claim: str) -> tuple[int, int]:
    """A sort key for hands. In a variant a higher hand may do less, so its effect counts first."""
    return rules.gain(claim, 1) if rules.variant.sections else 0, HANDS.index(claim)


def ordered_moves(view: View) -> list[Move]:
    scoring = dict.fromkeys(scoring_plays(view))
    rest = (move for move in view.moves() if move not in scoring)
    return [*scoring, *sorted(rest, key=lambda move: len(move.cards) if move.kind == "play" else 0)]


def hands_chart(variant: Variant, scene: Scene | None) -> list[Text]:
    effects, marks = Rules.of(variant).effects(), {}
    if scene:
        marks = {str(move.args[-1]): "you can make" for move in scoring_plays(scene.view)}
        naturals = [card for card in scene.view.state.board if not is_joker(card)]
        showing = hand_name(strength(naturals, PILES - len(naturals)))
        latest = next(event for event in reversed(scene.view.history) if event.kind in ("played", "turn"))
        marks[latest.word or showing] = "on the board"  # A joker is wild until its turn ends.
    told = {
        hand: short_effect(effect).replace("give", "give away")
        for hand, effect in worth_listing(effects).items()
    }
    return [*hands.chart(list(effects), marks, told), hands.RANKS]


TEXT = GameText(PITCH, primer, TIPS, in_lines, gloss, ordered_moves, hands_chart)
