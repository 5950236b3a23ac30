import errno
import json
import os

import pytest

from p2p.client import checkup
from p2p.errors import UserError
from p2p.store import people, settings
from p2p.store.identity import identity
from p2p.store.logs import LogNames
from p2p.store.settings import Settings
from tests.support.past import past_games


@pytest.mark.parametrize("content", [b"", b"\xff\x00", b"[]", b'{"format": 99, "name": "Ann"}'])
def test_settings_that_make_no_sense_give_defaults_and_are_not_lost(home, content):
    home.mkdir()
    (home / "settings.json").write_bytes(content)
    assert settings.load() == Settings()
    settings.save(Settings(name="Bob"))
    assert settings.load().name == "Bob"
    assert (home / "settings.unreadable").read_bytes() == content


def test_odd_settings_are_passed_over_and_unknown_ones_kept(home):
    home.mkdir()
    path = home / "settings.json"
    path.write_text('{"format": 1, "name": "A\\u001bnn", "bell": "loud", "tips_seen": [1], "theme": "x"}')
    assert settings.load() == Settings(name="Ann")
    settings.save(Settings())
    assert json.loads(path.read_text())["theme"] == "x"


def test_a_full_disk_is_named_and_leaves_the_old_file_whole(home, monkeypatch):
    settings.save(Settings(name="Ann"))

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(UserError, match="the disk is full"):
        settings.save(Settings(name="Bob"))
    assert settings.load().name == "Ann" and [path.name for path in home.iterdir()] == ["settings.json"]


def test_a_home_that_cannot_be_made_is_explained(home):
    home.write_text("")
    for attempt in (identity, lambda: LogNames(None)):
        with pytest.raises(UserError, match=r"a file stands where a folder should be.*DEALERLESS_HOME"):
            attempt()
    assert (settings.load(), past_games()) == (Settings(), [])


def test_a_name_is_known_by_every_key_that_it_has_played_with():
    people.remember([("Bob", b"1")])
    before = people.People()
    people.remember([("BOB", b"2")])
    assert before.has_new_key("bob", b"2") and not before.has_new_key("Cy", b"2")
    assert not any(people.People().has_new_key("Bob", key) for key in (b"1", b"2"))


def test_a_log_never_replaces_a_file(tmp_path):
    (tmp_path / "game-2.log").write_text("precious")
    names = LogNames(tmp_path / "game.log")
    assert [names.take("dvorak").name for _ in range(3)] == ["game.log", "game-3.log", "game-4.log"]
    with pytest.raises(UserError, match="exists already"):
        LogNames(tmp_path / "game-2.log")
    with pytest.raises(UserError, match="is a folder"):
        LogNames(tmp_path)
    assert (tmp_path / "game-2.log").read_text() == "precious"


@pytest.mark.parametrize(
    ("resumed", "following"),
    [("game.log", "game-3.log"), ("game-2.log", "game-3.log"), ("may-5.log", "may-5-2.log")],
)
def test_the_numbering_goes_on_after_a_resumed_log(tmp_path, resumed, following):
    for name in ("game.log", "game-2.log", "may-5.log"):
        (tmp_path / name).write_text("a log")
    assert LogNames.after(tmp_path / resumed).take("dvorak") == tmp_path / following


def test_an_empty_file_as_from_mktemp_is_used(tmp_path):
    (tmp_path / "empty").touch()
    names = LogNames(tmp_path / "empty")
    assert [names.take("dvorak").name for _ in range(2)] == ["empty", "empty-2"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_written_by_hand_need_no_format(home, encoding):
    home.mkdir()
    (home / "settings.json").write_text('{"name": "Zoë", "bell": false}', encoding)
    assert (settings.load(), settings.problem()) == (Settings("Zoë", bell=False), None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("[]", "does not hold a JSON object"),
        ('{"format": "1"}', "not a whole number"),
        ('{"format": 2}', "newer Dealerless"),
        ('{\n"name": Ann}', "line 2"),
    ],
)
def test_the_true_cause_is_given_for_settings_that_are_not_in_force(home, content, cause):
    home.mkdir()
    (home / "settings.json").write_text(content)
    assert cause in settings.problem()


@pytest.mark.skipif(os.name == "nt", reason="a link needs privileges")
def test_linked_settings_stay_linked_even_if_they_were_damaged(home, tmp_path):
    home.mkdir()
    (home / "settings.json").symlink_to(target := tmp_path / "dotfile")
    assert "which is not there" in settings.problem()
    target.write_text("{")
    settings.save(Settings(name="Bob"))
    assert json.loads(target.read_text())["name"] == "Bob" and (home / "settings.json").is_symlink()


@pytest.mark.parametrize("name", ["people.json", f"seen/{'0' * 24}.json"])
def test_the_doctor_names_a_damaged_file(home, name):
    (home / "seen").mkdir(parents=True)
    (home / name).write_text("{")
    found = checkup._storage()
    assert found.status == "problem" and f"{home / name} is damaged" in found.text
