"""What a game must supply to have a table."""

from collections.abc import Sequence
from typing import Protocol

from cli.screens.kit.canvas import Area
from cli.screens.kit.text import Text
from cli.screens.table.picker import Controls, Picker
from cli.screens.table.scene import Scene


class Face(Protocol):
    """A game's package in `cli.screens.games` is one."""

    PITCH: str
    """The game in a sentence or two."""
    PRIMER: tuple[str, ...]
    """All that a newcomer needs in order to start, in paragraphs."""
    TIPS: tuple[str, ...]
    """One for each of a newcomer's first turns."""

    def felt_rows(self, players: int, most: int) -> int:
        """The height that `draw_felt` would like to have before the cards of the hand grow."""

    def draw_felt(self, area: Area, scene: Scene, picker: Picker) -> None:
        """All that lies face up, and the seats."""

    def draw_ending(self, area: Area, scene: Scene) -> None:
        """How the game was won."""

    def gloss(self, scene: Scene) -> Text:
        """What the latest play means, for someone who is waiting."""

    def picker(self, scene: Scene, controls: Controls) -> Picker:
        """For the choice that the view has to make."""

    def in_lines(self, scene: Scene) -> Sequence[Text]:
        """What `draw_felt` shows, as sentences."""
