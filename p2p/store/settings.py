"""What the user has chosen, and would not like to be asked again."""

import dataclasses
import getpass
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


def load() -> Settings:
    """Whatever is missing or makes no sense takes its default."""
    stored, default = home.read_or_nothing(_path()), Settings()

    def get(name: str, kind: type) -> Any:
        return stored[name] if isinstance(stored.get(name), kind) else getattr(default, name)

    return Settings(
        name=tidy(get("name", str) or "") or None,
        tips_seen=tuple(game for game in get("tips_seen", list) if isinstance(game, str)),
        sort=get("sort", str),
        bell=get("bell", bool),
        ascii=get("ascii", bool),
        forms=get("forms", dict),
        guides_offered=tuple(game for game in get("guides_offered", list) if isinstance(game, str)),
    )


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
