"""Saving a replay as a web page."""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cli.tui.kit.dialogs import Pager, Prompt
from cli.tui.kit.field import Field
from cli.tui.kit.screen import Screen, Stage
from cli.tui.kit.waiting import Waiting
from engine.game import Seat
from p2p.progress import Progress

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
        save(text.strip("'\""))
        return None

    def save(name: str) -> None:
        def write(progress: Progress) -> list[str]:
            from cli.web import page

            return page.saved(
                page.save(replay, seat, name if Path(name).suffix else f"{name}.html", progress)
            )

        waiting = Waiting(stage, over, TITLE, "Reviewing the game, for the page's graph")
        waiting.start(write, lambda lines: over.open(partial(Pager, {TITLE: lines})))

    def close() -> None:
        if over.dialog is prompt:
            over.close_dialog()

    when = time.strftime("%Y-%m-%d-%H%M", time.localtime(replay.terms.opened_at))
    over.dialog = prompt = Prompt(TITLE, QUESTION, Field(f"{when}-{replay.terms.game}.html"), answer, close)
