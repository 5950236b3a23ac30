"""A game's review: the chances as a graph, the worst choices, and ways to see each and to try it again."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cli.present.preferences import Preferences
from cli.present.review import NO_MISTAKES, PARTS, POINTS, ReviewText, own_replay, review_of, reviewed_seats
from cli.present.scene import shown_names
from cli.present.text import Span, Text, wrap_all
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.keys import Key, key
from cli.tui.kit.menu import Item, Menu, digit
from cli.tui.kit.screen import Screen, Stage, draw_title
from cli.tui.kit.waiting import draw_meter
from cli.tui.practice import PracticePage
from cli.tui.replay import ReplayPage
from engine.game import Seat
from engine.review import JudgedChoice, Point
from p2p.audit.replay import Replay
from p2p.audit.source import read_log
from p2p.errors import UserError
from p2p.progress import Cancelled, Meter

EIGHTHS = " ▁▂▃▄▅▆▇█"
AXIS_COLUMNS = 5
MAX_COLUMNS = 120
MIN_GRAPH_ROWS, MAX_GRAPH_ROWS = 3, 15
LIST_ROWS = 6
DETAIL_ROWS = 4


class _Sketch(NamedTuple):
    """One seat's graph, as far as it is known."""

    seat: Seat
    name: str
    points: Sequence[Point]
    total: int


class ReviewPage(Screen):
    """It opens at once. Another thread checks the log and judges the game, and the graph grows meanwhile."""

    def __init__(
        self, stage: Stage, preferences: Preferences, log: Path | Replay, seat: Seat | None, back: Action
    ) -> None:
        self.stage, self.preferences, self.back = stage, preferences, back
        self.text: ReviewText | None = None
        self.sketch: _Sketch | None = None
        self.seats: list[Seat] = []
        """The first is the one whose graph is shown."""
        self.details: dict[int, list[Text]] = {}
        self.meter = Meter(
            "Checking every signature and proof in the log", lambda _: stage.post(lambda: None)
        )
        self.problem = ""
        self.menu = Menu()
        stage.spawn(partial(self._work, log, seat))

    def draw(self, area: Area) -> None:
        if self.text is None and self.sketch:
            body = draw_title(area, "Review", f"{self.sketch.name}'s chance of winning")
            body = body.middle(min(body.width - 2, MAX_COLUMNS), body.height)
            rows = _odd(min(MAX_GRAPH_ROWS, body.height - LIST_ROWS - DETAIL_ROWS - 3))
            self._draw_graph(body.part(height=rows + 2), self.sketch)
            draw_meter(body.part(y=rows + 3).middle(60, 4), self.meter)
            return
        if self.text is None:
            middle = draw_title(area, "Review").middle(60, 4)
            if self.problem:
                middle.write(wrap_all([self.problem], middle.width))
            else:
                draw_meter(middle, self.meter)
            return
        text, seat = self.text, self.seats[0]
        body = draw_title(area, "Review", f"{text.names[seat]}'s chance of winning", text.verdict(seat))
        body = body.middle(min(body.width - 2, MAX_COLUMNS), body.height)
        summary = wrap_all([text.account(seat), *([Span(it, "quiet")] for it in text.caveats())], body.width)
        items = self._items()
        # The longest reason decides, so that none is cut off and nothing moves with the cursor.
        details = (self.details[id(choice)] for choice in self._worst())
        detail = max([DETAIL_ROWS, *(len(wrap_all(it, body.width - 2)) for it in details)])
        room = body.height - len(summary) - detail - 4
        listed = max(1, min(LIST_ROWS, len(items), room - MIN_GRAPH_ROWS))
        rows = _odd(max(MIN_GRAPH_ROWS, min(MAX_GRAPH_ROWS, room - listed)))
        points = text.review.points
        self._draw_graph(body.part(height=rows + 2), _Sketch(seat, text.names[seat], points, len(points)))
        body.part(y=rows + 2).write(summary)
        title = (
            f"Worst choices: {len(items)}, and the list scrolls" if len(items) > listed else "Worst choices"
        )
        box = body.part(y=rows + 2 + len(summary), height=listed + 2).framed(title)
        self.menu.draw(box, items)
        below = body.part(1, rows + len(summary) + listed + 4, body.width - 2)
        if choice := self._chosen():
            below.write(wrap_all(self.details[id(choice)], below.width))
        else:
            box.put(2, 0, NO_MISTAKES, "quiet")
            below.write(wrap_all([[Span(f"{POINTS} {PARTS}", "quiet")]], below.width))

    def keys(self) -> list[Key]:
        choice = self._chosen()
        again = [key("t", "try again from here", partial(self._try_again, choice))] if choice else []
        return [*self.menu.keys(self._items(), "see it"), *again]

    def more_keys(self) -> list[Key]:
        keys = [key("s", "change seat", self._next_seat)] if len(self.seats) > 1 else []
        if self.text:
            keys.append(key("v", "replay", partial(self._see, 0, self.seats[0])))
        return [*keys, key("q", "close", self._close), key("escape", "", self._close)]

    def _work(self, log: Path | Replay, seat: Seat | None) -> None:
        try:
            replay = own_replay(read_log(log), lambda _: self.meter(0)) if isinstance(log, Path) else log
            self.meter.doing = "Judging each choice by what its maker could see"
            seats = reviewed_seats(replay, seat)
            names = shown_names(replay.terms.names, ascii=self.stage.ascii)

            def sketch(points: Sequence[Point], total: int) -> None:
                self.stage.post(partial(self._grow, _Sketch(seats[0], names[seats[0]], points, total)))

            text = ReviewText(replay, review_of(replay, self.meter, sketch), self.stage.ascii)
            worst = [choice for seat in text.review.accounts for choice in text.review.worst(seat)]
            self.details = {id(choice): [text.played(choice), text.better(choice)] for choice in worst}
            self.stage.post(partial(self._show, text, seats))
        except UserError as error:
            self.stage.post(partial(self._fail, str(error)))
        except Cancelled:
            return

    def _fail(self, problem: str) -> None:
        self.problem = problem

    def _grow(self, sketch: _Sketch) -> None:
        self.sketch = sketch

    def _show(self, text: ReviewText, seats: list[Seat]) -> None:
        self.text, self.seats = text, seats

    def _worst(self) -> list[JudgedChoice]:
        return [choice for seat in self.seats for choice in self.text.review.worst(seat)] if self.text else []

    def _items(self) -> list[Item]:
        if (text := self.text) is None:
            return []
        return [
            Item(digit(n), text.headline(it), partial(self._see_choice, it), identity=id(it))
            for n, it in enumerate(self._worst(), 1)
        ]

    def _chosen(self) -> JudgedChoice | None:
        at = self.menu.at(self._items())
        return None if at is None else self._worst()[at]

    def _see_choice(self, choice: JudgedChoice) -> None:
        self._see(choice.at, choice.seat).remark = self.details[id(choice)][1]

    def _see(self, index: int, seat: Seat) -> ReplayPage:
        assert self.text
        page = ReplayPage(self.stage, self.text.replay, seat, partial(self.stage.show, self))
        page.go(index)
        self.stage.show(page)
        return page

    def _try_again(self, choice: JudgedChoice) -> None:
        assert self.text
        back = partial(self.stage.show, self)
        self.stage.show(PracticePage(self.stage, self.preferences, self.text.retry(choice), back))

    def _next_seat(self) -> None:
        self.seats.append(self.seats.pop(0))
        self.menu = Menu()

    def on_hidden(self) -> None:
        self.meter.cancel()

    def _close(self) -> None:
        self.on_hidden()
        self.back()

    def _draw_graph(self, area: Area, sketch: _Sketch) -> None:
        """Columns of the seat's chance, with the turns and the numbers of the worst choices beneath."""
        seat, _, points, total = sketch
        rows, plot = area.height - 2, area.part(AXIS_COLUMNS)
        for y, label in ((0, "100%"), (rows // 2, " 50%"), (rows - 1, "  0%")):
            area.put(0, y, label, "quiet")
        plot.put(0, rows // 2, "─" * plot.width, "quiet")
        chosen, free, turn = self._chosen(), 0, 0
        area.put(0, rows, "turn", "quiet")

        def column(number: int) -> int:
            return number * plot.width // total

        for x in range(column(len(points))):
            # The last point that begins in this column or before it.
            point = points[((x + 1) * total - 1) // plot.width]
            # A choice is marked at the point after it, where its cost shows.
            lit = chosen and (x == column(chosen.point + 1) or point is points[chosen.point + 1])
            height = round(8 * rows * point.chances[seat])
            for y in range(rows):
                eighths = min(8, height - 8 * y)
                if eighths >= (4 if plot.canvas.ascii else 1):
                    block = EIGHTHS[8 if plot.canvas.ascii else eighths]
                    plot.put(x, rows - 1 - y, block, "accent" if lit else "chat")
            if point.turn != turn and free <= x <= plot.width - len(str(point.turn)):
                free = plot.put(x, rows, str(point.turn), "quiet") + 1
            turn = point.turn
            if self.text:
                plot.part(x, 0, 1, rows).on_click(partial(self._see, point.at, seat))
        for number, choice in reversed(list(enumerate(self._worst(), 1))):
            x = min(column(choice.point + 1), plot.width - 2)
            plot.put(x, rows + 1, f"▲{digit(number)}", "key" if choice is chosen else "quiet")


def _odd(rows: int) -> int:
    """An odd number of rows has a middle one, for the line at 50%."""
    return rows - 1 + rows % 2
