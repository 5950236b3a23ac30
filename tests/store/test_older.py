"""What releases 1 and 2 stored opens whole. The samples are never made again."""

import json
import shutil
from pathlib import Path

import pytest

from cli.main import main
from p2p.store import people, saved, settings
from p2p.store.identity import identity
from p2p.store.index import read_index
from p2p.store.logs import read_terms
from p2p.store.mend import mended_index
from p2p.store.own_seats import own_seeds
from p2p.store.settings import Settings
from p2p.store.standings import AllStandings, Standing
from p2p.store.stored_game import StoredGame
from tests.support.stored import cut_to

HERE = Path(__file__).parent


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_home_folder_of_release_1_opens(home):
    shutil.copytree(HERE / "home-1", home)
    assert identity().key.hex() == "03a107bff3ce10be1d70dd18e74bc09967e4d6309ba50d5f1ddc8664125531b8"
    assert identity(1).key.hex() == "f2324bc3790a56ee11c2c152d9dbb8994864a6fb05456cfa1bcf9974e7aa05e3"
    assert settings.load() == Settings("Zoë", ("dvorak",), "suit", bell=False, ascii=True)
    assert people.People().has_new_key("Bob", b"x" * 32) and not people.People().has_new_key("Bob", b"b" * 32)
    [seat] = saved.to_resume(None)
    assert (seat.name, seat.code, seat.port) == ("Friday", "apple-banjo", 4000)
    assert (seat.addresses, seat.ledger.origin, seat.me) == (("10.0.0.2:4000",), b"t" * 16, "Ann")
    game = seat.game
    assert (game.players, game.silent, game.keep_secret, game.time) == (("Ann", "Bob"), ("Bob",), True, 1)


def test_the_log_gives_release_1s_players_their_keys(home):
    shutil.copytree(HERE / "homes-2" / "ann", home)
    before = AllStandings.of(read_index().games).all_time
    for path in home.glob("seats/*.json"):
        later = ("log_in_home", "role", "player_keys", "bots", "stamp", "final", "disputed")
        path.write_text(json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k not in later}))
    assert read_index().games == before.games
    before.games[1].log.unlink()
    assert AllStandings.of(read_index().games).all_time.rows == before.rows


@pytest.mark.parametrize("name", ["ann", "bob", "cy"])
def test_release_2s_games_are_listed_and_counted_and_their_files_left_alone(home, capsys, name):
    shutil.copytree(HERE / "homes-2" / name, home)
    assert main(["games"]) == 0 and "First to 2, no champion yet: Bob 1, Ann 0." in capsys.readouterr().out
    index = mended_index()
    assert AllStandings.of(index.games).all_time.rows == [Standing("Bob", 1, 1, 0), Standing("Ann", 1, 0, 0)]
    assert [(it.stamp.number, it.outcome, it.log.is_file()) for it in index.games] == [
        (2, "unfinished", True),
        (1, "finished", True),
    ]
    assert bool(index.to_resume) == (name != "cy") and settings.load().name == name.title()
    assert bool(own_seeds(read_terms(index.games[1].log))) == (name == "bob")
    assert contents(home) == contents(HERE / "homes-2" / name)


@pytest.mark.parametrize("harm", [lambda path: None, cut_to(0.5), Path.unlink], ids=["whole", "cut", "lost"])
def test_release_2s_match_resumes_and_keeps_its_code_in_the_new_format(home, harm):
    shutil.copytree(HERE / "homes-2" / "bob", home)
    harm(*home.glob("evenings/*"))
    seat, lock = saved.claim(saved.to_resume(None), "Bob")
    lock.release()
    stored = StoredGame.resume(seat.game, False, 0)
    stored.close()
    assert stored.own.keep_secret and stored.node.terms.house_rules == ("locked-banks",)
    [seat] = saved.to_resume(None)
    assert (seat.key, seat.name, seat.code) == (identity().key, "Friday", "apple banjo") and seat.addresses
    assert seat.ledger.score(0).rows == (("Bob", 1), ("Ann", 0))
    assert (
        json.loads(seat.path.read_text())["format"] == json.loads(seat.game.path.read_text())["format"] == 2
    )


def test_release_2s_table_opens_without_its_games(home):
    old = json.loads((HERE / "evening-1.json").read_text())
    (home / "evenings").mkdir(parents=True)
    shutil.copy(HERE / "evening-1.json", home / "evenings" / f"{old['origin']}-{old['key'][:16]}.json")
    [seat] = saved.to_resume(None)
    assert (seat.me, seat.name, seat.code, seat.hosting) == ("Ann", "Friday", "apple banjo", True)
    assert seat.settings == {"first_to": 3, "clock_s": None} and seat.roster.hex() == old["roster"]


@pytest.mark.parametrize(("others", "counted", "discarded"), [("alone", 1, 4), ("rivals", 2, 11)])
def test_games_that_release_2s_table_discarded_stay_out(home, others, counted, discarded):
    """Ann played on with her bot while she was cut off. On her return, every screen showed this score."""
    shutil.copytree(HERE / "homes-2" / f"cut-off-{others}", home)
    [seat], games = saved.to_resume(None), read_index().games
    assert dict(seat.ledger.score(0).rows) == {"Bot": counted, "Ann": 0, "Bob": 0, "Cy": 0}
    assert sum(game.weight == "discarded" for game in games) == discarded
    assert [match.score.rows for match in AllStandings.of(games).all_time.matches] == [
        seat.ledger.score(0).rows
    ]
