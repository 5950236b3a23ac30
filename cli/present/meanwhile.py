"""What was done to the user since their last turn, in a line or two."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from cli.present.scene import Scene
from cli.present.text import Span, Spans, wrap
from engine.incidents import Incident, Kind
from engine.phrases import listed
from engine.words import Words

ROWS = 2


class Report(NamedTuple):
    """All that one play did to the user."""

    kind: Kind
    play: int
    words: Words


def reports(scene: Scene) -> list[Report]:
    """What was done to the user since their last turn or Showdown reply, oldest first."""
    if (me := scene.view.seat) is None:
        return []
    replied = max((it.at for it in scene.incidents if it.by == me and it.deed.kind is Kind.REPLY), default=0)
    mine = (it for it in scene.incidents if it.at > replied and it.by != me and it.deed.on in (me, None))
    return [_report(list(its)) for _, its in groupby(mine, lambda it: it.play)]


def _report(incidents: Sequence[Incident]) -> Report:
    deeds = [it.deed for it in incidents]
    kind = max(deed.kind for deed in deeds)
    clauses = [
        it.words for it in deeds if it.kind != Kind.OTHER and (it.kind != Kind.AIM or kind == Kind.AIM)
    ]
    sentences = [Words("{} {}.", Words.seat(incidents[0].by), listed(clauses))] if clauses else []
    sentences += [it.words for it in deeds if it.kind == Kind.OTHER]
    return Report(kind, incidents[0].play, Words.joined(sentences))


def in_rows(scene: Scene, columns: int, rows: int) -> list[Spans]:
    """The most important and the latest reports that fit, with a count of the others."""
    found, rows = reports(scene), min(rows, ROWS)
    if not found or rows < 1:
        return []
    ranked = sorted(found, key=lambda it: (it.kind, it.play), reverse=True)
    badge = Span(" Meanwhile ", "alarm" if ranked[0].kind >= Kind.LOSS else "badge")
    for count in range(len(found), 0, -1):
        shown = Words.joined(it.words for it in found if it in ranked[:count])
        more = f" And {len(found) - count} more: press l." if count < len(found) else ""
        lines = wrap([badge, Span(" "), *scene.words(shown, "strong"), Span(more, "quiet")], columns)
        if len(lines) <= rows:
            return lines
    *whole, last = lines[:rows]
    return [*whole, [*wrap(last, columns - 1)[0], Span("…")]]
