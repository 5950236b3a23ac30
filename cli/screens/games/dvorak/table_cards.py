"""Choosing cards that lie face up, with what the choice would leave."""

from collections.abc import Sequence

from cli.screens.kit.cards import Mark
from cli.screens.kit.text import Text
from cli.screens.table.picker import CardsPicker
from cli.screens.table.scene import Scene
from engine.cards import Card, Cards
from engine.dvorak.scoring import best_hand
from engine.dvorak.state import State
from engine.dvorak.words import hand_words
from engine.game import Move


def face_up(state: State) -> list[Card]:
    """The River and the Banks, in the order in which they are drawn."""
    return [*state.river, *(card for seat in state.order for card in sorted(state.banks[seat]))]


def outlook(scene: Scene, move: Move) -> str:
    """What a move with face-up cards would leave its maker."""
    seat = scene.view.seat
    assert seat is not None
    state: State = scene.view.game.play(scene.view.state, move)[0]
    hand = best_hand(state.banks[seat], state.river, state.twos)
    if hand is None:
        return f"You would have {len(state.banks[seat]) + len(state.river)} of the 5 cards for a hand."
    return f"You would have {hand_words(hand)}."


class TablePicker(CardsPicker):
    """For cards of the hand, of the table, or of both."""

    def cards_of(self, move: Move) -> Cards:
        return (*map(int, move.args), *move.cards)

    def lying(self) -> Sequence[Card]:
        return [*face_up(self.scene.view.state), *self.hand()]

    def preview(self) -> list[Text]:
        move = self.tentative()
        return [*super().preview(), *([outlook(self.scene, move)] if move and move.args else [])]

    def marks(self) -> dict[Card, Mark]:
        marks = super().marks()
        on_table = set(face_up(self.scene.view.state))
        # Cards of the table matter to a choice from the hand, so they are not greyed for one.
        return marks if self.offered & on_table else {c: m for c, m in marks.items() if c not in on_table}
