"""Each game's own sentences, by the game's name."""

from dataclasses import replace

from cli.present.games import dvorak, pokeruno
from cli.present.games.text import GameText
from cli.present.scene import Scene
from cli.present.text import Span, Text
from cli.present.variants import change_lines
from engine.game import Move
from engine.variants.model import Variant

GAME_TEXTS = {"pokeruno": pokeruno.TEXT, "dvorak": dvorak.TEXT}


def text_of(game: str) -> GameText:
    return GAME_TEXTS.get(game) or GameText()


def primer(variant: Variant) -> list[Text]:
    """How to play this variant. The game's primer covers the cards, so only other changes are appended."""
    rest = change_lines(replace(variant, sections=()))
    return [*text_of(variant.game).primer(variant), *(["", "At this table:", *rest] if rest else [])]


def describe_move(scene: Scene, move: Move) -> list[Text]:
    """A move in words, followed by a warning about it or else by its outcome."""
    text = text_of(scene.view.game.name)
    if caution := text.caution(scene.view, move):
        return [scene.in_words(move), [Span(caution, "bad")]]
    return [scene.in_words(move), *filter(None, [text.outcome(scene, move)])]
