"""The lobby as a screen shows it, and what is worth saying when it changes."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from p2p.table.model import Lobby, Member
from p2p.table.notes import Place, Roster
from p2p.table.table import Table
from p2p.wordlist import fingerprint


def picture(
    table: Table, name: str, code: str | None, has_new_key: Callable[[str, bytes], bool], now_s: float
) -> Lobby | None:
    roster = _roster(table, name)
    if roster is None:
        return None
    present, has_opener = table.present(now_s), table.has_opener(now_s)
    members = tuple(
        Member(
            place.name,
            place.key,
            fingerprint(place.key),
            me=place.key == table.key,
            opener=place.key == table.opener,
            bot=place.bot,
            connected=place.connected if has_opener else _is_heard(table, place, place.key in present),
            new_key=not place.bot and place.key != table.key and has_new_key(place.name, place.key),
            ready=place.ready,
            wins=place.wins,
        )
        for place in roster.places
    )
    return Lobby(
        roster.table,
        roster.game,
        roster.house_rules,
        roster.seats,
        members,
        spectators=sum(here.role == "watch" for here in present.values()),
        addresses=table.addresses,
        code=code,
        first=roster.first,
        first_to=roster.first_to,
        games_played=roster.games_played,
        champions=roster.champions(),
        can_rematch=has_opener,
    )


def news(before: Lobby | None, after: Lobby) -> Iterator[str]:
    was = {member.key: member for member in before.members} if before else {}
    now = {member.key: member for member in after.members}
    for key, member in now.items():
        if member.me or member.bot:
            continue
        if before and key not in was:
            yield f"{member.name} sat down ({member.fingerprint})."
        if member.new_key and key not in was:
            yield f"{member.name} had another key when you last played. Check that it is them."
    for key, member in was.items():
        if key not in now and member.connected and not member.bot and not member.me:
            yield f"{member.name} left the table."


def _is_heard(table: Table, place: Place, present: bool) -> bool:
    seat = table.terms.seat_of(place.key) if table.terms else None
    if place.bot and table.status and seat is not None:
        return table.status.seats[seat].silent_s is None
    return present


def _roster(table: Table, name: str) -> Roster | None:
    """The opener's roster, with a result that it has yet to count; or failing that, the game's own seats."""
    roster, terms = table.roster, table.terms
    if roster is None and terms:
        places = (
            Place(it.key, shown, "bot" if it.bot else None, ready=False)
            for it, shown in zip(terms.players, terms.names, strict=True)
        )
        roster = Roster(
            b"", name, terms.game, terms.house_rules, len(terms.players), tuple(places), terms=terms
        )
    if roster and terms and roster.playing == terms and table.status and table.status.result:
        winners = {terms.players[seat].key for seat in table.status.result.winners}
        scores = tuple(place._replace(wins=place.wins + (place.key in winners)) for place in roster.places)
        return replace(roster, places=scores, games_played=roster.games_played + 1)
    return roster
