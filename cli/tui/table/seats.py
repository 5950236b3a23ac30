"""A seat's name and state, as every game shows them."""

from cli.present.scene import Scene
from cli.present.text import cut, width
from cli.tui.kit.canvas import Area
from engine.game import Seat


def draw_name(area: Area, scene: Scene, seat: Seat, playing: Seat, *, tagged: bool = False) -> None:
    """The name, after a mark if the seat is being waited for, or has won.

    A felt with no other place for it asks for a tag, which says in a word that the player is away or lost.
    """
    winners = scene.winners
    awaited = playing if scene.chooser is None else scene.chooser
    marked = seat == awaited if winners is None else seat in winners
    style = "accent" if marked else "strong"
    room = area.width - 2
    name = scene.name(seat)
    tag = _tag(scene, seat) if tagged else ""
    if width(name + tag) > room:
        name = "You" if scene.live and seat == scene.view.seat else cut(name, room - len(tag))
    area.put(0, 0, ("►" if winners is None else "★") if marked else "", style)
    area.put(area.put(2, 0, name, style), 0, tag, "bad")


def _tag(scene: Scene, seat: Seat) -> str:
    """A mark after the name. It can be brief, because the message under the table gives the details."""
    if seat in scene.notes:
        return " (!)"
    return " away" if seat in scene.away else ""
