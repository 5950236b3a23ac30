"""Moves typed at the foot of the table."""

from collections.abc import Callable

from cli.present.games import describe_move
from cli.present.scene import Scene
from cli.present.text import Span, Text, spans
from cli.tui.kit.canvas import Action
from cli.tui.kit.input_line import InputLine
from engine import notation
from engine.game import Move


def move_input(scene: Callable[[], Scene], play: Callable[[Move], object], close: Action) -> InputLine:
    """The line outlasts changes at the table, and is always read against the scene of the moment."""

    def explain(text: str) -> Text:
        try:
            lines = describe_move(scene(), scene().parse(text))
        except ValueError:
            return notation.examples(scene().view) or "It is not your turn."
        return [span for line in lines for span in (*spans(line), Span(" "))]

    def submit(text: str) -> Text | None:
        try:
            play(scene().parse(text))
        except ValueError as reason:
            return scene().refusal(reason)
        return None

    return InputLine("Move", "confirm", submit, close, lambda text: scene().completions(text), explain)
