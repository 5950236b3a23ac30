"""A seat's name and state, as every game shows them."""

from cli.present.scene import Scene
from cli.present.text import cut, width
from cli.tui.kit.canvas import Area
from engine.game import Seat


def draw_name(area: Area, scene: Scene, seat: Seat, playing: Seat) -> None:
    """The name, after a mark if the seat is being waited for, or has won."""
    winners = scene.winners
    marked = (
        seat in winners
        if winners is not None
        else seat == (playing if scene.chooser is None else scene.chooser)
    )
    style = "accent" if marked else "strong"
    room = area.width - 2
    name = scene.name(seat)
    if width(name) > room:
        name = "You" if scene.live and seat == scene.view.seat else cut(name, room)
    area.put(0, 0, ("►" if winners is None else "★") if marked else "", style)
    area.put(2, 0, name, style)
