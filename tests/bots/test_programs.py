"""Naming a user's bot, starting it, giving it time, and ending it with all that it started."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from cli import arguments
from cli.lineup import read_bots
from cli.main import main
from p2p.client import bot_process, process_tree, user_bot
from p2p.client.bot_process import BotFailure, BotProcess
from p2p.errors import UserError
from tests.support.positions import NAMES, pokeruno_turn
from tests.support.user_bots import all_ended, eventually, posix, script

ANSWER = """input(); print('{"move": "5h@5 full-house"}')"""
COMMA = "\N{FULLWIDTH COMMA}"


def wide(text):
    return "".join(chr(ord(char) + 0xFEE0) for char in text)


def ask(process):
    return process.choose(pokeruno_turn("2s 2h 5d 5c Th", "5h 9d 9c", "6d").view(0), NAMES)


def running(text, time_s=None):
    return BotProcess(user_bot.user_bot(str(text)).given(time_s), at_table=True)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "O'Neil").mkdir()
    names = [
        "easy bot.py",
        "bot.py",
        "a,b.py",
        f"a{COMMA}b.py",
        "O'Neil/a.py",
        "O'Neil/b.py",
        f"{wide('b')}.py",
    ]
    for name in [*names, "run.exe", "O'Neil/my run.exe"]:
        (tmp_path / name).touch(0o755)


@pytest.mark.parametrize(
    ("typed", "bots"),
    [
        ("easy bot.py,normal", ["easy bot.py", "normal"]),
        ("hard bot.py", ["hard", "bot.py"]),
        ("Easy normal,, hard", ["easy", "normal", "hard"]),
        ("O'Neil/a.py,O'Neil/b.py", ["O'Neil/a.py", "O'Neil/b.py"]),
        ("""'a,b.py', "a,b.py",a,b.py""", ["a,b.py"] * 3),
        (f"easy{COMMA}{wide('NORMAL')}\N{IDEOGRAPHIC COMMA}hard", ["easy", "normal", "hard"]),
        (f"a{COMMA}b.py{COMMA}easy", [f"a{COMMA}b.py", "easy"]),
        (f"{wide('b')}.py,{wide('bot.py')}", [f"{wide('b')}.py", "bot.py"]),
        ("exec:run.exe O'Neil/a.py,exec:run.exe O'Neil/b.py", ["run.exe|O'Neil/a.py", "run.exe|O'Neil/b.py"]),
        ("exec:O'Neil/my run.exe,easy", ["O'Neil/my run.exe", "easy"]),
        ("easy exec:run.exe 'x, y' --z=\"1,2\",hard", ["easy", "run.exe|x, y|--z=1,2", "hard"]),
        (f"{wide('exec:')}run.exe x{COMMA}y{COMMA}easy", [f"run.exe|x{COMMA}y", "easy"]),
    ],
)
def test_a_path_is_a_path_and_a_level_is_folded(files, typed, bots):
    def shown(bot):
        words = bot.command[2:] if bot.command[0] == sys.executable else bot.command
        return "|".join([Path(os.path.relpath(words[0])).as_posix(), *words[1:]])

    assert [bot if isinstance(bot, str) else shown(bot) for bot in read_bots(typed)] == bots


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("easy gone.py,normal", "no file easy gone.py"),
        ("easy nromal", "no bot called 'nromal'"),
        ("exec:run.exe x,esay", "no bot called 'esay'"),
        ("exec:run.exe 'x,easy", "quotation mark"),
        ("exec:.", "is a folder"),
        ("easy," * 500, "more than 100 commas"),
    ],
)
def test_a_list_that_names_no_bots_says_why(files, typed, cause):
    with pytest.raises(UserError, match=cause):
        read_bots(typed)


def test_windows_finds_a_program_by_its_suffix_and_takes_no_other_file_for_one(files, monkeypatch):
    monkeypatch.setattr(user_bot, "WINDOWS", True)
    monkeypatch.setattr(shutil, "which", lambda path: path if os.path.exists(path) else None)  # As in 3.11.
    assert user_bot.user_bot("exec:./run").command == ("./run.exe",)
    with pytest.raises(UserError, match="is a file, but no command"):
        user_bot.user_bot("exec:./bot.py")


@posix
@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (b"#!/bin/sh\r\n", "Windows line ending"),
        (b"#!/usr/bin/env sh\r\n", "Windows line ending"),
        (b"\xef\xbb\xbf#!/bin/sh\n", "byte order mark"),
        (b"#!/no/such/python -u\n", "names /no/such/python, which does not exist"),
        (b"echo hello\n", "no #! line"),
        (b"MZ\0\0", "started: exec format error"),
        (b"#!/bin/sh\nexit 3\n", r"exit code 3\.$"),
    ],
)
def test_a_launch_error_names_its_cause(tmp_path, start, cause):
    (tmp_path / "bot").touch(0o755)
    (tmp_path / "bot").write_bytes(start)
    with pytest.raises(BotFailure, match=cause):
        ask(running(f"exec:{tmp_path / 'bot'}"))


@posix
def test_a_bots_end_is_noticed_though_a_child_holds_its_output(tmp_path):
    body = "subprocess.Popen(['sleep', '600']); input(); sys.exit(4)"
    with pytest.raises(BotFailure, match="exit code 4"):
        ask(running(script(tmp_path, body), 100))


@posix
@pytest.mark.parametrize("leaving", ["process_group=0", "start_new_session=True"])
def test_a_child_that_leaves_the_bots_group_ends_with_it(tmp_path, leaving):
    inner = [sys.executable, "-u", str(script(tmp_path, f"{ANSWER}; time.sleep(60)"))]
    wrapper = f"import subprocess, time; subprocess.Popen({inner}, {leaving}); time.sleep(60)"
    process = running(f"exec:{shlex.join([sys.executable, '-c', wrapper])}")
    ask(process)
    process.bot = user_bot.UserBot("", (), exit_s=0)
    assert process.close(), "it had to be killed"
    eventually(lambda: all_ended(tmp_path))


@posix
def test_a_bot_has_time_to_save_as_it_exits_and_may_print_meanwhile(tmp_path, monkeypatch):
    monkeypatch.setattr(bot_process, "MOMENT_S", 0.01)
    saves = "sys.stdin.read(); print('x\\n' * 99_999); time.sleep(0.3); open(__file__ + '.saved', 'w')"
    process = running(script(tmp_path, f"{ANSWER}; {saves}"), 60)
    ask(process)
    assert not process.close() and (tmp_path / "my bot.py.saved").exists()


def test_bot_time_reaches_each_users_bot_at_a_table(files):
    parser = argparse.ArgumentParser()
    arguments.add_terms(parser, bots=1)
    arguments.add_player(parser)
    typed = f"pokeruno --bot 2 --level bot.py --auto bot.py --bot-time {wide('45')}"
    options = arguments.player(args := parser.parse_args(typed.split()))
    assert (options.auto_program.answer_s, options.level_program.exit_s, args.bots) == (45, 45, 2)
    with pytest.raises(SystemExit):
        parser.parse_args(["pokeruno", "--bot-time", "0"])


@posix
def test_bot_time_reaches_simulate(capsys, tmp_path):
    bots = f"{script(tmp_path, 'sys.stdin.read()')},easy"
    assert main(["simulate", "pokeruno", "--bots", bots, "--bot-time", "0.2"]) == 1
    assert "It said nothing for 0.2 s" in capsys.readouterr().err


def test_on_windows_a_bot_is_in_a_job_before_it_runs_and_gets_none_of_the_games_libraries(monkeypatch):
    """Only the order of the calls can be checked on another system."""
    system = mock.Mock()
    system.windll.kernel32.CreateJobObjectW.return_value = system.winapi.OpenProcess.return_value = 7
    source, module = Path(process_tree.__file__).read_text(encoding="utf-8"), {}
    with monkeypatch.context() as patch:
        patch.setattr("ctypes.windll", system.windll, raising=False)
        patch.setitem(sys.modules, "_winapi", system.winapi)
        patch.setattr(subprocess, "Popen", system.Popen)
        patch.setattr("p2p.workers.NO_CTRL_C", 0x200)
        for name, value in {"platform": "win32", "frozen": True, "_MEIPASS": "unpacked"}.items():
            patch.setattr(sys, name, value, raising=False)
        exec(source, module)
        module["ProcessTree"](["bot.exe"], capture_errors=False).wait()
    assert [name.split(".")[-1] for name, *_ in system.mock_calls if "Handle" not in name] == [
        *("SetDllDirectoryW", "Popen", "SetDllDirectoryW", "CreateJobObjectW", "OpenProcess"),
        *("AssignProcessToJobObject", "NtResumeProcess", "wait", "TerminateJobObject"),
    ]
    assert system.windll.kernel32.SetDllDirectoryW.mock_calls == [mock.call(None), mock.call("unpacked")]
    assert system.Popen.call_args.kwargs["creationflags"] == 0x204
