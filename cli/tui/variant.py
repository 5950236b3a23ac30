"""The next game's variant in the lobby. A game of it is signed only after one of these has shown it all."""

from cli.present.text import Span, Spans, wrap_all
from cli.present.variants import saved, variant_page
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.dialogs import Pager
from cli.tui.kit.keys import Key, key
from cli.tui.visit import Visit
from engine.variants.model import Variant
from p2p.errors import UserError
from p2p.store import variants

MORE = [Span(" v", "key"), Span(" reads on ")]


def panel_lines(variant: Variant, columns: int) -> list[Spans]:
    return wrap_all(variant_page(variant), columns - 4) if variant != Variant(variant.game) else []


def draw_panel(area: Area, lines: list[Spans]) -> bool:
    """Returns whether all the lines were drawn."""
    inside = area.framed("Rules").inset(1)
    inside.write(lines)
    if len(lines) > inside.height:
        area.inset(2).right(area.height - 1, MORE)
    return len(lines) <= inside.height


def save_variant(variant: Variant) -> Spans:
    """Returns a message that says under which name, or why not."""
    try:
        return [Span(saved(variants.save(variant)[0]), "good")]
    except UserError as error:
        return [Span(str(error), "bad")]


class VariantPager(Pager):
    """Enter turns the page, and closes it after the last. Closing it then counts as having been shown it."""

    def __init__(self, visit: Visit, variant: Variant, close: Action) -> None:
        super().__init__({"The next game": variant_page(variant)}, self._close)
        self.visit = visit
        self.variant = variant
        self._leave = close
        self._lines_drawn = 0
        """How many lines have been shown in an unbroken run from the top. Jumping to the end adds none."""
        self._all_drawn = False
        self._note: Spans = []

    def draw(self, area: Area) -> None:
        super().draw(area.part(height=area.height - 1))
        if self.top <= self._lines_drawn:
            self._lines_drawn = max(self._lines_drawn, self.top + self.rows)
            self._all_drawn |= self.at_end
        area.row(area.height - 1).filled().put(1, 0, self._note)

    def keys(self) -> list[Key]:
        enter = key("enter", *(("done", self.close) if self._all_drawn else ("read on", self._read_on)))
        return [enter, key("s", "save", self._save), *super().keys()]

    def _read_on(self) -> None:
        self.top = self._lines_drawn

    def _close(self) -> None:
        if self._all_drawn:
            self.visit.note_shown(self.variant)
        self._leave()

    def _save(self) -> None:
        self._note = save_variant(self.variant)
