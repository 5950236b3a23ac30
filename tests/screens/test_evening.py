"""An evening on the screens: stepping away, the clock, and what is said between games."""

import argparse
import re

import pytest
import trio

from cli import arguments
from cli.present import evening
from cli.present.lobby import member_notes
from cli.present.preferences import Preferences
from cli.present.score import match_state
from cli.tui.router import Router
from p2p.client.commands import Leave, Say, SitOut, Start
from p2p.client.model import Facts, Lobby, Snapshot, TableSettings
from p2p.client.plans import Host, Join, Resume
from p2p.net.addresses import Address
from p2p.net.banner import Banner, FoundTable
from tests.support.past import past_games
from tests.support.room import PORT, run_in_room
from tests.support.screens import Gathering, at_home, prose, typed_by_a_person
from tests.support.stage import NAMES, Practice, Stage, finished, members

SITS_OUT = {"facts": Facts(sitting_out=True)}


class Seated(Stage):
    """The full screen over a laptop's real session."""

    def __init__(self, laptop, plan, preferences):
        super().__init__()
        router = Router(self, preferences, plan, laptop.send, print)
        self.show(router.page)
        see = laptop._see
        laptop._see = lambda snapshot: (see(snapshot), router.update(snapshot))
        laptop.moves = laptop.rematches = False
        self.laptop = laptop.start(plan)

    def draw(self):
        with self.laptop.at_home():
            super().draw()

    @property
    def text(self):
        self.draw()
        return self.frame.text()

    async def shows(self, words):
        while words not in self.text:
            await self.laptop.room.until(lambda seen=self.laptop.now: self.laptop.now is not seen)


def test_the_clock_a_break_a_stand_in_and_sitting_out():
    preferences = Preferences()

    async def scene(room):
        settings = TableSettings("pokeruno", first_to=2, clock_s=30)
        ann = Seated(room.laptop("Ann"), Host(settings, first="me"), preferences)
        await ann.shows("Waiting for a friend to join.")
        bob = Seated(room.laptop("Bob"), Join(), preferences)
        await bob.shows("first to 2, 30 s a choice")
        await ann.shows("Press Enter to start")
        ann.press("enter")
        await bob.shows("Thinking for 10 s.")
        bells = ann.bells
        await ann.shows("Then a bot moves")
        assert ann.bells == bells + 1 and "10 s left" in ann.text

        bob.press("z", "p")
        await ann.shows("clock stopped")
        ann.press("z", "s", "escape")
        assert "On a break" in ann.text and ann.laptop.now.lobby.paused_by == ("Bob",)
        assert ann.laptop.now.lines[0].text == "Bob sat down."
        bob.press("z", "s")
        await ann.shows("Your time ran out")
        await bob.shows("Your move")

        bob.press("q", "b")
        await bob.shows("A bot on this computer plays for you")
        await ann.shows("bot plays")
        ann.press("z", "b")
        await ann.shows("After 1 game")
        bob.press("z")
        await room.until(lambda: not evening.is_away(bob.laptop.now))
        bob.press("z", "o")
        await bob.shows("You sit out the next game.")
        ann.press("z", "r")
        await ann.shows("Waiting for a friend to join.")
        ann.press("q")
        await bob.shows("g change game")

    run_in_room(scene)


def test_one_who_saves_and_leaves_is_neither_thinking_nor_silent():
    preferences = Preferences()

    async def scene(room):
        ann = Seated(room.laptop("Ann"), Host(TableSettings("pokeruno"), first="Bob"), preferences)
        await ann.shows("Waiting for a friend to join.")
        bob = Seated(room.laptop("Bob"), Join(), preferences)
        await ann.shows("Press Enter to start")
        ann.press("enter")
        await ann.shows("Thinking for 5 s.")
        bob.press("q", "s")
        await ann.shows("They saved the game and left.")
        assert "Thinking" not in ann.text
        await ann.shows("Bob saved the game and left. It goes on")
        assert "silent" not in ann.text
        with ann.laptop.at_home():
            assert [(game.resumable, game.silent) for game in past_games()] == [(True, ())]

    run_in_room(scene)


def test_a_match_waits_when_all_have_stepped_away_beside_an_unattended_seat():
    preferences = Preferences()

    async def scene(room):
        ann = Seated(room.laptop("Ann"), Host(TableSettings("pokeruno", first_to=3)), preferences)
        await ann.shows("Waiting for a friend to join.")
        room.laptop("Bob").start(Join(), auto="easy")
        await ann.shows("Press Enter to start")
        ann.press("enter")
        await ann.shows("Your move")
        ann.press("z", "b")
        await ann.shows("the next game waits for a person. Press r")
        await trio.sleep(60)
        assert ann.laptop.now.lobby.games_played == 1 and "Ann had" in ann.text
        ann.press("r")
        await ann.shows("After 2 games")

    run_in_room(scene)


def test_the_clock_goes_on_from_where_it_was_after_a_restart():
    preferences = Preferences()

    async def scene(room):
        ann = Seated(room.laptop("Ann"), Host(TableSettings("pokeruno", clock_s=30), first="me"), preferences)
        await ann.shows("Waiting for a friend to join.")
        room.laptop("Bob").start(Join())
        await ann.shows("Press Enter to start")
        ann.press("enter")
        await ann.shows("13 s left")
        await ann.laptop.leave()
        del ann.laptop._see
        ann = Seated(ann.laptop, Resume(), preferences)
        await ann.shows("Your move")
        assert re.search(r" 1[1-4] s left", ann.text)

    run_in_room(scene)


def test_a_table_that_has_not_started_can_be_watched_from_home():
    home, preferences = at_home(), Preferences()
    banner = Banner(b"", b"", "Den", "pokeruno", False, False, False, 1, 4)
    home.home.see(Snapshot("searching", (FoundTable(Address("10.0.0.1", PORT), banner),)))
    home.press("v", "1")

    async def scene(room):
        ann = room.laptop("Ann").start(Host(TableSettings("pokeruno"), bots=1))
        await room.until(lambda: ann.now.lobby)
        cy = Seated(room.laptop("Cy"), home.home.session.plan, preferences)
        await cy.shows("You will see the next game.")
        ann.send(Start())
        await cy.shows("You check every move, and see no hand.")

    run_in_room(scene)


def test_a_start_by_the_opener_shows_nobody_as_not_ready():
    lobby = lobby_of({"ready": False}, {"ready": False})
    assert "not ready" in member_notes(lobby.members[1], lobby)
    assert not member_notes(lobby.members[1], lobby._replace(playing={it.key for it in lobby.members}))


def test_a_results_warnings_are_shown_beside_it(monkeypatch, capsys):
    table = Practice(finished("pokeruno", 3))
    table.publish(warnings=("Cy was voted out.",))
    assert "Warning: press f" in table.text and "Cy was voted out." in table.text
    typed_by_a_person(monkeypatch, table.router.visit.snapshot)
    assert "Warning: Cy was voted out." in capsys.readouterr().out


def lobby_of(*changes, **fields):
    people = [
        it._replace(**change) for it, change in zip(members(NAMES[: len(changes)]), changes, strict=True)
    ]
    return Lobby("Den", TableSettings("pokeruno", first_to=2), 4, tuple(people), games_played=1)._replace(
        **fields
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ([{"ready": False}, {"ready": False}], "R for the next game."),
        ([{"ready": False}, {}, {"bot": "easy"}], "Bob is ready. R to join in."),
        ([{}, {"ready": False}], "Waiting for Bob to be ready."),
        ([{}, {"ready": False}, {}], "Waiting for Bob to be ready. S to start without them."),
        ([{}, {"connected": False}, {}], "Waiting for Bob to come back. S to start without them."),
        ([{}, {"connected": False}], "Waiting for Bob to come back, or for a friend to join. Or add a bot."),
        ([{}, {"ready": False, **SITS_OUT}, {}], "The next game is about to start."),
        (
            [{"opener": False}, {}],
            "Looking for whoever runs the table. If they have gone, a player takes over…",
        ),
        (
            [{"opener": False}, {"opener": True, **SITS_OUT}, {"bot": "easy"}],
            "Waiting for a friend to join.",
        ),
    ],
)
def test_no_wait_is_silent(changes, words):
    assert evening.next_step(lobby_of(*changes), "R", "S") == words


def test_nobody_is_asked_to_be_ready_while_a_game_is_on():
    lobby = lobby_of({"ready": False}, {"ready": False}, {"ready": False})
    ann, bob, cy = (member.key for member in lobby.members)
    assert evening.next_step(lobby._replace(playing={ann, bob}), "R", "S") == "The game is starting."
    late = lobby_of({}, {"ready": False}, {"ready": False}, playing={bob, cy})
    assert evening.next_step(late, "R", "S") == "Waiting for the present game to end."


def test_a_tie_a_provisional_result_and_a_new_goal_show_in_the_score():
    tied = lobby_of({}, {}, match_games=3, score=(("Ann", 2), ("Bob", 2)), provisional=1)
    assert match_state(tied) == "After 3 games (1 provisional), a tie, so a decider follows"
    assert match_state(lobby_of({}, {})) == "A new match, first to 2"


def test_all_the_next_games_terms_show_at_80x24():
    rules = "score-skips-draw", "separate-piles", "stacked-full-house"
    lobby = lobby_of(
        {}, {"facts": Facts(release=1)}, {"bot": "easy"}, settings=TableSettings("pokeruno", rules, 3, 30)
    )
    ending, gathering = Practice(finished("pokeruno", 3)), Gathering()
    ending.lobby = lobby
    ending.publish()
    gathering.router.update(Snapshot("lobby", lobby=lobby))
    side = " ".join(" ".join(row[55:].strip("│ ") for row in ending.text.split("\n")).split())
    for text in (it.replace("- ", "-") for it in (side, prose(gathering))):
        assert all(rule in text for rule in rules) and "first to 3, 30 s a choice" in text
        assert "Your computer holds the bots' cards and votes." in text
        assert "Bob has release 1, and so no clock." in text


def test_a_spectator_chats_and_has_no_seat_to_step_away_from():
    page = Gathering()
    page.router.update(Snapshot("lobby", lobby=lobby_of({"me": False}, {}, spectators=("Cy",))))
    page.press("z", "c", *"hi", "enter", "q")
    assert page.sent == [Say("hi"), Leave()] and "1 watching" in page.text


def test_sitting_out_can_be_taken_back_from_the_lobby():
    page = Gathering()
    page.router.update(Snapshot("lobby", lobby=lobby_of({**SITS_OUT, "ready": False}, {})))
    page.press("z", "o")
    assert page.sent == [SitOut(wanted=False)]


def test_the_clock_on_the_command_line():
    assert [arguments.clock(text) for text in ("30", "2,5s", "0")] == [30, 3, None]
    with pytest.raises(argparse.ArgumentTypeError, match="at most 3600"):
        arguments.clock("4000")
