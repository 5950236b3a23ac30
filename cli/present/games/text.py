"""What a game must supply to be put into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cli.present.hands import chart
from cli.present.scene import Scene
from cli.present.text import Text
from engine.game import Move
from engine.hands import HANDS
from engine.view import View


@dataclass(frozen=True, slots=True)
class GameText:
    pitch: str
    """The game in a sentence or two."""
    primer: tuple[str, ...]
    """All that a newcomer needs in order to start, in paragraphs."""
    tips: tuple[str, ...]
    """One for each of a newcomer's first turns."""
    in_lines: Callable[[Scene], Sequence[Text]]
    """The seats and all that lies face up, as sentences."""
    gloss: Callable[[Scene], Text]
    """What the latest play means, for someone who is waiting."""
    ordered_moves: Callable[[View], Sequence[Move]] = View.moves
    """Every legal move, with those that a player is likeliest to want first."""
    hands_chart: Callable[[Scene | None], list[Text]] = lambda scene: chart(HANDS, {}, {})
    """The poker hands that count in this game, with those on a table marked."""
    outcome: Callable[[Scene, Move], str | None] = lambda scene, move: None
    """What would come of a move, if its own words do not say."""
    caution: Callable[[View, Move], str | None] = lambda view, move: None
    """Why a legal move is probably a slip."""
