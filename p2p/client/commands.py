"""What a front end can ask of a session. The lobby's commands are offered here too."""

from dataclasses import dataclass

from engine.game import Move, Seat
from p2p.lobby.commands import AddBot as AddBot
from p2p.lobby.commands import Answer as Answer
from p2p.lobby.commands import Configure as Configure
from p2p.lobby.commands import Declare as Declare
from p2p.lobby.commands import NewMatch as NewMatch
from p2p.lobby.commands import Nudge as Nudge
from p2p.lobby.commands import Pause as Pause
from p2p.lobby.commands import Propose as Propose
from p2p.lobby.commands import Rematch as Rematch
from p2p.lobby.commands import Say as Say
from p2p.lobby.commands import Shown as Shown
from p2p.lobby.commands import SitOut as SitOut
from p2p.lobby.commands import StandIn as StandIn
from p2p.lobby.commands import Start as Start
from p2p.lobby.commands import TableCommand as TableCommand
from p2p.lobby.commands import TurnAway as TurnAway
from p2p.lobby.commands import Withdraw as Withdraw


@dataclass(frozen=True, slots=True)
class Pick:
    address: str | None = None
    code: str | None = None


@dataclass(frozen=True, slots=True)
class Play:
    move: Move
    position: tuple[int, int]


@dataclass(frozen=True, slots=True)
class TakeHint:
    """The user is being shown a hint for this choice, and the table must know."""

    position: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Drop:
    """Propose, or agree, to go on without these seats. None at all takes it back."""

    seats: tuple[Seat, ...]


@dataclass(frozen=True, slots=True)
class Leave:
    """End the session. An unfinished game is saved for `resume`, unless the user resigns it."""

    resign: bool = False


GameCommand = Play | Drop
"""These go to `GameDriver.handle`, for the game that is shown."""
Command = GameCommand | TableCommand | TakeHint | Pick | Leave
