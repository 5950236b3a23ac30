"""Each game's own part of the table: a package named after it, which is a `Face`."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from cli.screens.table.face import Face


def face(game: str) -> "Face":
    return cast("Face", import_module(f"{__name__}.{game}"))
