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
from p2p.deck.table import Checked, Progress, Table, Task, Told
from p2p.deck.transcript import permutation
from p2p.hashing import digest


class Stage(NamedTuple):
    """The task that is due, and what happened on the way to it."""

    task: Task[Any]
    told: tuple[Told, ...]


def start(rules: AnyGame, setup: Setup) -> Stage:
    table = Table(rules, rules.start(setup), tuple(range(setup.players)), ((),) * setup.players)
    return Stage(Agree(table), ())


def complete(task: Task[Any], filed: Mapping[Seat, Checked[Any]]) -> Stage:
    """Go on from a step that all its writers have written."""
    for done in (filed[seat].shuffle for seat in task.writers):
        if done:
            task = replace(task, table=replace(task.table, shuffles=(done, task.table.shuffles)))
    return _settle(task.finish({seat: filed[seat].value for seat in task.writers}))


def drop(table: Table, leavers: tuple[Seat, ...], drops: int) -> Stage:
    """Abandon the operation under way, and go on without some seats. A result stands."""
    table = replace(table, staying=tuple(seat for seat in table.staying if seat not in leavers))
    if winners(table) is not None:
        return _settle(Progress(table))
    hands = tuple(() if seat in leavers else hand for seat, hand in enumerate(table.hands))
    left, told = replace(table, hands=hands, deck=()).after(table.game.leave(table.state, leavers))
    assert isinstance(left, Table)
    if winners(left) is None:
        if not left.keys:
            return Stage(Commit(replace(left, keyed_at=drops)), told)
        if left.unseen:
            return Stage(rebuild.begin(left), told)
    return _settle(Progress(left, told))


def winners(table: Table) -> tuple[Seat, ...] | None:
    need = table.game.need(table.state)
    return need.winners if isinstance(need, Over) else None


def joint_coin(table: Table) -> bytes:
    return digest("joint-coin", [table.coins[seat] for seat in sorted(table.coins)])


def _settle(progress: Progress) -> Stage:
    then, told = progress
    while isinstance(then, Table):
        then, more = _meet(then, then.game.need(then.state))
        told += more
    return Stage(then, told)


def _meet(table: Table, need: game.Need) -> Progress:
    match need:
        case Over():
            return Progress(Acknowledge(table))
        case Choose():
            return _offer(table, need)
        case game.Flip(count):
            order = permutation(joint_coin(table), digest("flip", table.flips), count)
            return replace(table, flips=table.flips + 1).dealt(tuple(order))
        case game.Shuffle(add):
            mixing = Shuffling(table, table.deck + in_the_open(add, table.joint_key), 0, add)
            return Progress(mixing) if mixing.pile else mixing.after_all(())
        case game.Deal(seats):
            return Progress(Dealing(table, _top(table, len(seats)), seats))
        case game.TurnUp(count):
            return Progress(TurningUp(table, _top(table, count), (None,) * count))
        case game.Show(seat):
            return Progress(Showing(table, seat)) if table.hands[seat] else table.dealt()
        case game.Shed(seat, cards):
            hand = _without(table.hands[seat], in_the_open(cards, table.keys[seat]))
            return table.with_pile(seat, hand).with_face_up(cards).dealt()
        case game.Take(seat, cards):
            table = table.with_pile(seat, table.hands[seat] + in_the_open(cards, table.keys[seat]))
            return replace(table, unseen=table.unseen.union(cards)).dealt()


def _offer(table: Table, choose: Choose) -> Progress:
    source = table.pile(choose.source)
    if choose.source == choose.seat:
        return Progress(Choice(table, choose, source, source))
    if not source:
        return Progress(Choice(table, choose, (), ()), (Told(dealing.looked(choose, ())),))
    if choose.source == DECK:
        return Progress(Searching(table, _top(table, len(source)), (choose.seat,) * len(source), choose))
    return Progress(Lending(table, choose))


def _top(table: Table, count: int) -> Ciphers:
    """The only way to cards whose shares will be published."""
    if table.searched or not 0 < count <= len(table.deck):
        raise AssertionError("the game drew from a deck that is too short, or unshuffled since a search")
    return table.deck[:count]


def _without(pile: Ciphers, leaving: Ciphers) -> Ciphers:
    rest = list(pile)
    for card in leaving:
        rest.remove(card)
    return tuple(rest)
