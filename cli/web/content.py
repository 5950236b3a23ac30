"""All that the page shows, as data for its script. It holds only what the log itself reveals."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from cli.present.cards import in_order
from cli.present.games import GAME_TEXTS, primer
from cli.present.receipt import verdict
from cli.present.review import POINTS, ReviewText, review_of
from cli.present.scene import Scene
from cli.present.story import told
from cli.present.text import Spans, Text, spans, unstyled
from cli.web.tables import SPREADS, row
from engine import cards
from engine.game import Seat
from engine.phrases import listed, percent
from p2p.audit.replay import Replay
from p2p.errors import UserError
from p2p.progress import Progress

Data = dict[str, object]


def content(replay: Replay, seat: Seat | None, progress: Progress) -> Data:
    """The page opens on the view of `seat`, or on all the opened cards for None."""
    terms, report = replay.terms, replay.report
    history, positions = _history(replay, None), list(_positions(replay))
    return {
        "title": terms.rules.title,
        "players": listed(terms.names),
        "names": terms.names,
        "date": terms.opened_at,
        "rules": [unstyled(paragraph) for paragraph in primer(terms.variant)],
        "verdict": verdict(report),
        "sound": report.status == "valid" and report.culprit is None,
        "view": seat,
        "history": [_marked(line) for line in history],
        "turns": [at for at, event in enumerate(_last(replay, None).view.history) if event.kind == "turn"],
        "asSeenBy": [
            {at: _marked(line) for at, line in enumerate(_history(replay, own)) if line != history[at]}
            for own in range(len(terms.names))
        ],
        "positions": positions,
        "review": _review(replay, range(len(replay) - len(positions), len(replay)), progress),
    }


def _last(replay: Replay, seat: Seat | None) -> Scene:
    return Scene(replay.view(len(replay) - 1, seat), replay.terms.names, live=False)


def _history(replay: Replay, seat: Seat | None) -> list[Spans]:
    """A line for each event, empty if it needs no telling."""
    scene = _last(replay, seat)
    return [told(scene, scene.view.history, at) or [] for at in range(len(scene.view.history))]


def _marked(text: Text) -> list[tuple[str, str]]:
    return [(span.text, span.style) for span in spans(text) if span.text]


def _review(replay: Replay, indices: range, progress: Progress) -> Data:
    """`indices` are the replay's indices of the page's positions."""
    try:
        review = review_of(replay, progress)
    except UserError as why:
        return {"notes": [str(why)], "seats": []}
    text, reached = ReviewText(replay, review, ascii=False), [point.at for point in review.points]
    points = [review.points[max(0, bisect_right(reached, index) - 1)] for index in indices]
    return {
        "notes": [*text.caveats(), f"Each chance is from that player's own view. {POINTS}"],
        "seats": [
            {
                "seat": seat,
                "chances": [percent(point.chances[seat]) for point in points],
                "account": _marked(text.account(seat)),
                "mistakes": [
                    {
                        "position": choice.at - indices.start,
                        "lines": [_marked(say(choice)) for say in (text.headline, text.played, text.better)],
                    }
                    for choice in review.worst(seat)
                ],
            }
            for seat in review.accounts
        ],
    }


def _positions(replay: Replay) -> Iterator[Data]:
    """From the first turn on. A log that stops before it has its last position alone."""
    since = 0
    for index in range(len(replay)):
        scene = Scene(replay.view(index, None), replay.terms.names, hands=replay.hands(index), live=False)
        if scene.turn or index == len(replay) - 1:
            yield _position(replace(scene, since=since), replay.terms.game)
            since = len(scene.view.history)


def _position(scene: Scene, game: str) -> Data:
    view, turn = scene.view, scene.turn
    spread = SPREADS[game](view.state)
    sizes = view.game.sizes(view.state)[1]
    left = {event.seat for event in view.history if event.kind == "left"}
    playing = scene.chooser if scene.chooser is not None else turn.seat if turn else None

    def role(seat: Seat) -> str:
        if seat in left:
            return "left"
        if scene.winners is not None:
            return "won" if seat in scene.winners else ""
        return "playing" if seat == playing else ""

    return {
        "events": len(view.history),
        "turn": turn.number if turn else 0,
        "banner": spread.banner,
        "gloss": _marked(GAME_TEXTS[game].gloss(scene) if scene.fresh else ""),
        "fresh": sorted(map(cards.name, scene.fresh - {cards.HIDDEN})),
        "shared": spread.shared,
        "seats": [
            {
                "seat": seat,
                "role": role(seat),
                "remark": place.remark,
                "rows": place.rows,
                "holds": sizes[seat],
                "hand": row("", in_order(scene.hands[seat], "rank"))["cards"]
                if seat in scene.hands
                else None,
            }
            for seat, place in spread.places.items()
        ],
    }
