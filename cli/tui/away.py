"""Stepping away from a table: a bot for the user's seat, sitting out, and stopping the clock."""

from functools import partial

from cli.present.lobby import own_member
from cli.tui.kit.dialogs import Question
from cli.tui.kit.keys import Final, Key, key
from cli.tui.kit.menu import Item
from cli.tui.page import Page
from cli.tui.visit import Visit
from p2p.client.model import Pause, SitOut, StandIn

BOT_RUNS_HERE = (
    "The bot runs on this computer, which must stay on. Everyone is told, and z takes your seat back."
)


class StandingQuestion(Question):
    """A question that is not about the move, and so stays open when the turn changes."""


def away_keys(page: Page, *, labelled: bool = True) -> list[Key]:
    """The key takes the user's seat back from a bot, and otherwise asks. Each answer keeps its own key."""
    visit = page.visit
    if (me := own_member(visit.snapshot.lobby)) is None:
        return []
    if me.stand_in:
        return [key("z", "take my seat back" * labelled, partial(visit.send, StandIn(wanted=False)))]
    return [key("z", "step away" * labelled, partial(_ask, page))]


def bot_item(visit: Visit) -> list[Item]:
    me = own_member(visit.snapshot.lobby)
    stand_in = Final(partial(visit.send, StandIn()), "stand in")
    return (
        [Item("b", "Let a bot play for me", stand_in, "on this computer")] if me and not me.stand_in else []
    )


def _ask(page: Page) -> None:
    visit, lobby = page.visit, page.visit.snapshot.lobby
    me, items = own_member(lobby), bot_item(visit)
    assert lobby and me
    if not lobby.offline:
        label = "Play the next game after all" if me.sitting_out else "Sit out the next game"
        items.append(Item("o", label, partial(visit.send, SitOut(not me.sitting_out))))
    if me.facts.pausing:
        restart = Final(partial(visit.send, Pause(wanted=False)), "start the clock")
        items.append(Item("s", "End my break", restart, "the clock runs when all breaks end"))
    elif lobby.settings.clock_s:
        items.append(Item("p", "Stop the clock for a break", partial(visit.send, Pause()), "for everyone"))
    page.open(partial(StandingQuestion, "Step away", [BOT_RUNS_HERE], items))
