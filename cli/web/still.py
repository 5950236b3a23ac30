"""A game as plain HTML, which is all that a page shows where scripts do not run."""

from collections.abc import Iterable
from html import escape

from cli.present.games import GAME_TEXTS
from cli.present.text import Text, unstyled
from cli.web.content import findings, history, scene_at
from engine.changes import changes, full_title
from engine.game import Seat
from engine.phrases import listed
from p2p.audit.replay import Replay

ADVICE = (
    "This is the game in words, because scripts do not run here. To step through it with the cards, open the "
    "original file in a browser. An iPhone cannot: ask the sender to run dealerless replay --web, and scan "
    "the code."
)
CAUTION = "This page is only its sender's word until you check the file with dealerless verify."


def in_words(replay: Replay, seat: Seat | None) -> str:
    terms, end, lines = replay.terms, scene_at(replay, -1, seat), history(replay, seat)
    result = [line for line, event in zip(lines, end.view.history, strict=True) if event.kind == "over"]
    whose = "" if seat is None else f", as {terms.names[seat]} saw it"
    return "\n".join(
        [
            _each("h1", [f"{full_title(terms.variant)}: {listed(terms.names)}"]),
            _each("p", [ADVICE]),
            _section("The result", [*result, *findings(replay.report), CAUTION]),
            _section("The rules in force", map(str, changes(terms.variant))),
            _section("The table at the end", GAME_TEXTS[terms.game].in_lines(end) if end.turn else ()),
            _section(f"The game{whose}", lines),
        ]
    )


def _section(title: str, lines: Iterable[Text]) -> str:
    body = _each("p", lines)
    return body and _each("h2", [title]) + body


def _each(tag: str, lines: Iterable[Text]) -> str:
    return "".join(f"<{tag}>{escape(unstyled(line))}</{tag}>" for line in lines if line)
