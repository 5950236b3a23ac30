"""Turning a session's snapshots into events: the lines of `--json`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from cli.present import assistance
from engine.phrases import listed, who_won
from p2p.client.changes import Changes
from p2p.client.model import GameStatus, Lobby, Snapshot

JsonLine = Mapping[str, Any]


class Events:
    """A result is held back until the log is complete, or nothing more will be added here."""

    def __init__(self, emit: Callable[[JsonLine], None], *, plays: bool) -> None:
        self._emit, self._plays = emit, plays
        self._told_match: JsonLine = {}
        self._due: Snapshot | None = None
        """The latest snapshot with a result, until that is reported."""

    def __call__(self, changes: Changes) -> None:
        snapshot, status = changes.after, changes.after.game
        if status is None or changes.new_game:
            self._report()
        # A latecomer who has no seat in this game reports nothing of it.
        if status and (not self._plays or any(seat.local for seat in status.seats)):
            self._follow(changes, status)
        if snapshot.phase == "ended":
            self._report()
            self._report_match(snapshot.lobby)

    def _follow(self, changes: Changes, status: GameStatus) -> None:
        for turn in changes.turns:
            self._emit({"event": "turn", "turn": turn.number, "player": status.seats[turn.seat or 0].name})
        if changes.game_ended or self._due:
            self._due = changes.after if status.result else None  # A drop can set a result aside.
        if status.closed:
            self._report()

    def _report(self) -> None:
        due, self._due = self._due, None
        if due and (status := due.game) and status.result:
            names = [seat.name for seat in status.seats]
            winners = [names[seat] for seat in status.result.winners]
            line = result(status.view.game.name, names, winners, status.result.head, due.log)
            doubts = standing([names[seat] for seat in status.result.unconfirmed], status.result.disputed)
            self._told_match = _match(due.lobby)
            self._emit({**line, **doubts, **assistance.counts(due), **self._told_match})

    def _report_match(self, lobby: Lobby | None) -> None:
        """Report the end of the match to a seat that did not play in its last game."""
        if lobby and lobby.champions and not self._told_match.get("champions"):
            self._emit({"event": "match", **_match(lobby)})


def result(
    game: str, players: Sequence[str], winners: Sequence[str], head: bytes, log: Path | None
) -> JsonLine:
    return {
        "event": "result",
        "winners": list(winners),
        "head": head.hex(),
        "log": str(log) if log else None,
        "game": game,
        "players": list(players),
    }


def standing(unconfirmed: Sequence[str], disputed: bool) -> JsonLine:
    return {"final": not unconfirmed, "unconfirmed": list(unconfirmed), "disputed": disputed}


def in_words(line: JsonLine) -> str:
    """A result, for people."""
    text = [who_won(range(len(line["winners"])), past=True).plain(line["winners"]) + "."]
    if line.get("unconfirmed"):
        word = "DISPUTED" if line["disputed"] else "provisional"
        text.append(f"That is {word}: not acknowledged by {listed(line['unconfirmed'])}.")
    if helped := assistance.in_words(line.get("hints", {}), line.get("bot_moves", {})):
        text.append(f"Help: {helped}")
    if "score" in line:
        text.append("Score: " + ", ".join(f"{wins} for {name}" for name, wins in line["score"].items()) + ".")
    if line.get("champions"):
        text.append(f"The match goes to {listed(line['champions'])}.")
    return "\n".join([" ".join(text), f"Head: {line['head']}", f"Log:  {line['log']}"])


def _match(lobby: Lobby | None) -> JsonLine:
    if lobby is None or (lobby.settings.first_to is None and lobby.games_played < 2):
        return {}
    return {"score": dict(lobby.score), "champions": list(lobby.champions)}
