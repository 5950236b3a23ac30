"""Sentences that the full screen and the plain mode share."""

from collections.abc import Sequence

from cli.screens.games import face
from cli.screens.kit.text import Line, Span, Text, cells, in_ascii
from engine.games import GAMES
from engine.phrases import count_of, listed
from p2p.lockstep.status import GameStatus
from p2p.table import model
from p2p.table.model import Host, Join, Lobby, Member, Nearby, Plan, Resume, Snapshot
from p2p.text import distinct, printable

ASK_CODE = "Type the words that the table's lobby shows."
NO_NEXT_GAME = "There is no next game at this table. To play again, open a new one."


def game_title(game: str) -> str:
    return GAMES[game].title if game in GAMES else game


def shown_names(names: Sequence[str], *, ascii: bool) -> tuple[str, ...]:
    """Names that can still be read and told apart when only ASCII can be shown."""
    if not ascii:
        return tuple(map(printable, names))
    shown: list[str] = []
    for number, name in enumerate(names, 1):
        folded = "".join(map(in_ascii, cells(name)))
        shown.append(distinct(folded if folded.strip("? ") else f"Player {number}", shown))
    return tuple(shown)


def nearby(table: Nearby) -> str:
    state = "playing" if table.playing else f"{table.seated} of {table.seats}"
    return f"{game_title(table.game)}, {state}{', private' * table.private}"


def finding(plan: Plan, snapshot: Snapshot) -> str:
    if snapshot.needs_code:
        return "This table is private, and needs its code."
    if snapshot.phase == "searching":
        return "Which table?" if len(snapshot.nearby) > 1 else "Looking for a table on this network…"
    if isinstance(plan, Resume):
        return "Checking the saved game…"
    return "Connecting…" if isinstance(plan, Join) else "Setting up the table…"


def terms(lobby: Lobby) -> str:
    extras = [f"first to {lobby.first_to}"] * bool(lobby.first_to) + [f"{lobby.first} starts"] * bool(
        lobby.first
    )
    return ", ".join([game_title(lobby.game), *(f"house rule {rule}" for rule in lobby.house_rules), *extras])


def invitation(lobby: Lobby) -> list[Text]:
    """What to read out to friends."""
    lines: list[Text] = []
    if lobby.addresses:
        first, *others = lobby.addresses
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
    if not lobby.can_rematch:
        return NO_NEXT_GAME
    if opener and not opener.me:
        return (
            f"Waiting for {opener.name} to start the next game."
            if lobby.games_played
            else f"Waiting for {opener.name} to start."
        )
    game = GAMES[lobby.game]
    if sum(member.ready and member.connected for member in lobby.members) > game.max_players:
        return f"{game.title} is for {game.max_players} at most."
    return "Waiting for a friend to join. Or add a bot."


def said(line: model.Line) -> Line:
    if line.kind == "chat":
        return [Span(f"{line.name}: ", "chat strong"), Span(line.text, "chat")]
    return [Span(line.text, "quiet" if line.kind == "notice" else "accent")]


def primer(game: str, house_rules: Sequence[str]) -> list[Text]:
    rules = [f"House rule: {GAMES[game].house_rules[rule]}" for rule in house_rules]
    return [*face(game).PRIMER, *(["", *rules] if rules else [])]


def verdict(status: GameStatus, names: Sequence[str]) -> str:
    assert status.result
    winners, me = status.result.winners, status.view.seat
    if len(winners) > 1:
        people = ["You"] * (me in winners) + [names[seat] for seat in winners if seat != me]
        return f"{listed(people)} share the win"
    return "Nobody wins" if not winners else "You win!" if me in winners else f"{names[winners[0]]} wins"


def match_state(lobby: Lobby) -> str:
    if lobby.champions:
        return f"{listed(lobby.champions)} {'share' if lobby.champions[1:] else 'wins'} the match"
    goal = f", first to {lobby.first_to}" if lobby.first_to else ""
    return f"After {count_of(lobby.games_played, 'game')}{goal}"


def score(lobby: Lobby) -> str:
    return ", ".join(
        f"{member.name} ({member.wins})" for member in sorted(lobby.members, key=lambda m: -m.wins)
    )


def farewell(snapshot: Snapshot, *, resigned: bool) -> list[str]:
    """What stays in the terminal after a game."""
    status = snapshot.game
    if status is None:
        return []
    me = status.view.seat
    if status.result:
        first = verdict(status, [seat.name for seat in status.seats]).rstrip("!") + "."
    elif resigned:
        first = "You resigned."
    elif me is None or status.seats[me].out:
        first = "You left the table."
    else:
        return ["The game is saved. To go on with it: dealerless resume"]
    return [
        first,
        *([f"The signed log, for `dealerless verify` or `replay`: {snapshot.log}"] if snapshot.log else []),
    ]


def own_member(lobby: Lobby | None) -> Member | None:
    return next((member for member in lobby.members if member.me), None) if lobby else None


def is_offline(plan: Plan) -> bool:
    """Against bots alone, where the first game starts by itself."""
    return isinstance(plan, Host) and plan.offline


def may_start(lobby: Lobby) -> bool:
    me, game = own_member(lobby), GAMES[lobby.game]
    ready = sum(member.connected and (member.ready or member.me) for member in lobby.members)
    return me is not None and me.opener and ready >= game.min_players
