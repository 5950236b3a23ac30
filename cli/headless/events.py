"""Turning a session's snapshots into events: the lines of `--json`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from cli.present.score import who_won
from p2p.lockstep.status import GameStatus
from p2p.table.model import Lobby, Snapshot

JsonLine = Mapping[str, Any]


class Events:
    """A result is held back until the log is complete, or nothing more will be added here."""

    def __init__(self, emit: Callable[[JsonLine], None], *, plays: bool) -> None:
        self._emit, self._plays = emit, plays
        self._game_id: bytes | None = None
        self._told_turn = 0
        self._result: JsonLine | None = None
        self._reported = False

    def __call__(self, snapshot: Snapshot) -> None:
        status = snapshot.game
        if status and self._plays and not any(seat.local for seat in status.seats):
            status = None  # A latecomer is only looking on.
        if status is None or status.game_id != self._game_id:
            self._report()
        if status:
            self._follow(status, snapshot)
        if snapshot.phase == "ended" or (status and status.closed):
            self._report()

    def _follow(self, status: GameStatus, snapshot: Snapshot) -> None:
        names = [seat.name for seat in status.seats]
        turns = [(it.number or 0, it.seat or 0) for it in status.view.history if it.kind == "turn"]
        if status.game_id != self._game_id:
            # A resumed game takes up from the turn that it was in.
            self._game_id, self._reported = status.game_id, False
            self._told_turn = turns[-1][0] - 1 if turns else 0
        for turn, seat in turns:
            if turn > self._told_turn:
                self._told_turn = turn
                self._emit({"event": "turn", "turn": turn, "player": names[seat]})
        if status.result and not self._reported and not self._result:
            winners = [names[seat] for seat in status.result.winners]
            self._result = {
                **result(status.view.game.name, names, winners, status.result.head, snapshot.log),
                **_match(snapshot.lobby),
            }

    def _report(self) -> None:
        line, self._result = self._result, None
        if line:
            self._reported = True
            self._emit(line)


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


def in_words(line: JsonLine) -> str:
    """A result, for people."""
    text = [who_won(line["winners"])]
    if "score" in line:
        text.append("Score: " + ", ".join(f"{wins} for {name}" for name, wins in line["score"].items()) + ".")
    if line.get("champions"):
        text.append(f"The match goes to {' and '.join(line['champions'])}.")
    return "\n".join([" ".join(text), f"Head: {line['head']}", f"Log:  {line['log']}"])


def _match(lobby: Lobby | None) -> JsonLine:
    if lobby is None or (lobby.first_to is None and lobby.games_played < 2):
        return {}
    return {
        "score": {member.name: member.wins for member in lobby.members},
        "champions": list(lobby.champions),
    }
