"""Hints in words."""

from cli.present.scene import Scene
from cli.present.text import Span, Spans
from engine import bots
from engine.game import Move


def hint(scene: Scene) -> tuple[Move, Spans]:
    """What `expert` would choose, and why."""
    move, why = bots.hint(scene.view)
    return move, scene.words(why)


def hint_line(scene: Scene) -> Spans:
    move, why = hint(scene)
    return [Span(f"Hint: `{scene.as_typed(move)}`. "), *scene.in_words(move), Span(" "), *why]
