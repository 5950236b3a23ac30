"""A game's review line by line, and another try at one of its choices."""

from collections.abc import Callable
from pathlib import Path

from cli.plain.console import Console
from cli.plain.practice import play_practice
from cli.present.preferences import Preferences
from cli.present.review import POINTS, ReviewText, own_replay, review_of
from cli.present.text import Span, Text
from engine.game import Seat
from engine.phrases import percent
from engine.review import JudgedChoice
from p2p.audit.replay import Replay
from p2p.audit.source import read_log
from p2p.text import as_typed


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
        if (answer := as_typed(answer or "")) in ("", "q", "quit", "exit"):
            return
        if answer in numbered:
            play_practice(console, preferences, text.retry(numbered[answer]))
