"""Puts the page's files, its data and the signed log together in one file."""

import base64
import hashlib
import html
import json
import os
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from string import Template

from cli.web.content import content
from engine.game import Seat
from engine.phrases import listed
from p2p.audit import carrier
from p2p.audit.replay import Replay
from p2p.audit.source import open_log
from p2p.errors import Unreadable, UserError
from p2p.progress import Progress, unwatched

SCRIPTS = ("cards.js", "review.js", "page.js")


def render(replay: Replay, seat: Seat | None, progress: Progress) -> str:
    style, script = _file("page.css"), "\n".join(map(_file, SCRIPTS))
    return Template(_file("page.html")).substitute(
        title=html.escape(f"{replay.terms.rules.title}: {listed(replay.terms.names)}"),
        # The browser runs this script and nothing else, and fetches nothing, whatever a name may hold.
        policy=f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}",
        style=style,
        script=script,
        # Inside a script element, only "<" can begin markup.
        game=json.dumps(content(replay, seat, progress), separators=(",", ":")).replace("<", "\\u003c"),
        log=carrier.element(replay.log),
    )


def save(replay: Replay, seat: Seat | None, name: str, progress: Progress = unwatched) -> Path:
    """An earlier page of the same game is the only file that is ever replaced."""
    path = Path(os.path.expanduser(name))
    try:
        path = path.absolute()
        if path.is_file() and path.stat().st_size and not _is_page_of(replay, path):
            raise UserError(f"{path} exists already, and is not a page of this game. Choose another name.")
        page = render(replay.public, seat, progress).encode()
        if len(page) > carrier.MAX_PAGE_BYTES:
            raise UserError("This game is too long for a page. Send its log instead.")
        path.write_bytes(page)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror or error}.") from error
    return path


def saved(path: Path) -> list[str]:
    return [
        f"Saved {path}",
        "Anyone can open it in a browser, offline, and check it with `dealerless verify`.",
    ]


def _is_page_of(replay: Replay, path: Path) -> bool:
    with suppress(Unreadable), open_log(path) as stream:
        return isinstance(stream, carrier.CarriedLog) and replay.log.startswith(stream.getvalue())
    return False


def _file(name: str) -> str:
    return (files("cli.web") / name).read_text(encoding="utf-8")


def _source(text: str) -> str:
    """How a Content Security Policy names an inline script or style sheet."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
