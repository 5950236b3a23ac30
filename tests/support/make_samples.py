"""Write the stored samples of a new format version: `python -m tests.support.make_samples FOLDER`.

Released samples are never made again: they stand for what users have on their disks.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from p2p.api import read_events, verify_log
from p2p.deck import ceremony, group, shuffle
from p2p.deck.cipher import card_point, in_the_open, write_pile
from p2p.deck.group import BASE, add, mul
from p2p.deck.linear import Multiples, rekey
from p2p.deck.transcript import Context, Prover, challenges, permutation
from p2p.hashing import derive, digest, labelled, wide_digest
from p2p.log.terms import FORMAT_VERSION
from tests.support.cheats import CATALOGUE
from tests.support.circle import Circle
from tests.support.points import bad_points, part, with_part
from tests.support.sitting import Sitting


def vectors():
    seed, at = bytes(range(32)), Context(b"\x11" * 32, 0, 3, b"\x22" * 32, 1)
    me = Prover(at, seed, ceremony.key_secret(seed, at.game, 0))
    key, new_key = mul(me.secret, BASE), mul(5, BASE)
    before = in_the_open((0, 25, 53), key)
    after, shuffled = shuffle.make(me, key, before)
    bases = [cipher.a for cipher in after]
    shares = Multiples("share", key, bases, [mul(me.secret, base) for base in bases])
    copies, rekeyed = rekey(me, new_key, after)

    def with_false(true, field):
        value = true[field]
        false = with_part(value, 0, add(part(value, 0), BASE))
        return [{**true, "outcome": "accept"}, {**true, field: false, "outcome": "reject"}]

    multiples = {"purpose": "share", "K": key, "B": b"".join(bases), "R": b"".join(shares.results)}
    return {
        "about": "Bytes are in hex. All proofs are made in the context ctx, from the seed.",
        "seed": seed,
        "ctx": at,
        'L("example", 1, "two", seed)': labelled("example", 1, "two", seed),
        'H("example", 1, "two", seed)': digest("example", 1, "two", seed),
        'W("example", 1, "two", seed)': wide_digest("example", 1, "two", seed),
        'D(seed, "example", 1)': derive(seed, "example", 1),
        'challenge("example", seed) 0 and 1': group.write_scalars(challenges("example", seed, 2)),
        "order(seed, seed, 10)": permutation(seed, seed, 10),
        "x": group.write_scalars([me.secret]),
        "Y": key,
        "M(0), M(53)": [card_point(0), card_point(53)],
        "h, h0": [group.hashed_point("generator", index) for index in (0, 1)],
        "points to reject": bad_points(),
        "multiples": with_false({**multiples, "proof": shares.prove(me, me.secret)}, "R"),
        "rekey": with_false(
            {"Y": key, "Y'": new_key, "before": write_pile(after), "after": copies, "proof": rekeyed}, "after"
        ),
        "shuffle": with_false(
            {"Y": key, **dict(zip(("before", "after", "C", "C-hat", "proof"), shuffled, strict=True))},
            "after",
        ),
    }


def first_with(wanted, game, players):
    """The first seed whose game holds all the wanted tasks and proofs."""
    for seed in range(200):
        sitting = Sitting(game, players, seed).finish()
        if wanted <= {name for step in sitting.machine.line for name in (step.task.name, *step.proofs)}:
            return sitting
    raise AssertionError(f"no game has {wanted}")


def logs():
    yield "pokeruno", first_with({"cannot play", "handover", "turn-up"}, "pokeruno", 2).log()
    yield "dvorak", first_with({"search", "lend", "show", "turn-up"}, "dvorak", 2).log()

    dropped = Sitting("dvorak", 4, house_rules=("seven-matches-bank",), first=1)
    dropped.secretive = {0}
    dropped.until(lambda s: s.tip.number > 15).drop(3).until("move").resign(2).drop()
    yield "dropped", dropped.finish().log()

    cheated, made = CATALOGUE["two_faced_entries"][0]()
    cheated.keep(*made)
    yield "cheated", cheated.drop().finish().log()


def main(folder):
    def write_json(name, value):
        (folder / name).write_text(json.dumps(value, indent=1, default=bytes.hex) + "\n")

    write_json(f"vectors-{FORMAT_VERSION}.json", vectors())
    circle = Circle(Sitting("pokeruno", 2, seed=7)).play(moves=3)
    for seat, disk in circle.disks.items():
        (folder / f"saved-{FORMAT_VERSION}-seat-{seat}.keys").write_bytes(disk.keys.read())
    stored = folder / "verdicts.json"
    verdicts = json.loads(stored.read_text()) if stored.exists() else {}
    for name, log in (*logs(), ("saved", circle.log(0))):
        (folder / f"{name}-{FORMAT_VERSION}.log").write_bytes(log)
        verdicts[f"{name}-{FORMAT_VERSION}.log"] = {
            **asdict(verify_log(log)),
            "events": len(read_events(log)),
        }
    write_json(stored.name, verdicts)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
