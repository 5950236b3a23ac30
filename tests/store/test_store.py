import errno
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from p2p.errors import UserError
from p2p.store import people, saved, settings
from p2p.store.games import PastGame, past_games
from p2p.store.identity import identity
from p2p.store.logs import LogNames
from p2p.store.settings import Settings
from p2p.store.standings import Standing, standings

GAME = PastGame(
    b"g" * 32, b"k" * 32, Path("a.log"), "pokeruno", ("Ann", "Bob"), "Ann", 1.0, b"t" * 16, "Friday"
)


def test_a_home_folder_of_format_1_opens(home):
    shutil.copytree(Path(__file__).parent / "home-1", home)
    assert identity().key.hex() == "03a107bff3ce10be1d70dd18e74bc09967e4d6309ba50d5f1ddc8664125531b8"
    assert identity(1).key.hex() == "f2324bc3790a56ee11c2c152d9dbb8994864a6fb05456cfa1bcf9974e7aa05e3"
    assert settings.load() == Settings("Zoë", ("dvorak",), "suit", bell=False, ascii=True)
    assert people.People().has_new_key("Bob", b"x" * 32) and not people.People().has_new_key("Bob", b"b" * 32)
    assert past_games() == [
        replace(
            GAME,
            silent=("Bob",),
            keep_secret=True,
            code="apple-banjo",
            port=4000,
            addresses=("10.0.0.2:4000",),
        )
    ]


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


def test_a_damaged_entry_hides_no_other_game(home):
    GAME.save()
    [entry] = (home / "seats").iterdir()
    fields = json.loads(entry.read_text())
    for name in fields:
        entry.with_stem(f"odd-{name}").write_text(json.dumps({**fields, name: {}}))
    assert past_games() == [GAME]


def test_standings_count_each_game_once():
    won = replace(GAME, outcome="finished", winners=("Bob",))
    other_seat = replace(GAME, key=b"j" * 32, me="Bob")
    abandoned = replace(GAME, game_id=b"h" * 32, silent=("Ann",))
    assert standings([won, other_seat, abandoned]) == [Standing("Bob", 1, 1, 0), Standing("Ann", 1, 0, 1)]


def test_resume_takes_the_latest_unfinished_game_or_one_whose_end_is_still_untold():
    untold = replace(GAME, game_id=b"u" * 32, time=3.0, outcome="finished")
    untold.save()
    assert saved.seats_of(None) == [untold]
    later = replace(GAME, game_id=b"l" * 32, time=2.0)
    for game in (GAME, later):
        game.save()
    assert saved.seats_of(None) == [later]
    for game in (GAME, later, untold):
        replace(game, outcome="finished", settled=True).save()
    with pytest.raises(UserError, match="no unfinished game"):
        saved.seats_of(None)
