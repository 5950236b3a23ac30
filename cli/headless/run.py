"""A session with nobody at the keyboard: it runs until its game or match is over."""

from cli.headless.commentary import Commentary
from cli.headless.events import Events, JsonLine, in_words
from cli.output import say, tell
from cli.present.score import saved_match
from cli.signals import caught, exit_code
from cli.web.live import ShowableSession
from p2p.client.changes import Changes
from p2p.client.commands import Leave
from p2p.client.model import Snapshot
from p2p.client.plans import Options, Plan
from p2p.errors import UserError


def say_result(line: JsonLine) -> None:
    if line["event"] == "result":
        say(in_words(line))


class UnattendedRun:
    def __init__(self, plan: Plan, options: Options, events: Events) -> None:
        self.session = ShowableSession(plan, options, self._publish)
        self._listeners = (Commentary(tell, may_drop=options.drop_after_s is not None), events)
        self._last = Snapshot("ended")
        self._signalled = 0
        self._broken_pipe: BrokenPipeError | None = None

    def run(self) -> int:
        with caught(self._stop):
            self.session.run()
        if self._broken_pipe:
            raise self._broken_pipe
        if self._last.error:
            raise UserError(self._last.error)
        status = self._last.game
        if status and not status.result and any(seat.local for seat in status.seats):
            tell(f"The game is saved in {self._last.log}. Go on with `dealerless resume`.")
        else:
            for line in saved_match(self._last.lobby):
                tell(line)
        return exit_code(self._signalled)

    def _stop(self, number: int) -> None:
        self._signalled = number
        self.session.send(Leave())

    def _publish(self, snapshot: Snapshot) -> None:
        changes, self._last = Changes(self._last, snapshot), snapshot
        for listener in self._listeners:
            try:
                listener(changes)
            except BrokenPipeError as error:
                self._broken_pipe = error
                self.session.send(Leave())
            except OSError:  # A terminal that has hung up, or a full disk, is no reason to leave the game.
                pass
