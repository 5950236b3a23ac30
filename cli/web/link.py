"""A page that is being served: its link, in words and as a QR code."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from cli.look import Look
from cli.output import emit, say, tell

if TYPE_CHECKING:
    from p2p.client.web_server import WebServer

LIVE = "Anyone with the link sees what a spectator sees, and no hidden card."
REPLAY = "Anyone with the link can step through this game, and see every hand that was opened."
LOCAL = "Only this computer can open the link, since no network is in use."
QUIET_MODULES = 4
"""The light margin that the standard asks for."""


def serve(interface: str | None, page: Callable[[str], bytes]) -> "WebServer":
    """`page` is given the link. Raises UserError."""
    from p2p.client.web_server import WebServer

    return WebServer(interface, page)


def audience(server: "WebServer", shown: str) -> str:
    """Who can see what. `shown` is LIVE or REPLAY."""
    return LOCAL if server.is_local else shown


def qr_modules(link: str) -> list[list[bool]]:
    """Row by row, with the margin. True is dark."""
    import segno

    code = segno.make_qr(link, error="L")
    return [[bool(module) for module in row] for row in code.matrix_iter(border=QUIET_MODULES)]


@lru_cache(maxsize=1)
def qr_pairs(link: str) -> list[list[tuple[bool, bool]]]:
    """The upper and the lower module of each character, which is twice as high as it is wide."""
    rows = qr_modules(link)
    rows.append(rows[-1])
    return [list(zip(upper, lower, strict=True)) for upper, lower in zip(rows[::2], rows[1::2], strict=True)]


def qr_lines(link: str) -> list[str]:
    """For a terminal without colours. The blocks are the light modules, which suits a dark background."""
    return ["".join("█▀▄ "[2 * upper + lower] for upper, lower in row) for row in qr_pairs(link)]


def announce(server: "WebServer", shown: str, look: Look, *, with_code: bool = True) -> None:
    """Give the link where there is no full screen."""
    code = qr_lines(server.link) if with_code and not look.ascii else []
    lines = [*code, f"Open {server.link} in a browser.", audience(server, shown)]
    (tell if look.json else say)("\n".join(lines))
    if look.json:
        emit({"event": "web", "url": server.link})
