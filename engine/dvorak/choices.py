"""What a player may choose in Dvorak Poker, and why not."""

from collections.abc import Iterable
from itertools import combinations

from engine.cards import (
    ACE,
    ALL_CARDS,
    COLOURS,
    EIGHT,
    FOUR,
    JACK,
    QUEEN,
    SUIT_NAMES,
    TEN,
    TWO,
    Card,
    Cards,
    name,
    rank,
    suit,
    without,
)
from engine.dvorak.actions import highest, targets, within_reach
from engine.dvorak.scoring import completers
from engine.dvorak.state import BANK_SIZE, HAND_SIZE, State
from engine.game import Choose, Move
from engine.phrases import count_of, either

Args = tuple[int | str, ...]


def moves(state: State, source: Cards) -> list[Move]:
    assert isinstance(state.need, Choose)
    seat = state.need.seat
    match state.need.ask:
        case "declare":
            return [Move("draw"), Move("showdown")]
        case "play":
            return _plays(state, source)
        case "discard":
            return [Move("discard", cards) for cards in combinations(source, len(source) - HAND_SIZE)]
        case "search":
            return [Move("take", (card,)) for card in source if not _unfindable(state, card)] + [Move("pass")]
        case "steal":
            return [Move("take", (card,)) for card in source]
        case "target":
            colours = [(colour,) for colour in COLOURS] if rank(state.action) == TEN else [()]
            return [
                Move("target", (), (to, *named)) for to in targets(state, state.action) for named in colours
            ]
        case "swap":
            return [
                Move("swap", cards, banked)
                for count in range(1, BANK_SIZE + 1)
                for banked in combinations(state.banks[seat], count)
                for cards in combinations(source, count)
            ]
        case "behead-hand":
            return [Move("discard", (card,)) for card in state.steps[0].cards]
        case "king":
            banked = within_reach(state)
            queens = combinations([card for card in banked if rank(card) == QUEEN], 2)
            return [Move("move", (), cards) for cards in (*combinations(banked, 1), *queens)]
    cards, count = removable(state)
    return [Move("remove", (), chosen) for chosen in combinations(cards, count)]


def refusal(state: State, move: Move) -> str | None:
    if not isinstance(state.need, Choose):
        return "There is nothing to choose now."
    seat, ask = state.need.seat, state.need.ask
    if ask != "steal" and not _are_among(move.cards, ALL_CARDS):
        return "Those cards must be laid face up."
    match ask, move:
        case "declare", Move("draw" | "showdown", (), ()):
            return None
        case "declare", _:
            return "First declare a Showdown, or draw."
        case "play", _:
            return _play_refusal(state, move)
        case "discard", _:
            extra = state.hands[seat] - HAND_SIZE
            fine = move.kind == "discard" and len(move.cards) == extra and not move.args
            return None if fine else f"Discard {count_of(extra)}, down to five."
        case "search", Move("take", (card,), ()):
            return _unfindable(state, card)
        case "search", _:
            return None if move == Move("pass") else "Take one card, or pass."
        case "steal", Move("take", (_,), ()):
            return None
        case "steal", _:
            return "Take one card from their hand."
        case "target", _:
            return _target_refusal(state, move)
        case "swap", _:
            fine = move.kind == "swap" and 0 < len(move.cards) == len(move.args)
            fine = fine and _are_among(move.args, state.banks[seat])
            return None if fine else "Swap one or more cards of your Bank for as many from your hand."
        case "behead-hand", _:
            tied = state.steps[0].cards
            fine = move in [Move("discard", (card,)) for card in tied]
            return None if fine else f"Discard one of your highest cards: {_any_of(tied)}."
        case "king", _:
            fine = move.kind == "move" and not move.cards and _are_among(move.args, within_reach(state))
            fine = fine and (len(move.args) == 1 or [rank(int(card)) for card in move.args] == [QUEEN] * 2)
            return None if fine else _locked(state, move) or "Choose one card, or two Queens, from the Banks."
    cards, count = removable(state)
    fine = (
        move.kind == "remove" and not move.cards and len(move.args) == count and _are_among(move.args, cards)
    )
    return None if fine else f"Discard {count} of {_any_of(cards)}."


def removable(state: State) -> tuple[Cards, int]:
    """When face-up cards must be discarded: those to choose from, and how many."""
    assert isinstance(state.need, Choose)
    bank = state.banks[state.need.seat]
    match state.need.ask:
        case "trim":
            return bank, len(bank) - BANK_SIZE
        case "fifty":
            return bank, 1
        case "river":
            return state.river, 1
    return highest(bank), 1


def unplayable(state: State, card: Card) -> str | None:
    """Why a card's Action may not be carried out now, if it may not."""
    if rank(card) == TWO and state.declarer is None:
        return "A 2 is an Action only in a Showdown."
    if rank(card) == JACK and not targets(state, card):
        return "A Jack needs another player who is still to play."
    return None


def _plays(state: State, hand: Cards) -> list[Move]:
    found = [Move("thing", (card,)) for card in hand] if state.may_bank else []
    if state.may_act:
        found += [Move("action", (card,)) for card in hand if not unplayable(state, card)]
        for ace in state.aces[state.seat]:
            found += [Move("ace", (), (ace, card)) for card in within_reach(state) + state.river]
    return [*found, Move("pass")]


def _play_refusal(state: State, move: Move) -> str | None:
    match move:
        case Move("pass", (), ()):
            return None
        case Move("thing", (_,), ()):
            return None if state.may_bank else "You have already banked a card this turn."
        case Move("action" | "ace") if not state.may_act:
            return "You have played your Action this turn."
        case Move("action", (card,), ()):
            return unplayable(state, card)
        case Move("ace", (), (ace, replaced)):
            if not _are_among((ace,), state.aces[state.seat]):
                return "That is not an ace that you have set aside."
            if _are_among((replaced,), within_reach(state) + state.river):
                return None
            return _locked(state, move) or "An ace takes the place of a card in a Bank or the River."
        case Move("showdown"):
            return "A Showdown is declared before drawing, with five cards in your Bank and the River."
    return "Bank a card, play one for its Action, use a set-aside ace, or pass."


def _locked(state: State, move: Move) -> str | None:
    if any(card in move.args for card in without(sum(state.banks, ()), within_reach(state))):
        return "That Bank is locked: its owner has had their play."
    return None


def _unfindable(state: State, card: Card) -> str | None:
    searcher = state.action
    if rank(searcher) == FOUR:
        fine = card in completers(state.banks[state.seat], state.river)
        return None if fine else "Four Score takes only a card that completes a hand of five cards."
    if rank(searcher) == EIGHT:
        fine = rank(card) == EIGHT or suit(card) == suit(searcher)
        return None if fine else f"This eight finds only eights and {SUIT_NAMES[searcher & 3]}."
    return "A joker cannot fetch an ace or a joker." if rank(card) >= ACE else unplayable(state, card)


def _target_refusal(state: State, move: Move) -> str | None:
    ten = rank(state.action) == TEN
    if (
        move.kind != "target"
        or move.cards
        or len(move.args) != 1 + ten
        or (ten and move.args[1] not in COLOURS)
    ):
        return "Name a player, and black or red." if ten else "Name a player."
    if _are_among(move.args[:1], targets(state, state.action)):
        return None
    if move.args[0] == state.seat:
        return "A Jack must target another player."
    return "That player is not at the table." if state.declarer is None else "Target a player still to play."


def _are_among(args: Args, allowed: tuple[int, ...]) -> bool:
    """Whether they are different numbers, all allowed."""
    return all(type(arg) is int and arg in allowed for arg in args) and len(set(args)) == len(args)


def _any_of(cards: Iterable[Card]) -> str:
    return either([name(card) for card in cards])
