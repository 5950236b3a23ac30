"""Keys. One declaration gives the binding, the label in the key bar and the click target."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from cli.present.text import width
from cli.tui.kit.canvas import Action, Area
from p2p.text import for_parsing

T = TypeVar("T")

_CAPS = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "escape": "Esc",
    "backspace": "Bksp",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    " ": "Space",
}
_ASCII_CAPS = _CAPS | {"left": "<-", "right": "->", "up": "Up", "down": "Dn"}

_LATIN = str.maketrans(
    "йцукенгшщзфывапролдячсмитьіςερτυθιοπασδφγηξκλζχψωβνμ",
    "qwertyuiopasdfghjklzxcvbnmswertyuiopasdfghjklzxcvbnm",
)
"""The Latin letter that shares a key with each Russian, Ukrainian or Greek one."""


@dataclass(frozen=True, slots=True)
class Final:
    """An action that cannot be taken back, such as a move. `InputGate` runs it only after showing it."""

    action: Action
    subject: Hashable
    """Says exactly what it would do. Two that differ in effect must differ in subject."""

    def __call__(self) -> object:
        return self.action()


@dataclass(frozen=True, slots=True)
class Key:
    actions: Mapping[str, Action]
    """By the key's name: a character, or a word such as `enter` or `left`."""
    label: str = ""
    """With no label, it works but is not shown: another way to do what a shown key does."""
    optional: bool = False
    """Left out of a row that would be crowded."""


def key(names: str | Sequence[str], label: str, action: Action, *, optional: bool = False) -> Key:
    return Key(dict.fromkeys([names] if isinstance(names, str) else names, action), label, optional)


def stepper(back: str, forth: str, label: str, step: Callable[[int], object], by: int = 1) -> Key:
    return Key({back: partial(step, -by), forth: partial(step, by)}, label)


def cycled(values: Sequence[T], now: object, by: int) -> T:
    """The value `by` places after `now`, going round; or the first, if `now` is not among them."""
    return values[(values.index(now) + by) % len(values)] if now in values else values[0]


def action_for(keys: Sequence[Key], name: str) -> Action | None:
    return next((k.actions[name] for k in keys if name in k.actions), None)


def as_latin(name: str) -> str:
    """The key that was meant, in spite of Caps Lock, a full-width input method or another alphabet."""
    return for_parsing(name).lower().translate(_LATIN)


def key_cap(name: str, *, ascii: bool = False) -> str:
    if name.startswith(("c-", "s-")):
        return f"{'Ctrl' if name[0] == 'c' else 'Shift'}-{name[2:].capitalize()}"
    return (_ASCII_CAPS if ascii else _CAPS).get(name, name.capitalize() if len(name) > 1 else name)


def draw_keys(area: Area, keys: Sequence[Key]) -> None:
    shown = [
        (k, [f"{key_cap(name, ascii=area.canvas.ascii)} " for name in k.actions]) for k in keys if k.label
    ]

    def room() -> int:
        used = sum(width(k.label) + sum(map(width, caps)) for k, caps in shown)
        return (area.width - used - 1) // max(1, len(shown) - 1)

    for optional in [entry for entry in shown if entry[0].optional]:
        if room() < 2:
            shown.remove(optional)
    gap = max(1, min(3, room()))
    x = 1
    for k, caps in shown:
        for cap, action in zip(caps, k.actions.values(), strict=True):
            start, x = x, area.put(x, 0, cap, "key")
            area.part(start, 0, x - start).on_click(action)
        start, x = x, area.put(x, 0, k.label)
        area.part(start, 0, x - start).on_click(action)
        x += gap
