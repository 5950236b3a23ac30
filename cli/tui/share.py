"""Passing a replay on as a web page: saved in a file, or served to browsers."""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cli.tui.kit.dialogs import Pager, Prompt, Question
from cli.tui.kit.field import Field
from cli.tui.kit.menu import Item
from cli.tui.kit.screen import Screen, Stage
from cli.tui.kit.waiting import Waiting
from cli.tui.link import TITLE as SHOW
from cli.tui.link import LinkDialog
from cli.web import link
from engine.game import Seat
from p2p.errors import UserError
from p2p.progress import Progress

if TYPE_CHECKING:
    from p2p.audit.replay import Replay
    from p2p.client.web_server import WebServer

SAVE = "Save it as one file"
ABOUT = "The page opens in any browser, with every opened hand and the signed log."
REVIEWING = "Reviewing the game, for the page's graph"


class Sharing:
    def __init__(self, stage: Stage, over: Screen, replay: "Replay") -> None:
        self.stage, self.over, self.replay = stage, over, replay
        self.server: WebServer | None = None

    def ask(self, seat: Seat | None) -> None:
        items = [
            Item("s", SAVE, partial(self._ask_name, seat), "to send to anyone"),
            Item("w", SHOW, partial(self._serve, seat), "on this network, iPhones too"),
        ]
        self.over.open(partial(Question, "This game as a web page", [ABOUT], items))

    def show_link(self, server: "WebServer") -> None:
        self.server = server
        self.over.open(partial(LinkDialog, self.stage, server, link.REPLAY, self.stop))

    def stop(self) -> None:
        if self.server:
            self.server.close()
            self.server = None

    def _serve(self, seat: Seat | None) -> None:
        from cli.web.page import render

        # The server starts only once the page is made, since the user may stop waiting.
        def start(page: bytes) -> None:
            try:
                self.show_link(link.serve(self.stage.interface, lambda _: page))
            except UserError as error:
                self.over.open(partial(Pager, {SHOW: [str(error)]}))

        if self.server:
            self.show_link(self.server)
        else:
            Waiting(self.stage, self.over, SHOW, REVIEWING).start(partial(render, self.replay, seat), start)

    def _ask_name(self, seat: Seat | None) -> None:
        def answer(text: str) -> str | None:
            if not text:
                return "Type a file's name."
            self._save(seat, text.strip("'\""))
            return None

        def close() -> None:
            if self.over.dialog is prompt:
                self.over.close_dialog()

        terms = self.replay.terms
        name = f"{time.strftime('%Y-%m-%d-%H%M', time.localtime(terms.opened_at))}-{terms.game}.html"
        self.over.dialog = prompt = Prompt(SAVE, "What shall it be called?", Field(name), answer, close)

    def _save(self, seat: Seat | None, name: str) -> None:
        def write(progress: Progress) -> list[str]:
            from cli.web import page

            return page.saved(
                page.save(self.replay, seat, name if Path(name).suffix else f"{name}.html", progress)
            )

        waiting = Waiting(self.stage, self.over, SAVE, REVIEWING)
        waiting.start(write, lambda lines: self.over.open(partial(Pager, {SAVE: lines})))
