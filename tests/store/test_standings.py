"""Totals over past games, and the `games` command that prints them."""

import json
import os
import time
from dataclasses import replace

import pytest

from cli.main import main
from cli.present.standings import recap, sheet, sheets
from cli.present.text import unstyled, width
from p2p.store.standings import AllStandings, Rivalry, Standing
from tests.support.past import FRIDAY, HOUR, an_evening, game


def text_of(totals, columns=76):
    return "\n".join(map(unstyled, sheet(totals, columns)))


def test_an_evening_runs_past_midnight_and_practice_is_kept_apart():
    record = AllStandings.of(an_evening())
    assert record.night.rows == [
        Standing("Ann", 4, 3, 0, 1),
        Standing("Bob", 5, 2, 0),
        Standing("Cat", 5, 0, 0),
    ]
    assert record.all_time.rows[:2] == [Standing("Ann", 5, 3, 0, 1), Standing("Bob", 6, 3, 0)]
    assert record.practice.rows == [Standing("Bot", 1, 1, 0), Standing("Ann", 1, 0, 0)]
    assert {kind: rows[0] for kind, rows in record.night.by_game.items()} == {
        "dvorak": Standing("Ann", 1, 1, 0, 1),
        "pokeruno": Standing("Ann", 3, 2, 0),
    }
    assert [record.all_time.matches_won(name) for name in ("Ann", "Bob")] == [1, 0]
    assert list(sheets(record)) == ["Night of 3 Jan 2020", "All time", "Practice against bots"]
    assert next(iter(sheets(AllStandings.of([replace(game(0, "Ann"), time=time.time())])))) == "Tonight"


def test_head_to_head_counts_shared_games_and_no_bot():
    games = [game(0, "Bob"), game(1, "Ann", "Bob"), game(2, "Cat"), game(3, "Bob", players=("Bob", "Cat"))]
    games.append(game(4, "Bot", players=("ANN", "Bob", "Bot"), people=("Ann", "Bob", "Bot")))
    assert AllStandings.of(games[::-1]).all_time.rivalries == [
        Rivalry("Bob", "ANN", 1, 0, 4),
        Rivalry("Bob", "Cat", 3, 1, 4),
        Rivalry("ANN", "Cat", 1, 1, 3),
    ]


def test_a_streak_is_of_ones_own_games():
    games = [game(0, "Bob"), game(1, "Ann"), game(2, "Cat", players=("Bob", "Cat")), game(3, "Ann")]
    assert AllStandings.of(games[::-1]).all_time.longest_streak() == (["Ann"], 2)


def test_a_match_that_ends_against_bots_is_scored_whole():
    alone = game(1, "Ann", players=("Ann", "Bot"), number=2)
    record = AllStandings.of([alone, game(0, "Ann", players=("Ann", "Bob", "Bot"), number=1)])
    assert record.practice.matches == [] and record.all_time.matches_won("Ann") == 1


def test_two_people_of_one_name_who_take_turns_to_host_keep_their_own_wins():
    sams = {"players": ("Sam", "Sam 2")}
    first = game(0, "Sam", people=("tall", "short"), number=1, **sams)
    totals = AllStandings.of([game(1, "Sam 2", people=("short", "tall"), number=2, **sams), first]).all_time
    assert totals.rows == [Standing("Sam 2", 2, 2, 0), Standing("Sam", 2, 0, 0)]
    assert totals.rivalries == [Rivalry("Sam 2", "Sam", 2, 0, 2)]
    assert totals.longest_streak() == (["Sam 2"], 2) and totals.matches_won("Sam 2") == 1


def test_a_new_name_keeps_a_persons_record_and_a_namesake_gets_none_of_it():
    match = [game(n, "Bob", players=("Ann", "Bob"), number=n) for n in (2, 1)]
    renamed = game(3, "Rob", players=("Ann", "Rob"), people=("Ann", "Bob"))
    stranger = game(4, "Ann", players=("Ann", "Bob"), people=("Ann", "stranger"))
    totals = AllStandings.of([stranger, renamed, *match]).all_time
    assert totals.rows == [Standing("Rob", 3, 3, 0), Standing("Ann", 4, 1, 0), Standing("Bob", 1, 0, 0)]
    assert [totals.matches_won(name) for name in ("Rob", "Bob")] == [1, 0]
    assert "Rob won the match" in text_of(totals)


def test_each_game_counts_once_however_many_seats_it_had_here():
    won, abandoned = game(0, "Bob"), game(1, outcome="unfinished", silent=("Ann",))
    other_seat = replace(game(0, outcome="unfinished"), key=won.result.players[1].key)
    rows = AllStandings.of([abandoned, other_seat, won]).all_time.rows
    assert rows[:2] == [Standing("Bob", 1, 1, 0), Standing("Ann", 1, 0, 1)]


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
    for past in an_evening():
        past.save()
    assert main(["games", "--json"]) == 0
    lines = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [line["event"] for line in lines] == ["game"] * 6 + ["standing"] * 4 + ["watched"] + ["totals"] * 3
    assert lines[1].keys() >= {"game", "table", "players", "me", "outcome", "winners", "silent", "resumable"}
    assert lines[6].items() >= {"name": "Ann", "played": 6, "wins": 3, "abandoned": 0}.items()
    assert lines[7]["name"] == "Bob" and lines[7]["played"] == 5  # The watched game is not among them.
    assert lines[-3]["matches"][0]["champion"] == "Ann" and lines[-3]["players"][0]["provisional"] == 1


def test_games_prints_the_list_the_standings_and_the_recap(capsys):
    assert main(["games", "--recap"]) == 1
    assert "nothing to recap" in capsys.readouterr().err
    for past in an_evening():
        past.save()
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
    assert "You won." in out and f"{bad.path} is damaged" in err
