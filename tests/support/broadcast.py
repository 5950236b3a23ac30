"""Snapshots for the live page from a plain dealer, and a laptop on a private LAN that serves them."""

import contextlib
import subprocess
import sys
from dataclasses import replace

from cli.web import link, live
from cli.web.document import as_json
from cli.web.frames import frame
from engine.games import signed_form
from p2p.client.model import Snapshot, TableSettings
from tests.support.stage import NAMES, Practice


def snapshot(dealer, seat=None, names=NAMES, **lobby):
    """What the program of a seat, or of a spectator, holds."""
    table = Practice(dealer, names)
    status, view = table.status, dealer.view(seat)
    seats = tuple(replace(it, local=number == seat) for number, it in enumerate(status.seats))
    members = tuple(it._replace(me=number == seat) for number, it in enumerate(table.lobby.members))
    settings = TableSettings(view.game.name, signed_form(view.variant))
    return Snapshot(
        "game",
        lobby=table.lobby._replace(**{"members": members, "settings": settings, **lobby}),
        game=replace(status, view=view, seats=seats),
    )


def sent(shown):
    return as_json(frame(shown))


class Laptop:
    def __init__(self, process):
        self.process = process
        self.link = process.stdout.readline().strip()

    def show(self, shown):
        print(sent(shown), file=self.process.stdin, flush=True)


@contextlib.contextmanager
def laptop(host):
    command = [*host.prefix, "env", "-u", "DEALERLESS_INTERFACE", sys.executable, "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Laptop(process)
        finally:
            process.kill()


if __name__ == "__main__":
    server = link.serve(None, live.live_page)
    print(server.link, flush=True)
    for line in sys.stdin.buffer:
        server.post(line.strip)
