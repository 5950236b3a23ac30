"""Choosing from a pile that is shown in the place of one's hand: another hand, the deck or the discards."""

from collections.abc import Sequence
from functools import partial

from cli.present.cards import in_order, labels, named
from cli.present.text import Span, Text
from cli.tui.games.dvorak.table_cards import PrintedPicker
from cli.tui.kit.canvas import Area
from cli.tui.kit.cards import CHIP, draw_card, draw_gap
from cli.tui.kit.keys import Key, stepper
from cli.tui.table.hand import GUTTER, draw_hand
from engine.cards import BLACK_JOKER, Card, Cards
from engine.game import Move


class StealPicker(PrintedPicker):
    """Chooses from a pile that is shown in the place of one's own hand."""

    def lying(self) -> Sequence[Card]:
        return in_order(self.scene.view.source, self.scene.sort)

    def preview(self) -> list[Text]:
        own = [Span("Your hand: ", "quiet"), *(labels(self.hand(), named) or [Span("empty", "quiet")])]
        return [*super().preview(), own]

    def draw_hand(self, area: Area) -> None:
        draw_hand(area, ("Their", "hand"), self.lying(), self.marks(), (), self.click)


class SearchPicker(StealPicker):
    """The deck, as a grid with a row for each suit."""

    HEADING = "The deck, which only you see"

    def lying(self) -> Sequence[Card]:
        return in_order(self.scene.view.source, "suit")

    def keys(self) -> list[Key]:
        return [stepper("up", "down", "suit" if self.offered else "", self._next_suit), *super().keys()]

    def draw_hand(self, area: Area) -> None:
        grid = area.part(1 if area.width < 60 else GUTTER, area.height - 5)
        grid.put(1, 0, self.HEADING, "quiet")
        marks, held = self.marks(), set(self.lying())
        for card in range(BLACK_JOKER + 2):
            column, row = (card // 4, 1 + card % 4) if card < BLACK_JOKER else (card - BLACK_JOKER + 11, 0)
            place = grid.part(column * CHIP.columns, row, *CHIP)
            if card in held:
                draw_card(place, card, marks.get(card, ""))
                place.on_click(partial(self.click, card))
            else:
                draw_gap(place)

    def _next_suit(self, by: int) -> None:
        """Go to the nearest card in the next row that has any."""

        def row(card: Card) -> int:
            return -1 if card >= BLACK_JOKER else card % 4

        if self.cursor is None:
            self.step(by)
            return
        here = self.cursor
        others = [card for card in self.cards() if row(card) != row(here)]
        self.cursor = min(others, key=lambda c: ((row(c) - row(here)) * by % 5, abs(c - here)), default=here)


class DiscardsPicker(SearchPicker):
    HEADING = "The discards"

    def cards_of(self, move: Move) -> Cards:
        return tuple(map(int, move.args))

    def lying(self) -> Sequence[Card]:
        return in_order(self.scene.view.state.discards, "suit")
