"""The ways into the screens. Each falls back to the plain mode where a full screen cannot be had."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from cli.output import say, tell
from cli.screens.link import Link
from cli.screens.look import Look
from cli.screens.preferences import Preferences
from p2p.errors import UserError
from p2p.table.model import Options, Plan, Snapshot

if TYPE_CHECKING:
    from cli.screens.kit.terminal import Terminal
    from p2p.audit.replay import Replay

EXIT_SIGNALLED = 128


def home(options: Options, look: Look) -> int:
    preferences = Preferences()
    terminal = _terminal(look, preferences)
    if terminal is None:
        from cli.screens.plain.home import PlainHome

        plain = PlainHome(options, look, preferences)
        plain.run()
        return _exit_code(plain.console.signalled)
    from cli.screens.home import Home

    screen = Home(terminal, preferences, options)
    screen.arrive()
    try:
        terminal.run()
    finally:
        screen.lookout.stop()
        if screen.link and screen.link.last.phase != "ended":
            screen.link.close()
            _say_farewell(screen.link, look)
    return _exit_code(terminal.signalled)


def sit(
    plan: Plan, options: Options, look: Look, on_snapshot: Callable[[Snapshot], None] | None = None
) -> int:
    """Put a person at a table, until they leave it. Returns the exit code."""
    preferences = Preferences()
    terminal = _terminal(look, preferences)
    if terminal is None:
        from cli.screens.plain.console import Console
        from cli.screens.plain.visit import PlainVisit

        console = Console(look)
        visit = PlainVisit(console, preferences, plan, options, on_snapshot)
        link, run = visit.link, visit.run
    else:
        from cli.screens.visit import visit_table

        link = visit_table(terminal, preferences, plan, options, lambda _: terminal.exit(), on_snapshot)
        run = terminal.run
    try:
        run()
    finally:
        link.close()
    if link.last.error:
        raise UserError(link.last.error)
    _say_farewell(link, look)
    return _exit_code(terminal.signalled if terminal else console.signalled)


def step_through(replay: "Replay", seat: int | None, look: Look) -> int:
    terminal = _terminal(look, Preferences())
    if terminal is None:
        from cli.screens.plain.console import Console
        from cli.screens.plain.replay import tell_game

        tell_game(replay, seat, Console(look))
        return 0
    from cli.screens.table.replay import ReplayPage

    terminal.show(ReplayPage(terminal, replay, seat, terminal.exit))
    terminal.run()
    return _exit_code(terminal.signalled)


def _terminal(look: Look, preferences: Preferences) -> "Terminal | None":
    if look.plain:
        return None
    from cli.screens.kit.terminal import NoConsole, Terminal

    try:
        return Terminal(replace(look, ascii=look.ascii or preferences.now.ascii))
    except NoConsole:
        tell("This console cannot show a full screen, so the game goes line by line.")
        return None


def _say_farewell(link: Link, look: Look) -> None:
    for line in link.farewell():
        with contextlib.suppress(OSError):  # After a hang-up, there is no terminal to tell.
            (tell if look.json else say)(line)


def _exit_code(signalled: int | None) -> int:
    return EXIT_SIGNALLED + signalled if signalled else 0
