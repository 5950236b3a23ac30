"""Sentences about finding a table and waiting at it, and the questions that front ends ask of a lobby."""

from cli.present.text import Span, Spans, Text
from engine.changes import full_title
from engine.games import GAMES, title_of
from p2p.client.model import FoundTable, Line, Lobby, Member, Snapshot
from p2p.client.plans import Join, Plan, Resume

ASK_CODE = "Type the words that the table's lobby shows."


def table_summary(found: FoundTable) -> str:
    table = found.banner
    state = "playing" if table.playing else f"{table.seated} of {table.seats}"
    return f"{title_of(table.game)}, {state}{', private' if table.private else ''}"


def search_status(plan: Plan, snapshot: Snapshot) -> str:
    if snapshot.needs_code:
        return "This table is private, and needs its code."
    if snapshot.phase == "searching":
        return "Which table?" if len(snapshot.nearby) > 1 else "Looking for a table on this network…"
    if isinstance(plan, Resume):
        return "Checking the saved game…"
    return "Connecting…" if isinstance(plan, Join) else "Setting up the table…"


def settings_summary(lobby: Lobby) -> str:
    first_to, clock_s = lobby.settings.first_to, lobby.settings.clock_s
    parts = {
        full_title(lobby.settings.variant): True,
        f"first to {first_to}": first_to,
        f"{clock_s} s a choice": clock_s,
        "no hints": not lobby.settings.hints,
        f"{lobby.first} starts": lobby.first,
    }
    return ", ".join(part for part, applies in parts.items() if applies)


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
    is_unready = member.connected and not (member.ready or member.sitting_out or lobby.playing)
    notes = {
        "new key!": member.new_key,
        "you": member.me,
        "has left" if member.has_left else "not here": not member.connected,
        "sits out": member.sitting_out,
        "not ready": is_unready and lobby.games_played,
        "reading the variant": member.connected and member.facts.reading,
        "inventing a card": member.connected and member.facts.writing,
        "a bot plays": member.stand_in,
        "runs the table": member.opener,
        "release 1": member.outdated,
        f"{member.bot} bot": member.bot,
    }
    return [note for note, applies in notes.items() if applies]


def chat_line(line: Line) -> Spans:
    if line.kind == "chat":
        return [Span(f"{line.name}: ", "chat strong"), Span(line.text, "chat")]
    return [Span(line.text, "quiet" if line.kind == "notice" else "accent")]


def own_member(lobby: Lobby | None) -> Member | None:
    return next((member for member in lobby.members if member.me), None) if lobby else None


def may_start(lobby: Lobby) -> bool:
    """Whether the user can start a game. Starting makes them and their bots ready, unless they sit out."""
    if (me := own_member(lobby)) is None or not me.opener or (lobby.wait and lobby.settings.first_to):
        return False
    ready = sum(not me.sitting_out if it.me or it.bot else it.connected and it.ready for it in lobby.members)
    return ready >= GAMES[lobby.settings.game].min_players
