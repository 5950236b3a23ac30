"""Telling of proposed cards, and the commands that make and answer them."""

from functools import partial

from cli.plain.inventing import LineEditor, run_playtest
from cli.plain.typed import NotNow, TypedCommand, by_name, lobby_of
from cli.plain.visit import PlainVisit
from cli.present import proposals
from cli.present.lobby import own_member
from engine.phrases import either
from p2p.client.changes import Changes
from p2p.client.commands import Answer, Withdraw
from p2p.client.model import Lobby, Proposal, Standing
from p2p.text import find_name


def tell_proposals(visit: PlainVisit, changes: Changes) -> None:
    """Each card is printed whole when it is proposed. The chat tells what becomes of it."""
    lobby, earlier = changes.after.lobby, changes.before.lobby
    before = {it.id: it for it in earlier.proposals} if earlier else {}
    proposals.drop_drafts_that_are_in(visit.drafts, changes)
    if visit.editor and lobby and lobby.playing:
        visit.editor.close()
        visit.write("A game is starting. Your draft is kept, and `invent` opens it after the game.")
    if lobby is None:
        return
    unanswered = {it.author for it in before.values() if it.asks_me}
    for it in lobby.proposals:
        was = before.get(it.id)
        if was is None and not it.mine:
            _print(visit, lobby, it)
        if it.asks_me and not (was and was.asks_me):
            if it.author in unanswered:
                visit.amended.add(it.id)
            visit.write(
                f"Type `accept`, `refuse` or `playtest`, within {it.left_s} s. It goes in if all accept."
            )
            visit.narrator.ring()
        elif it.standing is Standing.OPEN and not (was and proposals.tally(was) == proposals.tally(it)):
            visit.write(proposals.tally(it))
        elif it.mine and it.standing is Standing.REFUSED and not (was and was.standing is it.standing):
            visit.write("Type `invent` to amend your draft, or `withdraw`.")
        elif it.standing.is_in and not (was and was.standing.is_in):
            visit.write("`variant` shows the table's cards, and `save` keeps them.")


def _print(visit: PlainVisit, lobby: Lobby, proposal: Proposal) -> None:
    card, now = (proposals.printed(lobby.settings.variant, it) for it in (proposal.card, proposal.replaces))
    visit.write("Now:", *now, "Proposed:", *card)


def _invent(visit: PlainVisit, card: str) -> None:
    lobby = lobby_of(visit)
    if own_member(lobby) is None:
        raise ValueError("You need a seat to propose a card.")
    if not proposals.may_propose(lobby) or (lobby.offline and not lobby.games_played):
        raise NotNow("Cards are invented between games.")
    LineEditor(visit).open(card)


def _named(open_ones: list[Proposal], author: str, verb: str) -> Proposal:
    authors = [it.author for it in open_ones]
    if not open_ones:
        raise NotNow(f"There is no proposal to {verb}. `invent` makes one.")
    if not author and len(open_ones) == 1:
        return open_ones[0]
    if not author or (at := find_name(author, authors)) is None:
        raise ValueError(f"Say whose: {either([f'`{verb} {name}`' for name in authors])}.")
    return open_ones[at]


def _answer(visit: PlainVisit, author: str, *, agrees: bool) -> None:
    lobby = lobby_of(visit)
    proposal = _named(proposals.asking(lobby), author, "accept" if agrees else "refuse")
    if agrees and visit.console.typed and proposal.id in visit.amended:
        visit.amended.discard(proposal.id)
        _print(visit, lobby, proposal)
        raise ValueError(
            f"{proposal.author} has just changed the proposal. To accept this one, type it again."
        )
    visit.session.send(Answer(proposal.id, agrees))


def _playtest(visit: PlainVisit, author: str) -> None:
    undecided = [it for it in lobby_of(visit).proposals if it.standing is Standing.OPEN]
    run_playtest(visit, _named(undecided, author, "playtest").card)


def _withdraw(visit: PlainVisit, _: str) -> None:
    if proposals.own_proposal(lobby_of(visit)) is None:
        raise ValueError("You have no proposal to withdraw.")
    visit.session.send(Withdraw())


PROPOSAL_COMMANDS = by_name(
    TypedCommand("invent [CARD|HAND]", "write a card or a hand's effect, to propose between games", _invent),
    TypedCommand("accept [NAME]", "accept someone's proposal", partial(_answer, agrees=True)),
    TypedCommand("refuse [NAME]", "refuse it", partial(_answer, agrees=False)),
    TypedCommand("playtest [NAME]", "let bots try it for a few seconds", _playtest),
    TypedCommand("withdraw", "take back your own proposal", _withdraw),
)
