"""The proofs, where a player can see them."""

from collections.abc import Sequence

from cli.present.text import Span, Spans, Text, padded
from engine.phrases import count_of, listed
from p2p.client.model import GameStatus
from p2p.wordlist import fingerprint

BAR_COLUMNS = 24


def seal(status: GameStatus) -> Spans:
    """The title bar's note of how many proofs were checked, or that a cheat was caught."""
    if any(seat.cheat for seat in status.seats):
        return [Span("a cheat was caught", "bad")]
    if not status.proofs_checked:
        return []
    return [Span(f"✓ {count_of(status.proofs_checked, 'proof')} checked", "good")]


def waiting(status: GameStatus, names: Sequence[str]) -> Spans:
    """Who is being waited for, and why."""
    others = listed([names[seat] for seat in status.awaited if seat != status.view.seat])
    if not others:
        return [Span(f"{status.activity.capitalize()}…", "quiet")]
    return [Span("Waiting for "), Span(others, "strong"), Span(f": {status.activity}…")]


def progress(status: GameStatus) -> Spans:
    """How far a round of shuffles has come."""
    done, seats = len(status.shuffled_by), sum(not seat.out for seat in status.seats)
    full = BAR_COLUMNS * done // seats
    return [
        Span("█" * full, "accent"),
        Span(f"{'░' * (BAR_COLUMNS - full)} {done} of {seats} checked", "quiet"),
    ]


def summary(status: GameStatus, names: Sequence[str]) -> list[Text]:
    shufflers = listed([names[seat] for seat in status.shuffled_by])
    return [
        "Nobody deals. Every player shuffles the deck while it is encrypted, so your own shuffle is enough "
        "to keep its order from everyone else.",
        "",
        "Each shuffle, deal and play comes with a proof, which this computer checks before it goes on. "
        "A false one is refused, and names its author.",
        "",
        [Span("Checked here so far: ", "strong"), Span(f"{count_of(status.proofs_checked, 'proof')}.")],
        [Span("Latest shuffle: ", "strong"), Span(f"by {shufflers}." if shufflers else "none yet.")],
        *(
            [Span("Cheat: ", "bad"), Span(f"{names[n]} {s.cheat}")]
            for n, s in enumerate(status.seats)
            if s.cheat
        ),
        *([Span("Warning: ", "bad"), Span(warning)] for warning in status.warnings),
        "",
        [Span("Who signs each move", "strong")],
        *(f"  {padded(names[n], 26)}{fingerprint(seat.key)}" for n, seat in enumerate(status.seats)),
        "",
        "Afterwards anyone can check the whole game with: dealerless verify LOG. "
        "No proof stops friends from showing each other their cards, or a majority from voting you out. "
        "A bot's cards and vote are held by the machine that runs it.",
    ]
