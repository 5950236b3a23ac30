"""A whole game as lines of text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from cli.present.wording import in_plain_text
from engine.changes import changes, full_title
from engine.game import AnyGame, Event, Seat
from engine.phrases import listed

if TYPE_CHECKING:
    from p2p.audit.replay import Replay


def transcript(game: AnyGame, events: Iterable[Event], names: Sequence[str]) -> Iterator[str]:
    """Each turn is a paragraph, and cards are spelled as they are typed. A new card's text is given once."""
    explained = set()
    for event in events:
        if text := in_plain_text(game, event, names):
            yield from ("", text) if event.kind in ("turn", "over") else (f"  {text}",)
        if event.action and (printed := f"{event.title}: {event.action}") not in explained:
            explained.add(printed)
            yield f"    ({printed})"


def log_heading(replay: "Replay", seat: Seat | None, names: Sequence[str]) -> Iterator[str]:
    """Who played, and how far the log can be trusted."""
    from cli.present.receipt import verdict
    from p2p.audit.caveats import caveats

    yield f"{full_title(replay.terms.variant)}: {listed(names)}."
    yield from (f"  {change}" for change in changes(replay.terms.variant))
    yield f"Verified: {verdict(replay.report)}"
    yield from (f"Warning: {caveat.text}" for caveat in caveats(replay.report))
    if seat is not None and seat not in replay.report.opened:
        yield f"{names[seat]} did not open, so their cards stay hidden."


def log_in_lines(replay: "Replay", seat: Seat | None, names: Sequence[str]) -> list[str]:
    """As `seat` saw it, or with every card that was opened."""
    return [*log_heading(replay, seat, names), *transcript(replay.terms.rules, replay.events(seat), names)]
