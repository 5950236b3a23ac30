"""The rules in words, as they stand at one table: the whole page, and what bears on the present choice."""

import re

from engine.cards import Card, rank
from engine.dvorak.kinds import number_word
from engine.dvorak.printed import Action
from engine.dvorak.rules import Rules
from engine.dvorak.state import State
from engine.game import Choose
from engine.phrases import in_quotes, rules_page
from engine.variants.model import Variant
from engine.variants.names import RANK_NAMES, names_of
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
    """The rules with a variant's cards in place of the designer's. The last section is for variants only."""
    page = rules_page("engine.dvorak")
    before, items, after = re.split(r"(?s)(?<=## The Actions\n\n)(.*?\n)(?=\n)", page)
    rules = Rules.of(variant)
    kept = {RANK_NAMES[rank(card)] for card in rules.deck if not rules.actions[card].rewritten}
    # Each of the designer's items begins with its rank, and holds that card's rulings.
    designers = [it for it in re.split(r"(?m)^(?=- )", items) if _rank_of_item(it) in kept]
    own = [f"{bullet(f'{names}, {labelled(it)}')}\n" for names, it in cards(rules) if it.rewritten]
    page = "".join([before, *own, *designers, after])
    return page if variant.changes_play else page[: page.index("\n## Cards of your own")]


def _rank_of_item(item: str) -> str:
    return item[2:].partition(",")[0].replace("Joker", "joker")


def cards(rules: Rules) -> list[tuple[str, Action]]:
    """Each Action of the deck, with the names of the cards that bear it."""
    return [(" ".join(names_of(cards)), action) for action, cards in rules.printed().items()]


def labelled(action: Action) -> str:
    """An Action's title and text. Someone's own title is quoted, so that it cannot pass for a rule."""
    title = in_quotes(action.title) if action.rewritten else action.title
    return f"{title}: {action.text}"


def drawing(rules: Rules) -> str:
    if rules.refill_to > 1:
        return f"draw up to {number_word(rules.refill_to)} cards, and at least one"
    return "draw a card"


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
