"""Dvorak Poker's choices in plain words, and typed moves."""

from collections.abc import Sequence

from engine.cards import (
    ACE,
    COLOURS,
    EIGHT,
    FOUR,
    SUIT_NAMES,
    TEN,
    TWO,
    Cards,
    name,
    parse_cards,
    plain_spelling,
    rank,
)
from engine.dvorak.actions import targets
from engine.dvorak.choices import removable
from engine.dvorak.scoring import Hand, best_hand
from engine.dvorak.state import HAND_SIZE, State
from engine.dvorak.titles import action_text, title
from engine.game import Choose, Move, Seat
from engine.old_words import STAND_INS
from engine.phrases import cards_in_words, count_of, listed, rules_page, spoken
from engine.variants.model import Variant
from engine.view import View

_VERBS = {
    "thing": ("thing", "t", "bank", "b"),
    "action": ("action", "a", "act", "play"),
    "pass": ("pass", "p", "end", "done", "none", "nothing"),
    "draw": ("draw", "d"),
    "showdown": ("showdown", "s", "declare"),
    "ace": ("ace",),
    "other": ("discard", "remove", "take", "swap", "move"),
}
_FILLERS = ("for", "with", "and", "on", "in", "place", "of", "@")
_EXAMPLES = {
    "declare": "Type showdown, or draw.",
    "play": "Type a move like bank 5h, action 5h, ace As 5h for a set-aside ace, or pass.",
    "search": "Type the card to take, like 5h, or pass.",
    "target": "Type a player's name; for a 10, also black or red.",
    "swap": "Type the cards to swap, from your hand and from your Bank, like 5h for 9c.",
}
_TURN = (
    "On your turn, draw a card. You may bank one and play one for its Action. Discard down to five.",
    "A banked card goes into your Bank, which holds five. An Action does what the card says.",
    "Your poker hand is the best five cards of your Bank and the River. A joker is wild in a Bank.",
)
_SHOWDOWN = (
    "With five cards in your Bank and the River, you may declare a Showdown instead of drawing.",
    "Then each player, the declarer first, banks a card, plays an Action or passes. The best hand wins.",
)
_REACH = "Only those still to play can be targeted, but Kings and set-aside aces reach every Bank."
_LOCKED_REACH = (
    "Only those still to play can be targeted. At this table, Kings and aces reach only their Banks."
)


def hand_words(hand: Hand | None) -> str:
    if hand is None:
        return "no hand"
    return "a lone pair of twos" if hand.rabbit else spoken(hand.name)


def showdown_risks(view: View, names: Sequence[str]) -> list[str]:
    """What can still go wrong if this seat declares, a sentence each, from what it can see."""
    state: State = view.state
    assert view.seat is not None
    mine = best_hand(state.banks[view.seat], state.river)
    rivals = [seat for seat in state.playing if seat != view.seat]
    risks = []
    for seat in rivals:
        theirs = best_hand(state.banks[seat], state.river)
        if theirs and mine and theirs.strength >= mine.strength:
            how = "ties with" if theirs.strength == mine.strength else "beats"
            risks.append(f"{names[seat]} already has {hand_words(theirs)}, which {how} you.")
        elif state.hands[seat] and len(state.banks[seat]) + len(state.river) >= 4:
            risks.append(f"{names[seat]} plays after you, and may bank a card that beats you.")
    armed = [names[seat] for seat in rivals if state.aces[seat]]
    if armed and (state.river or not state.locked_banks):
        exposed = "a card of the River" if state.locked_banks else "one of your cards"
        risks.append(f"{listed(armed)} can put a set-aside ace in place of {exposed}.")
    seen = {*view.game.face_up(state), *view.hand}
    if any(state.hands[seat] for seat in rivals):
        short = len(state.banks[view.seat]) + len(state.river) == 5
        loss = "may leave you with no hand" if short else "may spoil your hand"
        if not state.locked_banks and (kings := len(set(parse_cards("Kc Kd Kh Ks")) - seen)):
            unseen = f"You have not seen {kings} of them."
            risks.append(f"A King takes a card from your Bank, which {loss}. {unseen}")
        if any(rank(card) == TWO for seat in rivals for card in state.banks[seat] + state.river):
            risks.append("After a 2's Action, a lone pair of twos would beat you.")
    return risks


def rulebook(variant: Variant) -> str:
    return rules_page("engine.dvorak")


def prompt(view: View, names: Sequence[str] = STAND_INS) -> str:
    state: State = view.state
    choice = _choice(state)
    match choice.ask:
        case "declare":
            hand = best_hand(state.banks[choice.seat], state.river)
            return f"You have {hand_words(hand)}. Declare a Showdown, or draw?"
        case "play" if state.declarer is not None:
            return "Showdown: bank a card, or play one for its Action, or pass."
        case "play":
            left = ["bank a card"] * state.may_bank + ["play an Action"] * state.may_act
            return f"You may {' and '.join(left)}, or end your turn."
        case "discard":
            return f"Discard {count_of(state.hands[choice.seat] - HAND_SIZE)}, down to five."
        case "trim":
            return f"Your Bank holds only five: discard {removable(state)[1]}."
        case "search":
            wanted = {
                FOUR: "a card that completes a hand",
                EIGHT: f"an eight or one of the {SUIT_NAMES[state.action & 3]}",
            }
            ask = f"take {wanted.get(rank(state.action), 'a card whose Action you want')}, or nothing"
        case "target":
            ask = "choose a player and a colour" if rank(state.action) == TEN else "choose a player"
        case "steal":
            ask = f"take a card from {names[choice.source]}"
        case _:
            ask = {
                "fifty": "discard a card from your Bank",
                "river": "discard one card from the River",
                "swap": "swap one or more cards of your Bank for as many from your hand",
                "behead-hand": "discard one of the highest cards in your hand",
                "behead-bank": "discard one of the highest cards in your Bank",
                "king": "move one card, or two Queens, into your Bank",
            }[choice.ask]
    return f"{title(state.action)}: {ask}."


def rules_now(view: View) -> list[str]:
    state: State = view.state
    ask = state.need.ask if isinstance(state.need, Choose) else ""
    lines = [f"{name(card)}, {title(card)}: {action_text(card)}" for card in state.acting]
    if ask == "search":
        lines.append("Only you see the deck, and it is shuffled afterwards. You may take nothing.")
    if ask == "declare" or state.declarer is not None:
        lines += [*_SHOWDOWN, _LOCKED_REACH if state.locked_banks else _REACH]
    elif not lines:
        lines += [*_TURN, _SHOWDOWN[0]]
    if state.twos:
        lines.append("A 2 has been played: a pair of twos and nothing better beats every other hand.")
    if state.seven_matches_bank:
        lines.append("At this table, Lucky Seven also banks cards that match a rank in your Bank.")
    if view.choice and ask == "play":
        one_of_each = {rank(card): card for card in view.hand + state.aces[state.seat]}
        lines += [f"{name(card)}, {title(card)}: {action_text(card)}" for card in one_of_each.values()]
    return lines


def examples(view: View) -> str:
    return _EXAMPLES.get(_choice(view.state).ask, "Type the card or cards, like 5h 9c.")


def move_words(view: View, move: Move, names: Sequence[str] = STAND_INS) -> str:
    state: State = view.state
    ask, cards, named = _choice(state).ask, cards_in_words(move.cards), _named(move)
    match move.kind:
        case "thing":
            return f"Bank {cards}"
        case "action" if rank(move.cards[0]) == ACE:
            return f"Set {cards} aside"
        case "action":
            return f"Play {cards}: {title(move.cards[0])}"
        case "ace":
            return f"Put {name(named[0])} in place of {name(named[1])} in {_place(state, named[1], names)}"
        case "pass" if ask == "search":
            return "Take nothing"
        case "pass":
            return "End your turn" if state.declarer is None else "Pass"
        case "take" if ask == "search" and rank(state.action) > ACE:
            return f"Fetch {cards}: {title(move.cards[0])}"
        case "take":
            return f"Take {cards}"
        case "target":
            whom = "yourself" if named[0] == state.seat else names[named[0]]
            return f"Target {whom}" + "".join(f", naming {colour}" for colour in move.args[1:])
        case "swap":
            return f"Bank {cards} and take back {cards_in_words(named)}"
        case "move":
            return "Take " + listed([f"{name(card)} from {_place(state, card, names)}" for card in named])
        case "discard" | "remove":
            return f"Discard {cards_in_words(move.cards + named)}"
    return "Draw, and play a turn" if move.kind == "draw" else "Declare a Showdown"


def typed(view: View, move: Move, names: Sequence[str]) -> str:
    if move.kind == "target":
        return " ".join(["target", names[_named(move)[0]], *map(str, move.args[1:])])
    joint = ["for"] * (move.kind == "swap")
    return " ".join([move.kind, *map(name, move.cards), *joint, *map(name, _named(move))])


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
        case "play" if verb is None and state.may_bank != state.may_act:
            return Move("thing" if state.may_bank else "action", cards)
        case "play":
            raise ValueError(examples(view))
        case "search" | "steal":
            return Move("take", cards)
        case "discard" | "behead-hand":
            return Move("discard", cards)
        case "swap":
            held = tuple(card for card in cards if card in view.hand)
            return Move("swap", held, tuple(card for card in cards if card not in held))
    return Move("move" if ask == "king" else "remove", (), cards)


def _parse_target(state: State, text: str, names: Sequence[str]) -> Move:
    words = text.casefold().replace(",", " ").split()
    if len(words) > 1 and words[0] == "target":
        del words[0]
    colours: tuple[str, ...] = ()
    if rank(state.action) == TEN and words:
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
        [state.seat] * (text in ("me", "myself", "self", "yourself")),
        [seat for seat in targets(state, state.action) if folded[seat].startswith(text)],
    ):
        if len(seats) == 1:
            return seats[0]
    raise ValueError(f"Name one of {listed([names[seat] for seat in targets(state, state.action)])}.")


def _choice(state: State) -> Choose:
    assert isinstance(state.need, Choose)
    return state.need


def _named(move: Move) -> Cards:
    return tuple(arg for arg in move.args if isinstance(arg, int))


def _place(state: State, card: int, names: Sequence[str]) -> str:
    for seat, bank in enumerate(state.banks):
        if card in bank:
            return "your Bank" if seat == state.seat else f"{names[seat]}'s Bank"
    return "the River"
