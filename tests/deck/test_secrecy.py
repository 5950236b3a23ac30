"""Secrecy, by trying: a coalition with the whole log and its own seeds decrypts all that it can."""

from dataclasses import replace
from itertools import pairwise
from unittest import mock

import pytest

from engine.cards import HIDDEN
from engine.game import DECK, Shuffle
from p2p import wire
from p2p.deck import dealer, shuffle
from p2p.deck.cipher import cards_by_point, read_pile
from p2p.deck.group import BASE, mul, sub, total
from p2p.deck.rounds import Sharing
from p2p.log.viewer import Viewer
from tests.support.sitting import Sitting
from tests.support.toy import toy_group


class Coalition:
    """Strips every share that it can compute or that was ever published, for whichever reader, and follows
    cards through every shuffle and handover whose order it knows."""

    def __init__(self, sitting, members):
        self.sitting, self.members = sitting, members
        self.secrets = {seat: sitting.prover(seat).secret for seat in members}
        self.shares = {}
        self.names = {}
        """The card behind each first half of a ciphertext: stripping a share leaves that half as it is."""
        self.same = []

    def study(self, step, following):
        state, entries = step.state, following.parts if following.drops == step.drops else ()
        for entry in entries:
            payload = wire.unpack(entry.payload)
            if isinstance(step.task, Sharing):
                for index, place in enumerate(step.task._due(entry.seat)):
                    self.shares[entry.seat, step.task.pile[place].a] = payload[0][
                        32 * index : 32 * index + 32
                    ]
            elif entry.task == "move" and payload[2]:
                self._follow_move(step, payload)
            elif entry.task == "lend":
                size = len(state.hands[entry.seat])
                self._link(read_pile(payload[0][1], size), read_pile(payload[1], size))
                self._try(read_pile(payload[1], size), [step.task.choose.seat])
            elif entry.task == "rebuild-copy":
                self._link(state.hands[entry.seat], read_pile(payload[0], len(state.hands[entry.seat])))
        if entries and following.state.shuffles is not state.shuffles:
            self._follow_shuffle(following.state.shuffles[0], state)
        if isinstance(step.task, Sharing):
            self._try(step.task.pile, state.staying)
        self._try(following.state.deck, following.state.staying)
        for seat in following.state.staying:
            self._try(following.state.hands[seat], [seat])
        self._spread()

    def _follow_move(self, step, payload):
        pile = read_pile(payload[4][1], len(step.task.shown)) if payload[4] else step.task.source
        taken = [pile[place] for place in payload[2]]
        if step.task.choose.unseen_to is None:
            self.names.update((cipher.a, card) for cipher, card in zip(taken, payload[3], strict=True))
        else:
            self._link(taken, read_pile(payload[3], len(taken)))

    def _follow_shuffle(self, done, state):
        owners = state.staying if done.key == state.joint_key else [done.at.seat]
        self._try(done.after, owners)
        if done.at.seat in self.members:
            psi = shuffle.witness(done.at, self.sitting.seats[done.at.seat].seed, done.key, done.before).psi
            for new, place in zip(done.after, psi, strict=True):
                old = done.before[place]
                if old.a == BASE:
                    self.names[new.a] = cards_by_point()[sub(old.b, done.key)]
                else:
                    self._link([old], [new])

    def _link(self, old, new):
        self.same += [(x.a, y.a) for x, y in zip(old, new, strict=True) if BASE not in (x.a, y.a)]

    def _try(self, pile, owners):
        for a, b in pile:
            if (
                a != BASE
                and a not in self.names
                and all(s in self.secrets or (s, a) in self.shares for s in owners)
            ):
                shares = [mul(self.secrets[s], a) if s in self.secrets else self.shares[s, a] for s in owners]
                if (card := cards_by_point().get(sub(b, total(shares)))) is not None:
                    self.names[a] = card

    def _spread(self):
        while known := [pair for pair in self.same if pair[0] in self.names or pair[1] in self.names]:
            self.same = [pair for pair in self.same if pair not in known]
            for x, y in known:
                self.names[x] = self.names[y] = self.names.get(x, self.names.get(y))

    def sees(self, pile):
        return {self.names[cipher.a] for cipher in pile if cipher.a in self.names}


def entitled(history, hands, outsiders):
    """From the members' events alone: the cards that they know to be in each other pile."""
    known = {pile: set() for pile in (DECK, *outsiders)}
    for event in history:
        cards = set(event.cards) - {HIDDEN}
        if event.kind in ("shuffled", "dropped"):
            known[DECK] = set()
        elif event.kind == "looked" and event.other in known:
            known[event.other] |= cards
        elif event.kind == "passed" and event.number in known:
            known[event.number] |= cards
        elif event.kind == "drew" and event.seat in known:
            known[event.seat] |= known[DECK] & set(hands[event.seat]) if buried(history) else set()
    return known


def buried(history):
    """Whoever put cards under the deck may count down to them, as at a real table."""
    return any(event.kind == "passed" and event.number == DECK for event in history)


def leaks(sitting, members):
    coalition, line = Coalition(sitting, members), sitting.machine.line
    viewer = Viewer({seat: sitting.seats[seat].seed for seat in members})
    everything = Viewer({local.seat: local.seed for local in sitting.seats})
    outsiders = [seat for seat in range(len(sitting.seats)) if seat not in members]
    found, drawn = [], {}
    for step, following in pairwise(line[3:]):
        if set(following.state.staying) <= set(members):
            break  # Nobody is left to keep anything from.
        coalition.study(step, following)
        hands = {seat: everything.hand(following, seat) for seat in outsiders}
        allowed = entitled(viewer.history(following), hands, outsiders)
        for pile, cards in allowed.items():
            drawn[pile] = drawn.get(pile, set()) | cards if pile != DECK else cards
            if extra := coalition.sees(following.state.pile(pile)) - drawn[pile]:
                found.append((following.number, pile, extra))
        for seat in set(members) & set(following.state.staying):
            hand = [cipher for cipher in following.state.hands[seat] if cipher.a != BASE]
            assert len(coalition.sees(hand)) == len(hand), "the coalition cannot even read its own cards"
    return found


def played(game, players, seed, leaver=None):
    sitting = Sitting(game, players, seed, level="easy" if game == "dvorak" else "normal")
    if leaver is not None:
        sitting.until(lambda s: s.tip.number > 25 or s.tip.ending).drop(leaver)
    return sitting.until(lambda s: s.tip.ending or s.tip.number > 150)


def coalitions(players):
    """Everyone but one, for each one; each seat alone; and a spectator."""
    seats = range(players)
    return [*([s for s in seats if s != honest] for honest in seats), *([seat] for seat in seats), []]


@pytest.mark.parametrize("game", ["pokeruno", "dvorak"])
def test_a_coalition_reads_no_more_than_its_members_were_shown(game):
    tasks = set()
    with toy_group():
        for seed in range(6):
            sitting = played(game, 3, seed, leaver=1 if seed % 3 == 0 else None)
            tasks |= {step.task.name for step in sitting.machine.line}
            for members in coalitions(3):
                assert leaks(sitting, members) == []
    assert {"rebuild-tag", "turn-up", *(["search", "lend", "show"] if game == "dvorak" else [])} <= tasks


def test_the_same_on_the_curve():
    assert leaks(played("dvorak", 2, 2), [0]) == []


def test_without_the_shuffle_after_a_search_the_searcher_reads_the_others_draws():
    meet = dealer._meet

    def careless(state, need):
        if isinstance(need, Shuffle) and state.searched and not need.add:
            return replace(state, searched=False).dealt(
                (), dealer.LoggedEvent(dealer.dealing.shuffled((), len(state.deck)))
            )
        return meet(state, need)

    with toy_group(), mock.patch.object(dealer, "_meet", careless):
        found = [
            leak for seed in range(4) for seat in (0, 1) for leak in leaks(played("dvorak", 2, seed), [seat])
        ]
    assert {pile for _, pile, _ in found} == {DECK, 0, 1}


def test_the_dealer_refuses_a_game_that_deals_from_a_searched_deck():
    with toy_group():
        state = Sitting("dvorak").until("move").tip.state
        with pytest.raises(AssertionError, match="unshuffled since a search"):
            dealer._meet(replace(state, searched=True), dealer.game.Deal((0,)))


def test_no_secret_is_in_the_log_of_a_seat_that_does_not_open():
    sitting = Sitting()
    sitting.secretive = {0}
    log, me = sitting.finish().log(), sitting.prover(0)
    assert sitting.seats[1].seed in log
    for secret in (me.seed, me.secret.to_bytes(32, "little"), sitting.seats[0].signer.secret):
        assert secret not in log
        assert repr(secret) not in repr((me, sitting.seats[0]))
