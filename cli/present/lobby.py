"""Sentences about finding a table and waiting at it, and the questions that front ends ask of a lobby."""

from cli.present.text import Span, Spans, Text
from engine.games import GAMES
from p2p.client.model import FoundTable, Join, Line, Lobby, Member, Plan, Resume, Snapshot

ASK_CODE = "Type the words that the table's lobby shows."


def game_title(game: str) -> str:
    return GAMES[game].title if game in GAMES else game


def table_summary(found: FoundTable) -> str:
    table = found.banner
    state = "playing" if table.playing else f"{table.seated} of {table.seats}"
    return f"{game_title(table.game)}, {state}{', private' * table.private}"


def search_status(plan: Plan, snapshot: Snapshot) -> str:
    if snapshot.needs_code:
        return "This table is private, and needs its code."
    if snapshot.phase == "searching":
        return "Which table?" if len(snapshot.nearby) > 1 else "Looking for a table on this network…"
    if isinstance(plan, Resume):
        return "Checking the saved game…"
    return "Connecting…" if isinstance(plan, Join) else "Setting up the table…"


def settings_summary(lobby: Lobby) -> str:
    extras = [f"first to {lobby.settings.first_to}"] * bool(lobby.settings.first_to)
    extras += [f"{lobby.first} starts"] * bool(lobby.first)
    return ", ".join(
        [
            game_title(lobby.settings.game),
            *(f"house rule {rule}" for rule in lobby.settings.house_rules),
            *extras,
        ]
    )


def invitation(lobby: Lobby) -> list[Text]:
    """What to read out to friends."""
    lines: list[Text] = []
    if lobby.addresses:
        first, *others = lobby.addresses
        first = f'"{first}"' if "[" in first else first  # zsh would read IPv6's brackets as a pattern.
        lines += [
            [
                Span("Friends run "),
                Span("dealerless", "accent"),
                Span(" and pick "),
                Span(lobby.table, "accent"),
            ],
            [Span("Not in their list? "), Span(f"dealerless join {first}", "accent")],
        ]
        if others:
            lines.append([Span(f"Other addresses: {', '.join(others[:2])}", "quiet")])
    if lobby.code:
        lines.append([Span("The code to read out: "), Span(lobby.code, "accent")])
    return lines


def member_notes(member: Member, lobby: Lobby) -> list[str]:
    notes = {
        "new key!": member.new_key,
        "you": member.me,
        "away": not member.connected,
        "not ready": member.connected and not member.ready and lobby.games_played,
        "opener": member.opener,
        f"{member.bot} bot": member.bot,
    }
    return [note for note, applies in notes.items() if applies]


def lobby_wait(lobby: Lobby) -> str:
    opener = next((member for member in lobby.members if member.opener), None)
    if opener and not opener.me:
        return f"Waiting for {opener.name} to start{' the next game' * bool(lobby.games_played)}."
    game = GAMES[lobby.settings.game]
    if sum(member.ready and member.connected for member in lobby.members) > game.max_players:
        return f"{game.title} is for {game.max_players} at most."
    return "Waiting for a friend to join. Or add a bot."


def chat_line(line: Line) -> Spans:
    if line.kind == "chat":
        return [Span(f"{line.name}: ", "chat strong"), Span(line.text, "chat")]
    return [Span(line.text, "quiet" if line.kind == "notice" else "accent")]


def own_member(lobby: Lobby | None) -> Member | None:
    return next((member for member in lobby.members if member.me), None) if lobby else None


def may_start(lobby: Lobby) -> bool:
    me, game = own_member(lobby), GAMES[lobby.settings.game]
    ready = sum(member.connected and (member.ready or member.me) for member in lobby.members)
    return me is not None and me.opener and ready >= game.min_players
