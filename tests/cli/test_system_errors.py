"""Whatever the system refuses gets one line and an exit code, never a traceback."""

import errno
import io
import json
import os
import shutil
import subprocess
import sys

import pytest

from cli.main import main
from p2p.api import LogError, read_events, verify_log
from p2p.errors import UserError
from p2p.store import settings
from p2p.store.logs import LogNames
from tests.support.past import past_games
from tests.support.paths import ROOT

SAMPLE = ROOT / "tests/samples/saved-1.log"
AUTO = ["--auto", "easy"]
posix = pytest.mark.skipif(os.name == "nt", reason="it needs a POSIX shell, or a folder deleted while in use")


@posix
@pytest.mark.parametrize(
    ("command", "code", "line"),
    [
        ("rules dvorak >/dev/full", 1, "dealerless: standard output: the disk is full.\n"),
        ("--help >/dev/full", 1, "dealerless: standard output: the disk is full.\n"),
        ("rules dvorak >/dev/full 2>&1", 1, ""),
        ("rules dvorak >&-", 1, "dealerless: Standard output is closed."),
        ("rules chess 2>&-", 2, ""),
        ("replay - <&-", 2, "dealerless: -: "),
    ],
)
def test_a_standard_stream_that_is_full_or_closed(command, code, line):
    if "/dev/full" in command and not os.path.exists("/dev/full"):
        pytest.skip("this system has no /dev/full")
    shell = ["sh", "-c", f'PYTHONUNBUFFERED= "$0" -m cli {command}', sys.executable]
    done = subprocess.run(shell, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (code, "", bool(line)), done.stderr
    assert done.stderr.startswith(line)


def test_a_game_whose_lines_are_lost_to_a_full_disk_is_finished_but_does_not_exit_0(toy, monkeypatch, capsys):
    class Full(io.StringIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("sys.stdout", Full())
    assert main(["play", "pokeruno", "--level", "easy", "--json", *AUTO]) == 1
    assert capsys.readouterr().err.endswith("dealerless: standard output: the disk is full.\n")
    assert past_games()[0].outcome == "finished"


def test_windows_way_of_reporting_a_closed_pipe_ends_the_command_quietly(monkeypatch, capsys):
    class Pipe(io.StringIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("sys.stdout", Pipe())
    assert (main(["rules", "dvorak"]), capsys.readouterr().err) == (141, "")


@pytest.mark.parametrize("command", [["play", "pokeruno", *AUTO, "--log"], ["resume", *AUTO], ["replay"]])
def test_a_name_of_300_characters(command, tmp_path, capsys):
    assert main([*command, str(tmp_path / ("x" * 300))]) in (1, 2)
    assert len(lines := capsys.readouterr().err.splitlines()) == 1
    assert "too long" in lines[0] or os.name == "nt"


@posix
@pytest.mark.parametrize("command", [["play", "pokeruno", *AUTO, "--log"], ["resume", *AUTO], ["replay"]])
def test_a_working_folder_that_has_been_deleted(command, tmp_path, monkeypatch, capsys):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert main([*command, "game.log"]) in (1, 2)
    assert capsys.readouterr().err.endswith("he current folder has been deleted.\n")
    assert verify_log("game.log").status == "unreadable"


def test_a_tilde_that_names_nobody_is_part_of_the_name(tmp_path, monkeypatch, capsys):
    if os.name == "nt":
        pytest.skip("Windows takes any name for a user's")
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, "~game.log")
    assert main(["play", "pokeruno", *AUTO, "--log", "~game.log"]) == 1
    assert main(["resume", "~game.log", *AUTO]) == 1
    first, second = capsys.readouterr().err.splitlines()
    assert f"{tmp_path / '~game.log'} exists already" in first and "no seat" in second


@pytest.mark.parametrize("name", ["a\0b", "\ud800", "x" * 5000, "-"])
def test_the_api_calls_an_impossible_name_unreadable(name):
    assert verify_log(name).status == "unreadable"
    with pytest.raises(LogError, match="cannot be read"):
        read_events(name)


def test_an_unwritable_folder_is_tried_once_and_not_for_ever_as_on_windows(monkeypatch):
    tries = []

    def refuse(path, *_):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr("os.open", refuse)
    monkeypatch.setattr("tempfile._get_candidate_names", lambda: pytest.fail("tempfile would retry"))
    for write in (lambda: LogNames(None), lambda: settings.save(settings.Settings())):
        with pytest.raises(UserError, match="permission denied"):
            write()
    assert len(tries) == 2


def test_an_error_of_the_system_inside_a_session_is_one_line_too(monkeypatch, capsys):
    def refuse(*_):
        raise OSError(errno.EMFILE, "Too many open files")

    monkeypatch.setattr("p2p.store.identity.lock_seat", refuse)
    assert main(["play", "pokeruno", *AUTO]) == 1
    assert capsys.readouterr().err == "dealerless: Too many open files.\n"


@pytest.mark.parametrize(
    ("stored", "said"),
    [
        ('{"format": 1,\n"name": "Ann",}', "settings.json is damaged, at or just before line 2"),
        ('{"format": 1, "bell": "no"}', "wrong kind of value for bell"),
    ],
)
def test_settings_that_are_not_in_force_are_reported(stored, said, home, capsys):
    home.mkdir()
    (home / "settings.json").write_text(stored)
    main(["resume", *AUTO])
    assert said in capsys.readouterr().err
    assert main(["doctor", "--json", "--wait", "0"]) == 1
    findings = map(json.loads, capsys.readouterr().out.splitlines())
    assert [said in it["text"] for it in findings if it["check"] == "settings"] == [True]
    assert (home / "settings.json").read_text() == stored
