"""A position of a game, and its rules, as data for table.js. The replay and the live page both use it."""

from collections.abc import Iterator

from cli.present.cards import in_order
from cli.present.scene import MOVES_NOTHING, Scene
from cli.present.text import Text, spans
from cli.web.tables import DECK_ID, DISCARDS_ID, SPREADS
from engine import cards
from engine.changes import changes, summary
from engine.game import DECK, Event, Pile, Seat
from engine.variants.model import Variant
from engine.view import as_seen_by
from p2p.log.proposal import CHEATED, RESIGNED, SILENT

Data = dict[str, object]

CHEAT, WARNED = "a cheat was caught", "with a warning"
"""Words for a result that is final, and yet not without doubt."""

_GROUNDS = {RESIGNED: "resigned", CHEATED: "cheated", SILENT: "voted out"}
_FROM_DECK = frozenset({"drew", "turned", "found", "board", "reset", "banked", "river"})


def marked(text: Text) -> list[tuple[str, str]]:
    """Pieces of text, each with its style."""
    return [(span.text, span.style) for span in spans(text) if span.text]


def rules_in_force(variant: Variant) -> Data:
    """A summary that is short enough to stay in sight, and each change. The standard game has neither."""
    brief = summary(variant)
    return {
        "summary": brief[:1].upper() + brief[1:],
        "changes": [(it.heading, it.text) for it in changes(variant)],
    }


def position(scene: Scene, doubt: str) -> Data:
    """What is new is counted from `scene.since`. `doubt` is a word for a result that is not certain."""
    view, turn = scene.view, scene.turn
    spread = SPREADS[view.game.name](view)
    sizes = view.game.sizes(view.state)[1]
    left = {event.seat: "left" for event in view.history if event.kind == "left"}
    left |= {event.seat: _GROUNDS[str(event.word)] for event in view.history if event.kind == "dropped"}
    playing = scene.chooser if scene.chooser is not None else turn.seat if turn else None
    played = spread.played if spread.played and spread.played.event >= scene.since else None
    hands = {seat: hand for seat, hand in scene.hands.items() if seat not in scene.shed}

    def role(seat: Seat) -> tuple[str, str]:
        """A class for the style sheet, and the words beside the name."""
        if seat in left:
            return "left", left[seat]
        if scene.winners is None:
            return ("playing", "to play") if seat == playing else ("", "")
        if seat not in scene.winners:
            return "", ""
        return ("doubted", f"wins? {doubt}") if doubt else ("won", "wins")

    return {
        "events": len(view.history),
        "turn": turn.number if turn else 0,
        "banner": spread.banner and spread.banner.title,
        "played": played and played._asdict() | {"cards": cards.spelled(played.cards)},
        "lit": cards.spelled(spread.best or sorted(scene.fresh - {cards.HIDDEN})),
        "flights": list(_flights(scene)),
        "shared": spread.shared,
        "seats": [
            {
                "seat": seat,
                "name": scene.names[seat],
                "role": role(seat),
                "note": "" if seat in left else scene.notes.get(seat, ""),
                "remark": "" if seat in left else place.remark,
                "rows": place.rows,
                "holds": 0 if seat in scene.shed else sizes[seat],
                "hand": cards.spelled(in_order(hands[seat], "rank")) if seat in hands else None,
            }
            for seat, place in spread.places.items()
        ],
    }


def _flights(scene: Scene) -> Iterator[tuple[int, str, str, str]]:
    """Each card that has moved, as a spectator saw it: the event's index, its name, and two piles' ids.

    The script knows where a face-up card was and is. These piles stand in where it cannot see that.
    """
    for at, event in enumerate(scene.view.history[scene.since :], scene.since):
        if event.kind not in MOVES_NOTHING:
            for card in as_seen_by(event, ()).cards:
                yield at, cards.name(card), *_route(event)


def _route(event: Event) -> tuple[str, str]:
    if event.kind == "passed":
        return _pile_id(event.other), _pile_id(event.number)
    if event.kind == "put":
        source, _, destination = str(event.word).partition("-")
        origin = _pile_id(event.seats[0]) if source == "hand" else DISCARDS_ID
        return origin, _pile_id(event.other) if destination == "hand" else DISCARDS_ID
    origin = DECK_ID if event.kind in _FROM_DECK else _pile_id(event.seat)
    return origin, _pile_id(event.seat) if event.kind in ("drew", "took") else DISCARDS_ID


def _pile_id(pile: Pile | None) -> str:
    return DECK_ID if pile in (None, DECK) else f"hand-{pile}"
