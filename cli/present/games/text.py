"""What a game must supply to be put into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cli.present.scene import Scene
from cli.present.text import Text
from engine.game import Move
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
