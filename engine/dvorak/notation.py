"""Dvorak Poker's choices in plain words, and typed moves."""

from collections.abc import Sequence

from engine.cards import COLOURS, Card, name, parse_cards, plain_spelling
from engine.dvorak import kinds
from engine.dvorak.choices import sought
from engine.dvorak.picks import pick, swap_limit
from engine.dvorak.reach import GIFTS, banker, giving, targets
from engine.dvorak.rulebook import rulebook as rulebook
from engine.dvorak.rulebook import rules_now as rules_now
from engine.dvorak.scoring import best_hand, hand_words
from engine.dvorak.state import State
from engine.dvorak.steps import ANY_BANK, IN_PLAY, PILE_NAMES, TARGET, Place
from engine.game import Choose, Move, Seat
from engine.phrases import cards_in_words, count_of, listed
from engine.view import View
from engine.words import Phrase, Words

_VERBS = {
    "thing": ("thing", "t", "bank", "b"),
    "action": ("action", "a", "act", "play"),
    "pass": ("pass", "p", "end", "done", "none", "nothing"),
    "draw": ("draw", "d"),
    "showdown": ("showdown", "s", "declare"),
    "ace": ("ace", "use"),
    "other": ("discard", "remove", "take", "swap", "move", "give"),
}
_FILLERS = ("for", "with", "and", "on", "in", "place", "of", "@")
_EXAMPLES = {
    "declare": "Type showdown, or draw.",
    "play": "Type a move like bank 5h, action 5h, ace As 5h for a set-aside ace, or pass.",
    "search": "Type the card to take, like 5h, or pass.",
    "target": "Type a player's name.",
    "swap": "Type the cards to swap, from your hand and from your Bank, like 5h for 9c.",
}


def prompt(view: View) -> Words:
    state: State = view.state
    choice = _choice(state)
    match choice.ask:
        case "declare":
            hand = best_hand(state.banks[choice.seat], state.river, state.twos)
            return Words("You have {}. Declare a Showdown, or draw?", hand_words(hand))
        case "play" if state.declarer is not None and not state.acted:
            return Words("Showdown").detailed("bank a card, or play one for its Action, or pass.")
        case "play":
            return Words("You may {}.", plays_left(state))
        case "discard" if not state.acting:
            due, limit = pick(state, state.steps[0]).due, kinds.number_word(state.rules.hand_limit)
            return Words("Discard {}, down to {}{}.", count_of(due), limit, _pace(state))
        case "trim":
            due = pick(state, state.steps[0]).due
            return Words("Your Bank holds only five").detailed(f"discard {due}{_pace(state)}.")
    return Words.of(state.title).detailed(_asked(state, choice)) + "."


def plays_left(state: State) -> str:
    things = "bank a card" if state.may_bank == 1 else f"bank {state.may_bank} cards"
    actions = "play an Action" if state.may_act == 1 else f"play {state.may_act} Actions"
    plays = " and ".join(play for play, left in ((things, state.may_bank), (actions, state.may_act)) if left)
    return f"{plays}, or {'end your turn' if state.declarer is None else 'pass'}"


def _asked(state: State, choice: Choose) -> Phrase:
    """For a choice in the middle of an Action."""
    step = state.steps[0]
    match choice.ask:
        case "search":
            usual = step.to == IN_PLAY or (step.seat == state.seat and step.to.pile in ("hand", "bank"))
            where = "" if usual else Words(" for {}", _named_place(state, step.to))
            return Words("take {}{}, or nothing", sought(state), where)
        case "target" if step.then:
            return "choose a player and a colour" if state.target is None else "choose a colour"
        case "target":
            return "choose a player"
        case "king":
            return "move one card, or two Queens, into your Bank"
        case "swap" if step.cards:
            return "swap another card of your Bank for one from your hand, or stop"
        case "swap":
            pace = ", one at a time" if swap_limit(state, step)[1] == 1 else ""
            return f"swap one or more cards of your Bank for as many from your hand{pace}"
        case "behead-hand" | "behead-bank":
            return f"discard one of the highest cards in your {'hand' if 'hand' in choice.ask else 'Bank'}"
    asked, whom = pick(state, step), Words.seat(_partner(state))
    cards = kinds.several(step.kind, asked.due)
    templates = {
        "steal": "take {cards} from {whom}",
        "give": "give {whom} {cards}",
        "discard": "discard {cards} from your hand",
        "fifty": "discard {cards} from your Bank",
        "river": f"discard {'one card' if asked.due == 1 else '{cards}'} from the River",
    }
    if choice.ask != "move":
        return Words(templates[choice.ask], cards=cards, whom=whom) + _pace(state)
    places = (_named_place(state, place) for place in (step.source, step.to))
    most = "up to " if asked.optional and asked.due > 1 else ""
    request = Words("move {}{} from {} to {}{}", most, cards, *places, _pace(state))
    return request + ", or none" if asked.optional else request


def _partner(state: State) -> Seat:
    """Of the two between whom cards pass, the one who does not choose them."""
    step = state.steps[0]
    return giving(state, step)[1] if step.name in GIFTS else step.seat


def _pace(state: State) -> str:
    asked = pick(state, state.steps[0])
    return ", one at a time" if asked.now < asked.due else ""


def examples(view: View) -> str:
    state: State = view.state
    if _choice(state).ask == "target" and state.steps[0].then:
        return "Type a player's name, and black or red."
    return _EXAMPLES.get(_choice(state).ask, "Type the card or cards, like 5h 9c.")


def move_words(view: View, move: Move) -> Words:
    state: State = view.state
    ask, step = _choice(state).ask, state.steps[0]
    cards, named = cards_in_words(move.cards), move.numbers
    action = state.rules.actions[move.cards[0]] if move.cards else None
    match move.kind:
        case "thing":
            return Words("Bank {}", cards)
        case "action" if action and action.plain_ace:
            return Words("Set {} aside", cards)
        case "action" if action:
            return Words("Play {}", cards).detailed(action.title)
        case "ace":
            ace, card = map(Words.card, named)
            return Words("Put {} in place of {} in {}", ace, card, _place(state, named[1]))
        case "pass" if ask != "play":
            return Words({"search": "Take nothing", "move": "Move nothing", "swap": "Swap no more"}[ask])
        case "pass":
            return Words("End your turn" if state.declarer is None else "Pass")
        case "take" if action and step.to == IN_PLAY:
            return Words("Fetch {}", cards).detailed(action.title)
        case "take":
            return Words("Take {}", cards)
        case "give":
            return Words("Give {} to {}", cards, Words.seat(_partner(state)))
        case "target":
            whom = "yourself" if named[0] == state.seat else Words.seat(named[0])
            return Words("Target {}", whom) + "".join(f", naming {colour}" for colour in move.args[1:])
        case "swap":
            return Words("Bank {} and take back {}", cards, cards_in_words(named))
        case "move" if ask == "king":
            return "Take " + listed([Words("{} from {}", Words.card(it), _place(state, it)) for it in named])
        case "move":
            return Words("Move {} to {}", cards_in_words(move.cards + named), _named_place(state, step.to))
        case "discard" | "remove":
            return Words("Discard {}", cards_in_words(move.cards + named))
    return Words("Draw, and play a turn" if move.kind == "draw" else "Declare a Showdown")


def typed(view: View, move: Move, names: Sequence[str]) -> str:
    if move.kind == "target":
        return " ".join(["target", names[move.numbers[0]], *map(str, move.args[1:])])
    joint = ["for"] if move.kind == "swap" else []
    return " ".join([move.kind, *map(name, move.cards), *joint, *map(name, move.numbers)])


def parse(view: View, text: str, names: Sequence[str]) -> Move:
    state: State = view.state
    ask = _choice(state).ask
    if ask == "target":
        return _parse_target(state, text, names)
    words = [word for word in plain_spelling(text).replace("@", " ").split() if word not in _FILLERS]
    verb = next((verb for verb, spellings in _VERBS.items() if words and words[0] in spellings), None)
    if verb in ("pass", "draw", "showdown"):
        return Move(verb)
    if ask == "declare":
        raise ValueError(examples(view))
    cards = parse_cards(" ".join(words[1:] if verb else words))
    match ask:
        case "play" if verb == "ace" and len(cards) == 1 and cards[0] in view.hand:
            return Move("action", cards)
        case "play" if verb == "ace":
            return Move("ace", (), cards if len(cards) > 1 else state.aces[state.seat][:1] + cards)
        case "play" if verb in ("thing", "action"):
            return Move(verb, cards)
        case "play" if verb is None and not (state.may_bank and state.may_act):
            return Move("thing" if state.may_bank else "action", cards)
        case "play":
            raise ValueError(examples(view))
        case "search":
            return Move("take", cards)
        case "king":
            return Move("move", (), cards)
        case "swap":
            held = tuple(card for card in cards if card in view.hand)
            return Move("swap", held, tuple(card for card in cards if card not in held))
    return pick(state, state.steps[0]).move(cards)


def _parse_target(state: State, text: str, names: Sequence[str]) -> Move:
    words = text.casefold().replace(",", " ").split()
    if len(words) > 1 and words[0] == "target":
        del words[0]
    colours: tuple[str, ...] = ()
    if state.steps[0].then and words:
        place = next((place for place in (-1, 0) if words[place] in COLOURS), None)
        if place is None:
            raise ValueError("Name a player, and black or red.")
        colours = (words.pop(place),)
    return Move("target", (), (_seat_called(state, " ".join(words), names), *colours))


def _seat_called(state: State, text: str, names: Sequence[str]) -> Seat:
    folded = [" ".join(each.casefold().replace(",", " ").split()) for each in names]
    for seats in (
        [seat for seat, each in enumerate(names) if each.casefold() == text],
        [seat for seat, each in enumerate(folded) if each == text],
        [state.seat] if text in ("me", "myself", "self", "yourself") else [],
        [seat for seat in targets(state, state.action) if folded[seat].startswith(text)],
    ):
        if len(seats) == 1:
            return seats[0]
    raise ValueError(f"Name one of {listed([names[seat] for seat in targets(state, state.action)])}.")


def _choice(state: State) -> Choose:
    assert isinstance(state.need, Choose)
    return state.need


def _place(state: State, card: Card) -> Phrase:
    """Where a card of a Bank or the River lies."""
    owner = banker(state, card)
    return PILE_NAMES["river"] if owner is None else _owned(state, "bank", owner)


def _named_place(state: State, place: Place) -> Phrase:
    if place == ANY_BANK:
        return "any Bank"
    if place.pile not in ("hand", "bank"):
        return PILE_NAMES[place.pile]
    return _owned(state, place.pile, state.steps[0].seat if place.whose == TARGET else state.seat)


def _owned(state: State, pile: str, owner: Seat) -> Phrase:
    if owner == state.seat:
        return f"your {PILE_NAMES[pile]}"
    return Words("{}'s {}", Words.seat(owner), PILE_NAMES[pile])
