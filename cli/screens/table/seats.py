"""A seat's name and state, as every game shows them."""

from cli.screens.kit.canvas import Area
from cli.screens.kit.text import cut, width
from cli.screens.table.scene import Scene
from engine.game import Seat
from engine.phrases import count_of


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


def seat_in_words(scene: Scene, seat: Seat) -> str:
    size = scene.view.game.sizes(scene.view.state)[1][seat]
    note = f", {scene.notes[seat]}" if seat in scene.notes else ""
    return f"{scene.name(seat)}: {count_of(size)} in hand{note}"
