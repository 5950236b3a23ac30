"""Sitting down: a person gets a screen, and a bot or a script gets lines."""

import argparse
import signal

from cli.output import emit, say, tell
from cli.screens.look import Look
from cli.sitting.commentary import Commentary
from cli.sitting.events import Event, Events, in_words
from p2p.errors import UserError
from p2p.table.model import Join, Leave, Options, Plan, Snapshot

EXIT_SIGNALLED = 128


def sit_down(plan: Plan, options: Options, args: argparse.Namespace) -> int:
    plays = not (isinstance(plan, Join) and plan.watch)
    if options.unattended:
        return _Unattended(plan, options, Events(emit if args.json else _say_result, plays=plays)).run()
    from cli.screens.run import sit

    return sit(plan, options, Look.from_args(args), Events(emit, plays=plays) if args.json else None)


def _say_result(line: Event) -> None:
    if line["event"] == "result":
        say(in_words(line))


class _Unattended:
    def __init__(self, plan: Plan, options: Options, events: Events) -> None:
        from p2p.net.session import Session  # `--help` and a mistyped option need none of the network.

        self._session = Session(plan, options, self._publish)
        self._listeners = (Commentary(tell, may_drop=options.drop_after_s is not None), events)
        self._last = Snapshot("ended")
        self._signalled = 0
        self._broken_pipe: BrokenPipeError | None = None

    def run(self) -> int:
        numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
        heeded = [it for it in numbers if it == signal.SIGINT or signal.getsignal(it) != signal.SIG_IGN]
        before = {number: signal.signal(number, self._stop) for number in heeded}
        try:
            self._session.run()
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
        if self._broken_pipe:
            raise self._broken_pipe
        if self._last.error:
            raise UserError(self._last.error)
        status = self._last.game
        if status and not status.result and any(seat.local for seat in status.seats):
            tell(f"The game is saved in {self._last.log}. Go on with `dealerless resume`.")
        return EXIT_SIGNALLED + self._signalled if self._signalled else 0

    def _stop(self, number: int, _: object) -> None:
        self._signalled = number
        self._session.send(Leave())

    def _publish(self, snapshot: Snapshot) -> None:
        self._last = snapshot
        for listener in self._listeners:
            try:
                listener(snapshot)
            except BrokenPipeError as error:
                self._broken_pipe = error
                self._session.send(Leave())
            except OSError:  # A terminal that has hung up, or a full disk, is no reason to leave the game.
                pass
