"""Sentences about how a game ended and how the match stands."""

from collections.abc import Sequence

from cli.present.alerts import standing
from engine.phrases import count_of, listed
from p2p.client.model import GameStatus, Lobby, Snapshot


def result_headline(status: GameStatus, names: Sequence[str]) -> str:
    assert status.result
    winners, me = status.result.winners, status.view.seat
    if len(winners) > 1:
        people = ["You"] * (me in winners) + [names[seat] for seat in winners if seat != me]
        return f"{listed(people)} share the win"
    return "Nobody wins" if not winners else "You win!" if me in winners else f"{names[winners[0]]} wins"


def match_state(lobby: Lobby) -> str:
    if lobby.champions:
        return f"{listed(lobby.champions)} {'share' if lobby.champions[1:] else 'wins'} the match"
    goal = f", first to {lobby.settings.first_to}" if lobby.settings.first_to else ""
    return f"After {count_of(lobby.match_games, 'game')}{goal}"


def score_line(lobby: Lobby) -> str:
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
        first = result_headline(status, [seat.name for seat in status.seats]).rstrip("!") + "."
        first = f"{first} {standing(status, [seat.name for seat in status.seats])}".rstrip()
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


def who_won(winners: Sequence[str]) -> str:
    if len(winners) > 1:
        return f"{listed(winners)} share the win."
    return f"{winners[0]} won." if winners else "Nobody won."
