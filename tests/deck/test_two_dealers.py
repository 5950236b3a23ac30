"""The cryptographic dealer and the plain one tell the same story."""

import pytest

from engine.cards import rank
from engine.game import Over
from engine.plain import PlainDealer
from p2p.deck.cipher import decrypt
from p2p.deck.dealer import joint_coin
from p2p.deck.transcript import permutation
from p2p.hashing import digest
from p2p.log.viewer import Viewer
from tests.support.sitting import Sitting
from tests.support.toy import toy_group

LOG_ONLY = ("mixed", "dropped")


class Rigged:
    """Chance that comes out as it did on the secret deck."""

    def __init__(self, sitting):
        state = sitting.tip.state
        self.coin, self.flips, self.flipped = joint_coin(state), state.flips, 0
        self.decks = []
        for step in sitting.machine.line[1:]:
            kinds = [logged.event.kind for logged in step.events]
            if "shuffled" in kinds or (step.parent.task.name == "rebuild-tag" and "dropped" not in kinds):
                secret = sum(sitting.prover(seat).secret for seat in step.state.staying)
                self.decks.append(decrypt(step.state.deck, secret))

    def shuffle(self, items):
        if self.flipped < self.flips:
            items[:] = permutation(self.coin, digest("flip", self.flipped), len(items))
            self.flipped += 1
        elif items and self.decks:
            assert sorted(items) == sorted(self.decks[0])
            items[:] = self.decks.pop(0)
            self.decks = [deck for deck in self.decks if deck]


def compare(sitting, leave_after=None):
    """Play on the secret deck, then on the plain dealer, comparing all views at every choice."""
    seats, script, leaver = range(len(sitting.seats)), [], None
    while not sitting.until(lambda s: s.tip.task.name == "move" or s.tip.ending).tip.ending:
        if len(script) == leave_after:
            leaver = sitting.rng.choice(seats)
            script.append((None, None))
            sitting.drop(leaver)
            continue
        move = sitting.pick(sitting.view(sitting.due[0]))
        script.append(([sitting.view(seat) for seat in seats], move))
        sitting.write(move=move)

    chance = Rigged(sitting)
    chance.decks = [deck for deck in chance.decks if deck]
    plain = PlainDealer.start(sitting.terms.rules, sitting.terms.setup, chance)
    for views, move in script:
        if move is None:
            plain.leave((leaver,))
            continue
        for seat, secret in enumerate(views):
            view = plain.view(seat)
            assert (view.state, view.hand, view.choice, view.source) == (
                secret.state,
                secret.hand,
                secret.choice,
                secret.source,
            )
            assert view.history == tuple(event for event in secret.history if event.kind not in LOG_ONLY)
        plain.play(move)
    everything = Viewer({local.seat: local.seed for local in sitting.seats}).history(sitting.tip)
    assert [event for event in everything if event.kind not in LOG_ONLY] == plain.events
    assert plain.need == Over(sitting.tip.ending[0])
    return plain.events


@pytest.mark.parametrize(
    ("game", "players", "leave_after"), [("pokeruno", 2, None), ("pokeruno", 3, 3), ("dvorak", 3, 9)]
)
def test_on_the_curve(game, players, leave_after):
    assert compare(Sitting(game, players, seed=1), leave_after)[-1].kind == "over"


@pytest.mark.parametrize(
    ("game", "players"), [("pokeruno", 2), ("pokeruno", 4), ("dvorak", 2), ("dvorak", 5)]
)
def test_random_games_with_a_leaver(game, players):
    with toy_group():
        for seed in range(6):
            sitting = Sitting(game, players, seed, level="easy")
            assert compare(sitting, 2 * seed if players > 2 else None)[-1].kind == "over"


def test_every_action_goes_through_the_secret_deck():
    """On the curve. Each player prefers an Action that has not been seen, and the Showdown when all have."""
    unseen = {*map(rank, range(52)), 52, 53}

    def kind(card):
        return card if card >= 52 else rank(card)

    for seed in range(10):
        sitting = Sitting("dvorak", 2, seed)
        fallback = sitting.pick

        def pick(view, fallback=fallback):
            fresh = [move for move in view.moves() if move.kind == "action" and kind(move.cards[0]) in unseen]
            move = fresh[0] if fresh else fallback(view)
            unseen.difference_update(map(kind, move.cards) if fresh else ())
            return move

        sitting.pick = pick
        compare(sitting)
        if not unseen:
            return
    pytest.fail(f"never played: {unseen}")
