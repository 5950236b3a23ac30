"""What a user can ask of the lobby. `handling` carries each out."""

from dataclasses import dataclass

from engine.variants.model import Section, Variant
from p2p.lobby.model import TableSettings


@dataclass(frozen=True, slots=True)
class Start:
    """The opener starts a game with those who are ready."""


@dataclass(frozen=True, slots=True)
class AddBot:
    level: str


@dataclass(frozen=True, slots=True)
class TurnAway:
    """The opener removes a member or a bot, between games."""

    key: bytes


@dataclass(frozen=True, slots=True)
class Configure:
    """The opener sets the terms of the next game."""

    settings: TableSettings


@dataclass(frozen=True, slots=True)
class Rematch:
    """Be ready for the next game, which starts by itself once all who are connected are."""


@dataclass(frozen=True, slots=True)
class SitOut:
    """Miss the next game without holding it up, or take that back."""

    wanted: bool = True


@dataclass(frozen=True, slots=True)
class StandIn:
    """Let a bot on this computer play the user's seat, or take the seat back."""

    wanted: bool = True


@dataclass(frozen=True, slots=True)
class Pause:
    """Stop the table's clock for a break, or end one's own break."""

    wanted: bool = True


@dataclass(frozen=True, slots=True)
class Say:
    text: str


@dataclass(frozen=True, slots=True)
class Nudge:
    """Ring the bell of whoever is being waited for."""


@dataclass(frozen=True, slots=True)
class NewMatch:
    """Start a new match with those who are here. Only the opener may, unless the present one cannot go on."""


@dataclass(frozen=True, slots=True)
class Shown:
    """The front end has shown its user all that this variant changes. Until then, no game of it is signed."""

    variant: Variant


@dataclass(frozen=True, slots=True)
class Declare:
    """Tell everyone a field of `Facts`."""

    fact: str
    value: object


@dataclass(frozen=True, slots=True)
class Propose:
    """Ask the table to take a card into its variant. Its author is the user, whatever the section says."""

    section: Section


@dataclass(frozen=True, slots=True)
class Answer:
    """Accept or refuse the proposal with this id. It cannot be taken back."""

    proposal: bytes
    agrees: bool


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Take back the user's own proposal."""


CardCommand = Propose | Answer | Withdraw
HostCommand = Start | AddBot | TurnAway | Configure
TableCommand = (
    HostCommand | CardCommand | Rematch | NewMatch | SitOut | StandIn | Pause | Declare | Shown | Say | Nudge
)
