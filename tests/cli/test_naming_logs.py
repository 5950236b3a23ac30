"""Which logs an argument stands for, and which is meant when there is none."""

import errno
import json
import os
from pathlib import Path

import pytest

from cli.main import main
from p2p.audit.source import logs_named
from p2p.log.framing import LOG_HEADING


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("a.log", "b.log", "[ab].log", "old/c.log", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(LOG_HEADING if name.endswith(".log") else b"Dear diary")
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ("*.log", "[ab].log a.log b.log"),
        ("~/?.log", "a.log b.log"),
        ("o*", "c.log"),
        ("[ab].log", "[ab].log"),
        ("*.none", "*.none"),
    ],
)
def test_a_pattern_that_the_shell_left_alone_is_expanded(folder, given, names):
    assert [Path(path).name for path in logs_named(given)] == names.split()


def test_verify_reports_each_log_of_a_pattern(folder, capsys):
    main(["verify", "?.log", "--json"])
    assert [json.loads(line)["log"] for line in capsys.readouterr().out.splitlines()] == ["a.log", "b.log"]


def test_a_folder_that_cannot_be_listed_is_reported_and_not_passed_over(folder, monkeypatch, capsys):
    def scandir(path, real=os.scandir):
        if Path(path).name == "old":
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return real(path)

    monkeypatch.setattr("os.scandir", scandir)
    assert main(["verify", ".", "--json"]) == 2
    last = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (last["log"], last["reason"]) == ("old", "The file cannot be read: permission denied.")


def test_verify_and_replay_take_the_latest_game(toy, capsys):
    assert (main(["verify"]), main(["replay"])) == (2, 1)
    assert capsys.readouterr().err.count("no games yet") == 2
    for name in ("Ann", "Zoe"):
        assert main(["play", "pokeruno", "--auto", "normal", "--name", name]) == 0
    capsys.readouterr()
    for command in ("verify", "replay"):
        assert main([command]) == 0
        assert "Zoe" in (said := capsys.readouterr().out) and "Ann" not in said
