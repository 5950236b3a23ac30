"""Sentences about an evening at a table: what the next game waits for, stepping away, and the clock."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cli.present import assistance
from cli.present.alerts import duration
from cli.present.lobby import may_start, own_member
from cli.present.proposals import awaited_card
from engine.game import Seat
from engine.games import GAMES
from engine.phrases import either, listed
from p2p.client.changes import Changes
from p2p.client.model import Lobby, Member, Snapshot, Wait

WARNING_S = 10
STAND_IN = "A bot on this computer plays for you, so leave it on and awake."
OUT_OF_TIME = "Your time ran out, so a bot on this computer moves for you."


def is_away(snapshot: Snapshot) -> bool:
    """Whether a bot stands in for the user."""
    me = own_member(snapshot.lobby)
    return me is not None and me.stand_in


def stand_ins(snapshot: Snapshot) -> set[Seat]:
    """The players who have stepped away."""
    if snapshot.game is None or snapshot.lobby is None or snapshot.game.result:
        return set()
    away = {member.key for member in snapshot.lobby.members if member.stand_in}
    return {number for number, seat in enumerate(snapshot.game.seats) if seat.key in away}


def awaited(lobby: Lobby) -> str:
    """What the next game waits for, other than the user."""
    opener, least = lobby.opener, GAMES[lobby.settings.game].min_players
    if opener is None:
        return "Looking for whoever runs the table. If they have gone, a player takes over…"
    if lobby.playing:
        return "Waiting for the present game to end."
    if lobby.wait:
        return _standstill(lobby.wait) + _wish_for_a_new_match(lobby)
    if readers := _readers(lobby):
        return f"Waiting for {_names(readers)} to read the variant."
    if card := awaited_card(lobby):
        return card
    if not lobby.games_played and not opener.me:
        return f"Waiting for {opener.name} to start."
    others = [member for member in lobby.members if not (member.me or member.bot or member.sitting_out)]
    if slow := [member for member in others if member.connected and not member.ready]:
        return f"Waiting for {_names(slow)} to be ready."
    gone = _names(member for member in others if not member.connected)
    # Bots play only when the opener does, so they sit out with the opener.
    willing = [it for it in lobby.members if it.connected and not (opener if it.bot else it).sitting_out]
    if len(willing) < least:
        who = f"{gone} to come back, or for a friend to join" if gone else "a friend to join"
        bot = " Or add a bot." if opener.me and not opener.sitting_out else ""
        return f"Waiting for {who}.{bot}"
    return f"Waiting for {gone} to come back." if gone else "The next game is about to start."


def next_step(lobby: Lobby, ready_key: str, start_key: str, new_key: str = "Press n") -> str:
    """What the user can do between games, or waits for. The keys say how to ask: "Press r"."""
    me = own_member(lobby)
    if lobby.playing and (me is None or me.key in lobby.playing):
        return "The game is starting."
    if me is None:
        return f"You will see the next game. {awaited(lobby)}"
    if lobby.other_match and (opener := lobby.opener):
        what = (
            "is in a match that began without you" if lobby.other_match == "begun" else "starts a new match"
        )
        return f"{opener.name} {what}. {ready_key} to join it, and give up this score."
    if lobby.wait and not me.facts.wants_new_match:
        offer = new_match_offer(lobby)
        return f"{awaited(lobby)} {new_key} {offer.purpose}." if offer else awaited(lobby)
    if me.sitting_out:
        return f"You sit out the next game. {ready_key} to be dealt in after all."
    if me.facts.reading:
        return "You are dealt in once you have read the next game's variant to its end."
    if not me.ready:
        keen = [it for it in lobby.members if it.connected and it.ready and not it.bot]
        if me.stand_in and all(it.stand_in for it in keen) and not lobby.champions:
            return f"Only bots are playing, so the next game waits for a person. {ready_key} to go on."
        if keen:
            return f"{_names(keen)} {'are' if keen[1:] else 'is'} ready. {ready_key} to join in."
        return f"{ready_key} for {'a new match' if lobby.champions else 'the next game'}."
    if lobby.playing:
        return awaited(lobby)
    if may_start(lobby) and (card := awaited_card(lobby)):
        return f"{card} {start_key} to start without it."
    if may_start(lobby) and not lobby.games_played:
        if readers := _readers(lobby):
            have = "have" if readers[1:] else "has"
            return f"{start_key} to start once {_names(readers)} {have} read the variant."
        more = ", or wait for more players" if len(lobby.members) < lobby.seats else ""
        return f"{start_key} to start{more}."
    waits = any(not (it.connected and it.ready) and not it.sitting_out for it in lobby.members)
    if waits and may_start(lobby):
        return f"{awaited(lobby)} {start_key} to start without them."
    return awaited(lobby)


class MatchOffer(NamedTuple):
    label: str
    purpose: str
    """It follows "Press n"."""
    consequence: str


_NEW_MATCH = MatchOffer(
    "new match",
    "for a new match",
    "Those who are here start from nothing. The present match is left unfinished, and its games are kept.",
)
_PLAY_ON = MatchOffer(
    "play on regardless",
    "to play on regardless",
    "An older release runs the table. If the absent play on too, the match can get two champions.",
)


def new_match_offer(lobby: Lobby) -> MatchOffer | None:
    """What the command NewMatch would do, if it is worth offering now."""
    me, opener = own_member(lobby), lobby.opener
    if me is None or lobby.playing or me.facts.wants_new_match:
        return None
    if opener and opener.facts.release < 3:
        return _PLAY_ON if lobby.wait or lobby.differences else None
    return _NEW_MATCH if lobby.wait or (me.opener and lobby.differences) else None


def cautions(lobby: Lobby) -> Iterator[str]:
    """What a player should know of the others before sitting down with them."""
    if any(member.bot for member in lobby.members) and (opener := lobby.opener) and not lobby.offline:
        whose = "Your" if opener.me else f"{opener.name}'s"
        yield f"{whose} computer holds the bots' cards and votes."
    if differing := list(dict.fromkeys(it.name for it in lobby.differences)):
        yield f"{listed(differing)} {'count' if differing[1:] else 'counts'} this match differently."
    old = [member for member in lobby.members if member.outdated]
    has_score = lobby.games_played or any(member.wins for member in lobby.members)
    if has_score and (runner := [member for member in old if member.opener]):
        yield f"{_names(runner)} has release 1, so the score is only their word."
    if old and lobby.settings.clock_s:
        yield f"{_names(old)} {'have' if old[1:] else 'has'} release 1, and so no clock."
    yield from assistance.cautions(lobby)


def chooser(snapshot: Snapshot) -> Member | None:
    """Whose choice the game waits for, if they are here to make it."""
    status, lobby = snapshot.game, snapshot.lobby
    if status is None or lobby is None or status.result or not status.is_choosing:
        return None
    seats = (status.seats[seat] for seat in status.awaited)
    keys = {seat.key for seat in seats if not seat.has_left and seat.silent_s is None}
    return next((member for member in lobby.members if member.key in keys), None)


def clock_face(snapshot: Snapshot) -> str:
    """The clock in a word or two, where one runs."""
    member, left_s = chooser(snapshot), snapshot.clock_left_s
    if left_s is None or member is None or member.bot or member.outdated or member.stand_in:
        return ""
    return "clock stopped" if snapshot.lobby and snapshot.lobby.paused else f"{left_s} s left"


def on_break(lobby: Lobby | None, end_keys: str) -> str:
    """A sentence on whose break has stopped the clock. Only that player can end the break."""
    if lobby is None or not (lobby.paused and lobby.settings.clock_s):
        return ""
    me = own_member(lobby)
    if me and me.facts.pausing:
        return f"You stopped the clock. To end your break, {end_keys}."
    return f"The clock is stopped for {listed(lobby.paused_by)}."


def thinking(snapshot: Snapshot) -> str:
    """How another player's choice is coming along."""
    member, status = chooser(snapshot), snapshot.game
    if status and any(status.seats[seat].has_left for seat in status.awaited):
        return "They saved the game and left."
    if member is None or member.me or member.bot:
        return ""
    if member.stand_in:
        return "A bot plays for them."
    return f"Thinking for {duration(snapshot.thinking_s)}." if snapshot.thinking_s else ""


def is_short_of_time(snapshot: Snapshot) -> bool:
    """Whether the user's own clock is in its last seconds, or the last half of a short one."""
    lobby, left_s = snapshot.lobby, snapshot.clock_left_s
    if lobby is None or left_s is None or lobby.paused or is_away(snapshot):
        return False
    own = snapshot.game is not None and snapshot.game.view.choice is not None
    return own and left_s <= min(WARNING_S, (lobby.settings.clock_s or 0) // 2)


def time_grew_short(changes: Changes) -> bool:
    return is_short_of_time(changes.after) and not is_short_of_time(changes.before)


def time_ran_out(changes: Changes) -> bool:
    reached_zero = changes.after.clock_left_s == 0 and changes.before.clock_left_s != 0
    return reached_zero and is_short_of_time(changes.after)


def _standstill(wait: Wait) -> str:
    if not wait.needed:
        return f"Game {wait.game} was dealt, so the match waits for its result."
    some = either(wait.names) if wait.needed == 1 else f"{wait.needed} of {listed(wait.names)}"
    who = listed(wait.names) if wait.needed == len(wait.names) else some
    return f"Waiting for {who}: game {wait.game} needs more than half of the match's people."


def _wish_for_a_new_match(lobby: Lobby) -> str:
    askers, opener = [it for it in lobby.members if it.facts.wants_new_match], lobby.opener
    if opener and any(it.me for it in askers):
        return f" You have asked {opener.name} for a new match."
    return f" {_names(askers)} would rather start a new match." if askers else ""


def _readers(lobby: Lobby) -> list[Member]:
    return [it for it in lobby.members if it.connected and it.ready and it.facts.reading and not it.me]


def _names(members: Iterable[Member]) -> str:
    return listed([member.name for member in members])
