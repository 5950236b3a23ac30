"""Opening a table in the simulated room, and asking how it stands."""

from p2p.client.commands import Start
from p2p.client.model import TableSettings
from p2p.client.plans import Host, Join
from tests.support.room import PORT

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eve")
CODE = "apple banjo"


async def open_table(room, people=3, first_to=2, code=None, bots=0, clock_s=None):
    """Returns the laptops once their first game has been proposed."""
    settings = TableSettings("high-card", first_to=first_to, clock_s=clock_s)
    ann = room.laptop("Ann").start(Host(settings, bots=bots, table="Friday", code=code))
    await room.until(lambda: ann.now.lobby)
    laptops = [ann]
    for name in NAMES[1:people]:
        laptops.append(room.laptop(name).start(Join(f"{ann.ip}:{PORT}", code)))
        await room.until(lambda: len(ann.now.lobby.members) == len(laptops) + bots)
    ann.send(Start())
    await room.until(lambda: ann.now.game)
    return laptops


def opener(room):
    return next((it for it in room.laptops if it.is_on and it.name in _openers(it)), None)


def _openers(laptop):
    return [member.name for member in laptop.now.lobby.members if member.opener] if laptop.now.lobby else []


def agree(laptops):
    """Do they have one opener among them, everyone at the table, and one score with a champion?"""
    if not laptops or not all(it.is_on and it.now.lobby and it.now.lobby.champions for it in laptops):
        return False
    names = {it.name for it in laptops}
    seen = {
        (
            tuple(_openers(it)),
            frozenset(row for row in it.now.lobby.score if row[1]),
            it.now.lobby.match_games,
            it.now.lobby.champions,
            frozenset(member.name for member in it.now.lobby.members if member.connected and not member.bot),
        )
        for it in laptops
    }
    [(openers, *_, seated), *others] = seen
    return not others and len(openers) == 1 and seated == names
