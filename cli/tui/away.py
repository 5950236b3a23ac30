"""When someone is away: a bot for the seat, sitting out, a break, or a new match without the absent."""

from functools import partial

from cli.present.evening import new_match_offer
from cli.present.lobby import own_member
from cli.tui.kit.dialogs import Question
from cli.tui.kit.keys import Final, Key, key
from cli.tui.kit.menu import Item
from cli.tui.page import Page
from cli.tui.visit import Visit
from p2p.client.commands import NewMatch, Pause, SitOut, StandIn

BOT_RUNS_HERE = (
    "The bot runs on this computer, which must stay on. Everyone is told, and z takes your seat back."
)


class StandingQuestion(Question):
    """A question that is not about the move, and so stays open when the turn changes."""


def away_keys(page: Page, *, labelled: bool = True) -> list[Key]:
    """The key that takes the user's seat back from a bot, or else asks how they want to step away."""
    visit = page.visit
    if (me := own_member(visit.snapshot.lobby)) is None:
        return []
    if me.stand_in:
        label, action = "take my seat back", partial(visit.send, StandIn(wanted=False))
    else:
        label, action = "step away", partial(_ask, page)
    return [key("z", label if labelled else "", action)]


def new_match_keys(page: Page) -> list[Key]:
    lobby = page.visit.snapshot.lobby
    if not (lobby and (offer := new_match_offer(lobby))):
        return []
    items = [Item("y", "Yes", partial(page.visit.send, NewMatch())), Item("n", "No, wait", lambda: None)]
    question = partial(Question, f"{offer.label.capitalize()}?", [offer.consequence], items)
    return [key("n", offer.label, partial(page.open, question))]


def bot_item(visit: Visit) -> list[Item]:
    me = own_member(visit.snapshot.lobby)
    if me is None or me.stand_in:
        return []
    stand_in = Final(partial(visit.send, StandIn()), "stand in")
    return [Item("b", "Let a bot play for me", stand_in, "on this computer")]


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
