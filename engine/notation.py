"""Games in plain words, for screens: events, rules, choices, and moves both written out and typed."""

from collections.abc import Sequence

from engine.cards import HIDDEN, plain_spelling
from engine.game import DECK, AnyGame, Choose, Event, Move
from engine.phrases import cards_in_words, count_of, listed, rules_page
from engine.view import IllegalMove, View

MAX_TYPED_CHARS = 200
Names = Sequence[str]

_DROPPED = {
    "resigned": "resigned",
    "cheated": "was dropped for cheating",
    "silent": "was dropped for silence",
}


def describe(game: AnyGame, event: Event, names: Names) -> str | None:
    """Any event as a sentence, or None if it needs no telling."""
    who = "" if event.seat is None else names[event.seat]
    cards = cards_in_words(event.cards)
    match event:
        case Event("turn"):
            return f"Turn {event.number}: {who}."
        case Event("order"):
            return f"The order of play is {listed([names[seat] for seat in event.seats], 'then')}."
        case Event("shuffled", number=int(size)):
            if 0 < len(event.cards) <= 3 and len(event.cards) < size:
                return f"{cards} {'is' if len(event.cards) == 1 else 'are'} shuffled into the deck."
            return f"The deck of {count_of(size)} is shuffled."
        case Event("drew"):
            return f"{who} draws {cards}."
        case Event("looked", other=int(pile)):
            if pile == DECK:
                return f"{who} searches the deck."
            return f"{who} looks at {names[pile]}'s hand{'' if HIDDEN in event.cards else f': {cards}'}."
        case Event("passed", other=int(source), number=int(to)):
            if to == DECK:
                return f"{who} discards {cards} under the deck."
            if to == event.seat:
                return f"{who} takes {cards} from {names[source]}."
            return f"{who} gives {names[to]} {cards}."
        case Event("mixed"):
            return f"{who} shuffled the deck, and the proof checks."
        case Event("dropped"):
            return f"{who} {_DROPPED.get(str(event.word), 'left')}."
        case Event("opened"):
            return f"{who} opens their cards, and ended holding {cards}."
    return game.describe(event, names)


def rules_text(game: AnyGame) -> str:
    """The whole rules with their rulings and credits, as Markdown that reads well unrendered."""
    return f"{game.notation().rulebook()}\n{rules_page('engine')}".rstrip()


def prompt(view: View, names: Names) -> str:
    """What the pending choice asks, in a line addressed to its chooser; empty if there is none."""
    choosing = isinstance(view.game.need(view.state), Choose)
    return view.game.notation().prompt(view, names) if choosing else ""


def rules_now(view: View) -> str:
    """The rules that bear on the pending choice or an ordinary turn: unwrapped paragraphs, one a line."""
    return view.game.notation().rules_now(view)


def examples(view: View) -> str:
    """How to type a move for this view's choice."""
    return view.game.notation().examples(view) if view.choice else ""


def move_words(view: View, move: Move, names: Names) -> str:
    """A legal move as a menu would offer it."""
    return view.game.notation().move_words(view, move, names)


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
        raise IllegalMove(str(error)) from None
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
