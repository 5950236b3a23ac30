"""A session whose table can be shown to browsers. Nothing is imported or listens until that is asked for."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from cli.look import Look
from cli.web import link
from p2p.client.background import SessionThread
from p2p.client.commands import Declare, Say
from p2p.client.model import Lobby, Snapshot
from p2p.client.plans import Options, Plan

if TYPE_CHECKING:
    from p2p.client.web_server import WebServer

STILL = "<h1>Dealerless</h1><p>This page follows a live game. It needs JavaScript and a recent browser.</p>"
IN_CHAT = "(I am showing this table in browsers, as a spectator sees it.)"


class ShowableSession(SessionThread):
    def __init__(self, plan: Plan, options: Options, publish: Callable[[Snapshot], None]) -> None:
        super().__init__(plan, options, publish)
        self.server: WebServer | None = None
        self._posting = threading.Lock()
        """The session's thread and the front end's both post, and snapshots must stay in order."""

    def show(self) -> "WebServer":
        """Start serving, unless that has been done. Raises UserError."""
        if server := self.server:
            return server
        self.server = server = link.serve(self.options.interface, live_page)
        self._post()
        self._tell_table(None, self.last.lobby)
        return server

    def announce(self, look: Look, *, with_code: bool = True) -> None:
        link.announce(self.show(), link.LIVE, look, with_code=with_code)

    def stop_showing(self) -> None:
        with self._posting:
            server, self.server = self.server, None
        if server:
            server.post(partial(_line, replace(self.last, phase="ended")))
            server.close()
            self._tell_table(None, self.last.lobby)

    def _publish(self, snapshot: Snapshot) -> None:
        before = self.last.lobby
        super()._publish(snapshot)
        if snapshot.phase == "ended":
            self.stop_showing()
        elif self.server:
            self._post()
            self._tell_table(before, snapshot.lobby)

    def _tell_table(self, told: Lobby | None, lobby: Lobby | None) -> None:
        """`told` is the lobby as it was when it was last told, if it has been."""
        if lobby and not told:
            self.send(Declare("showing", self.server is not None))
        if self.server and _older(lobby) - _older(told):
            self.send(Say(IN_CHAT))

    def _post(self) -> None:
        with self._posting:
            if self.server:
                self.server.post(partial(_line, self.last))


def _older(lobby: Lobby | None) -> set[str]:
    """The players on releases 1 and 2, which can learn only from the chat that the table is shown."""
    return {name for name, facts in lobby.facts if facts.release < 3} if lobby else set()


def live_page(address: str) -> bytes:
    from cli.web.document import document

    code = ["".join("01"[dark] for dark in row) for row in link.qr_modules(address)]
    return document("live", "Dealerless", {"code": code}, STILL)


def _line(snapshot: Snapshot) -> bytes:
    from cli.web.document import as_json
    from cli.web.frames import frame

    return as_json(frame(snapshot)).encode()
