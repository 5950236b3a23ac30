"""The rules in words, as they stand at one table: the whole page, and what bears on the present choice."""

import re

from engine.cards import Card
from engine.dvorak.kinds import number_word
from engine.dvorak.printed import Action
from engine.dvorak.rules import Rules
from engine.dvorak.state import State
from engine.game import Choose
from engine.phrases import rules_page
from engine.variants.model import Variant
from engine.variants.names import names_of
from engine.variants.sentence import bullet
from engine.view import View
from engine.words import Phrase, Words

_TURN = (
    "A banked card goes into your Bank, which holds five. An Action does what the card says.",
    "Your poker hand is the best five cards of your Bank and the River. A joker is wild in a Bank.",
)
_SHOWDOWN = (
    "With five cards in your Bank and the River, you may declare a Showdown instead of drawing.",
    "Then each player, the declarer first, banks a card, plays an Action or passes. The best hand wins.",
)
_REACH = "Only those still to play can be targeted, but set-aside cards and 'any Bank' reach every Bank."
_LOCKED_REACH = "Only those still to play can be targeted. At this table, no card reaches the others' Banks."


def rulebook(variant: Variant) -> str:
    """A variant's own cards take the place of the designer's. Only a variant needs the last section."""
    page = rules_page("engine.dvorak")
    if variant.sections or variant.left_out:
        items = "".join(f"{bullet(f'{name}, {labelled(it)}')}\n" for name, it in cards(Rules.of(variant)))
        page = re.sub(r"(?s)(?<=## The Actions\n\n).*?\n(?=\n)", lambda _: items, page, count=1)
    return page if variant.changes_play else page[: page.index("\n## Cards of your own")]


def cards(rules: Rules) -> list[tuple[str, Action]]:
    """Each Action of the deck, with the names of the cards that bear it."""
    return [(" ".join(names_of(cards)), action) for action, cards in rules.printed().items()]


def labelled(action: Action) -> str:
    return f"{action.title}{f' (by {action.by})' * bool(action.by)}: {action.text}"


def drawing(rules: Rules) -> str:
    return (
        f"draw up to {number_word(rules.refill_to)} cards, and at least one"
        if rules.refill_to > 1
        else "draw a card"
    )


def rules_now(view: View) -> list[Phrase]:
    state: State = view.state
    rules = state.rules
    ask = state.need.ask if isinstance(state.need, Choose) else ""
    lines: list[Phrase] = [_card_line(rules, card) for card in state.acting]
    if ask == "search":
        lines.append("Only you see the deck, and it is shuffled afterwards. You may take nothing.")
    if ask == "declare" or state.declarer is not None:
        lines += [*_SHOWDOWN, _LOCKED_REACH if rules.locked_banks else _REACH]
    elif not lines:
        turn = "On your turn, {}. You may bank one and play one for its Action. Discard down to {}."
        lines += [turn.format(drawing(rules), number_word(rules.hand_limit)), *_TURN, _SHOWDOWN[0]]
    if state.twos:
        lines.append("Until a Showdown ends, a pair of twos and nothing better beats every other hand.")
    if rules.seven_matches_bank:
        lines.append("At this table, turned-up cards also match by a rank that is in your Bank.")
    if view.choice and ask == "play":
        one_of_each = {rules.actions[card]: card for card in view.hand + state.aces[state.seat]}
        lines += [_card_line(rules, card) for card in one_of_each.values()]
    return lines


def _card_line(rules: Rules, card: Card) -> Words:
    return Words("{}, {}", Words.card(card), labelled(rules.actions[card]))
