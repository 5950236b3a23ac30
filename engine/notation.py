"""Games in plain words, for screens: events, rules, choices, and moves both written out and typed."""

from collections.abc import Sequence

from engine.cards import HIDDEN, plain_spelling
from engine.changes import changes, summary
from engine.game import DECK, AnyGame, Choose, Event, Move
from engine.phrases import cards_in_words, count_of, listed, rules_page
from engine.variants.model import Variant
from engine.variants.sentence import bullet
from engine.view import IllegalMove, View
from engine.words import Words

MAX_TYPED_CHARS = 200
Names = Sequence[str]

_DROPPED = {
    "resigned": "resigned",
    "cheated": "was dropped for cheating",
    "silent": "was dropped for silence",
}


def describe(game: AnyGame, event: Event) -> Words | None:
    """Any event as a sentence, or None if it needs no telling. The detail of `over` says how it ended."""
    who = "" if event.seat is None else Words.seat(event.seat)
    cards = cards_in_words(event.cards)
    match event:
        case Event("turn", number=int(turn)):
            return Words("Turn {}: {}.", turn, who)
        case Event("order"):
            return Words("The order of play is {}.", listed([*map(Words.seat, event.seats)], "then"))
        case Event("shuffled", number=int(size)):
            if 0 < len(event.cards) <= 3 and len(event.cards) < size:
                return Words("{} {} shuffled into the deck.", cards, "are" if event.cards[1:] else "is")
            return Words("The deck of {} is shuffled.", count_of(size))
        case Event("drew"):
            return Words("{} draws {}.", who, cards)
        case Event("looked", other=int(pile)):
            if pile == DECK:
                return Words("{} searches the deck.", who)
            looks = Words("{} looks at {}'s hand", who, Words.seat(pile))
            return (looks if HIDDEN in event.cards else looks.detailed(cards)) + "."
        case Event("passed", other=int(source), number=int(to)):
            if to == DECK:
                return Words("{} discards {} under the deck.", who, cards)
            if to == event.seat:
                return Words("{} takes {} from {}.", who, cards, Words.seat(source))
            return Words("{} gives {} {}.", who, Words.seat(to), cards)
        case Event("mixed"):
            return Words("{} shuffled the deck, and the proof checks.", who)
        case Event("dropped"):
            return Words("{} {}.", who, _DROPPED.get(str(event.word), "left"))
        case Event("opened"):
            return Words("{} opens their cards, and ended holding {}.", who, cards)
    return Words.of(game.describe(event) or "") or None


def rules_text(game: AnyGame, variant: Variant | None = None) -> str:
    """The whole rules with their rulings and credits, as Markdown that reads well unrendered."""
    variant = variant or Variant(game.name)
    pages = [game.notation().rulebook(variant), rules_page("engine")]
    if named := summary(variant):
        items = [bullet(str(change)) for change in changes(variant)]
        lead = "These changes overrule anything below that differs:" if items else "It changes no rule."
        pages.insert(0, "\n".join([f"# At this table: {named}\n\n{lead}\n", *items, ""]))
    return "\n".join(pages).rstrip()


def prompt(view: View) -> Words:
    """What the pending choice asks, in a line addressed to its chooser; empty if there is none."""
    choosing = isinstance(view.game.need(view.state), Choose)
    return Words.of(view.game.notation().prompt(view)) if choosing else Words()


def rules_now(view: View) -> list[Words]:
    """The rules that bear on the pending choice or an ordinary turn, as paragraphs."""
    return [Words.of(line) for line in view.game.notation().rules_now(view)]


def examples(view: View) -> str:
    """How to type a move for this view's choice."""
    return view.game.notation().examples(view) if view.choice else ""


def move_words(view: View, move: Move) -> Words:
    """A legal move as a menu would offer it. Its detail, if it has one, is what would follow."""
    return Words.of(view.game.notation().move_words(view, move))


def typed(view: View, move: Move, names: Names) -> str:
    """A legal move as it may be typed."""
    return view.game.notation().typed(view, move, names)


def parse_move(view: View, text: str, names: Names) -> Move:
    """The legal move that someone typed. Raises IllegalMove, with the reason."""
    if view.choice is None:
        raise IllegalMove("It is not your turn.")
    if len(text) > MAX_TYPED_CHARS or not plain_spelling(text):
        raise IllegalMove(examples(view))
    try:
        move = view.game.notation().parse(view, text, names)
    except ValueError as error:
        raise IllegalMove(*error.args) from None
    if reason := view.refusal(move):
        raise IllegalMove(reason)
    return move


def completions(view: View, text: str, names: Names) -> list[str]:
    """Legal moves, as typed, that begin with the text, with or without their verb. Shortest first."""
    start = _loosely(text)
    found = []
    for move in view.moves():
        line = typed(view, move, names)
        if any(_loosely(form).startswith(start) for form in (line, line.removeprefix(f"{move.kind} "))):
            found.append(line)
    return sorted(found, key=lambda line: line.count(" "))


def _loosely(text: str) -> str:
    return plain_spelling(text).replace("10", "t")
