"""Choosing cards that lie face up, with what the choice would leave."""

from collections.abc import Sequence

from cli.present.games.dvorak import printed
from cli.present.scene import Scene
from cli.present.text import Text
from cli.tui.kit.cards import Mark
from cli.tui.table.picker import CardsPicker, Controls
from engine.cards import Card, Cards
from engine.dvorak.state import State
from engine.game import Move


def face_up(state: State) -> list[Card]:
    """The River and the Banks, in the order in which they are drawn."""
    return [*state.river, *(card for seat in state.order for card in sorted(state.banks[seat]))]


class PrintedPicker(CardsPicker):
    """In a variant, whose cards are unfamiliar, it also shows the Action of a card that may yet be played."""

    def preview(self) -> list[Text]:
        state, card = self.scene.view.state, self.cursor
        told = state.steps[0].name == "search"
        if card is None or card in face_up(state) or told or not state.rules.variant.sections:
            return super().preview()
        return [*super().preview(), printed(state, card, "Action, ")]


class TablePicker(PrintedPicker):
    """For cards of the hand, of the table, or of both."""

    def __init__(self, scene: Scene, controls: Controls) -> None:
        super().__init__(scene, controls)
        # A King or an ace is mostly aimed at a rival, and taking one's own card would waste it.
        own = scene.view.state.banks[scene.view.seat] + scene.view.hand
        if not self.offered <= set(own):
            self.cursor = next(card for card in self.cards() if card not in own)
        if len(self.moves) == 1 and len(self.offered) > 1:  # The only move takes every card.
            self.picked, self.cursor = self.cards(), None

    def cards_of(self, move: Move) -> Cards:
        return (*map(int, move.args), *move.cards)

    def lying(self) -> Sequence[Card]:
        return [*face_up(self.scene.view.state), *self.hand()]

    def marks(self) -> dict[Card, Mark]:
        marks = super().marks()
        on_table = set(face_up(self.scene.view.state))
        # Cards of the table matter to a choice from the hand, so they are not greyed for one.
        return marks if self.offered & on_table else {c: m for c, m in marks.items() if c not in on_table}
