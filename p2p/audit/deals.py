"""The opening deals of many logs, each game once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from engine.cards import HIDDEN
from engine.game import Seat
from engine.luck import DealtHand, openings
from p2p.audit.batch import verify_each
from p2p.audit.report import Report
from p2p.log.terms import Terms
from p2p.log.viewer import Viewer
from p2p.progress import Progress
from p2p.text import folded

OwnSeeds = Callable[[Terms], Mapping[Seat, bytes]]
"""The seeds of a game that the user has, although their seats did not open."""


@dataclass(frozen=True)
class Deals:
    games: int
    openings: Sequence[DealtHand]
    """Players are told apart by name, since a bot or a second laptop has another key."""
    repeats: int
    left_out: Sequence[tuple[str, str]]
    """Each log that does not count, and why."""


class _Deal(NamedTuple):
    game_id: bytes
    openings: list[DealtHand]

    @property
    def known(self) -> int:
        return sum(HIDDEN not in opening.hand for opening in self.openings)


def read_deals(paths: Sequence[str], own_seeds: OwnSeeds, progress: Progress) -> Deals:
    """Every log is verified. Of several logs of one game, the one that shows the most hands counts."""
    games, left_out, spellings = dict[bytes, _Deal](), [], dict[str, str]()
    for path, deal in zip(paths, verify_each(paths, partial(_deal, own_seeds), progress), strict=True):
        if isinstance(deal, str):
            left_out.append((path, deal))
        elif deal.game_id not in games or deal.known > games[deal.game_id].known:
            games[deal.game_id] = deal
    dealt = [
        opening._replace(player=spellings.setdefault(folded(opening.player), opening.player))
        for deal in games.values()
        for opening in deal.openings
    ]
    return Deals(len(games), dealt, len(paths) - len(left_out) - len(games), left_out)


def _deal(own_seeds: OwnSeeds, report: Report) -> _Deal | str:
    """An unfinished game counts, with its hands unknown, or quitting would hide a bad deal unnoticed."""
    machine = report.machine
    if machine is None or report.status == "invalid":
        return f"It is {report.status}. {report.reason}"
    terms = machine.terms
    first_turn = next((step for step in machine.line if terms.rules.turn(step.state.game_state)), None)
    if first_turn is None:
        return "The game stopped before the cards were dealt."
    seeds = (
        machine.seeds if len(machine.seeds) == len(terms.players) else {**own_seeds(terms), **machine.seeds}
    )
    view = Viewer(seeds).view(first_turn, None)
    return _Deal(terms.id, openings(view, terms.names, flipped=terms.first is None))
