"""A game's review line by line, and another try at one of its choices."""

from collections.abc import Sequence
from pathlib import Path

from cli.plain.console import Console
from cli.plain.practice import play_practice
from cli.present.preferences import Preferences
from cli.present.review import NO_MISTAKES, PARTS, POINTS, ReviewText, own_replay, review_of, reviewed_seats
from cli.present.scene import shown_names
from cli.present.text import Span
from cli.progress import ProgressLine
from engine.game import Seat
from engine.phrases import listed, percent
from engine.review import STRETCH, JudgedChoice, Point
from p2p.audit.replay import Replay
from p2p.audit.source import read_log
from p2p.progress import unwatched
from p2p.text import as_typed


def review_in_lines(
    replay: Replay,
    only: Seat | None,
    console: Console,
    preferences: Preferences,
    *,
    retries: bool,
    progress: ProgressLine | None = None,
) -> None:
    """Review one seat, or all whose cards are known. Each part is told as soon as it is known."""
    seats = reviewed_seats(replay) if only is None else [only]
    names, write = shown_names(replay.terms.names, ascii=console.look.ascii), console.write

    def sketch(points: Sequence[Point], total: int) -> None:
        if progress:
            progress.clear()
        if len(points) <= STRETCH:
            write(f"{replay.terms.rules.title}: {listed(names)}.")
        for seat in seats if len(points) == total else ():
            by_turn = {point.turn: point.chances[seat] for point in reversed(points)}
            chances = ", ".join(f"{turn}: {percent(by_turn[turn])}" for turn in sorted(by_turn))
            write(f"{names[seat]}'s chance of winning as each turn began: {chances}.")

    text = ReviewText(replay, review_of(replay, progress or unwatched, sketch), console.look.ascii)
    if progress:
        progress.clear()
    write(*text.caveats(), POINTS, PARTS)
    numbered: list[JudgedChoice] = []
    for seat in seats:
        write("")
        write([*text.account(seat), Span(f" {text.verdict(seat)}".rstrip())])
        if not text.review.worst(seat):
            write(NO_MISTAKES)
        for choice in text.review.worst(seat):
            numbered.append(choice)
            write([Span(f"  {len(numbered)}. "), *text.headline(choice)])
            write([Span("     "), *text.played(choice)])
            write([Span("     "), *text.better(choice)])
    if retries:
        _offer_retries(text, numbered, console, preferences)


def review_log(log: Path, console: Console, preferences: Preferences, *, retries: bool = True) -> None:
    """Tell a game's review. Without `retries` it reads no input, so that no news from a table is missed."""
    console.write("Judging each choice. This takes a few seconds.")
    review_in_lines(own_replay(read_log(log)), None, console, preferences, retries=retries)


def _offer_retries(
    text: ReviewText, mistakes: list[JudgedChoice], console: Console, preferences: Preferences
) -> None:
    """Offer to replay a mistake. Piped input is not asked, since its next line is for something else."""
    numbered = {str(number): choice for number, choice in enumerate(mistakes, 1)}
    while numbered and console.typed and not console.signalled:
        answer = console.ask("To try a choice again against a bot, type its number. An empty line goes on.")
        if (answer := as_typed(answer or "")) in ("", "q", "quit", "exit"):
            return
        if answer in numbered:
            play_practice(console, preferences, text.retry(numbered[answer]))
