"""`verify --explain`: the deal, step by step, with this game's own values."""

from collections.abc import Iterator

from cli.present.receipt import section
from cli.present.wording import in_plain_text
from engine.game import Event
from p2p.audit import facts
from p2p.audit.caveats import who
from p2p.deck import shuffle
from p2p.deck.choice import Choice
from p2p.deck.dealer import joint_coin
from p2p.log.machine import Machine
from p2p.log.viewer import Viewer


def explain(machine: Machine) -> Iterator[str]:
    state, names = machine.tip.state, machine.terms.names
    if not state.keys:
        yield from section("The deal", ["The log ends before the players had made the deck's key."])
        return
    dealt = next((step for step in machine.line if isinstance(step.task, Choice)), machine.tip)
    events = Viewer(machine.seeds).history(dealt)
    first_mix = next((index for index, event in enumerate(events) if event.kind == "mixed"), len(events))

    def told(part: list[Event]) -> Iterator[str]:
        public = (event for event in part if event.kind not in ("mixed", "shuffled", "turn"))
        return filter(None, (in_plain_text(machine.terms.rules, event, names) for event in public))

    yield from section(
        "1. The terms",
        [
            "Everyone signed the same players and rules, and added a fresh random number. The hash of it all "
            "names this game, and no signature or proof fits any other:",
            machine.terms.id.hex(),
        ],
    )
    yield from section(
        "2. Commit, then reveal",
        [
            "Each player drew a secret seed, and from it a key and a coin. They published only hashes "
            "until everyone had, so nobody could choose theirs to suit the others'. Then they revealed:",
            *(
                f"{names[seat]}: key {key.hex()[:16]}, coin {state.coins[seat].hex()[:16]}"
                for seat, key in state.keys.items()
            ),
        ],
    )
    yield from section(
        "3. The joint coin",
        [
            f"The coins hash to {joint_coin(state).hex()[:32]}. It settles all that is drawn in the open.",
            *told(events[:first_mix]),
        ],
    )
    yield from section(
        "4. The shuffle",
        [
            f"The cards were locked under the sum of the keys of {who(machine, state.keys)}. Each in turn "
            "reordered and disguised them, and proved that they were still the same cards.",
            *_orders(machine, dealt.number),
        ],
    )
    yield from section(
        "5. The deal",
        [
            "For each card, everyone but its owner took off their lock, with proof. Only the owner could "
            "take off the last one. Cards are named here for the seats that opened afterwards.",
            *told(events[first_mix:]),
        ],
    )


def _orders(machine: Machine, before_step: int) -> Iterator[str]:
    for done in facts.shuffles(machine):
        name, seed = machine.terms.names[done.at.seat], machine.seeds.get(done.at.seat)
        if done.at.step >= before_step:
            return
        if seed is None:
            yield f"{name}'s order stays secret."
        else:
            order = shuffle.witness(done.at, seed, done.key, done.before).psi
            places = " ".join(str(place + 1) for place in order)
            yield f"{name}'s seed gives this order, as places in the pile before: {places}"
