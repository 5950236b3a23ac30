"""Sentences about how a game ended and how the match stands."""

from collections.abc import Sequence

from cli.present.alerts import standing
from cli.present.lobby import own_member
from cli.present.text import Span, Text, cut
from engine.phrases import count_of, who_won
from p2p.client.model import GameStatus, Lobby, Snapshot

FEW_PLAYERS = 4


def result_headline(status: GameStatus, names: Sequence[str]) -> str:
    assert status.result
    winners, me = status.result.winners, status.view.seat
    return who_won(winners, you=me).plain(names) + "!" * (winners == (me,))


def match_state(lobby: Lobby) -> str:
    doubt = f" ({lobby.provisional} provisional)" if lobby.provisional else ""
    if lobby.champions:
        return _match_won(lobby.champions) + doubt
    goal = f", first to {lobby.settings.first_to}" if lobby.settings.first_to else ""
    if not lobby.match_games:
        return f"A new match{goal}" if goal else "A new score"
    if lobby.settings.first_to and any(wins >= lobby.settings.first_to for _, wins in lobby.score):
        goal = ", a tie, so a decider follows"
    return f"After {count_of(lobby.match_games, 'game')}{doubt}{goal}"


def score_line(lobby: Lobby) -> str:
    return ", ".join(f"{name} ({wins})" for name, wins in ranked(lobby))


def short_score(lobby: Lobby, columns: int) -> str:
    """The score in one line. Names are cut to `columns`, and a big table names only those with a win."""
    rows = ranked(lobby)
    named = [(name, wins) for name, wins in rows if wins or len(rows) <= FEW_PLAYERS]
    parts = [f"{cut(name, columns)} ({wins})" for name, wins in named]
    if len(named) < len(rows):
        parts.append("others (0)" if named else "no wins yet")
    return ", ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)


def ranked(lobby: Lobby) -> list[tuple[str, int]]:
    return sorted(lobby.score, key=lambda row: -row[1])


def is_match_point(lobby: Lobby) -> bool:
    goal, most = lobby.settings.first_to, max((wins for _, wins in lobby.score), default=0)
    return bool(goal and lobby.match_games and not lobby.champions and most + 1 >= goal)


def score_in_brief(lobby: Lobby) -> list[Text]:
    """For a narrow column during a game: the score, and who would take the match by winning this game."""
    goal = lobby.settings.first_to
    if not lobby.match_games or lobby.champions:
        return [f"First to {goal}, game 1"] if goal else []
    score = short_score(lobby, 16 if sum(wins > 0 for _, wins in lobby.score) <= 2 else 7)
    doubt = f"; {lobby.provisional} provisional" if lobby.provisional else ""
    lines: list[Text] = [[Span(f"First to {goal}: " if goal else "Score: ", "quiet"), Span(score + doubt)]]
    most = max((wins for _, wins in lobby.score), default=0)
    if is_match_point(lobby):
        first, *others = (name for name, wins in lobby.score if wins == most)
        lines.append([Span("Match point" if others else f"Match point: {cut(first, 8)}", "accent")])
    return lines


def match_headline(lobby: Lobby) -> str:
    """The headline after the game that ended a match."""
    me = own_member(lobby)
    you = lobby.champions.index(me.name) if me and me.name in lobby.champions else None
    return _match_won(lobby.champions, you) + (", provisionally" if lobby.provisional else "!")


def _match_won(champions: Sequence[str], you: int | None = None) -> str:
    won = who_won(range(len(champions)), you=you).plain(champions)
    return f"{won} of the match" if len(champions) > 1 else f"{won} the match"


def saved_match(lobby: Lobby | None) -> list[str]:
    """A line for someone who leaves between the games of a match."""
    if lobby and own_member(lobby) and lobby.settings.first_to and lobby.match_games and not lobby.champions:
        return [f"The match is saved, at {score_line(lobby)}. To go on with it: dealerless resume"]
    return []


def farewell(snapshot: Snapshot, *, resigned: bool) -> list[str]:
    """What stays in the terminal after a game."""
    kept = (f"The table's new cards are saved. To play them: --variant {name}" for name in snapshot.saved_as)
    return [*_parting_words(snapshot, resigned=resigned), *kept]


def _parting_words(snapshot: Snapshot, *, resigned: bool) -> list[str]:
    status = snapshot.game
    if status is None:
        return saved_match(snapshot.lobby)
    me = status.view.seat
    if status.result:
        names = [seat.name for seat in status.seats]
        first = f"{result_headline(status, names).rstrip('!')}. {standing(status, names)}".rstrip()
    elif resigned:
        first = "You resigned."
    elif me is None or status.seats[me].out:
        first = "You left the table."
    else:
        return ["The game is saved. To go on with it: dealerless resume"]
    return [
        first,
        *(f"Warning: {warning}" for warning in status.warnings),
        *([f"The signed log, for `dealerless verify` or `replay`: {snapshot.log}"] if snapshot.log else []),
        *saved_match(snapshot.lobby),
    ]
