"""The cryptographic dealer: turns what a game needs next into the step that the players must write."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from engine import dealing, game
from engine.game import DECK, AnyGame, Choose, Over, Seat, Setup
from p2p.deck import rebuild
from p2p.deck.ceremony import Acknowledge, Agree, Commit
from p2p.deck.choice import Choice
from p2p.deck.cipher import Ciphers, in_the_open
from p2p.deck.rounds import Dealing, Searching, Shuffling, TurningUp
from p2p.deck.showing import Lending, Showing
from p2p.deck.state import Checked, Continuation, DeckState, LoggedEvent, Task
from p2p.deck.transcript import permutation
from p2p.hashing import digest


class DueTask(NamedTuple):
    """The task that is due, and what happened on the way to it."""

    task: Task[Any]
    events: tuple[LoggedEvent, ...]


def start(rules: AnyGame, setup: Setup) -> DueTask:
    state = DeckState(rules, rules.start(setup), tuple(range(setup.players)), ((),) * setup.players)
    return DueTask(Agree(state), ())


def complete(task: Task[Any], filed: Mapping[Seat, Checked[Any]]) -> DueTask:
    """Go on from a step that all its writers have written."""
    for done in (filed[seat].shuffle for seat in task.writers):
        if done:
            task = replace(task, state=replace(task.state, shuffles=(done, task.state.shuffles)))
    return _settle(task.finish({seat: filed[seat].value for seat in task.writers}))


def drop(state: DeckState, leavers: tuple[Seat, ...], drops: int) -> DueTask:
    """Abandon the operation under way, and go on without some seats. A result stands."""
    state = replace(state, staying=tuple(seat for seat in state.staying if seat not in leavers))
    if winners(state) is not None:
        return _settle(Continuation(state))
    hands = tuple(() if seat in leavers else hand for seat, hand in enumerate(state.hands))
    left, events = replace(state, hands=hands, deck=()).after(state.game.leave(state.game_state, leavers))
    assert isinstance(left, DeckState)
    if winners(left) is None:
        if not left.keys:
            return DueTask(Commit(replace(left, keyed_at=drops)), events)
        if left.unseen:
            return DueTask(rebuild.begin(left), events)
    return _settle(Continuation(left, events))


def winners(state: DeckState) -> tuple[Seat, ...] | None:
    need = state.game.need(state.game_state)
    return need.winners if isinstance(need, Over) else None


def joint_coin(state: DeckState) -> bytes:
    return digest("joint-coin", [state.coins[seat] for seat in sorted(state.coins)])


def _settle(continuation: Continuation) -> DueTask:
    then, events = continuation
    while isinstance(then, DeckState):
        then, more = _meet(then, then.game.need(then.game_state))
        events += more
    return DueTask(then, events)


def _meet(state: DeckState, need: game.Need) -> Continuation:
    match need:
        case Over():
            return Continuation(Acknowledge(state))
        case Choose():
            return _offer(state, need)
        case game.Flip(count):
            order = permutation(joint_coin(state), digest("flip", state.flips), count)
            return replace(state, flips=state.flips + 1).dealt(tuple(order))
        case game.Shuffle(add):
            mixing = Shuffling(state, state.deck + in_the_open(add, state.joint_key), 0, add)
            return Continuation(mixing) if mixing.pile else mixing.after_all(())
        case game.Deal(seats):
            return Continuation(Dealing(state, _top(state, len(seats)), seats))
        case game.TurnUp(count):
            return Continuation(TurningUp(state, _top(state, count), (None,) * count))
        case game.Show(seat):
            return Continuation(Showing(state, seat)) if state.hands[seat] else state.dealt()
        case game.Shed(seat, cards):
            hand = _without(state.hands[seat], in_the_open(cards, state.keys[seat]))
            return state.with_pile(seat, hand).with_face_up(cards).dealt()
        case game.Take(seat, cards):
            state = state.with_pile(seat, state.hands[seat] + in_the_open(cards, state.keys[seat]))
            return replace(state, unseen=state.unseen.union(cards)).dealt()


def _offer(state: DeckState, choose: Choose) -> Continuation:
    source = state.pile(choose.source)
    if choose.source == choose.seat:
        return Continuation(Choice(state, choose, source, source))
    if not source:
        return Continuation(Choice(state, choose, (), ()), (LoggedEvent(dealing.looked(choose, ())),))
    if choose.source == DECK:
        return Continuation(Searching(state, _top(state, len(source)), (choose.seat,) * len(source), choose))
    return Continuation(Lending(state, choose))


def _top(state: DeckState, count: int) -> Ciphers:
    """The deck's top cards. All cards whose shares get published come through here, and so are checked."""
    if state.searched or not 0 < count <= len(state.deck):
        raise AssertionError("the game drew from a deck that is too short, or unshuffled since a search")
    return state.deck[:count]


def _without(pile: Ciphers, leaving: Ciphers) -> Ciphers:
    rest = list(pile)
    for card in leaving:
        rest.remove(card)
    return tuple(rest)
