"""One stay at a table, line by line.

A person's lines are obeyed or refused at once. A pipe's are all there from the start, so each waits until
it can be obeyed, and the end of the pipe means leaving only once more input is needed.
"""

import threading
from collections.abc import Callable

from cli.screens.link import Link
from cli.screens.plain.commands import ALIASES, ORDERS, NotNow, choice
from cli.screens.plain.console import Console, EndOfInput
from cli.screens.plain.narrator import Narrator
from cli.screens.preferences import Preferences
from cli.screens.signals import caught
from cli.screens.words import is_offline, may_start
from p2p.table.model import Leave, Options, Pick, Plan, Play, Snapshot, Start

MAX_SPARE_LINES = 10_000


class PlainVisit:
    def __init__(
        self,
        console: Console,
        preferences: Preferences,
        plan: Plan,
        options: Options,
        on_snapshot: Callable[[Snapshot], None] | None = None,
    ) -> None:
        self.console = console
        self.write = console.write
        self.narrator: Narrator = Narrator(console, preferences, plan)
        self.on_snapshot = on_snapshot
        self.link: Link = Link(plan, options, console.news.put)
        self.snapshot = Snapshot("connecting")
        self.held: str | EndOfInput | None = None
        self.played: tuple[bytes, tuple[int, int]] | None = None
        self.picked: Snapshot | None = None
        self.rematch_of: bytes | None = None
        self.started = is_offline(plan)
        self.spare_lines = 0
        self.leaving = False

    @property
    def choosing(self) -> bool:
        status = self.snapshot.game
        return bool(status and status.view.choice and self.played != (status.game_id, status.position))

    def run(self) -> None:
        threading.Thread(target=self._run_session, daemon=True).start()
        with caught(self.console.on_signal):
            while self.snapshot.phase != "ended" and not self.console.signalled:
                match self.console.next(reading=self.held is None and not self.leaving):
                    case Snapshot() as snapshot:
                        self._follow(snapshot)
                    case str() | EndOfInput() as line:
                        self.held = line
                    case Exception() as error:
                        raise error
                if self.held is not None and not self.leaving:
                    self._try_held()

    def leave(self, *, resign: bool = False) -> None:
        self.leaving = self.narrator.leaving = True
        self.link.send(Leave(resign))

    def _run_session(self) -> None:
        try:
            self.link.run()
        except Exception as error:
            self.console.news.put(error)

    def _follow(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.leaving |= snapshot.phase == "ended"
        if self.on_snapshot:
            self.on_snapshot(snapshot)
        if self.narrator.follow(snapshot):
            self.played = self.rematch_of = None

    def _try_held(self) -> None:
        try:
            if not self.console.typed and self._is_busy():
                return
            if isinstance(self.held, str):
                self._obey(self.held)
            elif self.console.typed or self._needs_input():
                self.leave()
            else:
                return
        except NotNow as why:
            if not self.console.typed and not self._needs_input():
                return
            self.write(str(why))
        except ValueError as why:
            self.write(str(why))
        self.held = None

    def _is_busy(self) -> bool:
        """Whether what was last asked for has yet to show."""
        status = self.snapshot.game
        if status is None:
            return False
        return self.played == (status.game_id, status.position) or self.rematch_of == status.game_id

    def _needs_input(self) -> bool:
        """Whether nothing more can happen without the user."""
        snapshot = self.snapshot
        if status := snapshot.game:
            absent = any(status.seats[seat].silent_s is not None for seat in status.awaited)
            return self.choosing or bool(status.result and (status.closed or absent))
        if snapshot.lobby:
            return isinstance(self.held, EndOfInput) and may_start(snapshot.lobby) and not self.started
        return self._asks_which()

    def _asks_which(self) -> bool:
        snapshot = self.snapshot
        asks = snapshot.needs_code or (snapshot.phase == "searching" and len(snapshot.nearby) > 1)
        return asks and (self.console.typed or self.picked != snapshot)

    def _obey(self, line: str) -> None:
        word, _, rest = line.removeprefix("/").partition(" ")
        word = ALIASES.get(word.lower(), word.lower())
        if word in ORDERS:
            ORDERS[word].obey(self, rest.strip())
        elif line and (self._asks_which() or (self.console.typed and self.snapshot.phase == "searching")):
            self._pick(line)
        elif line:
            self._play(line)

    def _pick(self, line: str) -> None:
        self.picked, tables = self.snapshot, self.snapshot.nearby
        if self.snapshot.needs_code:
            self.link.send(Pick(code=line))
        else:
            numbered = {str(number): table.address for number, table in enumerate(tables, 1)}
            self.link.send(Pick(numbered.get(line, line)))

    def _play(self, line: str) -> None:
        if self.snapshot.game and self.snapshot.game.result and not self.console.typed:
            # Moves to spare are passed over; but they may never end, as with `yes 1`.
            self.spare_lines += 1
            if self.spare_lines > MAX_SPARE_LINES:
                self.leave()
            return
        lobby = self.snapshot.lobby
        full = lobby and len(lobby.members) == lobby.seats and may_start(lobby)
        if full and not (self.console.typed or self.started or self.snapshot.game):
            # A pipe that has gone on to its moves will not say `start`.
            self.started = True
            self.link.send(Start())
        status = choice(self)
        moves = self.narrator.moves(status)
        if not line.isdecimal():
            move = self.narrator.scene(status).parse(line)
        elif len(line) < 9 and 1 <= int(line) <= len(moves):
            move = moves[int(line) - 1]
        else:
            raise ValueError(f"The moves are numbered from 1 to {len(moves)}.")
        self.played = (status.game_id, status.position)
        self.link.send(Play(move, status.position))
