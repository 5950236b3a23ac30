"""Writing the records of this process's seats."""

from engine.game import Move, Seat
from p2p import wire
from p2p.deck.ceremony import Open, key_secret
from p2p.deck.transcript import Prover
from p2p.lockstep import voting
from p2p.lockstep.keyring import Keyring
from p2p.log.machine import Machine
from p2p.log.proposal import Proposal
from p2p.log.records import VOTE, Entry, Signed
from p2p.log.steps import Step


def prover(step: Step, seat: Seat, seed: bytes) -> Prover:
    return Prover(step.context(seat), seed, key_secret(seed, step.game, step.state.keyed_at))


def entry(machine: Machine, keyring: Keyring, seat: Seat, move: Move | None = None) -> Entry:
    """The seat's entry for the step that is due."""
    tip, local = machine.tip, keyring.seats[seat]
    declined = isinstance(tip.task, Open) and local.keep_secret
    payload = None if declined else tip.task.write(prover(tip, seat, local.seed), move)
    position, refusals = (tip.drops, tip.number, tip.head, tip.state_hash), voting.releases(machine, seat)
    made = keyring.sign(seat, "entry", *position, refusals, tip.task.name, wire.pack(payload))
    assert isinstance(made, Entry)
    return made


def ballot(machine: Machine, keyring: Keyring, seat: Seat, kind: str, proposal: Proposal) -> Signed:
    named = (machine.tip.number, machine.tip.head) if kind == VOTE else ()
    return keyring.sign(seat, kind, *proposal, *named)
