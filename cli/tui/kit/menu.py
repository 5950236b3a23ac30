"""A list to choose from, by arrows, shortcut or mouse."""

from collections.abc import Sequence
from dataclasses import dataclass

from cli.present.text import Text, cut, width
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.keys import Key, key, stepper


@dataclass(frozen=True, slots=True)
class Item:
    shortcut: str
    label: Text
    action: Action
    note: str = ""


class Menu:
    """Holds only the cursor, so that the items may change from one frame to the next."""

    def __init__(self) -> None:
        self.cursor = 0

    def at(self, items: Sequence[Item]) -> int:
        return max(0, min(self.cursor, len(items) - 1))

    def keys(self, items: Sequence[Item], verb: str = "select") -> list[Key]:
        if not items:
            return []

        def step(by: int) -> None:
            self.cursor = (self.at(items) + by) % len(items)

        return [
            stepper("up", "down", "move" if len(items) > 1 else "", step),
            stepper("wheel-up", "wheel-down", "", step),
            stepper("s-tab", "tab", "", step),
            key("enter", verb, items[self.at(items)].action),
            *(key(item.shortcut, "", item.action) for item in items if item.shortcut),
        ]

    def draw(self, area: Area, items: Sequence[Item], part: slice = slice(None)) -> None:
        """Draw the items, or a part of them, scrolled so that the cursor shows."""
        at = self.at(items)
        numbers = range(len(items))[part]
        first = max(0, numbers.index(at) - area.height + 1) if at in numbers else 0
        for y, number in enumerate(numbers[first : first + area.height]):
            item = items[number]
            row = area.row(y).filled("chosen") if number == at else area.row(y)
            row.put(0, 0, "►" if number == at else "")
            row.put(2, 0, item.shortcut, "key")
            x = row.put(5 if any(other.shortcut for other in items) else 2, 0, item.label)
            note = cut(item.note, row.width - x - 3)
            row.put(row.width - width(note) - 1, 0, note, "quiet")
            row.on_click(item.action)
