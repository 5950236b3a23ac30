"""What a game must supply to have a table on the full screen."""

from collections.abc import Callable
from dataclasses import dataclass

from cli.present.scene import Scene
from cli.tui.kit.canvas import Area
from cli.tui.table.picker import Controls, Picker


@dataclass(frozen=True, slots=True)
class GameDisplay:
    felt_rows: Callable[[int, int], int]
    """Given the number of players and the most rows to be had, the height that `draw_felt` needs."""
    draw_felt: Callable[[Area, Scene, Picker], None]
    """Draws the seats and all that lies face up."""
    draw_ending: Callable[[Area, Scene], None]
    """Draws how the game was won."""
    picker: Callable[[Scene, Controls], Picker]
    """Makes the picker for the choice that is due."""
