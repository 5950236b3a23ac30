"""The link to a page that is being served, with its QR code."""

from typing import TYPE_CHECKING

from cli.present.text import Span, Text, wrap_all
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.keys import Key, key
from cli.tui.kit.screen import Screen, Stage
from cli.web import link

if TYPE_CHECKING:
    from p2p.client.web_server import WebServer

TITLE = "Show it in browsers"
TEXT_COLUMNS = 34
HOW = "Scan the code with a phone on this network, or type the link into a television's browser."
WITHOUT_CODE = "Type the link into a browser on this network. ASCII mode cannot draw its QR code."


class LinkDialog(Screen):
    """It takes the whole window, since the code of the longest link is 21 rows high."""

    def __init__(self, stage: Stage, server: "WebServer", shown: str, stop: Action, close: Action) -> None:
        self.stage, self.server, self.shown, self.stop, self.close = stage, server, shown, stop, close

    def moved(self, close: Action) -> "LinkDialog":
        """The same dialog, for another screen."""
        return LinkDialog(self.stage, self.server, self.shown, self.stop, close)

    def draw(self, area: Area) -> None:
        code = [] if area.canvas.ascii else self._code(colour=area.canvas.colour)
        words: list[Text] = [
            [Span(TITLE, "strong")],
            "",
            HOW if code else WITHOUT_CODE,
            "",
            link.audience(self.server, self.shown),
            "",
            [Span("The link keeps working when you go back.", "quiet")],
        ]
        lines, columns = wrap_all(words, TEXT_COLUMNS), len(code) * 2
        rows = max(len(code), len(lines))
        band = area.filled().middle(area.width, rows + 2)
        band.centre(band.height - 1, self.server.link, "accent")
        both = band.part(height=rows).middle(columns + 2 + TEXT_COLUMNS, rows)
        both.write(code)
        both.part(columns + 2).middle(TEXT_COLUMNS, len(lines)).write(lines)

    def keys(self) -> list[Key]:
        return [
            key("escape", "back", self.close),
            key(("enter", "q", "w"), "", self.close),
            key("c", "copy the link", lambda: self.stage.copy(self.server.link)),
            key("x", "stop showing", self._stop),
        ]

    def _stop(self) -> None:
        self.stop()
        self.close()

    def _code(self, *, colour: bool) -> list[Text]:
        if not colour:
            return list(link.qr_lines(self.server.link))
        # Some terminals leave a gap above a block character. Backgrounds have none, so they do most of it.
        return [
            [Span(" ▄"[upper != lower], "code dark" if upper else "code") for upper, lower in row]
            for row in link.qr_pairs(self.server.link)
        ]
