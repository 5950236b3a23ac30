"""Tells what has changed from one snapshot to the next, once."""

from collections.abc import Sequence

from cli.plain.console import Console
from cli.present import alerts, assistance, evening, fairness, meanwhile
from cli.present.cards import in_order, labels, named
from cli.present.games import text_of
from cli.present.lessons import LESSONS
from cli.present.lobby import (
    ASK_CODE,
    chat_line,
    invitation,
    member_notes,
    search_status,
    settings_summary,
    table_summary,
)
from cli.present.numbering import TableNumbers
from cli.present.once import SaidOnce
from cli.present.preferences import Preferences
from cli.present.proposals import a_thing, may_propose
from cli.present.scene import Scene, scene_of
from cli.present.score import match_headline, match_state, result_headline, score_line
from cli.present.story import told
from cli.present.text import Span
from cli.present.variants import suggestion_at
from engine.game import Move
from engine.phrases import listed
from engine.words import Words
from p2p.client.changes import Changes
from p2p.client.model import GameStatus, Lobby, Snapshot
from p2p.client.plans import Plan
from p2p.wordlist import fingerprint

MOVES_LISTED = 8
THINKING_TOLD_EVERY_S = 60


class Narrator:
    def __init__(self, console: Console, preferences: Preferences, plan: Plan, first_event: int = 0) -> None:
        """A game is told from `first_event` on."""
        self.console = console
        self.write = console.write
        self.preferences = preferences
        self.plan = plan
        self._said = SaidOnce()
        self.leaving = False
        """The user has asked to leave, and is offered nothing more."""
        self._first_event = self._events = first_event
        self.table_numbers = TableNumbers()
        self.unanswered: Sequence[Move] = ()
        """The moves that were listed last, until the user makes one."""
        self.renumbered = False
        """The list changed while the user was choosing from it."""

    def scene(self, status: GameStatus) -> Scene:
        return scene_of(status, sort=self.preferences.now.sort, ascii=self.console.look.ascii)

    def moves(self, status: GameStatus) -> Sequence[Move]:
        """The legal moves, in the order in which they are numbered for the user."""
        return text_of(status.view.game.name).ordered_moves(status.view)

    def follow(self, changes: Changes) -> None:
        snapshot = changes.after
        if snapshot.phase in ("searching", "connecting"):
            self._follow_search(snapshot)
        elif snapshot.phase == "lobby" and snapshot.lobby and not snapshot.lobby.offline:
            self._follow_lobby(snapshot.lobby)
        if snapshot.game:
            self._follow_game(snapshot.game, changes)
        self._follow_clock(changes)
        for line in changes.lines:
            self.write(chat_line(line))
            if line.kind == "nudge":
                self.ring()

    def tell_table(self, status: GameStatus) -> None:
        scene = self.scene(status)
        if scene.turn:
            self.write(*text_of(status.view.game.name).in_lines(scene))
        if status.view.seat is not None:
            hand = labels(in_order(status.view.hand, scene.sort), named) or [Span("empty")]
            self.write([Span("Your hand: "), *hand])
        if status.view.choice and status.view.choice.source != status.view.seat:
            self.write([Span("You see: "), *labels(status.view.source, named)])

    def tell_moves(self, status: GameStatus, limit: int | None = MOVES_LISTED) -> None:
        scene, moves = self.scene(status), self.moves(status)
        for number, move in enumerate(moves[:limit], 1):
            self.write([Span(f"  {number}. "), *scene.in_words(move)])
        more = f" `moves` lists all {len(moves)}." if limit and len(moves) > limit else ""
        self.write(f"Type a number, or a move such as `{scene.as_typed(moves[0])}`.{more}")

    def tell_seats(self, lobby: Lobby, *, fingerprints: bool = True) -> None:
        self.write(f"Seats: {len(lobby.members)} of {lobby.seats}.")
        self.write(*_seats(lobby, fingerprints=fingerprints), *evening.cautions(lobby))

    def ring(self) -> None:
        if self.preferences.now.bell:
            self.console.bell()

    def _say_once(self, topic: str, text: str) -> None:
        """Say it, unless it is empty or is what was last said on the topic."""
        if self._said.is_new(topic, text):
            self.write(text)

    def _follow_search(self, snapshot: Snapshot) -> None:
        self._say_once("finding", search_status(self.plan, snapshot))
        self._say_once("advice", snapshot.advice or "")
        if self._said.is_new("nearby", snapshot.nearby if len(snapshot.nearby) > 1 else None):
            for number, table in self.table_numbers.of(snapshot.nearby).items():
                self.write(f"  {number}. {table.banner.table}: {table_summary(table)}")
            self.write("Type a number, or an address.")
        if self._said.is_new("code", snapshot.needs_code):
            self.write(ASK_CODE)

    def _follow_lobby(self, lobby: Lobby) -> None:
        self._say_once("terms", f"{lobby.table}: {settings_summary(lobby)}.")
        if self._said.is_new("invitation", lines := invitation(lobby)):
            self.write(*lines)
        if self._said.is_new("seats", _seats(lobby, fingerprints=False)):
            self.tell_seats(lobby, fingerprints=False)
        self._say_once("suggestion", suggestion_at(lobby, "type `variant {name}`"))
        self._follow_match(lobby)

    def _follow_match(self, lobby: Lobby) -> None:
        """Between games: the score, and what happens next."""
        if self._said.is_new("champions", lobby.champions and match_headline(lobby)):
            self.write([Span(f"*** {match_headline(lobby)} ***", "accent")])
        self._say_once("score", f"{match_state(lobby)}: {score_line(lobby)}." if lobby.games_played else "")
        if may_propose(lobby) and self._said.is_new("inventing", thing := a_thing(lobby.settings.variant)):
            self.write(f"Type `invent` to propose {thing} of your own.")
        self._say_once("next", evening.next_step(lobby, "Type `rematch`", "Type `start`", "Type `newmatch`"))

    def _follow_clock(self, changes: Changes) -> None:
        snapshot = changes.after
        if self._said.is_new("away", evening.is_away(snapshot)):
            self.write(f"{evening.STAND_IN} Type `back` to take your seat back.")
        if evening.time_ran_out(changes):
            self.write(evening.OUT_OF_TIME)
        elif evening.time_grew_short(changes):
            self.ring()
            self.write(f"{snapshot.clock_left_s} s left, then a bot moves for you. `pause` stops the clock.")
        slow = evening.chooser(snapshot)
        if self._said.is_new("thinking", snapshot.thinking_s // THINKING_TOLD_EVERY_S) and slow:
            self.write(f"{slow.name} has been thinking for {alerts.duration(snapshot.thinking_s)}.")

    def _follow_game(self, status: GameStatus, changes: Changes) -> None:
        scene, game, lobby = self.scene(status), status.view.game, changes.after.lobby
        if changes.new_game:
            self._said, self._events, self.unanswered = SaidOnce(), self._first_event, ()
            self.write(f"{game.title}: {listed(scene.names)}.")
            self.write(f"{text_of(game.name).pitch} Type `rules` or `help` at any time.".lstrip())
            may_be_guided = lobby and lobby.offline and game.name in LESSONS
            if may_be_guided and self.preferences.note_guide_offered(game.name):
                self.write("New to this game? On your move, type `guide` for a three-minute guided game.")
        self._follow_events(scene)
        if self.leaving:
            return
        alert = alerts.alert(status, scene.names, "type `drop`", "type `quit`")
        if self._said.is_new("alert", alert and (alert.kind, alert.remedy)) and alert:
            self.write(f"{alert.title}: {alert.what} {alert.remedy}")
        if self._said.is_new("shuffling", status.is_shuffling):
            self.write("Everyone shuffles in turn, and proves it.")
        others_choose = status.is_choosing and status.view.seat not in status.awaited and status.awaited
        are_elsewhere = not all(status.seats[seat].local for seat in status.awaited)
        if self._said.is_new("waiting", others_choose) and are_elsewhere:
            self.write(fairness.waiting(status, scene.names))
        user_chooses = status.view.choice and not evening.is_away(changes.after)
        if self._said.is_new("choice", user_chooses and status.position):
            self._ask_for_a_move(status, scene, evening.clock_face(changes.after))
        if changes.game_ended:
            self.write(f"Game over: {result_headline(status, scene.names)}")
        result = status.result
        if result and lobby and self._said.is_new("standing", (result.final, result.disputed)):
            self.write(alerts.standing(status, scene.names) or "Everyone has acknowledged the result.")
        helped = assistance.summary(changes.after) if result and result.final else ""
        if self._said.is_new("help", helped):
            self.write(f"Help in this game: {helped}")
        for warning in self._said.news("warnings", status.warnings):
            self.write([Span("Warning: ", "bad"), Span(warning)])
        if lobby and result and lobby.games_played:
            self._say_once("terms", " ".join([f"Next: {settings_summary(lobby)}.", *evening.cautions(lobby)]))
            self._follow_match(lobby)

    def _ask_for_a_move(self, status: GameStatus, scene: Scene, clock: str) -> None:
        moves = self.moves(status)
        self.renumbered = bool(self.unanswered) and moves != self.unanswered
        self.unanswered = moves
        self.ring()
        self.tell_table(status)
        for title, action in text_of(status.view.game.name).new_cards(status.view):
            self._explain(title, action)
        if news := self._said.news("done to me", meanwhile.reports(scene)):
            self.write([Span("Meanwhile: ", "bad"), *scene.words(Words.joined(it.words for it in news))])
        self.write([Span(f"Your move ({clock}). " if clock else "Your move. "), *scene.prompt()])
        self.tell_moves(status)

    def _explain(self, title: str, action: str) -> None:
        """Tell what a variant's card does, the first time in a game that it is held or played."""
        if self._said.is_new(f"card {title} {action}", action):
            self.write(f"  ({title}: {action})")

    def _follow_events(self, scene: Scene) -> None:
        history = [event for event in scene.view.history if event.kind != "opened"]
        end = len(history)
        while end and history[end - 1].kind == "mixed":  # A round of shuffles is told when it is whole.
            end -= 1
        for at in range(self._events, end):
            if line := told(scene, history, at):
                self.write(line)
            self._explain(history[at].title, history[at].action)
        self._events = end
        # Seats open in any order, but are listed in seat order.
        for at, event in enumerate(scene.view.history[len(history) :], len(history)):
            if self._said.is_new(f"opened {event.seat}", True):
                self.write(told(scene, scene.view.history, at) or "")


def _seats(lobby: Lobby, *, fingerprints: bool) -> list[str]:
    """A line for each member. A known name with a new key always comes with its fingerprint."""
    lines = []
    for member in lobby.members:
        notes = member_notes(member, lobby)
        if member.new_key or (fingerprints and not member.bot):
            notes.append(f"fingerprint {fingerprint(member.key)}")
        lines.append(f"  {member.name} ({', '.join(notes)})" if notes else f"  {member.name}")
    return lines
