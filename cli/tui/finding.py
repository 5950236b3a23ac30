"""On the way to a table: looking for it, choosing among several, giving its code."""

from collections.abc import Callable, Mapping
from functools import partial

from cli.present.lobby import ASK_CODE, search_status, table_summary
from cli.present.numbering import TableNumbers
from cli.present.text import cut, wrap_all
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.dialogs import TEXT_COLUMNS, Prompt, box
from cli.tui.kit.field import Field
from cli.tui.kit.keys import Key, key
from cli.tui.kit.menu import Item, Menu, digit
from cli.tui.kit.screen import draw_title
from cli.tui.page import Page
from cli.tui.visit import Visit
from p2p.client.commands import Pick
from p2p.client.model import FoundTable
from p2p.client.plans import Join


def table_items(tables: Mapping[int, FoundTable], pick: Callable[[FoundTable], object]) -> list[Item]:
    return [
        Item(digit(number), cut(it.banner.table, 24), partial(pick, it), table_summary(it), it.address)
        for number, it in tables.items()
    ]


def address_prompt(field: Field, pick: Callable[[str], object], close: Action) -> Prompt:
    def answer(address: str) -> str | None:
        if not address:
            return "Type an address, or press Esc."
        pick(address)
        return None

    text = "Type the address that the table's lobby shows, such as 192.168.1.20:40123."
    return Prompt("A table by its address", text, field, answer, close)


class FindingPage(Page):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.menu = Menu()
        self.numbers = TableNumbers()
        self.asked = False
        self.address = Field()
        self.code = Field((visit.plan.code or "") if isinstance(visit.plan, Join) else "")
        """What was typed is still there after a refusal, so that a slip can be corrected."""

    def refresh(self) -> None:
        needs_code = self.visit.snapshot.needs_code
        if needs_code and not self.asked:
            self._ask_code()
        self.asked = needs_code

    def draw(self, area: Area) -> None:
        body = draw_title(area, "Dealerless")
        snapshot, items = self.visit.snapshot, self._items()
        advice = ["", *snapshot.advice.split("\n")] if snapshot.advice else []
        lines = wrap_all([search_status(self.visit.plan, snapshot), *advice], TEXT_COLUMNS + 10)
        inside = box(body, "", TEXT_COLUMNS + 10, len(lines) + len(items) + bool(items))
        inside.write(lines)
        self.menu.draw(inside.part(y=len(lines) + 1), items)

    def keys(self) -> list[Key]:
        keys = self.menu.keys(self._items(), "sit down")
        if self.visit.snapshot.needs_code:
            keys.append(key("enter", "type the code", self._ask_code))
        if isinstance(self.visit.plan, Join) and self.visit.snapshot.phase == "searching":
            prompt = partial(address_prompt, self.address, lambda address: self.visit.send(Pick(address)))
            keys.append(key("a", "type an address", partial(self.open, prompt)))
        return [*keys, key("q", "give up", self.visit.leave), key("escape", "", self.visit.leave)]

    def _items(self) -> list[Item]:
        snapshot = self.visit.snapshot
        tables = () if snapshot.needs_code else snapshot.nearby
        return table_items(self.numbers.of(tables), lambda table: self.visit.send(Pick(str(table.address))))

    def _ask_code(self) -> None:
        def answer(code: str) -> str | None:
            if not code:
                return "Type the words, or press Esc."
            self.visit.send(Pick(code=code))
            return None

        text = f"{self.visit.snapshot.advice or ''} {ASK_CODE}".strip()
        self.open(partial(Prompt, "This table is private", text, self.code, answer))
