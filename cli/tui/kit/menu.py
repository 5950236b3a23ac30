"""A list to choose from, by arrows, shortcut or mouse."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from cli.present.text import Text, cut, unstyled, width
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.keys import Key, key, stepper


@dataclass(frozen=True, slots=True)
class Item:
    shortcut: str
    label: Text
    action: Action
    note: str = ""
    identity: Hashable = None
    """What the cursor stays on when the list changes; by default, the label."""

    @property
    def id(self) -> Hashable:
        return unstyled(self.label) if self.identity is None else self.identity


def digit(number: int) -> str:
    """The shortcut of a list's item, counted from 1. Only the first nine have one."""
    return str(number) if number < 10 else ""


class Menu:
    """Holds only the cursor, so that the items may change from one frame to the next."""

    def __init__(self) -> None:
        self.cursor = 0
        self._on: Hashable = None

    def at(self, items: Sequence[Item]) -> int | None:
        """The cursor's index. It follows its item, and is on nothing if that has gone."""
        if self._on is None and items:
            self._on = items[min(self.cursor, len(items) - 1)].id
        if self.cursor >= len(items) or items[self.cursor].id != self._on:
            ids = [item.id for item in items]
            if self._on not in ids:
                return None
            self.cursor = ids.index(self._on)
        return self.cursor

    def jump(self, items: Sequence[Item], by: int) -> None:
        """Move the cursor, stopping at either end."""
        self.cursor, self._on = max(0, min(self.cursor + by, len(items) - 1)), None

    def keys(self, items: Sequence[Item], verb: str = "select") -> list[Key]:
        if not items:
            return []
        at = self.at(items)

        def step(by: int) -> None:
            self.cursor = min(self.cursor, len(items) - 1) if at is None else (at + by) % len(items)
            self._on = items[self.cursor].id

        return [
            stepper("up", "down", "move" if len(items) > 1 or at is None else "", step),
            stepper("wheel-up", "wheel-down", "", step),
            stepper("s-tab", "tab", "", step),
            *([] if at is None else [key("enter", verb, items[at].action)]),
            *(key(item.shortcut, "", item.action) for item in items if item.shortcut),
        ]

    def draw(self, area: Area, items: Sequence[Item], part: slice = slice(None)) -> None:
        """Draw the items, or a part of them, scrolled so that the cursor shows."""
        at = self.at(items)
        numbers = range(len(items))[part]
        first = max(0, numbers.index(at) - area.height + 1) if at is not None and at in numbers else 0
        indent = 5 if any(item.shortcut for item in items) else 2
        for y, number in enumerate(numbers[first : first + area.height]):
            item = items[number]
            row = area.row(y).filled("chosen") if number == at else area.row(y)
            row.put(0, 0, "►" if number == at else "")
            row.put(2, 0, item.shortcut, "key")
            x = row.put(indent, 0, item.label)
            note = cut(item.note, row.width - x - 3)
            row.put(row.width - width(note) - 1, 0, note, "quiet")
            row.on_click(item.action)
