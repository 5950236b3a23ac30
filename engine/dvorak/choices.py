"""What a player may choose in Dvorak Poker, and why not."""

from itertools import combinations

from engine.cards import ALL_CARDS, COLOURS, QUEEN, SUIT_NAMES, Card, Cards, is_joker, rank, without
from engine.dvorak import kinds
from engine.dvorak.picks import pick, swap_limit
from engine.dvorak.reach import targets, wanted, within_reach
from engine.dvorak.state import State
from engine.dvorak.steps import ANY_BANK, IN_PLAY
from engine.game import Choose, Move
from engine.phrases import count_of, listed
from engine.words import Phrase, Words

Args = tuple[int | str, ...]
PASS = Move("pass")


def moves(state: State, source: Cards) -> list[Move]:
    assert isinstance(state.need, Choose)
    step = state.steps[0]
    match state.need.ask:
        case "declare":
            return [Move("draw"), Move("showdown")]
        case "play":
            return _plays(state, source)
        case "search":
            sought = wanted(state, step.kind, state.action)
            cards = [card for card in source if card in sought and not _unfetchable(state, card)]
            return [*[Move("take", (card,)) for card in cards], PASS]
        case "target":
            seats = targets(state, state.action)
            colours = [(colour,) for colour in COLOURS] if step.then else [()]
            return [Move("target", (), (seat, *named)) for seat in seats for named in colours]
        case "swap":
            bank, most = swap_limit(state, step)
            swaps = [
                Move("swap", cards, banked)
                for count in range(1, most + 1)
                for banked in combinations(bank, count)
                for cards in combinations(source, count)
            ]
            return [*swaps, PASS] if step.cards else swaps
        case "king":
            banked = within_reach(state)
            queens = combinations([card for card in banked if rank(card) == QUEEN], 2)
            return [Move("move", (), cards) for cards in (*combinations(banked, 1), *queens)]
    asked = pick(state, step)
    offered, least = asked.offered(source), 1 if asked.optional else asked.now
    picks = [asked.move(it) for count in range(least, asked.now + 1) for it in combinations(offered, count)]
    return [*picks, PASS] if asked.optional else picks


def refusal(state: State, move: Move) -> Phrase | None:
    if not isinstance(state.need, Choose):
        return "There is nothing to choose now."
    step = state.steps[0]
    if state.need.unseen_to is None and not _are_among(move.cards, ALL_CARDS):
        return "Those cards must be laid face up."
    match state.need.ask, move:
        case "declare", Move("draw" | "showdown", (), ()):
            return None
        case "declare", _:
            return "First declare a Showdown, or draw."
        case "play", _:
            return _play_refusal(state, move)
        case "search", Move("take", (card,), ()):
            if card not in wanted(state, step.kind, state.action):
                return f"{state.title} finds only {sought(state)}."
            return _unfetchable(state, card)
        case "search", _:
            return None if move == PASS else "Take one card, or pass."
        case "target", _:
            return _target_refusal(state, move)
        case "swap", _:
            bank, most = swap_limit(state, step)
            fine = move.kind == "swap" and 0 < len(move.cards) == len(move.args) <= most
            if (fine and _are_among(move.args, bank)) or (step.cards and move == PASS):
                return None
            if most == 1:
                return Words("Swap one card of your hand for {}.", _any_of(bank))
            return "Swap one or more cards of your Bank for as many from your hand."
        case "king", _:
            fine = move.kind == "move" and not move.cards and _are_among(move.args, within_reach(state))
            fine = fine and (len(move.args) == 1 or [rank(int(card)) for card in move.args] == [QUEEN] * 2)
            return None if fine else _locked(state, move) or "Choose one card, or two Queens, from the Banks."
    return _pick_refusal(state, move)


def unplayable(state: State, card: Card) -> str | None:
    """Why a card's Action may not be carried out now, if it may not."""
    action = state.rules.actions[card]
    if action.showdown_only and state.declarer is None:
        return f"{action.title} is an Action only in a Showdown."
    if action.needs_another and not targets(state, card):
        return f"{action.title} needs another player who is still to play."
    return None


def sought(state: State) -> str:
    """What the search under way may find."""
    kind, card = state.steps[0].kind, state.action
    if kind == kinds.COMPLETING:
        return "a card that completes a hand"
    if kind == kinds.AKIN:
        same_rank = kinds.one(kinds.RANK_WORDS[rank(card)])
        return same_rank if is_joker(card) else f"{same_rank} or one of the {SUIT_NAMES[card & 3]}"
    return f"{kinds.one(kind)} whose Action you want" if state.steps[0].to == IN_PLAY else kinds.one(kind)


def _plays(state: State, hand: Cards) -> list[Move]:
    found = [Move("thing", (card,)) for card in hand] if state.may_bank else []
    if state.may_act:
        found += [Move("action", (card,)) for card in hand if not unplayable(state, card)]
        for ace in state.aces[state.seat]:
            found += [Move("ace", (), (ace, card)) for card in within_reach(state) + state.river]
    return [*found, PASS]


def _play_refusal(state: State, move: Move) -> str | None:
    match move:
        case Move("pass", (), ()):
            return None
        case Move("thing", (_,), ()) if not state.may_bank and state.declarer is not None:
            return "You have had your play. Your card allows only another Action."
        case Move("thing", (_,), ()):
            return None if state.may_bank else "You have already banked a card this turn."
        case Move("action" | "ace") if not state.may_act:
            return "You have played your Action this turn."
        case Move("action", (card,), ()):
            return unplayable(state, card)
        case Move("ace", (), (ace, replaced)):
            if not _are_among((ace,), state.aces[state.seat]):
                return "That is not a card that you have set aside."
            if _are_among((replaced,), within_reach(state) + state.river):
                return None
            return _locked(state, move) or "It takes the place of a card in a Bank or the River."
        case Move("showdown"):
            return "A Showdown is declared before drawing, with five cards in your Bank and the River."
    return "Bank a card, play one for its Action, use a set-aside ace, or pass."


def _pick_refusal(state: State, move: Move) -> Phrase | None:
    step = state.steps[0]
    asked = pick(state, step)
    chosen, other = (move.cards, move.args) if asked.hidden else (move.args, move.cards)
    enough = 0 < len(chosen) <= asked.now if asked.optional else len(chosen) == asked.now
    qualify = asked.among is None or _are_among(chosen, asked.among)
    if (move.kind == asked.kind and enough and qualify and not other) or (asked.optional and move == PASS):
        return None
    if step.source == ANY_BANK and (locked := _locked(state, move)):
        return locked
    verb, cards = "Discard" if asked.kind == "remove" else asked.kind.title(), count_of(asked.now)
    if asked.now < asked.due:
        cards = "one card at a time"
    if step.name == "behead-hand":
        return Words("Discard one of your highest cards").detailed(_any_of(step.cards)) + "."
    if asked.optional:
        return f"Move {'up to ' if asked.now > 1 else ''}{kinds.several(step.kind, asked.now)}, or pass."
    if asked.among is not None:
        return Words("{} {}", verb, cards).detailed(_any_of(asked.among)) + "."
    if step.name == "hand-limit":
        return f"Discard {cards}, down to {kinds.number_word(state.rules.hand_limit)}."
    return f"{verb} {cards} from {'their' if step.name == 'steal' else 'your'} hand."


def _locked(state: State, move: Move) -> str | None:
    if any(card in move.args for card in without(sum(state.banks, ()), within_reach(state))):
        return "That Bank is locked: its owner has had their play."
    return None


def _unfetchable(state: State, card: Card) -> str | None:
    if state.steps[0].to != IN_PLAY:
        return None
    if not state.rules.actions[card].fetchable:
        return "That would do nothing: a fetched card can neither fetch another nor be set aside."
    return unplayable(state, card)


def _target_refusal(state: State, move: Move) -> str | None:
    coloured = bool(state.steps[0].then)
    complete = (len(move.args) == 2 and move.args[1] in COLOURS) if coloured else len(move.args) == 1
    if move.kind != "target" or move.cards or not complete:
        return "Name a player, and black or red." if coloured else "Name a player."
    if _are_among(move.args[:1], targets(state, state.action)):
        return None
    if state.target is not None:
        return "This card has its target already."
    if move.args[0] == state.seat:
        return f"{state.title} must target another player."
    return "That player is not at the table." if state.declarer is None else "Target a player still to play."


def _are_among(args: Args, allowed: tuple[int, ...]) -> bool:
    """Whether they are different numbers, all allowed."""
    return all(type(arg) is int and arg in allowed for arg in args) and len(set(args)) == len(args)


def _any_of(cards: Cards) -> Words:
    return listed([Words.card(card) for card in cards], "or")
