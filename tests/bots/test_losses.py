"""`simulate --losses`."""

import json

import pytest

from cli.main import main


def simulate(capsys, folder, *args):
    code = main(["simulate", "dvorak", "--jobs", "1", "--json", "--losses", str(folder), *args])
    out, err = capsys.readouterr()
    return json.loads(out) if code == 0 else err


def test_each_lost_game_is_a_file_and_an_earlier_runs_are_removed(capsys, tmp_path):
    folder = tmp_path / "new" / "losses"
    for games in "12", "3":
        figures = simulate(capsys, folder, "--bots", "easy,normal,normal", "--games", games)
        texts = [file.read_text() for file in folder.glob("game-*.txt")]
        assert len(texts) == sum(figures["wins"][1:]) > 0
        for text in texts:
            assert text.splitlines()[-1].startswith(("Bot 2 wins", "Bot 3 wins"))
            assert "Turn 1: " in text and "draws 5 cards" not in text
        (folder / f"notes-{games}.txt").write_text("mine")
    assert (folder / "notes-12.txt").read_text() == "mine"


def test_a_cross_table_writes_the_first_bots_losses_to_each_rival(capsys, tmp_path):
    figures = simulate(capsys, tmp_path, "--bots", "easy,normal,normal", "--games", "2", "--cross-table")
    names = [file.name for file in tmp_path.glob("*.txt")]
    assert len(names) == sum(pair["wins"][1] for pair in figures["pairs"] if pair["bots"][0] == 0) == 4
    assert "game-0002-against-3.txt" in names


@pytest.mark.parametrize(("folder", "cause"), [(".", "not written by --losses"), ("game-0001.txt", "a file")])
def test_no_other_file_is_lost(capsys, tmp_path, folder, cause):
    (tmp_path / "game-0001.txt").write_text("mine")
    assert cause in simulate(capsys, tmp_path / folder, "--bots", "easy,normal", "--games", "1")
    assert (tmp_path / "game-0001.txt").read_text() == "mine"
