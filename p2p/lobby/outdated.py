"""Guests on release 1, at a table with rules that came later.

Release 1 leaves by itself when a roster names such a rule, and tells its own user to update. It cannot tell
the table why, so the table works that out.
"""

from collections.abc import Iterable, Sequence

from engine.games import rules_version_for
from engine.phrases import listed
from p2p.lobby.notes import Roster


def later_rules(game: str, house_rules: Iterable[str]) -> list[str]:
    return [rule for rule in house_rules if rules_version_for(game, [rule]) > 1]


def must_update(names: Sequence[str], rules: Sequence[str]) -> str:
    return f"{listed(names)} must update Dealerless to play with {listed(rules)}."


def why_turned_away(name: str, roster: Roster) -> str | None:
    """A roster also holds the last game's terms, which release 1 must be able to read too."""
    last = later_rules(roster.terms.game, roster.terms.house_rules) if roster.terms else []
    rules = later_rules(roster.settings.game, roster.settings.house_rules) or last
    return must_update([name], rules) if rules else None
