"""Each game's own sentences, by the game's name."""

from collections.abc import Sequence

from cli.present.games import dvorak, pokeruno
from cli.present.games.text import GameText
from cli.present.scene import Scene
from cli.present.text import Span, Text
from engine.game import Move
from engine.games import GAMES

GAME_TEXTS = {"pokeruno": pokeruno.TEXT, "dvorak": dvorak.TEXT}


def text_of(game: str) -> GameText:
    return GAME_TEXTS.get(game) or GameText()


def primer(game: str, house_rules: Sequence[str]) -> list[Text]:
    rules = [f"House rule: {GAMES[game].house_rules[rule]}" for rule in house_rules]
    return [*text_of(game).primer, *(["", *rules] if rules else [])]


def describe_move(scene: Scene, move: Move) -> list[Text]:
    """A move in words, followed by a warning about it or else by its outcome."""
    text = text_of(scene.view.game.name)
    if caution := text.caution(scene.view, move):
        return [scene.in_words(move), [Span(caution, "bad")]]
    return [scene.in_words(move), *filter(None, [text.outcome(scene, move)])]
