"""The typed commands that work in any game, whether it is live or for practice."""

from cli.plain.typed import TypedCommand, by_name, choice, lobby_of
from cli.plain.visit import PlainVisit
from cli.present.assistance import HINTS_OFF, hints_allowed
from cli.present.games import primer, text_of
from cli.present.hint import hint_line
from cli.present.score import match_state, score_line
from engine.games import GAMES
from engine.notation import rules_text
from engine.variants.model import Variant
from p2p.client.commands import TakeHint


def _table(visit: PlainVisit, _: str) -> None:
    if status := visit.snapshot.game:
        visit.narrator.tell_table(status)
    if not status or status.result:
        tell_seats(visit, "")


def tell_seats(visit: PlainVisit, _: str) -> None:
    lobby = lobby_of(visit)
    visit.narrator.tell_seats(lobby)
    if lobby.games_played:
        visit.write(f"{match_state(lobby)}: {score_line(lobby)}.")


def _hint(visit: PlainVisit, _: str) -> None:
    if not hints_allowed(visit.snapshot):
        raise ValueError(HINTS_OFF)
    status = choice(visit)
    visit.session.send(TakeHint(status.position))
    visit.write(hint_line(visit.narrator.scene(status)))


def _variant(visit: PlainVisit) -> Variant:
    return visit.snapshot.game.view.variant if visit.snapshot.game else lobby_of(visit).settings.variant


def _rules(visit: PlainVisit, which: str) -> None:
    status, variant = visit.snapshot.game, _variant(visit)
    if which or not primer(variant):
        visit.write(rules_text(GAMES[variant.game], variant))
        return
    now = visit.narrator.scene(status).rules_now() if status else []
    visit.write(*primer(variant), *now)


def _hands(visit: PlainVisit, _: str) -> None:
    status = visit.snapshot.game
    scene = visit.narrator.scene(status) if status else None
    variant = _variant(visit)
    visit.write(*text_of(variant.game).hands_chart(variant, scene if scene and scene.turn else None))


def _sort(visit: PlainVisit, _: str) -> None:
    visit.write(visit.narrator.preferences.change_sort())


GAME_COMMANDS = by_name(
    TypedCommand("table", "show the table and your hand, or the seats", _table),
    TypedCommand(
        "moves", "list all your moves", lambda visit, _: visit.narrator.tell_moves(choice(visit), None)
    ),
    TypedCommand("hint", "ask the expert bot, and why", _hint),
    TypedCommand("rules [all]", "how to play", _rules),
    TypedCommand("hands", "list the poker hands, best first", _hands),
    TypedCommand("sort", "order your hand by rank or by suit", _sort),
    TypedCommand("quit", "leave", lambda visit, _: visit.leave()),
)
