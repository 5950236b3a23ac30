"""Totals over past games, and the `games` command that prints them."""

import json
import os
import time
from dataclasses import replace

import pytest

from cli.main import main
from cli.present.standings import recap, sheet, sheets
from cli.present.text import unstyled, width
from p2p.store.standings import AllStandings, Rivalry, Standing, longest_streak
from tests.support.past import FRIDAY, HOUR, an_evening, game
from tests.support.sitting import Sitting


def text_of(totals, columns=76):
    return "\n".join(map(unstyled, sheet(totals, columns)))


def test_an_evening_runs_past_midnight_and_practice_is_kept_apart():
    record = AllStandings.of(an_evening())
    assert record.evening.rows == [
        Standing("Ann", 4, 3, 0),
        Standing("Bob", 5, 2, 0),
        Standing("Cat", 5, 0, 0),
    ]
    assert record.all_time.rows[:2] == [Standing("Ann", 5, 3, 0), Standing("Bob", 6, 3, 0)]
    assert record.practice.rows == [Standing("Bot", 1, 1, 0), Standing("Ann", 1, 0, 0)]
    assert {kind: rows[0] for kind, rows in record.evening.by_game.items()} == {
        "dvorak": Standing("Ann", 1, 1, 0),
        "pokeruno": Standing("Ann", 3, 2, 0),
    }
    assert [record.all_time.matches_won(name) for name in ("Ann", "Bob")] == [1, 0]
    assert list(sheets(record)) == ["Evening of 3 Jan 2020", "All time", "Practice against bots"]
    assert next(iter(sheets(AllStandings.of([replace(game(0, "Ann"), time=time.time())])))) == "Tonight"


def test_head_to_head_counts_shared_games_and_no_bot():
    games = [game(0, "Bob"), game(1, "Ann", "Bob"), game(2, "Cat"), game(3, "Bob", players=("Bob", "Cat"))]
    games.append(game(4, "Bot", players=("ANN", "Bob", "Bot"), bots=("Bot",)))
    assert AllStandings.of(games[::-1]).all_time.rivalries == [
        Rivalry("Bob", "ANN", 1, 0, 4),
        Rivalry("Bob", "Cat", 3, 1, 4),
        Rivalry("ANN", "Cat", 1, 1, 3),
    ]


def test_a_streak_is_of_ones_own_games():
    games = [game(0, "Bob"), game(1, "Ann"), game(2, "Cat", players=("Bob", "Cat")), game(3, "Ann")]
    assert longest_streak(games[::-1]) == (["Ann"], 2)


def test_a_match_that_ends_against_bots_is_scored_whole():
    alone = game(1, "Ann", players=("Ann", "Bot"), bots=("Bot",), number=2)
    record = AllStandings.of([alone, game(0, "Ann", players=("Ann", "Bob", "Bot"), bots=("Bot",), number=1)])
    assert record.practice.matches == [] and record.all_time.matches_won("Ann") == 1


def test_the_log_tells_which_players_of_an_older_entry_were_bots(tmp_path):
    table = Sitting()
    players = (table.terms.players[0], table.terms.players[1]._replace(bot=True))
    table.terms = replace(table.terms, players=players)
    (tmp_path / "a.log").write_bytes(table.log())
    old = replace(game(0, "North", players=("North", "East")), game_id=table.terms.id, player_keys=())
    assert AllStandings.of([replace(old, log=tmp_path / "a.log")]).practice.games
    assert AllStandings.of([old]).all_time.games


def test_the_recap():
    assert recap(AllStandings.of(an_evening())) == [
        "Dealerless, Friday 3 Jan 2020: 5 games of Dvorak Poker and Pokeruno",
        "1. Ann won 3* of 4",
        "2. Bob won 2 of 5",
        "3. Cat won 0 of 5",
        "Dvorak Poker: Ann 1.",
        "Pokeruno: Ann 2, Bob 2.",
        "Ann won the match, first to 2: Ann 2, Bob 1, Cat 0.",
        "Longest streak: Ann, 2 in a row.",
        "* 1 result is provisional: not every player has confirmed.",
    ]
    assert recap(AllStandings.of([an_evening()[0]]))[0].endswith("1 game of Pokeruno, against bots")
    assert recap(AllStandings.of([game(0, outcome="unfinished")])) == []


def test_a_sheet_says_what_its_figures_leave_out():
    left = game(3, outcome="dropped", silent=("Ann",))
    text = text_of(AllStandings.of([left, game(2, "Bob", disputed=True), game(1, "Cat", number=3)]).all_time)
    for expected in (
        "1 disputed game",
        "Ann left 1 game early",
        "Went silent: Ann",
        "Games 1 and 2 are missing",
    ):
        assert expected in text
    assert "Ann     0 of 2" in text and "Bob     0 of 1" in text


def test_long_names_give_way_to_the_figures():
    players = ("W" * 24, "王" * 24, "Cat")
    games = [game(n, players[n % 3], players=players, game=("dvorak", "pokeruno")[n % 2]) for n in range(300)]
    lines = text_of(
        AllStandings.of([*games, game(0.5, "Cat", players=("Cat", "Dan"), number=1)]).all_time, 74
    ).split("\n")
    assert max(map(width, lines)) <= 74 and all(" of 30" in line for line in lines[1:4])


def test_json_lines_keep_their_meaning(capsys):
    for entry in an_evening():
        entry.save()
    assert main(["games", "--json"]) == 0
    lines = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [line["event"] for line in lines] == ["game"] * 6 + ["standing"] * 4 + ["watched"] + ["totals"] * 3
    assert lines[1].keys() >= {"game", "table", "players", "me", "outcome", "winners", "silent", "resumable"}
    assert lines[6] == {"event": "standing", "name": "Ann", "played": 6, "wins": 3, "abandoned": 0}
    assert lines[7]["name"] == "Bob" and lines[7]["played"] == 5  # The watched game is not among them.
    assert lines[-3]["matches"][0]["champion"] == "Ann" and lines[-3]["players"][0]["provisional"] == 1


def test_games_prints_the_list_the_standings_and_the_recap(capsys):
    assert main(["games", "--recap"]) == 1
    assert "nothing to recap" in capsys.readouterr().err
    for entry in an_evening():
        entry.save()
    assert main(["games"]) == 0
    out = capsys.readouterr().out
    for expected in ("(watched): Bob, Cat", "is provisional", "All time", "Practice", "Ann  3 - 1  Bob"):
        assert expected in out
    assert main(["games", "--recap"]) == 0
    assert capsys.readouterr().out.splitlines() == recap(AllStandings.of(an_evening()))


@pytest.mark.skipif(os.name == "nt", reason="a link needs privileges")
@pytest.mark.parametrize("options", [[], ["--json"], ["--recap"]])
def test_games_fails_if_it_cannot_look(home, capsys, options):
    home.mkdir()
    (home / "seats").symlink_to("seats")  # Unlike permissions, this stops root too.
    assert main(["games", *options]) == 1
    out, err = capsys.readouterr()
    assert not out and f"Cannot read {home / 'seats'}" in err


def test_games_lists_what_it_can_and_reports_the_rest(capsys):
    good, bad = game(0, "Ann"), replace(game(1, "Bob"), time=FRIDAY + HOUR)
    good.save()
    bad.path.write_text("{")
    assert main(["games"]) == 1
    out, err = capsys.readouterr()
    assert "Ann won." in out and f"{bad.path} is damaged" in err
