"""What goes wrong in a simulated world, and when."""

import itertools
from functools import partial

from tests.simulation.world import Host

FAULTS_END_S = 90


def schedule(world):
    """Returns the names of the faults that this seed has."""
    rng, faults = world.rng, [partition, isolation, one_way, power_cut, kill, full_disk, whims, whims]
    lasting = rng.choice([None, older_log, backup, backup, vanish, resign, *[second_loss, two_faced] * 2])
    if len(world.hosts) > 2 and lasting in (None, older_log, backup) and rng.random() < 0.3:
        world.apart.add(frozenset(rng.sample(world.hosts, 2)))
    chosen = [*rng.choices(faults, k=rng.randint(2, 9)), *filter(None, [lasting])]
    for fault in chosen:
        world.later(
            0 if fault is two_faced else FAULTS_END_S * 0.6 * rng.random() ** 2, partial(fault, world)
        )
    world.later(FAULTS_END_S, partial(calm, world))
    return {fault.__name__ for fault in chosen}


def calm(world):
    world.blocked.clear()
    world.delay_s, world.think_s = 0.02, 0.1
    for host in world.hosts:
        host.disk.full, host.disk.operations_left, host.dies_after = False, None, None
        if host.node:
            host.node.want_dropped(())


def _block(world, pairs, for_s):
    world.blocked.update(pairs)
    world.later(for_s, lambda: world.blocked.difference_update(pairs))


def _cut_off(world, side, for_s):
    pairs = [(a, b) for a, b in itertools.permutations(world.hosts, 2) if (a in side) != (b in side)]
    _block(world, pairs, for_s)


def partition(world):
    side = world.rng.sample(world.hosts, world.rng.randint(1, len(world.hosts) - 1))
    _cut_off(world, side, world.rng.uniform(1, 30))


def isolation(world):
    """One player is away for just about as long as the others will wait, so a drop races the return."""
    away = world.rng.choice(world.hosts)
    patience_s = max(host.drop_after_s for host in world.hosts if host is not away)
    _cut_off(world, [away], patience_s + world.rng.uniform(-3, 2))


def one_way(world):
    deaf = world.rng.choice(world.hosts)
    _block(
        world, [(host, deaf) for host in world.hosts if world.rng.random() < 0.7], world.rng.uniform(2, 20)
    )


def power_cut(world):
    world.rng.choice(world.hosts).disk.operations_left = world.rng.randint(1, 12)


def kill(world):
    for host in world.hosts if world.rng.random() < 0.2 else [world.rng.choice(world.hosts)]:
        if host.node:
            host.crash(power=world.rng.random() < 0.5)


def full_disk(world):
    disk = world.rng.choice(world.hosts).disk
    disk.full = True
    world.later(world.rng.uniform(1, 15), lambda: setattr(disk, "full", False))


def whims(world):
    """People propose drops that cross, and change their minds."""

    def wish(host, seats):
        host.do(lambda: host.node.want_dropped(seats))

    for round_s in (0, world.rng.uniform(0, 4)):
        target = world.rng.choice(world.hosts).seat
        for host in world.hosts:
            seat = target if world.rng.random() < 0.8 else world.rng.choice(world.hosts).seat
            start_s = round_s + world.rng.random()
            world.later(start_s, partial(wish, host, [seat]))
            world.later(start_s + world.rng.uniform(0, 3 * world.delay_s + 0.5), partial(wish, host, []))


def older_log(world):
    """Someone puts back a copy of their log that was made a while ago."""
    host = world.rng.choice(world.hosts)
    copy = host.disk.log.read()

    def restore():
        if host.node:
            host.crash(power=False)
        host.disk.log.data[:], host.disk.log.synced = copy, len(copy)

    world.later(world.rng.uniform(1, 15), restore)


def backup(world):
    """Someone puts back their whole home folder, log and keys, as it was a while ago."""
    host = world.rng.choice(world.hosts)
    copies = [(file, file.read()) for file in (host.disk.log, host.disk.keys)]

    def restore():
        if host.node:
            host.crash(power=False)
        for file, copy in copies:
            file.data[:], file.synced = copy, len(copy)
        world.watcher.after_restore(host)

    world.later(world.rng.uniform(1, 15), restore)


def second_loss(world):
    """One player is lost, for good or for a while, and another dies in the middle of the vote on it."""
    first, second = world.rng.sample(world.hosts, 2)
    second.dies_after = world.rng.choice(["back", "back", "vote"])
    for host in world.hosts:
        host.drop_after_s = 8
        if host.node:
            host.node.drop_after_s = 8
    if world.rng.random() < 0.5:
        _cut_off(world, [first], world.rng.uniform(9, 25))
    else:
        first.gone_for_good = True
        first.crash()


def vanish(world):
    host = world.rng.choice(world.hosts)
    host.gone_for_good = True
    host.crash()


def resign(world):
    host = world.rng.choice(world.hosts)
    host.do(lambda: host.node.resign(host.seat))


def two_faced(world):
    """Each face talks to some of the players, and makes its own moves and casts its own ballots."""
    first = world.rng.choice(world.hosts)
    others = [host for host in world.hosts if host is not first]
    second = Host(world, first.local, honest=False)
    first.honest = False
    world.hosts.append(second)
    for index, host in enumerate(world.rng.sample(others, len(others))):
        world.apart.add(frozenset((host, (first, second)[index % 2])))
