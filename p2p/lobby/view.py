"""The lobby as a screen shows it."""

from p2p.audit.ledger import Ledger
from p2p.audit.match import identity
from p2p.lobby import older
from p2p.lobby.attendee import Attendee
from p2p.lobby.company import Company
from p2p.lobby.consent import stands_for
from p2p.lobby.model import Facts, Lobby, Member
from p2p.lobby.notes import Roster
from p2p.text import distinct


def lobby_of(me: Attendee, roster: Roster) -> Lobby:
    company, game, keeper = me.company, me.game, me.keeper
    opener, present, heard = company.opener if company.has_opener else None, company.present, company.heard
    terms = roster.playing if roster.playing and not keeper.has(roster.playing.id) else None
    terms = terms if opener or terms == game.terms else None  # An old roster may name a game that is gone.
    playing = frozenset(player.key for player in terms.players) if terms else frozenset()
    score = keeper.score(playing=terms is not None)

    def shown(member: Member) -> Member:
        key, here, seat = member.key, present.get(member.key), game.seat_of(member.key)
        ready = member.ready if opener or member.bot else bool(here and here.ready)
        return member._replace(
            connected=member.connected if opener else here is not None or bool(member.bot),
            ready=(ready and not (key == me.key and keeper.question))
            or (key in playing and not (seat and seat.out and game.terms == terms)),
            wins=score.wins(key, member.name, bool(member.bot)),
            me=key == me.key,
            opener=key == opener,
            has_left=key in heard and heard[key].leaving,
            facts=here.facts if here else Facts(),
        )

    members = tuple(map(shown, _as_they_played(roster, company, keeper.ledger)))
    wins = {member.name: member.wins for member in members}
    for name, won in score.rows_without(identity(it.key, it.name, bool(it.bot)) for it in members):
        wins[distinct(name, [*wins])] = won
    lobby = Lobby(
        roster.table,
        roster.settings,
        roster.seats,
        members,
        spectators=tuple(here.name for here in present.values() if here.purpose == "watch"),
        first=roster.first,
        games_played=max(roster.games_played, len(keeper.ledger.results)),
        match_games=score.games,
        score=tuple(wins.items()),
        provisional=score.provisional,
        champions=(max(wins, key=wins.__getitem__),) if score.champion else (),
        playing=playing,
        paused_by=tuple(map(company.name_of, company.pausers)),
        wait=None if terms or game.is_busy or game.goes_on(present) else keeper.wait,
        other_match=None if game.is_busy else keeper.question,
        differences=tuple(keeper.differences()),
        facts=tuple((here.name, here.facts) for here in present.values()),
        proposals=me.proposals.view(),
        set_aside=tuple(me.proposals.set_aside.values()),
        offline=me.player.offline,
    )
    if me.openers_release == 1 and roster.member(company.opener or b""):
        return older.on_the_openers_word(lobby, roster, game)
    return lobby._replace(wait=None) if me.goes_along else lobby


def _as_they_played(roster: Roster, company: Company, ledger: Ledger) -> list[Member]:
    """The opener gives out the names, and must not put one person's wins under another's name.

    So whoever has played keeps their name, unless they have themselves asked for one that is free.
    """
    played = ledger.names(ledger.match)
    members: dict[bytes, Member] = {}
    for member in sorted(roster.members, key=lambda member: member.key not in played):
        name, here = member.name, company.present.get(member.key)
        if member.key in played:
            is_chosen = here and stands_for(name, here.name) and name not in played.values()
            name, member = name if is_chosen else played[member.key], member._replace(bot=None)
        members[member.key] = member._replace(name=distinct(name, [it.name for it in members.values()]))
    return [members[member.key] for member in roster.members]
