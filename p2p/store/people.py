"""The names that the user has played with, and the keys that went with them."""

from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock

from p2p.store import home
from p2p.text import folded

MAX_NAMES = 1000
MAX_KEYS_PER_NAME = 16
LOCK_TIMEOUT_S = 5


class People:
    """Those who were known when this was made, so that a warning lasts for a whole sitting."""

    def __init__(self) -> None:
        self._keys = _load()

    def has_new_key(self, name: str, key: bytes) -> bool:
        known = self._keys.get(folded(name))
        return known is not None and key.hex() not in known


def remember(met: Iterable[tuple[str, bytes]]) -> None:
    with home.writing(path()), FileLock(path().with_suffix(".lock"), timeout=LOCK_TIMEOUT_S):
        known = _load()
        for name, key in met:
            keys = [*known.pop(folded(name), []), key.hex()]
            known[folded(name)] = list(dict.fromkeys(keys))[-MAX_KEYS_PER_NAME:]
        home.update(path(), {"people": dict(list(known.items())[-MAX_NAMES:])})


def _load() -> dict[str, list[str]]:
    stored = home.read_or_nothing(path()).get("people")
    if not isinstance(stored, dict):
        return {}
    return {name: list(map(str, keys)) for name, keys in stored.items() if isinstance(keys, list)}


def path() -> Path:
    return home.data_folder() / "people.json"
