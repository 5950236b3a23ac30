"""What a game may supply to be put into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cli.present.hands import chart
from cli.present.scene import Scene, seat_in_words
from cli.present.text import Text
from engine.game import Move
from engine.hands import HANDS
from engine.variants.model import Variant
from engine.view import View


def _seats(scene: Scene) -> list[Text]:
    return [f"{seat_in_words(scene, seat)}." for seat in range(len(scene.names))]


@dataclass(frozen=True, slots=True)
class GameText:
    """Each part has a default, so that any game can be played in the plain mode."""

    pitch: str = ""
    """The game in a sentence or two."""
    primer: Callable[[Variant], Sequence[Text]] = lambda variant: ()
    """All that a newcomer needs in order to start, in paragraphs."""
    tips: tuple[str, ...] = ()
    """One for each of a newcomer's first turns."""
    in_lines: Callable[[Scene], Sequence[Text]] = _seats
    """The seats and all that lies face up, as sentences."""
    gloss: Callable[[Scene], Text] = lambda scene: ""
    """What the latest play means, for someone who is waiting."""
    ordered_moves: Callable[[View], Sequence[Move]] = View.moves
    """Every legal move, with those that a player is likeliest to want first."""
    hands_chart: Callable[[Variant, Scene | None], list[Text]] = lambda variant, scene: chart(HANDS, {}, {})
    """The poker hands that count in this game, with those on a table marked."""
    outcome: Callable[[Scene, Move], str | None] = lambda scene, move: None
    """What would come of a move, if its own words do not say."""
    caution: Callable[[View, Move], str | None] = lambda view, move: None
    """Why a legal move is probably a slip."""
    new_cards: Callable[[View], Sequence[tuple[str, str]]] = lambda view: ()
    """The title and text of each card in the hand that a variant has rewritten."""
