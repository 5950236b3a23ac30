"""Users' bots at real tables, in the real program."""

import signal

import trio

from p2p.client.bots import BotDriver
from p2p.client.plans import Options
from p2p.client.seated_programs import SeatedPrograms
from tests.support.positions import pokeruno_turn
from tests.support.processes import AUTO, agreed
from tests.support.sitting import seats_and_terms
from tests.support.user_bots import all_ended, eventually, noted, posix, script

FIRST_MOVE = """
import json
for line in sys.stdin:
    message = json.loads(line)
    with open(__file__ + ".heard", "a") as heard:
        print(os.getpid(), message["you"], message["event"], file=heard)
    if message["event"] == "choose":
        print(json.dumps(max(message["moves"], key=lambda move: move.get("wins"))))
"""


@posix
def test_a_match_with_a_users_bot_on_each_side_and_a_guest_on_release_1(start, release1, tmp_path):
    bot = script(tmp_path, FIRST_MOVE)
    own = "--auto", bot, "--bots", 1, "--level", bot, "--players", 3, "--first-to", 2
    ann = start("host", "pokeruno", "--port", 0, "--name", "Ann", "--json", *own)
    bob = start("join", ann.address(), "--name", "Bob", *AUTO, home=tmp_path / "bob", tree=release1)
    report = agreed(ann, bob)
    assert [player.bot for player in report.terms.players] == [False, True, False]
    assert "<Ann> (A bot plays this seat.)" in bob.text["err"] and "failed" not in ann.text["err"]

    games = sum(line["event"] == "result" for line in ann.lines())
    heard = [line.split() for line in (tmp_path / "my bot.py.heard").read_text().splitlines()]
    assert sorted(name for _, name, kind in heard if kind == "result") == ["Ann"] * games + ["Bot"] * games
    assert len({pid for pid, *_ in heard}) == 2 and games >= 2
    stored = [file for home in ("home", "bob") for file in (tmp_path / home).rglob("*") if file.is_file()]
    assert stored and not any(b"my bot" in file.read_bytes() for file in stored)
    eventually(lambda: all_ended(tmp_path))


@posix
def test_a_built_in_bot_finishes_for_one_that_is_gone_or_fails(start, tmp_path):
    stalls = script(tmp_path, "time.sleep(60)")
    ann = start("play", "pokeruno", "--level", stalls, "--first", "Bot", *AUTO)
    eventually(lambda: noted(tmp_path))
    ann.popen.send_signal(signal.SIGTERM)
    assert ann.exit_code() == 128 + signal.SIGTERM
    eventually(lambda: all_ended(tmp_path))

    (seat,) = (tmp_path / "home" / "seats").glob("*.keys")
    assert b"my bot" not in seat.read_bytes()
    again = start("resume", "--json", "--auto", script(tmp_path, "input(); print('?')"))
    assert agreed(again).winners
    said = again.text["err"]
    assert "The program that played for Bot is not here." in said and len(noted(tmp_path)) == 4
    assert 'It was asked "play"' in said and "It said: ?" in said and said.count("bot plays on for") == 1
    eventually(lambda: all_ended(tmp_path))


async def test_a_level_that_names_a_program_is_never_run(nursery, tmp_path):
    """Levels are strings that peers and stored files supply."""
    played, level = trio.Event(), f"exec:touch {tmp_path / 'ran'}"
    _, terms = seats_and_terms()
    driver = BotDriver(nursery, 0, lambda play: played.set(), terms, SeatedPrograms(Options("Ann"), print))
    driver.consider(level, pokeruno_turn("2s 2h 5d 5c Th", "5h 9d", "6d").view(0), (0, 0))
    await played.wait()
    assert not (tmp_path / "ran").exists()
