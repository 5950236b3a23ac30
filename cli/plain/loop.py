"""The plain mode's loop at a table: tells each snapshot, and handles each line of input.

A person's lines are handled or refused at once. A pipe's lines are all there from the start, so each is held
until it can be handled, and the end of the pipe leaves the table only when more input is needed.
"""

from collections.abc import Callable, Mapping

from cli.plain.console import EndOfInput
from cli.plain.proposal_commands import tell_proposals
from cli.plain.typed import NotNow, TypedCommand, choice, first_word
from cli.plain.variant_commands import tell_new_variant
from cli.plain.visit import PlainVisit
from cli.present.games import text_of
from cli.present.lobby import may_start
from cli.present.text import unstyled
from cli.signals import caught
from engine.game import Move
from p2p.client.changes import Changes
from p2p.client.commands import Pick, Play, Rematch, Start
from p2p.client.model import GameStatus, Snapshot, tables_called
from p2p.errors import UserError
from p2p.text import for_parsing

MAX_SPARE_LINES = 10_000
ALIASES = {"?": "help", "q": "quit", "exit": "quit", "hand": "table", "look": "table"}


class InputLoop:
    def __init__(
        self,
        visit: PlainVisit,
        commands: Mapping[str, TypedCommand],
        on_changes: Callable[[Changes], None] | None = None,
    ) -> None:
        self.visit = visit
        self.commands = commands
        self.console = visit.console
        self.on_changes = on_changes
        self.held: str | EndOfInput | None = None
        """Input that has been read but not yet handled."""
        self.picked: Snapshot | None = None
        self.spare_lines = 0
        self.cautioned: Play | None = None

    def run(self) -> None:
        self.visit.start()
        with caught(self.console.on_signal):
            while self.visit.snapshot.phase != "ended" and not self.console.signalled:
                match self.visit.next_news(reading=self.held is None and not self.visit.leaving):
                    case Snapshot() as snapshot:
                        self._follow(snapshot)
                    case str() | EndOfInput() as line:
                        self.held = line
                    case Exception() as error:
                        raise error
                if self.held is not None and not self.visit.leaving:
                    self._try_held()

    def _follow(self, snapshot: Snapshot) -> None:
        changes, self.visit.snapshot = Changes(self.visit.snapshot, snapshot), snapshot
        self.visit.leaving |= snapshot.phase == "ended"
        if self.on_changes:
            self.on_changes(changes)
        tell_new_variant(self.visit, changes)
        self.visit.narrator.follow(changes)
        tell_proposals(self.visit, changes)
        if any(isinstance(line.command, Play | Rematch) for line in changes.lines):
            self.visit.played = self.visit.rematch_of = None

    def _try_held(self) -> None:
        try:
            if not self.console.typed and self._is_busy():
                return
            if isinstance(self.held, str):
                self._handle(self.held)
            elif self.console.typed or self._needs_input():
                self.visit.leave()
            else:
                return
        except NotNow as why:
            if not self.console.typed and not self._needs_input():
                return
            self.visit.write(str(why))
        except (ValueError, UserError) as why:
            self.visit.write(str(why))
        self.held = None

    def _is_busy(self) -> bool:
        """Whether the user's last move or rematch has been sent, but is not yet in a snapshot."""
        status = self.visit.snapshot.game
        if status is None:
            return False
        return (
            self.visit.played == (status.game_id, status.position) or self.visit.rematch_of == status.game_id
        )

    def _needs_input(self) -> bool:
        """Whether nothing more can happen without the user."""
        snapshot = self.visit.snapshot
        if status := snapshot.game:
            absent = any(status.seats[seat].silent_s is not None for seat in status.awaited)
            return self.visit.choosing or bool(status.result and (status.closed or absent))
        if snapshot.lobby:
            return isinstance(self.held, EndOfInput) and may_start(snapshot.lobby) and not self.visit.started
        return self._asks_which()

    def _asks_which(self) -> bool:
        snapshot = self.visit.snapshot
        asks = snapshot.needs_code or (snapshot.phase == "searching" and len(snapshot.nearby) > 1)
        return asks and (self.console.typed or self.picked != snapshot)

    def _handle(self, line: str) -> None:
        word, rest = first_word(line)
        word = word.removeprefix("/")
        if playtest := self.visit.playtest:
            playtest.cancel()
            self.visit.playtest = None
            self.visit.write("The playtest is stopped.")
        is_a_command = word in (*self.commands, "help", "?")
        if self.visit.editor and self.visit.editor.takes(line, is_a_command=is_a_command):
            return
        word = ALIASES.get(word, word)
        snapshot = self.visit.snapshot
        may_pick = line and (self._asks_which() or (self.console.typed and snapshot.phase == "searching"))
        # A code or a table's name may begin with the name of a command, as "game night" does.
        is_a_name = rest and tables_called(line, snapshot.nearby)
        is_a_code = snapshot.needs_code and word not in ("help", "quit")
        if may_pick and (is_a_name or is_a_code):
            self._pick(line)
        elif word == "help":
            for command in self.commands.values():
                self.visit.write(f"  {command.usage}: {command.help}")
            self.visit.write("On your move, type the move or its number.")
        elif word in self.commands:
            self.commands[word].run(self.visit, rest)
        elif may_pick:
            self._pick(line)
        elif line:
            self._play(line)

    def _pick(self, line: str) -> None:
        self.picked = snapshot = self.visit.snapshot
        if snapshot.needs_code:
            self.visit.session.send(Pick(code=line))
        else:
            tables = self.visit.narrator.table_numbers.of(snapshot.nearby)
            numbered = {str(number): str(table.address) for number, table in tables.items()}
            self.visit.session.send(Pick(numbered.get(for_parsing(line), line)))

    def _play(self, line: str) -> None:
        if self.visit.snapshot.game and self.visit.snapshot.game.result and not self.console.typed:
            # Piped moves after the result are skipped, up to a limit, because a pipe like `yes 1` never ends.
            self.spare_lines += 1
            if self.spare_lines > MAX_SPARE_LINES:
                self.visit.leave()
            return
        lobby = self.visit.snapshot.lobby
        full = lobby and len(lobby.members) == lobby.seats and may_start(lobby)
        if full and not (self.console.typed or self.visit.started or self.visit.snapshot.game):
            # Piped input that has reached its moves has no `start` to come, so start the game for it.
            self.visit.started = True
            self.visit.session.send(Start())
        status = choice(self.visit)
        play = Play(self._read_move(status, for_parsing(line)), status.position)
        caution = text_of(status.view.game.name).caution(status.view, play.move)
        if caution and self.console.typed and play != self.cautioned:
            self.cautioned = play
            raise ValueError(f"{caution} To do it anyway, type it again.")
        self.visit.played = (status.game_id, status.position)
        self.visit.narrator.unanswered = ()
        self.visit.session.send(play)

    def _read_move(self, status: GameStatus, line: str) -> Move:
        narrator = self.visit.narrator
        moves, scene = narrator.moves(status), narrator.scene(status)
        renumbered, narrator.renumbered = narrator.renumbered, False
        if not line.isdecimal():
            try:
                return scene.parse(line)
            except ValueError as error:
                raise ValueError(unstyled(scene.refusal(error))) from None
        if renumbered and self.console.typed:
            raise ValueError("The moves have just been numbered afresh. Check the list, and type it again.")
        if len(line) > 8 or not 1 <= int(line) <= len(moves):
            raise ValueError(f"The moves are numbered from 1 to {len(moves)}.")
        return moves[int(line) - 1]
