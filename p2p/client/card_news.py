"""What is said in the chat about proposed cards. All of it rests on this process's own count of answers."""

from collections.abc import Iterator

from engine.changes import Change
from engine.phrases import listed
from p2p.lobby.model import Lobby, Proposal, Standing


def card_news(before: Lobby, after: Lobby) -> Iterator[str]:
    was = {it.id: it.standing for it in before.proposals}
    for it in after.proposals:
        if it.id not in was:
            yield f"{'You propose' if it.mine else f'{it.author} proposes'} a new {_named(it)}."
        is_quiet = it.standing is Standing.WITHDRAWN and was.get(it.id) is Standing.REFUSED
        if it.standing != was.get(it.id) and not is_quiet and (text := outcome(it)):
            yield text
    if after.playing:
        undecided = (it for it in before.proposals if it.standing is Standing.OPEN)
        yield from (f"The game began before {_whose(it)} was decided." for it in undecided)


def took_a_card(before: Lobby, after: Lobby) -> bool:
    """Whether the variant has changed by proposed cards alone."""
    earlier = {it.id for it in before.proposals if it.standing.is_in}
    return any(it.standing.is_in and it.id not in earlier for it in after.proposals)


def outcome(it: Proposal) -> str:
    """A sentence on what became of a proposal. It is empty while the proposal is open."""
    card = _whose(it)
    subject = f"Your {_named(it)}" if it.mine else card
    match it.standing:
        case Standing.REFUSED:
            return f"{listed(it.refused)} refused {card}."
        case Standing.LAPSED:
            why = f"{listed(it.awaited)} did not answer" if it.awaited else "nobody put it in"
            return f"Time ran out for {card}: {why}."
        case Standing.WITHDRAWN:
            return f"{subject} is withdrawn."
        case Standing.OVERTAKEN:
            return f"{subject} is set aside, because the rules that it was to change are different now."
        case Standing.AGREED:
            return f"{subject} is in, accepted by {listed(it.agreed)}."
        case Standing.IMPOSED:
            missing = listed([*it.refused, *it.awaited])
            return f"{subject} was put in, but this computer did not hear {missing} accept it."
    return ""


def _named(it: Proposal) -> str:
    return Change(it.card.name, "", it.card.title).heading if it.card.title else f"{it.card.name} effect"


def _whose(it: Proposal) -> str:
    return f"your {_named(it)}" if it.mine else f"{it.author}'s {_named(it)}"
