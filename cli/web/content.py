"""All that a replay's page shows, as data for its script. It holds only what the log itself reveals."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from cli.present.games import primer
from cli.present.receipt import verdict
from cli.present.review import NO_MISTAKES, PARTS, POINTS, ReviewText, review_of
from cli.present.scene import Scene
from cli.present.story import told
from cli.present.text import Span, Spans, unstyled
from cli.web.position import CHEAT, WARNED, Data, marked, position, rules_in_force
from engine.cards import HIDDEN
from engine.game import DECK, Event, Pile, Seat
from engine.phrases import listed, percent
from engine.variants.model import Variant
from p2p.audit.caveats import caveats
from p2p.audit.replay import Replay
from p2p.audit.report import Report
from p2p.errors import UserError
from p2p.progress import Progress


def content(replay: Replay, seat: Seat | None, progress: Progress) -> Data:
    """The page opens on the view of `seat`, or on all the opened cards for None."""
    terms = replay.terms
    lines, positions = history(replay, None), list(_positions(replay))
    return {
        "title": terms.rules.title,
        "players": listed(terms.names),
        "names": terms.names,
        "date": terms.opened_at,
        "rules": rules_in_force(terms.variant),
        "primer": [unstyled(paragraph) for paragraph in primer(Variant(terms.game))],
        "findings": findings(replay.report),
        "doubt": doubt(replay.report),
        "view": seat,
        "history": [marked(line) for line in lines],
        "kinds": [event.kind for event in replay.view(-1, None).history],
        "asSeenBy": [
            {at: marked(line) for at, line in enumerate(history(replay, own)) if line != lines[at]}
            for own in range(len(terms.names))
        ],
        "positions": positions,
        "review": _review(replay, range(len(replay) - len(positions), len(replay)), progress),
    }


def findings(report: Report) -> list[str]:
    """The receipt's verdict, and then its warnings."""
    return [verdict(report), *(f"WARNING: {caveat.text}" for caveat in caveats(report))]


def doubt(report: Report) -> str:
    """A word or two to put wherever the result is shown; empty if `verify` finds nothing amiss."""
    if report.status != "valid":
        return f"{report.status} log"
    if not report.final:
        return "disputed" if report.disputed else "provisional"
    if report.culprit is not None:
        return CHEAT
    return WARNED if any(caveats(report)) else ""


def scene_at(replay: Replay, index: int, seat: Seat | None) -> Scene:
    """The scene at a position. A hand that was never opened is hidden, even from a player who looked at it.

    That is discretion, since a page is made to be passed on, and not secrecy: the looker's opening puts the
    hand in the log, where `dealerless replay` shows it.
    """

    def discreet(event: Event) -> Event:
        hides = event.kind == "looked" and _is_secret(replay, event.other)
        return event._replace(cards=(HIDDEN,) * len(event.cards)) if hides else event

    view = replay.view(index, seat)
    view = replace(view, history=tuple(map(discreet, view.history)))
    return Scene(view, replay.terms.names, hands=replay.hands(index), live=False)


def history(replay: Replay, seat: Seat | None) -> list[Spans]:
    """A line for each event, empty if it needs no telling."""
    scene = scene_at(replay, -1, seat)
    events = scene.view.history
    return [
        (told(scene, events, at) or []) + (_qualifier(replay.report) if event.kind == "over" else [])
        for at, event in enumerate(events)
    ]


def _qualifier(report: Report) -> Spans:
    return [Span(f" ({word})", "bad")] if (word := doubt(report)) else []


def _is_secret(replay: Replay, pile: Pile | None) -> bool:
    return pile != DECK and pile not in replay.seeds


def _review(replay: Replay, indices: range, progress: Progress) -> Data:
    """`indices` are the replay's indices of the page's positions."""
    try:
        review = review_of(replay, progress)
    except UserError as why:
        return {"notes": [str(why)], "seats": []}
    text, reached = ReviewText(replay, review, ascii=False), [point.at for point in review.points]
    points = [review.points[max(0, bisect_right(reached, index) - 1)] for index in indices]
    qualifier = _qualifier(replay.report)

    def summing_up(seat: Seat) -> str:
        return " ".join(filter(None, (text.verdict(seat), "" if review.worst(seat) else NO_MISTAKES)))

    return {
        "notes": [*text.caveats(), f"Each chance is from that player's own view. {POINTS}", PARTS],
        "seats": [
            {
                "seat": seat,
                "chances": [percent(point.chances[seat]) for point in points],
                "account": marked([*text.account(seat), *qualifier, Span(f" {summing_up(seat)}")]),
                "mistakes": [
                    {
                        "position": choice.at - indices.start,
                        "lines": [marked(say(choice)) for say in (text.headline, text.played, text.better)],
                    }
                    for choice in review.worst(seat)
                    # A better choice from a secret hand would name a card of it.
                    if not (choice.view.choice and _is_secret(replay, choice.view.choice.source))
                ],
            }
            for seat in review.accounts
        ],
    }


def _positions(replay: Replay) -> Iterator[Data]:
    """Each position from the first turn on, or only the last if the log stops before the first turn."""
    since, word = 0, doubt(replay.report)
    secret = {seat: "secret hand" for seat in range(len(replay.terms.names)) if seat not in replay.seeds}
    for index in range(len(replay)):
        scene = scene_at(replay, index, None)
        if scene.turn or index == len(replay) - 1:
            yield position(replace(scene, since=since, notes=secret), word)
            since = len(scene.view.history)
