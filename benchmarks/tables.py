"""Real players, each a process, over loopback. A time ends when the snapshot reaches the screen's thread."""

import multiprocessing
import queue
import random
import socket
import threading
import time
from statistics import quantiles
from typing import NamedTuple

from benchmarks.unit import Sample, unit_s
from cli.web.live import ShowableSession
from engine import bots
from p2p.client.commands import Leave, Play, Rematch, Start
from p2p.client.model import TableSettings
from p2p.client.plans import Host, Join, Options

THINK_S = 0.15
PAUSE_S = 1.0
PATIENCE_S = 120


class Mark(NamedTuple):
    at_s: float
    player: int
    game: int
    what: str
    step: int = 0
    holds_cards: bool = False
    unit_s: float = 0
    """Taken just before a command is sent."""
    events: int = 0


def measure():
    marks = evening("pokeruno", 2, 11)
    yield "last player ready to hands on screen, 2 players", list(_deals(marks))
    yield "the same, 4 players on this one machine", list(_deals(evening("pokeruno", 4, 5)))
    time_s, units = (quantiles(column, n=20)[-1] for column in zip(*moves(marks), strict=True))
    yield "a move to the other player, 95th percentile", f"{units:,.0f} u, {time_s * 1000:.0f} ms"
    yield "a two-player search and its reshuffle", list(_searches(evening("dvorak", 2, 6)))


def evening(game, players, games, links=None):
    """With `links`, the opener serves the live page, and puts its link in that queue."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    plans = [Host(TableSettings(game), players, port=port), *[Join(f"127.0.0.1:{port}")] * (players - 1)]
    with multiprocessing.get_context("spawn").Pool(players) as pool:
        played = pool.starmap(
            _player, [(index, plan, players, games, links) for index, plan in enumerate(plans)], 1
        )
    return sorted(mark for marks in played for mark in marks)


def _player(index, plan, players, games, links):
    time.sleep(PAUSE_S * (index > 0))
    snapshots, marks, done, game_ids = queue.Queue(), [], set(), []
    session = ShowableSession(
        plan, Options(f"Player {index}"), lambda it: snapshots.put((time.monotonic(), it))
    )
    if links and index == 0:
        links.put(session.show().link)
    thread = threading.Thread(target=session.run)
    thread.start()

    def once(key, wait_s, what, command, step=0):
        if key not in done:
            done.add(key)
            time.sleep(wait_s)
            game, unit = len(game_ids) + (what == "ready"), unit_s()
            marks.append(Mark(time.monotonic(), index, game, what, step, unit_s=unit))
            session.send(command)

    try:
        while True:
            at_s, snapshot = snapshots.get(timeout=PATIENCE_S)
            assert snapshot.phase != "ended", snapshot.error
            if (game := snapshot.game) is None:
                if index == 0 and snapshot.lobby and len(snapshot.lobby.members) == players:
                    once("start", PAUSE_S, "ready", Start())
                continue
            game_ids += [game.game_id] * (game.game_id not in game_ids)
            step = game.position[1]
            marks.append(
                Mark(
                    at_s,
                    index,
                    len(game_ids),
                    game.task,
                    step,
                    bool(game.view.hand),
                    events=len(game.view.history),
                )
            )
            if game.view.choice:
                move = bots.choose("normal", game.view, random.Random(step))
                once((game.game_id, step), THINK_S, "moved", Play(move, game.position), step)
            elif game.closed and len(game_ids) == games:
                return marks
            elif game.closed:
                once(game.game_id, PAUSE_S, "ready", Rematch())
    finally:
        session.send(Leave())
        thread.join()


def _games(marks):
    for game in {mark.game for mark in marks}:
        yield [mark for mark in marks if mark.game == game]


def _when_all(marks, reached):
    """The time by which every player has seen something."""
    players = {mark.player for mark in marks}
    return max(next(m.at_s for m in marks if m.player == player and reached(m)) for player in players)


def _deals(marks):
    for game in _games(marks):
        last = max(mark for mark in game if mark.what == "ready")
        yield Sample.of(_when_all(game, lambda m: m.holds_cards) - last.at_s, last.unit_s)


def moves(marks):
    for game in _games(marks):
        for move in (mark for mark in game if mark.what == "moved"):
            seen_s = _when_all(game, lambda m, move=move: m.step > move.step)
            yield Sample.of(seen_s - move.at_s, move.unit_s)


def _searches(marks):
    """From the move that starts a search to the end of the shuffle after it, less the searcher's thinking."""
    for game in _games(marks):
        tasks = {mark.step: mark.what for mark in game if mark.what not in ("moved", "ready")}
        moved = {mark.step: mark for mark in game if mark.what == "moved"}
        for step in tasks:
            if tasks[step] == "search" and tasks.get(step + 2) == "shuffle" and step - 1 in moved:
                pick = moved[step + 1]
                shown_s = next(m.at_s for m in game if m.player == pick.player and m.step == step + 1)
                end_s = _when_all(game, lambda m, step=step: m.step >= step + 4)
                yield Sample.of(end_s - moved[step - 1].at_s - (pick.at_s - shown_s), pick.unit_s)
