"""Sentences about how a game ended and how the match stands."""

from collections.abc import Sequence

from cli.present.alerts import standing
from cli.present.lobby import own_member
from engine.phrases import count_of, listed, who_won
from p2p.client.model import GameStatus, Lobby, Snapshot


def result_headline(status: GameStatus, names: Sequence[str]) -> str:
    assert status.result
    winners, me = status.result.winners, status.view.seat
    return who_won(winners, you=me).plain(names) + "!" * (winners == (me,))


def match_state(lobby: Lobby) -> str:
    doubt = f" ({lobby.provisional} provisional)" * bool(lobby.provisional)
    if lobby.champions:
        return f"{listed(lobby.champions)} {'share' if lobby.champions[1:] else 'wins'} the match{doubt}"
    goal = f", first to {lobby.settings.first_to}" if lobby.settings.first_to else ""
    if not lobby.match_games:
        return f"A new match{goal}" if goal else "A new score"
    if lobby.settings.first_to and any(wins >= lobby.settings.first_to for _, wins in lobby.score):
        goal = ", a tie, so a decider follows"
    return f"After {count_of(lobby.match_games, 'game')}{doubt}{goal}"


def score_line(lobby: Lobby) -> str:
    return ", ".join(f"{name} ({wins})" for name, wins in sorted(lobby.score, key=lambda row: -row[1]))


def saved_match(lobby: Lobby | None) -> list[str]:
    """A line for someone who leaves between the games of a match."""
    if lobby and own_member(lobby) and lobby.settings.first_to and lobby.match_games and not lobby.champions:
        return [f"The match is saved, at {score_line(lobby)}. To go on with it: dealerless resume"]
    return []


def farewell(snapshot: Snapshot, *, resigned: bool) -> list[str]:
    """What stays in the terminal after a game."""
    status = snapshot.game
    if status is None:
        return saved_match(snapshot.lobby)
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
        *saved_match(snapshot.lobby),
    ]
