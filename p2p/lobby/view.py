"""The lobby as a screen shows it."""

from collections.abc import Callable
from dataclasses import replace

from p2p.lobby.model import Lobby, Member, TableSettings
from p2p.lobby.notes import Roster
from p2p.lobby.peer import LobbyPeer


def lobby_of(
    peer: LobbyPeer, name: str, has_new_key: Callable[[str, bytes], bool], now_s: float
) -> Lobby | None:
    """None until there is a roster or a game. `name` is the table's, as its banner gave it."""
    roster = _roster(peer, name)
    if roster is None:
        return None
    present, has_opener = peer.present(now_s), peer.has_opener(now_s)
    members = tuple(
        member._replace(
            me=member.key == peer.key,
            opener=member.key == peer.opener,
            connected=member.connected if has_opener else _is_heard(peer, member, member.key in present),
            new_key=not member.bot and member.key != peer.key and has_new_key(member.name, member.key),
        )
        for member in roster.members
    )
    return Lobby(
        roster.table,
        roster.settings,
        roster.seats,
        members,
        spectators=sum(here.role == "watch" for here in present.values()),
        first=roster.first,
        games_played=roster.games_played,
        champions=roster.champions(),
        can_rematch=has_opener,
    )


def _is_heard(peer: LobbyPeer, member: Member, present: bool) -> bool:
    seat = peer.terms.seat_of(member.key) if peer.terms else None
    if member.bot and peer.status and seat is not None:
        return peer.status.seats[seat].silent_s is None
    return present


def _roster(peer: LobbyPeer, name: str) -> Roster | None:
    """The opener's roster, with a result that it has yet to count; or failing that, the game's own seats."""
    roster, terms = peer.roster, peer.terms
    if roster is None and terms:
        members = (
            Member(it.key, shown, "bot" if it.bot else None, ready=False)
            for it, shown in zip(terms.players, terms.names, strict=True)
        )
        settings = TableSettings(terms.game, terms.house_rules)
        roster = Roster(b"", name, settings, len(terms.players), tuple(members), terms=terms)
    if roster and terms and roster.playing == terms and peer.status and peer.status.result:
        winners = {terms.players[seat].key for seat in peer.status.result.winners}
        scores = tuple(
            member._replace(wins=member.wins + (member.key in winners)) for member in roster.members
        )
        return replace(roster, members=scores, games_played=roster.games_played + 1)
    return roster
