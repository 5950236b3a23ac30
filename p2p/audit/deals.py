"""The opening deals of many logs, each game once.

A player who has the others' shares can read their hand before they give their own, and the last to reveal
their coin knows who goes first. They can then resign, vanish or cheat. So whatever chance may already have
decided in a game that was broken off counts as unknown, and is never simply left out.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from engine.cards import HIDDEN
from engine.game import Deal, Seat
from engine.luck import DealtHand, first_hands
from p2p.audit.batch import verify_each
from p2p.audit.report import Report
from p2p.log.machine import Machine
from p2p.log.terms import Terms
from p2p.log.viewer import Viewer
from p2p.progress import Progress
from p2p.text import folded

OwnSeeds = Callable[[Terms], Mapping[Seat, bytes]]
"""The seeds of a game that the user has, although their seats did not open."""


class LoggedDeal(NamedTuple):
    """What one log says of its game's first deal."""

    game_id: bytes
    first_hands: Sequence[DealtHand]
    left_out: str = ""
    """Why it does not count as a game, if it does not. Its hands still count as unknown."""

    @property
    def detail(self) -> tuple[bool, int, int]:
        hands = [first.hand for first in self.first_hands if first.hand]
        return not self.left_out, sum(HIDDEN not in hand for hand in hands), len(hands)


@dataclass(frozen=True)
class Deals:
    games: int
    first_hands: Sequence[DealtHand]
    """Players are told apart by name, since a bot or a second laptop has another key."""
    repeats: int
    left_out: Sequence[tuple[str, str]]
    """Each log that does not count, and why."""

    @classmethod
    def of(cls, logs: Iterable[tuple[str, LoggedDeal]]) -> "Deals":
        """Of several logs of one game, the one that shows the most hands counts."""
        games: dict[bytes, LoggedDeal] = {}
        left_out, counted = [], 0
        for path, deal in logs:
            if deal.left_out:
                left_out.append((path, deal.left_out))
            else:
                counted += 1
            games[deal.game_id] = max(games.get(deal.game_id, deal), deal, key=lambda it: it.detail)
        spellings: dict[str, str] = {}
        dealt = [
            first._replace(player=spellings.setdefault(folded(first.player), first.player))
            for deal in games.values()
            for first in deal.first_hands
        ]
        different = sum(not deal.left_out for deal in games.values())
        return cls(different, dealt, counted - different, left_out)


def read_deals(paths: Sequence[str], own_seeds: OwnSeeds, progress: Progress) -> Deals:
    return Deals.of(verified_deals(paths, own_seeds, progress))


def verified_deals(
    paths: Sequence[str], own_seeds: OwnSeeds, progress: Progress
) -> Iterator[tuple[str, LoggedDeal]]:
    return zip(paths, verify_each(paths, partial(_deal, own_seeds), progress), strict=True)


def _deal(own_seeds: OwnSeeds, report: Report) -> LoggedDeal:
    machine = report.machine
    if machine is None or report.status == "invalid":
        why = f"It is {report.status}. {report.reason}"
        if machine is None or report.culprit is None:
            return LoggedDeal(b"", (), why)
        return LoggedDeal(machine.terms.id, _first_hands(machine, {}), why)
    dealt = _first_hands(machine, {**own_seeds(machine.terms), **machine.seeds})
    left_out = "" if any(first.hand for first in dealt) else "The game stopped before the cards were dealt."
    return LoggedDeal(machine.terms.id, dealt, left_out)


def _first_hands(machine: Machine, seeds: Mapping[Seat, bytes]) -> list[DealtHand]:
    """The hands of the first deal that was begun. A deal after a drop would give someone a second try."""
    terms, rules, line = machine.terms, machine.terms.rules, machine.line
    among = len(terms.players) if terms.first is None else None
    standard = not terms.variant.changes_play
    dealing = next((step for step in line if isinstance(rules.need(step.state.game_state), Deal)), None)
    playing = next((step for step in line if rules.turn(step.state.game_state)), None)
    found = [DealtHand(rules.name, name, (), (), None, among, standard) for name in terms.names]
    if dealing is None:
        return found
    need, face_up = rules.need(dealing.state.game_state), rules.face_up(dealing.state.game_state)
    assert isinstance(need, Deal)
    found = [it._replace(hand=(HIDDEN,) * need.seats.count(n), face_up=face_up) for n, it in enumerate(found)]
    if playing is None or playing.drops != dealing.drops:
        return found
    view = Viewer(seeds).view(playing, None)
    seen = {it.player: it for it in first_hands(view, terms.names, flipped=among is not None)}
    if not playing.drops:
        return list(seen.values())
    return [it._replace(hand=seen[it.player].hand) if it.player in seen else it for it in found]
