"""Moves typed at the foot of the table."""

from collections.abc import Callable

from cli.present.scene import Scene
from cli.present.text import Text
from cli.tui.kit.canvas import Action
from cli.tui.kit.input_line import InputLine
from engine import notation
from engine.game import Move


def move_input(scene: Scene, play: Callable[[Move], object], close: Action) -> InputLine:
    view, names = scene.view, scene.names

    def explain(text: str) -> Text:
        try:
            move = scene.parse(text)
        except ValueError:
            return notation.examples(view)
        return scene.in_words(move)

    def submit(text: str) -> Text | None:
        try:
            play(scene.parse(text))
        except ValueError as reason:
            return str(reason)
        return None

    return InputLine(
        "Move", "play", submit, close, lambda text: notation.completions(view, text, names), explain
    )
