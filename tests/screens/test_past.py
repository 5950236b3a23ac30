"""Past games and standings, on the full screen and line by line."""

import shutil
from dataclasses import replace
from pathlib import Path

from cli.present.standings import recap
from engine.cards import HIDDEN, parse_cards
from engine.game import Event
from engine.games import GAMES
from engine.highlights import Highlight, highlights
from p2p.audit.report import verify
from p2p.store.games import PastGame
from p2p.store.logs import read_terms
from p2p.store.standings import AllStandings
from tests.support.past import an_evening, game, past_games
from tests.support.paths import SAMPLES
from tests.support.screens import QUICK, at_home, piped

SAMPLE = SAMPLES / "dropped-1.log"


def past_games_page(games):
    for entry in games:
        entry.save()
    stage = at_home()
    stage.press("g")
    return stage


def real_game(tmp_path):
    log = Path(shutil.copy(SAMPLE, tmp_path))
    watched = PastGame.of(read_terms(log), b"", log, "The den", 2000)
    return replace(watched, result=watched.result._replace(final=True), outcome="finished")


def test_the_tabs_show_the_games_and_each_sheet():
    stage = past_games_page(an_evening())
    assert "Pokeruno, watched: Bob and Cat" in stage.text and "Provisional: You won" in stage.text
    stage.press("down", "down", "down")
    assert "Game 3 of a match, first to 2" in " ".join(stage.text.replace("│", "").split())
    for expected in ("3* of 4", "3* of 5", "Bot     1 of 1", "4 of 7"):
        stage.press("right")
        assert expected in stage.text


def test_the_recap_has_no_frame_and_can_be_copied():
    stage, lines = past_games_page(an_evening()), recap(AllStandings.of(an_evening()))
    stage.press("c", "enter")
    assert stage.clipboard == "\n".join(lines) and stage.clipboard in stage.text
    stage.press("escape", "p", "enter")
    assert stage.clipboard == "12.log"


def test_every_game_and_player_can_be_reached():
    stage = past_games_page(game(n, "Ann", players=("Ann", f"Friend {n:02}")) for n in range(40))
    stage.press("end")
    assert "40 of 40" in stage.text and "Log: 0.log" in stage.text
    stage.press("pageup", "up", "left", "left")
    assert "▼ more" in stage.text and "Friend 39" not in stage.text
    stage.press("end")
    assert "Friend 39" in stage.text


def test_a_game_is_verified_or_its_fault_is_named(tmp_path):
    entry = real_game(tmp_path)
    stage = past_games_page([entry])
    for spoil, expected in [
        (lambda: None, "VALID"),
        (lambda: shutil.copy(SAMPLE.with_name("saved-1.log"), entry.log), "holds another game"),
        (entry.log.unlink, "cannot be read"),
    ]:
        spoil()
        stage.press("v")
        stage.jobs.pop()()
        assert expected in stage.text
        stage.press("escape")


def test_games_that_cannot_be_read_are_not_taken_for_none(home):
    (home / "seats").mkdir(parents=True)
    (home / "seats" / f"{'0' * 24}-{'0' * 16}.json").write_text("{")
    assert "Some games cannot be read" in at_home().text
    stage = past_games_page([])
    assert "Some games cannot be read" in stage.text
    stage.press("escape")
    assert "No game can be read" in stage.text and "will be listed" not in stage.text


def test_line_by_line(tmp_path):
    entry = real_game(tmp_path)
    for other in (entry, *an_evening()):
        other.save()
    out, _ = piped("past\nall\ngames\n2\nverify\ngames\n3\nreplay\nback\nquit\n")
    for expected in ("3* of 5", f"Its signed log: {entry.log}", "VALID", "cannot be read"):
        assert expected in out


def test_the_recap_has_the_greatest_moments_of_the_games_that_count():
    flush, joker, kings = parse_cards("Ah Jh 9h 5h 2h"), parse_cards("RJ"), parse_cards("Kc Kd")
    hand, thefts = (
        Highlight("hand", 1, 1, 5, flush),
        [Highlight("theft", 2, 0, len(it), it) for it in (joker, kings)],
    )
    games = [
        game(3, "Ann", game="dvorak", disputed=True, highlights=(hand._replace(size=8),)),
        game(2, "Ann", game="dvorak", highlights=(hand._replace(size=1), thefts[1])),
        game(1, "Bob", game="dvorak", highlights=(hand, thefts[0])),
        game(0, "Bob", highlights=(Highlight("burden", 0, 1, 3),)),
    ]
    assert recap(AllStandings.of(games))[-4:-1] == [
        "Best hand in Dvorak Poker: Bob, with a flush (A♥ J♥ 9♥ 5♥ 2♥).",
        "Biggest theft in Dvorak Poker: Cat took K♣ K♦ from Ann.",
        "Heaviest load in Pokeruno: Ann landed Bob with 3 cards in one play.",
    ]


def test_a_games_highlights_are_its_first_greatest_and_name_no_hidden_card():
    kings, hidden = parse_cards("Kc Kd"), (HIDDEN,)
    history = [
        *(Event("turn", 0), Event("passed", 0, hidden, 1, 0), Event("moved", 0, kings, seats=(1, 2))),
        *(
            Event("turn", 1),
            Event("discarded", 2, (0, 1), word="hand"),
            Event("discarded", 2, (2,), word="bank"),
        ),
        *(
            Event("hand", seat, (seat,), number=9, word=word)
            for seat, word in enumerate(("pair", "flush", "flush"))
        ),
    ]
    found = {it.feat: it[1:5] for it in highlights(GAMES["dvorak"], history)}
    assert found == {"theft": (0, 2, 1, kings[1:]), "loss": (1, 2, 3, ()), "hand": (1, 1, 5, (1,))}
    assert highlights(GAMES["dvorak"], history[:2])[0].cards == hidden


def test_a_played_game_keeps_its_highlights_and_gets_them_back_from_its_log():
    piped("1\n" * 500, "play", "pokeruno", "--level", "hard", *QUICK)
    (played,) = past_games()
    assert played.highlights == verify(played.log.read_bytes()).highlights != ()
    played.path.write_text("{")
    assert "\nBest hand: " in piped("", "games", "--recap")[0]
