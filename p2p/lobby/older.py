"""What is done only so that releases 1 and 2 can sit at a table. `formats` has their notes' layout."""

from collections.abc import Iterable

from engine.games import GAMES, rules_version_for
from engine.phrases import listed
from p2p import wire
from p2p.audit.match import Stamp
from p2p.errors import UserError
from p2p.lobby.following import FollowedGame
from p2p.lobby.formats import release_needed
from p2p.lobby.model import Lobby, TableSettings
from p2p.lobby.notes import Here, Roster


class PauseCount:
    """Release 2 knows a pause as a count that everyone repeats. It is odd while the clock is stopped."""

    def __init__(self) -> None:
        self.value = 0
        self.began_by: bytes | None = None

    def hear(self, key: bytes, value: int, release: int) -> None:
        # The largest count is ignored, since no later pause could exceed it.
        if self.value < value < wire.MAX_INTEGER:
            self.value, self.began_by = value, key if value % 2 and release == 2 else None

    def set(self, *, paused: bool) -> None:
        self.value = min(self.value + (self.value % 2 != paused), wire.MAX_INTEGER - 1)


def is_excused(here: Here) -> bool:
    """Whether someone on an older release is excused. It signs no excuse, so its behaviour is read.

    It is excused when it sits out, or leaves without a saved seat. A stamped nonce rules out release 1, so a
    relay cannot make a later release look like release 1 by holding back its attendance note.
    """
    is_older = here.facts.release == 2 or (here.facts.release == 1 and not Stamp.read(here.nonce))
    return is_older and (here.facts.sitting_out or (here.leaving and not here.game))


def must_update(people: Iterable[Here], settings: TableSettings) -> str | None:
    """An older release leaves when a roster names rules that it lacks, and cannot tell the table why."""
    if not (old := [here for here in people if here.facts.release < release_needed(settings)]):
        return None
    oldest, game = min(here.facts.release for here in old), settings.game
    named = (rule for rule in settings.house_rules if rule in GAMES[game].house_rules)
    later = [rule for rule in named if rules_version_for(game, [rule]) > oldest] or ["a variant"]
    return f"{listed([here.name for here in old])} must update Dealerless to play with {listed(later)}."


def must_update_for_cards(people: Iterable[Here]) -> str:
    old = [here.name for here in people if here.facts.release < 3]
    return f"{listed(old)} must update Dealerless before this table can have cards of its own." if old else ""


def check_new_match(present: Iterable[Here]) -> None:
    """Release 2 stamps by its own count, and a game has the stamp that most of its seats carry."""
    releases = [here.facts.release for here in present if here.purpose != "watch"]
    if releases.count(2) > sum(release > 2 for release in releases):
        raise UserError(
            "Most players here have release 2, which starts a new match only for a new goal. Set one."
        )


def on_the_openers_word(lobby: Lobby, roster: Roster, game: FollowedGame) -> Lobby:
    """Release 1 sends no logs, and ends a match by its own count, so its table shows that count."""
    status = game.status if roster.playing == game.terms else None
    winners = (
        {status.seats[seat].key for seat in status.result.winners} if status and status.result else set()
    )
    wins = {member.name: member.wins + (member.key in winners) for member in roster.members}
    games, goal = roster.games_played + bool(status and status.result), roster.settings.first_to
    return lobby._replace(
        members=tuple(it._replace(wins=won) for it, won in zip(lobby.members, wins.values(), strict=True)),
        games_played=games,
        match_games=games,
        score=tuple(wins.items()),
        champions=tuple(name for name in wins if goal and wins[name] >= goal),
    )
