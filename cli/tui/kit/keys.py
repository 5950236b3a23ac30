"""Keys. One declaration gives the binding, the label in the key bar and the click target."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from cli.present.text import width
from cli.tui.kit.canvas import Action, Area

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


@dataclass(frozen=True, slots=True)
class Key:
    actions: Mapping[str, Action]
    """By the key's name: a character, or a word such as `enter` or `left`."""
    label: str = ""
    """With no label, it works but is not shown: another way to do what a shown key does."""


def key(names: str | Sequence[str], label: str, action: Action) -> Key:
    return Key(dict.fromkeys([names] if isinstance(names, str) else names, action), label)


def stepper(back: str, forth: str, label: str, step: Callable[[int], object], by: int = 1) -> Key:
    return Key({back: partial(step, -by), forth: partial(step, by)}, label)


def action_for(keys: Sequence[Key], name: str) -> Action | None:
    """Caps Lock does not stop a key from working."""
    return next((k.actions[n] for n in (name, name.lower()) for k in keys if n in k.actions), None)


def draw_keys(area: Area, keys: Sequence[Key]) -> None:
    shown = [(k, _caps(k, area.canvas.ascii)) for k in keys if k.label]
    needed = sum(width(k.label) + sum(width(cap) for cap in caps) for k, caps in shown)
    gap = max(1, min(3, (area.width - needed - 1) // max(1, len(shown))))
    x = 1
    for k, caps in shown:
        for cap, action in zip(caps, k.actions.values(), strict=True):
            start, x = x, area.put(x, 0, cap, "key")
            area.part(start, 0, x - start).on_click(action)
        start, x = x, area.put(x, 0, k.label)
        area.part(start, 0, x - start).on_click(action)
        x += gap


def _caps(k: Key, ascii: bool) -> list[str]:
    caps = _ASCII_CAPS if ascii else _CAPS
    names = [caps.get(name, name.capitalize() if len(name) > 1 else name) for name in k.actions]
    return [f"{name} " for name in names]
