"""What the live page is sent: a frame for each snapshot, complete in itself.

A player's laptop may serve the page, and its snapshots hold a hand. So a frame is made only from what
`as_spectator` lets through. It has no time or serial number in it, and a repeated frame is not sent, so a
change that only the player can see sends nothing at all.
"""

from collections.abc import Iterator
from dataclasses import replace

from cli.present import alerts, evening
from cli.present.games import GAME_TEXTS
from cli.present.lobby import invitation, member_notes, settings_summary
from cli.present.scene import Scene, scene_of
from cli.present.score import is_match_point, match_state, ranked, result_headline
from cli.present.story import told
from cli.present.text import Span, Text
from cli.web.position import CHEAT, WARNED, Data, marked, position, rules_in_force
from cli.web.tables import SPREADS
from engine import cards
from engine.games import title_of
from engine.phrases import listed
from engine.view import View, as_seen_by
from p2p.client.model import GameStatus, Lobby, Snapshot

MAX_LINES = 12
PRIVATE = "This table is private. Ask a player for its code."


def as_spectator(snapshot: Snapshot) -> Snapshot:
    """Without the user's cards, chat, files and troubles, the table's code, or which seat is the user's."""
    status, lobby = snapshot.game, snapshot.lobby
    if status:
        history = tuple(as_seen_by(event, ()) for event in status.view.history)
        view = View(status.view.game, status.view.state, None, (), None, (), history)
        seats = tuple(replace(seat, local=False) for seat in status.seats)
        status = replace(status, view=view, seats=seats, trouble=None, catching_up=())
    if lobby:
        members = tuple(member._replace(me=False, new_key=False) for member in lobby.members)
        proposals = tuple(proposal._replace(mine=False, asks_me=False) for proposal in lobby.proposals)
        lobby = lobby._replace(members=members, proposals=proposals, code=None if lobby.code is None else "")
    return Snapshot(snapshot.phase, lobby=lobby, game=status, clock_left_s=snapshot.clock_left_s)


def frame(snapshot: Snapshot) -> Data:
    public = as_spectator(snapshot)
    status, lobby = public.game, public.lobby
    shown: Data = {"headline": "Looking for the table…", "moments": [], "ended": public.phase == "ended"}
    if lobby:
        shown |= _evening(lobby)
    if status:
        shown |= _game(public, status)
    if lobby and _is_between_games(status):
        awaited = "The game is starting." if lobby.playing else evening.awaited(lobby)
        upcoming = " ".join([awaited, f"Next: {settings_summary(lobby)}.", *evening.cautions(lobby)])
        shown |= {"between": True, "next": "" if public.phase == "ended" else upcoming}
    return shown | {"moments": list(_moments(public))}


def _is_between_games(status: GameStatus | None) -> bool:
    return status is None or status.result is not None


def _evening(lobby: Lobby) -> Data:
    game = lobby.settings.game
    return {
        "title": title_of(game),
        "table": lobby.table,
        "rules": rules_in_force(lobby.settings.variant),
        "headline": lobby.table,
        "pitch": GAME_TEXTS[game].pitch,
        "invitation": [marked(line) for line in _invitation(lobby)],
        "members": [(member.name, ", ".join(member_notes(member, lobby))) for member in lobby.members],
        "seats": lobby.seats,
        "match": match_state(lobby) if lobby.games_played or lobby.settings.first_to else "",
        "stakes": "Match point" if is_match_point(lobby) else "",
        "score": ranked(lobby) if lobby.match_games else [],
    }


def _invitation(lobby: Lobby) -> list[Text]:
    if lobby.offline:
        return []
    by_name = [
        Span("Friends run "),
        Span("dealerless", "accent"),
        Span(" and pick "),
        Span(lobby.table, "accent"),
    ]
    # A spectator has no address to give out, and so no invitation of their own.
    lines = invitation(lobby)[:2] or [by_name]
    return lines if lobby.code is None else [*lines, PRIVATE]


def _game(public: Snapshot, status: GameStatus) -> Data:
    scene = _scene(public, status)
    history = scene.view.history
    recent = (told(scene, history, at) for at in range(max(0, len(history) - 3 * MAX_LINES), len(history)))
    alert = alerts.alert(status, scene.names, "", "")
    return {
        "game": status.game_id.hex()[:16],
        "title": status.view.game.title,
        "rules": rules_in_force(status.view.variant),
        "headline": _headline(status, scene),
        "clock": evening.clock_face(public),
        "alert": _warnings(status, scene) or (alert.what if alert else ""),
        "position": position(scene, _doubt(status)),
        "lines": [marked(line) for line in recent if line][-MAX_LINES:],
    }


def _scene(public: Snapshot, status: GameStatus) -> Scene:
    scene = scene_of(status, sort="rank", ascii=False)
    shuffled = {} if scene.turn else dict.fromkeys(status.shuffled_by, "✓ shuffled")
    return replace(
        scene, notes={**shuffled, **dict.fromkeys(evening.stand_ins(public), "bot plays"), **scene.notes}
    )


def _doubt(status: GameStatus) -> str:
    if status.rival_winners is not None:
        return "disputed"
    if not (status.result and status.result.final):
        return "provisional"
    if any(seat.cheat for seat in status.seats):
        return CHEAT
    return WARNED if status.warnings else ""


def _warnings(status: GameStatus, scene: Scene) -> str:
    return " ".join(filter(None, (alerts.standing(status, scene.names), *status.warnings)))


def _headline(status: GameStatus, scene: Scene) -> str:
    if status.result:
        return result_headline(status, scene.names) + (f" ({word})" if (word := _doubt(status)) else "")
    if scene.turn is None:
        return "Everyone shuffles the deck…"
    seat = scene.turn.seat if scene.chooser is None else scene.chooser
    return f"{scene.names[seat or 0]} to play"


def _moments(public: Snapshot) -> Iterator[Data]:
    """The moments that the page announces. Its script shows each once, by its `key`, in this order."""
    status, lobby = public.game, public.lobby
    game = status.game_id.hex()[:16] if status else ""
    if status:
        scene, spread = _scene(public, status), SPREADS[status.view.game.name](status.view)
        if status.result:
            hand = spread.places[status.result.winners[0]].remark.rstrip("!") if spread.best else ""
            yield {
                "key": f"{game} result",
                "kind": "result",
                "title": result_headline(status, scene.names),
                "detail": f"{scene.ending().rstrip('.')}: {hand}." if hand else scene.ending(),
                "cards": cards.spelled(spread.best),
                "doubt": _warnings(status, scene),
            }
        elif spread.banner:
            yield {
                "key": f"{game} {spread.banner.since}",
                "kind": "call",
                "title": spread.banner.title,
                "detail": f"{scene.names[spread.banner.caller]} declares it.",
            }
    if lobby and lobby.champions and _is_between_games(status):
        yield {
            "key": f"{game} match",
            "kind": "champion",
            "title": listed(lobby.champions),
            "detail": match_state(lobby),
            "doubt": _warnings(status, _scene(public, status)) if status else "",
            "score": ranked(lobby),
        }
