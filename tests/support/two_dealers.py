"""One game on the cryptographic dealer and then on the plain one, which must tell the same story."""

from engine.game import Over
from engine.plain import PlainDealer
from p2p.deck.cipher import decrypt
from p2p.deck.dealer import joint_coin
from p2p.deck.transcript import permutation
from p2p.hashing import digest
from p2p.log.viewer import Viewer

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


def compare(sitting, leave_after=None, stop_after=None):
    """Play on the secret deck, then on the plain dealer, comparing all views at every choice."""
    seats, script, leaver = range(len(sitting.seats)), [], None
    while not sitting.until(lambda s: s.tip.task.name == "move" or s.tip.ending).tip.ending:
        if len(script) == stop_after:
            break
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
    assert plain.need == (
        Over(sitting.tip.ending[0]) if sitting.tip.ending else sitting.view(sitting.due[0]).choice
    )
    return plain.events
