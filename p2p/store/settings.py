"""What the user has chosen, and would not like to be asked again."""

import dataclasses
import getpass
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from p2p.errors import UserError
from p2p.store import home
from p2p.text import tidy


@dataclass(frozen=True, slots=True)
class Settings:
    name: str | None = None
    tips_seen: tuple[str, ...] = ()
    """The games whose tips have been shown."""
    sort: str = "rank"
    bell: bool = True
    ascii: bool = False
    guides_offered: tuple[str, ...] = ()
    forms: dict[str, Any] = dataclasses.field(default_factory=dict)
    """What each table form was last set to. The form checks the values."""


_KINDS: dict[str, type] = {
    name: {tuple: list, type(None): str}.get(type(default), type(default))
    for name, default in dataclasses.asdict(Settings()).items()
}
"""What each setting is in JSON."""


def load() -> Settings:
    """Whatever is missing or makes no sense takes its default, and `problem` says so."""
    stored = home.read_or_nothing(_path())
    fitting = {name: stored[name] for name, kind in _KINDS.items() if isinstance(stored.get(name), kind)}
    for name, value in fitting.items():
        if isinstance(value, list):
            fitting[name] = tuple(item for item in value if isinstance(item, str))
    return Settings(**{**fitting, "name": tidy(fitting.get("name", "")) or None})


def problem() -> str | None:
    """Why some of the stored settings are not in force, if any are not."""
    try:
        stored = home.read(path := _path()) or {}
    except home.Damaged as error:
        return f"{error} Defaults are in use. Changing a setting moves the file to settings.unreadable."
    except UserError as error:
        return f"{error} Defaults are in use."
    odd = [name for name, kind in _KINDS.items() if not isinstance(stored.get(name), kind | None)]
    return f"{path} has the wrong kind of value for {', '.join(odd)}. The default is in use." if odd else None


def save(settings: Settings) -> None:
    home.update(_path(), dataclasses.asdict(settings))


def default_name() -> str:
    """For someone who has not given a name."""
    try:
        login = tidy(getpass.getuser())
    except (ImportError, KeyError, OSError):
        login = ""
    return login[:1].upper() + login[1:] or "Player"


def _path() -> Path:
    return home.config_folder() / "settings.json"
