"""Sentences about proposed cards, and the questions that front ends ask about them."""

from collections.abc import Container

from cli.present.drafting import Draft
from cli.present.lobby import own_member
from engine.amendment import schema_of
from engine.cards import JOKER, SUIT_NAMES, rank
from engine.games import GAMES
from engine.phrases import in_quotes, listed
from engine.variants.model import Section, Variant
from engine.variants.names import RANK_OF, cards_named
from p2p.client.changes import Changes
from p2p.client.model import Lobby, Proposal, Standing

_RANKS = {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"}


def may_propose(lobby: Lobby | None) -> bool:
    return bool(lobby and own_member(lobby) and not lobby.playing and GAMES[lobby.settings.game].schema())


def a_thing(variant: Variant) -> str:
    """What players invent in this game: "a card" or "an effect"."""
    return "a card" if schema_of(variant).titled else "an effect"


def in_full(name: str) -> str:
    """Which cards a section is for: "Every King", "Queen of hearts", "Two pair"."""
    cards = cards_named(name)
    if len(cards) > 1:
        return f"Every {_RANKS.get(name, name)}"
    if cards and rank(cards[0]) != JOKER:
        return f"{_RANKS.get(RANK_OF[name], RANK_OF[name])} of {SUIT_NAMES[cards[0] & 3]}"
    return name.capitalize()


def scope(variant: Variant, name: str) -> str:
    """Like `in_full`, but it names as exceptions the cards of a rank that have their own Action."""
    parents = schema_of(variant).parents
    own = [it.name for it in variant.sections if it.sentences and parents.get(it.name) == name]
    return in_full(name) + (f" but {listed(own)}" if own else "")


def byline(card: Section) -> str:
    return f"by {card.by}" if card.by else ""


def printed(variant: Variant, card: Section) -> list[str]:
    """A card as lines of text. None begins with a player's words, so a title cannot pass for a rule."""
    heading = ", ".join(filter(None, (scope(variant, card.name), in_quotes(card.title), byline(card))))
    return [f"  {heading}", *(f"    {number}. {it}" for number, it in enumerate(card.sentences, 1))]


def asking(lobby: Lobby | None) -> list[Proposal]:
    """The proposals that wait for the user's answer, oldest first."""
    return [it for it in lobby.proposals if it.asks_me] if lobby else []


def own_proposal(lobby: Lobby | None) -> Proposal | None:
    """The user's own proposal, for as long as it can be withdrawn."""
    live = (Standing.OPEN, Standing.REFUSED)
    return next((it for it in lobby.proposals if it.mine and it.standing in live), None) if lobby else None


def tally(proposal: Proposal) -> str:
    """How an open proposal stands."""
    waiting = f"Waiting for {listed(proposal.awaited)}." if proposal.awaited else "It is about to go in."
    return proposal.obstacle or f"Accepted by {listed(proposal.agreed)}. {waiting}"


def awaited_card(lobby: Lobby) -> str:
    """The card that the next game waits for, if it waits for one."""
    for it in lobby.proposals:
        whose = "your" if it.mine else f"{it.author}'s"
        if it.standing is Standing.OPEN:
            return f"Waiting for answers to {whose} proposal."
        if it.standing is Standing.REFUSED:
            return f"Waiting for {'you' if it.mine else it.author} to amend or withdraw a proposal."
    writers = [it.name for it in lobby.members if it.connected and it.facts.writing and not it.me]
    return f"{listed(writers)} {'are' if writers[1:] else 'is'} inventing a card." if writers else ""


def invitation_to_invent(lobby: Lobby, how: str) -> str:
    """`how` is a phrase such as "Press i"."""
    if not may_propose(lobby):
        return ""
    if proposal := to_look_at(lobby):
        whose = "your" if proposal.mine else f"{proposal.author}'s"
        return f"{how} to see {whose} proposal."
    return f"{how} to invent {a_thing(lobby.settings.variant)}."


def to_look_at(lobby: Lobby | None) -> Proposal | None:
    """The proposal that the user has something to do about."""
    return next(iter(asking(lobby)), None) or own_proposal(lobby)


def to_present(lobby: Lobby | None, presented: Container[bytes]) -> Proposal | None:
    """The next proposal to show unasked: the user's own, or one that is open."""
    unseen = [it for it in lobby.proposals if it.id not in presented] if lobby else []
    wanted = (it for it in unseen if it.mine or it.standing is Standing.OPEN)
    return min(wanted, key=lambda it: not it.asks_me, default=None)


def drop_drafts_that_are_in(drafts: dict[str, Draft], changes: Changes) -> None:
    lobby = changes.after.lobby
    if lobby and (draft := drafts.get(lobby.settings.game)):
        before = changes.before.lobby.proposals if changes.before.lobby else ()
        earlier = {it.id for it in before if it.standing.is_in}
        entered = (it for it in lobby.proposals if it.mine and it.standing.is_in and it.id not in earlier)
        if any(draft.is_printed_as(it.card) for it in entered):
            del drafts[draft.game]
