"""A replay as one file, which also carries the signed log."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cli.web import link
from cli.web.content import content
from cli.web.document import document
from cli.web.still import in_words
from engine.game import Seat
from engine.phrases import listed
from p2p.audit import carrier
from p2p.audit.replay import Replay
from p2p.audit.source import open_log
from p2p.errors import Unreadable, UserError, cause_of
from p2p.progress import Progress, unwatched
from p2p.store.files import replace_file

if TYPE_CHECKING:
    from p2p.client.web_server import WebServer


def render(replay: Replay, seat: Seat | None, progress: Progress = unwatched) -> bytes:
    """Cards that only this user's own keys can read are left out."""
    public, terms = replay.public, replay.terms
    title, log = f"{terms.rules.title}: {listed(terms.names)}", carrier.element(public.log)
    page = document("replay", title, content(public, seat, progress), in_words(public, seat), log)
    if len(page) > carrier.MAX_PAGE_BYTES:
        raise UserError("This game is too long for a page. Send its log instead.")
    return page


def save(replay: Replay, seat: Seat | None, name: str, progress: Progress = unwatched) -> Path:
    """An earlier page of the same game is the only file that is ever replaced."""
    path = Path(os.path.expanduser(name))
    try:
        path = path.absolute()
        if path.is_file() and path.stat().st_size and not _is_page_of(replay, path):
            raise UserError(f"{path} exists already, and is not a page of this game. Choose another name.")
        replace_file(path, render(replay, seat, progress))
    except OSError as error:
        raise UserError(f"Cannot write {path}: {cause_of(error)}.") from error
    return path


def serve(replay: Replay, seat: Seat | None, interface: str | None, progress: Progress) -> "WebServer":
    page = render(replay, seat, progress)
    return link.serve(interface, lambda _: page)


def saved(path: Path) -> list[str]:
    return [
        f"Saved {path}",
        "Anyone can open it in a browser, offline, and check it with `dealerless verify`.",
    ]


def _is_page_of(replay: Replay, path: Path) -> bool:
    with suppress(Unreadable), open_log(path) as stream:
        return isinstance(stream, carrier.CarriedLog) and replay.log.startswith(stream.getvalue())
    return False
