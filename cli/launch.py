"""Chooses a front end and runs it. Each is imported only when chosen, for a quick launch."""

import argparse
import contextlib
import time
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from cli.look import Look
from cli.output import emit, say, tell
from cli.present.preferences import Preferences
from cli.progress import ProgressLine
from cli.signals import caught, exit_code, quiet_on_hang_up
from p2p.client.plans import Join, Options, Plan
from p2p.errors import UserError
from p2p.store import settings

if TYPE_CHECKING:
    from cli.headless.events import Events
    from cli.tui.kit.terminal import Terminal
    from p2p.audit.replay import Replay
    from p2p.client.background import SessionThread


@quiet_on_hang_up
def home(options: Options, look: Look) -> int:
    preferences, problem = Preferences(), settings.problem()
    terminal = _terminal(look, preferences, options.interface)
    if terminal is None:
        from cli.plain.home import PlainHome

        if problem:
            tell(problem)
        plain = PlainHome(options, look, preferences)
        plain.run()
        return exit_code(plain.console.signalled)
    from cli.tui.home import Home
    from cli.tui.kit.dialogs import Pager

    screen = Home(terminal, preferences, options)
    screen.arrive()
    if problem:
        screen.open(partial(Pager, {"Your settings": [problem]}))
    try:
        terminal.run()
    finally:
        screen.stop_looking()
        if screen.session and screen.session.last.phase != "ended":
            screen.session.close()
            _say_farewell(screen.session, look)
    return exit_code(terminal.signalled)


def sit_down(plan: Plan, options: Options, args: argparse.Namespace) -> int:
    """Take part at a table until the user leaves it. Returns the exit code."""
    from cli.headless.events import Events
    from cli.headless.run import UnattendedRun, say_result

    plays = not (isinstance(plan, Join) and plan.watch)
    look = Look.from_args(args)
    if options.unattended:
        run = UnattendedRun(plan, options, Events(emit if args.json else say_result, plays=plays))
        if args.web:
            run.session.announce(look)
        return run.run()
    return _attend(plan, options, look, Events(emit, plays=plays) if args.json else None, web=args.web)


@quiet_on_hang_up
def _attend(plan: Plan, options: Options, look: Look, events: "Events | None", *, web: bool) -> int:
    preferences = Preferences()
    terminal = _terminal(look, preferences, options.interface)
    if terminal is None:
        from cli.plain.commands import TYPED_COMMANDS
        from cli.plain.console import Console
        from cli.plain.loop import InputLoop
        from cli.plain.visit import LiveVisit

        console = Console(look)
        visit = LiveVisit(console, preferences, plan, options)
        session, run = visit.session, InputLoop(visit, TYPED_COMMANDS, events).run
        if web:
            session.announce(look)
    else:
        from cli.tui.router import visit_table

        session = visit_table(terminal, preferences, plan, options, lambda _: terminal.exit(), web=web)
        run = terminal.run
    try:
        run()
    finally:
        session.close()
    if session.last.error:
        raise UserError(session.last.error)
    _say_farewell(session, look)
    return exit_code(terminal.signalled if terminal else console.signalled)


@quiet_on_hang_up
def step_through(replay: "Replay", seat: int | None, look: Look, interface: str | None = None) -> int:
    terminal = _terminal(look, Preferences(), interface)
    if terminal is None:
        from cli.present.transcript import log_in_lines

        say("\n".join(log_in_lines(replay, seat, replay.terms.names)))
        return 0
    from cli.tui.replay import ReplayPage

    terminal.show(ReplayPage(terminal, replay, seat, terminal.exit))
    terminal.run()
    return exit_code(terminal.signalled)


@quiet_on_hang_up
def serve_replay(replay: "Replay", seat: int | None, look: Look, interface: str | None) -> int:
    """Serve a game to browsers until the user stops that."""
    from cli.web import link, page

    with ProgressLine("Reviewing the game") as progress:
        server = page.serve(replay, seat, interface, progress)
    with contextlib.closing(server):
        if terminal := _terminal(look, Preferences(), interface):
            from cli.tui.replay import ReplayPage

            screen = ReplayPage(terminal, replay, seat, terminal.exit)
            screen.sharing.show_link(server)
            terminal.show(screen)
            terminal.run()
            return exit_code(terminal.signalled)
        signalled: list[int] = []
        with caught(signalled.append):
            link.announce(server, link.REPLAY, look)
            tell("Press Ctrl-C to stop.")
            while not signalled:
                time.sleep(0.1)
        return exit_code(signalled[0])


@quiet_on_hang_up
def show_review(replay: "Replay", seat: int | None, look: Look) -> int:
    preferences = Preferences()
    terminal = _terminal(look, preferences)
    if terminal is None:
        from cli.plain.console import Console
        from cli.plain.review import review_in_lines

        with ProgressLine("Judging each choice") as progress:
            review_in_lines(replay, seat, Console(look), preferences, retries=True, progress=progress)
        return 0
    from cli.tui.review import ReviewPage

    terminal.show(ReviewPage(terminal, preferences, replay, seat, terminal.exit))
    terminal.run()
    return exit_code(terminal.signalled)


def _terminal(look: Look, preferences: Preferences, interface: str | None = None) -> "Terminal | None":
    if look.plain:
        return None
    from cli.tui.kit.terminal import NoConsole, Terminal

    try:
        return Terminal(replace(look, ascii=look.ascii or preferences.now.ascii), interface)
    except NoConsole:
        tell("This console cannot show a full screen, so the game goes line by line.")
        return None


def _say_farewell(session: "SessionThread", look: Look) -> None:
    from cli.present.score import farewell

    for line in farewell(session.last, resigned=session.resigned):
        with contextlib.suppress(OSError):  # After a hang-up, there is no terminal to tell.
            (tell if look.json else say)(line)
