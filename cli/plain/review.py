"""A game's review line by line, and another try at one of its choices."""

from collections.abc import Callable
from pathlib import Path

from cli.plain.console import Console
from cli.plain.narrator import Narrator
from cli.present.hint import hint_line
from cli.present.practice import PracticeGame
from cli.present.preferences import Preferences
from cli.present.review import POINTS, ReviewText, own_replay, review_of
from cli.present.text import Span, Text
from engine.game import Seat
from engine.phrases import percent
from engine.review import JudgedChoice
from p2p.audit.replay import Replay
from p2p.audit.source import read_log
from p2p.client.changes import Changes
from p2p.client.model import GameStatus, Join, Snapshot
from p2p.text import for_parsing

HELP = "Type a move or its number. `hint`, `table` and `moves` help, and `quit` goes back to the review."


def tell_review(text: ReviewText, seats: list[Seat], write: Callable[[Text], None]) -> list[JudgedChoice]:
    """Returns the mistakes, in the order in which they were numbered."""
    for line in [*text.caveats(), POINTS]:
        write(line)
    listed: list[JudgedChoice] = []
    for seat in seats:
        write("")
        write([*text.account(seat), Span(f" {text.verdict(seat)}".rstrip())])
        by_turn = {point.turn: point.chances[seat] for point in reversed(text.review.points)}
        chances = ", ".join(f"{turn}: {percent(by_turn[turn])}" for turn in sorted(by_turn))
        write(f"Chance of winning as each turn began: {chances}.")
        if not text.review.worst(seat):
            write("No move was clearly worse than another.")
        for choice in text.review.worst(seat):
            listed.append(choice)
            write([Span(f"  {len(listed)}. "), *text.headline(choice)])
            write([Span("     "), *text.played(choice)])
            write([Span("     "), *text.better(choice)])
    return listed


def review_log(
    log: Path | Replay, console: Console, preferences: Preferences, *, retries: bool = True
) -> None:
    """Without `retries` it reads no line, so that news from a table is not missed."""
    console.write("Judging each choice. This takes a few seconds.")
    replay = own_replay(read_log(log)) if isinstance(log, Path) else log
    text = ReviewText(replay, review_of(replay), console.look.ascii)
    mistakes = tell_review(text, text.seats(), console.write)
    if retries:
        offer_retries(text, mistakes, console, preferences)


def offer_retries(
    text: ReviewText, listed: list[JudgedChoice], console: Console, preferences: Preferences
) -> None:
    """Only to a person: the next line of a pipe is meant for something else."""
    numbered = {str(number): choice for number, choice in enumerate(listed, 1)}
    while numbered and console.typed and not console.signalled:
        answer = console.ask("To try a choice again against a bot, type its number. An empty line goes on.")
        if (answer := for_parsing(answer or "").lower()) in ("", "q", "quit", "exit"):
            return
        if answer in numbered:
            _Retry(console, preferences, text.retry(numbered[answer])).run()


class _Retry(Narrator):
    def __init__(self, console: Console, preferences: Preferences, game: PracticeGame) -> None:
        super().__init__(console, preferences, Join())
        self.game = game

    def run(self) -> None:
        self.write(f"This is {self.game.title}, and nothing is signed or kept. {HELP}")
        before = self.game.snapshot()
        self._events = len(self.game.dealer.events)
        while True:
            now: Snapshot = self.game.snapshot()
            assert now.game
            self.follow(Changes(before, now))
            before = now
            if view := self.game.bot_view():
                self.game.play(self.game.bot(view))
            elif now.game.result or not self._take_line(now.game):
                return

    def _take_line(self, status: GameStatus) -> bool:
        """Returns whether the user stays."""
        line, scene = self.console.ask(), self.scene(status)
        word = "quit" if line is None else for_parsing(line).lower()
        numbered = {str(number): move for number, move in enumerate(self.moves(status), 1)}
        if word == "hint":
            self.write(hint_line(scene))
        elif word == "table":
            self.tell_table(status)
        elif word == "moves":
            self.tell_moves(status, None)
        elif word in ("help", "?", ""):
            self.write(HELP)
        elif word in ("quit", "q", "exit"):
            return False
        else:
            try:
                self.game.play(numbered.get(word) or scene.parse(word))
            except ValueError as reason:
                self.write(scene.refusal(reason))
        return True
