"""A line typed at the foot of a screen, which stays in view: chat, or a move with completions."""

from collections.abc import Callable, Sequence
from functools import partial

from cli.present.text import Text, unstyled, width, wrap
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.field import Field
from cli.tui.kit.keys import Final, Key, key, stepper
from cli.tui.kit.screen import Screen


class InputLine(Screen):
    """`submit` returns what is wrong with the line, if anything; `explain` says what it would do.

    A line with `explain` is a move, so submitting it is final.
    """

    takes_text = True

    def __init__(
        self,
        label: str,
        verb: str,
        submit: Callable[[str], Text | None],
        close: Action,
        complete: Callable[[str], Sequence[str]] | None = None,
        explain: Callable[[str], Text] | None = None,
        field: Field | None = None,
    ) -> None:
        self.label = label
        self.verb = verb
        self.submit = submit
        self.close = close
        self.complete = complete
        self.explain = explain
        self.field = field or Field()
        self.fault: Text = ""
        self.offers: Sequence[str] = ()
        """The completions that Tab is going round, while the line is one of them."""

    def draw(self, area: Area) -> None:
        foot = area.part(y=area.height - (4 if self.complete else 1)).filled().inset(1)
        line = foot.row(foot.height - 1)
        self.field.draw(line.part(line.put(0, 0, f"{self.label} ► ", "accent")))
        if self.explain:
            note = wrap(self.fault or self.explain(self.field.text), foot.width)
            if len(note) < 3:
                self._draw_offers(foot.row(2))
            foot.part(height=3).write(note, "bad" if self.fault else "")

    def keys(self) -> list[Key]:
        submit: Action = self._submit
        if self.explain:
            submit = Final(submit, unstyled(self.explain(self.field.text)))
        return [
            key("enter", self.verb, submit),
            key("tab", "complete" if self.complete else "", partial(self._next_offer, 1)),
            key("s-tab", "", partial(self._next_offer, -1)),
            stepper("up", "down", "", self._next_offer),
            key("escape", "back", self.close),
            *self.field.keys(),
        ]

    def type(self, text: str) -> None:
        self.fault = ""
        self.field.type(text)

    def _offers(self) -> Sequence[str]:
        if self.complete and self.field.text not in self.offers:
            return self.complete(self.field.text)
        return self.offers

    def _next_offer(self, by: int) -> None:
        self.fault = ""
        self.offers = offers = self._offers()
        if offers:
            at = offers.index(self.field.text) + by if self.field.text in offers else min(0, by)
            self.field.set(offers[at % len(offers)])

    def _draw_offers(self, row: Area) -> None:
        offers = self._offers()
        first = max(0, offers.index(self.field.text) - 1) if self.field.text in offers else 0
        x = 0
        for offer in offers[first:]:
            if x + width(offer) > row.width - 2:
                row.put(x, 0, "…", "quiet")
                break
            row.part(x, 0, width(offer)).on_click(partial(self.field.set, offer))
            x = row.put(x, 0, offer, "chosen" if offer == self.field.text else "quiet") + 3

    def _submit(self) -> None:
        text = self.field.text.strip()
        self.fault = (self.submit(text) if text else None) or ""
        if not self.fault:
            self.close()
