"""Dvorak Poker in words."""

from cli.present import hands
from cli.present.cards import labels, named
from cli.present.games.dvorak_cautions import caution
from cli.present.games.text import GameText
from cli.present.scene import Scene, seat_in_words
from cli.present.text import Span, Spans, Text, cut, hanging, unstyled
from engine.cards import Card, is_joker
from engine.dvorak import rulebook
from engine.dvorak.rules import Rules
from engine.dvorak.scoring import best_hand, hand_words, standings
from engine.dvorak.state import State
from engine.dvorak.steps import IN_PLAY
from engine.game import Move, Seat
from engine.hands import HANDS, hand_name, strength
from engine.phrases import count_of, spoken
from engine.variants.model import Variant
from engine.view import View

PITCH = "Build the best poker hand face up. Every card is also a trick to play on the others. For 2 to 8."
TIPS = (
    "Your Bank is your poker hand. Each turn, bank one card (b) and play one for its Action (a).",
    "The River counts with everyone's Bank. p lists the poker hands.",
    "With five cards in Bank and River, you may declare a Showdown. The best hand wins the game.",
    "A Bank holds five: bank a sixth, and you choose which goes. h gives a hint.",
)


def primer(variant: Variant) -> list[Text]:
    rules = Rules.of(variant)
    return [
        "Build the best poker hand from your Bank (your five face-up cards) and the River (shared by all). "
        "A joker is wild in a Bank. "
        f"Each turn you {rulebook.drawing(rules)}; then you may bank one card, and play one for its Action.",
        "",
        "Once your Bank and the River hold five cards, you may begin a turn by declaring a Showdown. "
        "Everyone gets one last play, you first, and the best hand wins.",
        "",
        *(
            hanging(f"  {names:5}  ", rulebook.labelled(action) if variant.sections else action.text)
            if len(names) <= 5
            else hanging("  ", f"{names}, {rulebook.labelled(action)}")
            for names, action in rulebook.cards(rules)
        ),
    ]


def printed(state: State, card: Card, lead: str = "") -> Spans:
    """A card's title and text."""
    action = state.rules.actions[card]
    return [Span(f"{lead}{action.title}: ", "strong"), Span(action.text)]


def in_lines(scene: Scene) -> list[Text]:
    state: State = scene.view.state
    lines: list[Text] = []
    for seat in state.playing:
        aces = [Span("; set aside "), *labels(state.aces[seat])] if state.aces[seat] else []
        bank = [Span("; Bank "), *(labels(sorted(state.banks[seat]), named) or [Span("empty")])]
        rest = "; ".join(filter(None, (standing(state, seat), missing(state, seat))))
        lines.append([Span(seat_in_words(scene, seat)), *bank, *aces, Span(f"; {rest}.")])
    piles = f". Deck: {count_of(state.deck)}. Discards: {len(state.discards)}."
    showdown = " A Showdown is on." if state.declarer is not None else ""
    return [
        *lines,
        [Span("River: "), *(labels(state.river, named) or [Span("empty")]), Span(piles + showdown)],
    ]


def gloss(scene: Scene) -> Text:
    news = scene.view.history[scene.since :]
    card = next((event.cards[0] for event in reversed(news) if event.kind == "action"), None)
    return "" if card is None else unstyled(printed(scene.view.state, card))


def new_cards(view: View) -> list[tuple[str, str]]:
    state: State = view.state
    held = (state.rules.actions[card] for card in view.hand)
    return [(action.title, action.text) for action in held if action.rewritten]


def missing(state: State, seat: Seat) -> str:
    turns = state.misses.count(seat)
    return f"misses {count_of(turns, 'turn')}" if turns else ""


def standing(state: State, seat: Seat) -> str:
    """A seat's best hand, or how far it is from having one."""
    hand = best_hand(state.banks[seat], state.river, state.twos)
    if hand is None:
        return f"needs {5 - len(state.banks[seat]) - len(state.river)} more"
    return "pair of twos!" if hand.rabbit else hand.name.replace("-", " ")


def outlook(scene: Scene, move: Move) -> str:
    """The hand that the mover would have after a move that involves only face-up cards."""
    seat = scene.view.seat
    assert seat is not None
    state: State = scene.view.game.play(scene.view.state, move)[0]
    hand = best_hand(state.banks[seat], state.river, state.twos)
    if hand is None:
        count = len(state.banks[seat]) + len(state.river)
        naturals = [card for card in state.river if not is_joker(card)]
        made = hand_name(strength([*state.banks[seat], *naturals], blanks=5))
        so_far = "" if made == "high-card" else f", and {spoken(made)} so far"
        return f"You would have {count} of a poker hand's 5 cards{so_far}."
    return f"You would have {hand_words(hand).replace('high card', 'only a high card')}."


def outcome(scene: Scene, move: Move) -> str | None:
    state: State = scene.view.state
    if move.kind == "target":
        return unstyled(printed(state, state.action))
    step = state.steps[0]
    found = move.kind == "take" and step.name == "search"
    if found and step.to.pile == "hand":
        return unstyled(printed(state, move.cards[0], "Action, "))
    if move.kind == "action" or (found and step.to == IN_PLAY):
        return state.rules.actions[move.cards[0]].text
    if step.name == "move" and not {step.source.pile, step.to.pile} & {"bank", "river"}:
        return None
    return outlook(scene, move) if found or move.kind in ("thing", "move") or move.args else None


def hands_chart(variant: Variant, scene: Scene | None) -> list[Text]:
    holders: dict[str, list[str]] = {}
    for seat, hand in standings(scene.view.state) if scene else ():
        if hand and scene:
            holders.setdefault(hand.name, []).append(cut(scene.name(seat), 16))
    marks = {hand: f"now: {', '.join(names)}" for hand, names in holders.items()}
    return [
        *hands.chart(HANDS, marks, {}),
        "",
        "Your poker hand is the best five cards of your Bank and the River. Between hands of one kind, "
        "higher ranks win; then the other cards, called kickers, decide. Suits never break a tie.",
        hands.RANKS,
    ]


TEXT = GameText(
    PITCH,
    primer,
    TIPS,
    in_lines,
    gloss,
    hands_chart=hands_chart,
    outcome=outcome,
    caution=caution,
    new_cards=new_cards,
)
