"""Moves typed at the foot of the table."""

from collections.abc import Callable

from cli.screens.kit.canvas import Action
from cli.screens.kit.entry import Entry
from cli.screens.kit.text import Text
from cli.screens.table.scene import Scene
from engine import words
from engine.game import Move


def move_entry(scene: Scene, play: Callable[[Move], object], close: Action) -> Entry:
    view, names = scene.view, scene.names

    def explain(text: str) -> Text:
        try:
            move = scene.parse(text)
        except ValueError:
            return words.examples(view)
        return scene.in_words(move)

    def submit(text: str) -> Text | None:
        try:
            play(scene.parse(text))
        except ValueError as reason:
            return str(reason)
        return None

    return Entry("Move", "play", submit, close, lambda text: words.completions(view, text, names), explain)
