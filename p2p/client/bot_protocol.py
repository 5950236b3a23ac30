"""The JSON lines that a user's bot reads and writes, as docs/writing-a-bot.md describes them. No I/O.

Every message is made from one seat's view, so it can hold nothing that the seat may not know.
"""

import json
import operator
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from engine import notation
from engine.cards import spelled
from engine.game import Event, Move, Over
from engine.games import GAMES
from engine.variants.model import Variant
from engine.view import IllegalMove, View
from p2p.audit.export import event_data


class Conversation:
    """What one bot is told, over any number of games."""

    def __init__(self) -> None:
        self._told: tuple[Event, ...] = ()
        self._offered: dict[object, Move] = {}

    def question(self, view: View, names: Sequence[str]) -> bytes:
        assert view.choice
        game, export = view.game, view.game.export()
        moves = list(export.moves(view, names))
        self._offered = {entry["move"]: move for entry, move in zip(moves, view.moves(), strict=True)}
        table = {
            "turn": game.turn(view.state),
            "deck": game.sizes(view.state)[0],
            **({"variant": variant} if (variant := _variant_data(view.variant)) else {}),
            **export.table(view, names),
        }
        return self._line(
            "choose",
            view,
            names,
            ask=view.choice.ask,
            prompt=notation.prompt(view).plain(names),
            hand=spelled(view.hand),
            shown=spelled(view.source if view.choice.source != view.seat else ()),
            table=table,
            moves=moves,
        )

    def answer(self, line: bytes, view: View, names: Sequence[str]) -> Move:
        """The move in a bot's answer to the latest question. Raises IllegalMove, with the reason."""
        try:
            said = json.loads(line)
        except (ValueError, RecursionError):
            raise IllegalMove("That is not JSON. Print anything else to standard error.") from None
        if not isinstance(said, dict) or not isinstance(text := said.get("move"), str):
            raise IllegalMove('An answer is an object like {"move": TEXT}.')
        return self._offered.get(text) or notation.parse_move(view, text, names)

    def result(self, view: View, names: Sequence[str]) -> bytes:
        over = view.game.need(view.state)
        winners = [names[seat] for seat in over.winners] if isinstance(over, Over) else []
        line = self._line("result", view, names, winners=winners)
        self._told = ()
        return line

    def _line(self, kind: str, view: View, names: Sequence[str], **fields: object) -> bytes:
        # A drop can take back the last few events, so the news begins where the two histories part.
        known = sum(takewhile(bool, map(operator.eq, self._told, view.history)))
        self._told = view.history
        assert view.seat is not None
        events = [event_data(view.game, event, names) for event in view.history[known:]]
        message = {"event": kind, "game": view.game.name, "you": names[view.seat], **fields, "events": events}
        return json.dumps(message).encode() + b"\n"


@lru_cache(maxsize=8)
def _variant_data(variant: Variant) -> dict[str, object] | None:
    schema = GAMES[variant.game].schema()
    if schema is None or not variant.rewritten:
        return None
    sections = (schema.section(variant, changed.name) for changed in variant.sections)
    return {
        "title": variant.label,
        "settings": {setting.name: setting.of(variant) for setting in schema.settings},
        "left_out": spelled(variant.left_out),
        "sections": {it.name: {"title": it.title, "sentences": [*map(str, it.sentences)]} for it in sections},
    }
