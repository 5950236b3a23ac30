"""Each game's own sentences, by the game's name."""

from collections.abc import Sequence

from cli.present.games import dvorak, pokeruno
from cli.present.text import Text
from engine.games import GAMES

GAME_TEXTS = {"pokeruno": pokeruno.TEXT, "dvorak": dvorak.TEXT}


def primer(game: str, house_rules: Sequence[str]) -> list[Text]:
    rules = [f"House rule: {GAMES[game].house_rules[rule]}" for rule in house_rules]
    return [*GAME_TEXTS[game].primer, *(["", *rules] if rules else [])]
