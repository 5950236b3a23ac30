"""The lobby as a screen shows it."""

from collections.abc import Callable
from dataclasses import replace

from p2p.lobby.model import Lobby, Member
from p2p.lobby.notes import Roster
from p2p.lobby.peer import LobbyPeer


def lobby_of(peer: LobbyPeer, has_new_key: Callable[[str, bytes], bool], now_s: float) -> Lobby | None:
    if (roster := peer.roster) is None:
        return None
    present, said, has_opener, score = (
        peer.present(now_s),
        peer.attendances(),
        peer.has_opener(now_s),
        peer.score,
    )

    def shown(member: Member) -> Member:
        key, own = member.key, said.get(member.key)
        here = present.get(key)
        return member._replace(
            connected=member.connected if has_opener else here is not None or bool(member.bot),
            ready=member.ready if has_opener or member.bot else bool(here and here.ready),
            wins=score.wins(key, member.name, bool(member.bot)),
            me=key == peer.key,
            opener=has_opener and key == peer.opener,
            new_key=not member.bot and key != peer.key and has_new_key(member.name, key),
            stand_in=bool(here and own and own.stand_in),
            sitting_out=bool(here and own and own.sitting_out),
            outdated=here is not None and own is None,
        )

    members = tuple(map(shown, roster.members))
    wins = {member.name: member.wins for member in members}
    players = roster.playing.players if roster.playing and not peer.evening.has(roster.playing) else ()
    lobby = Lobby(
        roster.table,
        roster.settings,
        roster.seats,
        members,
        spectators=tuple(here.name for here in present.values() if here.role == "watch"),
        first=roster.first,
        games_played=max(roster.games_played, len(peer.evening.held)),
        match_games=score.games,
        score=(*wins.items(), *(row for row in score.rows if row[0] not in wins)),
        provisional=score.provisional,
        champions=(score.champion,) if score.champion else (),
        playing=frozenset(player.key for player in players),
        paused=peer.attendance.pauses % 2 == 1,
    )
    run_by_release_1 = peer.opener is not None and peer.opener not in said
    return _on_the_openers_word(lobby, roster, peer) if run_by_release_1 else lobby


def _on_the_openers_word(lobby: Lobby, roster: Roster, peer: LobbyPeer) -> Lobby:
    """Release 1 sends no logs, and ends a match by its own count, so its table shows that count."""
    result = peer.game.status.result if peer.game.status and roster.playing == peer.game.terms else None
    winners = (
        {peer.game.status.seats[seat].key for seat in result.winners}
        if peer.game.status and result
        else set()
    )
    members = tuple(
        shown._replace(wins=member.wins + (member.key in winners))
        for shown, member in zip(lobby.members, roster.members, strict=True)
    )
    games = roster.games_played + bool(result)
    return lobby._replace(
        members=members,
        games_played=games,
        match_games=games,
        score=tuple((member.name, member.wins) for member in members),
        champions=replace(roster, members=members).champions(),
    )
