"""Saving a replay as a web page."""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cli.tui.kit.dialogs import Pager, Prompt
from cli.tui.kit.field import Field
from cli.tui.kit.screen import Screen, Stage
from engine.game import Seat
from p2p.errors import UserError

if TYPE_CHECKING:
    from p2p.audit.replay import Replay

TITLE = "Save as a web page"
QUESTION = (
    "One file that opens in any browser, with every opened hand and the signed log. What shall it be called?"
)


def ask_to_save_page(stage: Stage, over: Screen, replay: "Replay", seat: Seat | None) -> None:
    def answer(text: str) -> str | None:
        if not text:
            return "Type a file's name."
        stage.spawn(partial(write, text.strip("'\"")))
        return None

    def write(name: str) -> None:
        from cli.web import page

        say("Writing the page…")
        try:
            path = page.save(replay, seat, name if Path(name).suffix else f"{name}.html")
        except UserError as error:
            say(str(error))
        else:
            say(*page.saved(path))

    def say(*lines: str) -> None:
        stage.post(partial(over.open, partial(Pager, {TITLE: lines})))

    when = time.strftime("%Y-%m-%d-%H%M", time.localtime(replay.terms.opened_at))
    over.open(partial(Prompt, TITLE, QUESTION, Field(f"{when}-{replay.terms.game}.html"), answer))
