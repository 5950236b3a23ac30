"""Real processes over loopback."""

import contextlib
import os
import signal
import socket
import threading
import uuid

import pytest

from p2p.client.watcher import TableWatcher
from tests.support.processes import AUTO, agreed

HOST = ("host", "pokeruno", "--port", 0, "--name", "Ann", *AUTO)
STALL = ("--pace", 1000)


def test_two_seats_with_one_home_find_each_other_and_play_a_match(start):
    table = uuid.uuid4().hex
    ann = start(*HOST, "--table", table, "--first-to", 2, "--private", "--first", "Ann")
    code = ann.says(r"Its code is: (\S+)")[1].upper().split("-")
    bob = start("join", "--code", *code, table, "--name", "Ann", *AUTO, PYTHONPROFILEIMPORTTIME="1")
    agreed(ann, bob)
    results = [line for line in bob.lines() if line["event"] == "result"]
    assert len({line["log"] for line in results}) == len(results) >= 2
    # The deals are truly random, so a shared win can leave both at the goal, and then they play a decider.
    wins = {"Ann": 0, "Ann 2": 0}
    for line in results:
        wins = {name: won + (name in line["winners"]) for name, won in wins.items()}
        champions = [name for name, won in wins.items() if won >= 2 and won > min(wins.values())]
        assert (line["score"], line["champions"]) == (wins, champions)
        assert bool(champions) == (line is results[-1])
    assert [line["player"] for line in bob.lines() if line.get("turn") == 1][:2] == ["Ann", "Ann 2"]
    assert "zeroconf" in bob.text["err"] and "prompt_toolkit" not in bob.text["err"]


def test_a_killed_seat_is_waited_for_and_resumes_but_only_once(start, tmp_path):
    ann = start(*HOST, "--first", "Bob")
    away = {"home": tmp_path / "bob"}
    bob = start("join", ann.address(), "--name", "Bob", "--log", tmp_path / "bob.log", *AUTO, *STALL, **away)
    bob.says('"turn": 1')
    watcher = start("watch", ann.address(), "--json")
    watcher.says('"turn": 1')
    second = start("resume", *AUTO, **away)
    assert second.exit_code() == 1 and "Another process is playing Bob's seat" in second.text["err"]
    bob.kill()
    ann.says(r"Nothing from Bob for")
    moved = (tmp_path / "bob.log").rename(tmp_path / "moved")
    bob = start("resume", moved, *AUTO, **away)
    agreed(ann, watcher, bob)
    assert ann.lines()[:-1] == bob.lines()[:-1] == watcher.lines()[:-1]
    unknown = {count: {"Ann": None, "Bob": None} for count in ("hints", "bot_moves")}
    assert start("resume", moved, "--json", **away).lines() == [bob.lines()[-1] | unknown]


def test_strangers_who_idle_or_send_garbage_do_not_stop_a_game(start):
    ann = start(*HOST)
    host, port = ann.address().split(":")
    over = threading.Event()

    def pester():
        for count in range(20_000):
            with contextlib.suppress(OSError), socket.create_connection((host, port), timeout=1) as stranger:
                stranger.sendall(b"dealerless 1 1\n" * (count % 20 == 0) + os.urandom(2000))
            if over.wait(0.01):
                return

    with contextlib.ExitStack() as stack:
        for _ in range(100):
            stack.enter_context(socket.create_connection((host, port)))
        stack.callback(over.set)
        threading.Thread(target=pester).start()
        agreed(ann, start("join", f"{host} {port}", *AUTO))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send a child Ctrl-C alone")
def test_ctrl_c_saves_a_game_against_bots_and_resume_finishes_it(start):
    game = start("play", "Pokeruno", "--name", "Ann", *AUTO, *STALL)
    game.says('"turn": 1')
    game.popen.send_signal(signal.SIGINT)
    assert game.exit_code() == 130 and "dealerless resume" in game.text["err"]
    assert start("games", "--json").lines()[0]["resumable"]
    assert agreed(start("resume", *AUTO)).terms.names == ("Ann", "Bot")


def test_a_table_is_listed_only_while_it_answers(start):
    table = uuid.uuid4().hex
    ann = start(*HOST, "--table", table)
    address = ann.address()
    seen = []

    def publish(found):
        ours = [str(it.address) for it in found.nearby if it.banner.table == table]
        if ours and not seen:
            seen.append(ours)
            ann.kill()
        elif seen and not ours:
            seen.append(ours)
            watcher.stop()

    watcher = TableWatcher(None, publish)
    patience = threading.Timer(120, watcher.stop)
    patience.start()
    try:
        watcher.run()
    finally:
        patience.cancel()
    assert seen[:2] == [[address], []]
