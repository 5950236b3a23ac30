"""The real screen and terminal at prepared positions: `python -m tests.support.prepared GAME:ASK...`.

After each move it shows the next position. At the end it prints the kinds of move that were made.
"""

import sys
from dataclasses import replace

from cli.look import Look
from cli.present.preferences import Preferences
from cli.tui.kit.terminal import Terminal
from cli.tui.router import Router
from p2p.client.model import Snapshot
from p2p.client.plans import Join
from tests.support.stage import Practice, asking


def main(wanted):
    tables = [Practice(asking(*each.split(":"), players=3)) for each in wanted]
    made = []

    def show_next():
        if len(made) == len(tables):
            terminal.exit()
            return
        table = tables[len(made)]
        status = replace(table.status, game_id=bytes([len(made)]), proofs_checked=100 + len(made))
        router.update(Snapshot("game", lobby=table.lobby, game=status))

    def send(play):
        tables[len(made)].dealer.play(play.move)
        made.append(play.move.kind)
        terminal.post(show_next)

    terminal = Terminal(Look())
    router = Router(terminal, Preferences(), Join(), send, print)
    show_next()
    terminal.run()
    print("Made:", *made)


if __name__ == "__main__":
    main(sys.argv[1:])
