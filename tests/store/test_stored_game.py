import pytest

from p2p.errors import UserError
from p2p.store.games import PastGame
from p2p.store.logs import LogNames
from p2p.store.stored_game import StoredGame
from tests.support.sitting import seats_and_terms


def begin():
    seats, terms = seats_and_terms()
    return StoredGame.begin(terms, seats[:1], LogNames(None), "Friday", 0, 1)


def games_files(home):
    return {path: path.read_bytes() for pattern in ("*.log", "*.keys") for path in home.rglob(pattern)}


def test_beginning_a_game_again_is_refused_and_leaves_its_files_alone(home):
    begin().close()
    before = games_files(home)
    with pytest.raises(UserError, match="already begun"):
        begin()
    assert games_files(home) == before
    assert len(before) == 2


def test_a_game_that_cannot_begin_leaves_no_files(home, monkeypatch):
    def refuse(_):
        raise UserError("The disk is full.")

    monkeypatch.setattr(PastGame, "save", refuse)
    with pytest.raises(UserError, match="full"):
        begin()
    assert games_files(home) == {}
