"""Luck: what each player was dealt over all past games, against what chance would give."""

from collections.abc import Sequence

from cli.present.text import Text
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.keys import Key, key
from cli.tui.kit.screen import Screen, Stage, draw_title
from cli.tui.kit.waiting import Waiting
from cli.tui.sheet import Sheet
from p2p.progress import Progress
from p2p.store.index import Index


def open_luck(stage: Stage, over: Screen, index: Index, back: Action) -> None:
    def count(progress: Progress) -> Sequence[Text]:
        from cli.present.luck import LuckText

        return LuckText.of_own_games(index, progress).paragraphs(picture=True)

    waiting = Waiting(stage, over, "Luck", "Checking every log, and counting its cards")
    waiting.start(count, lambda paragraphs: stage.show(LuckPage(paragraphs, back)))


class LuckPage(Screen):
    def __init__(self, paragraphs: Sequence[Text], back: Action) -> None:
        self.sheet = Sheet(lambda _: paragraphs, margin=0)
        self.back = back

    def draw(self, area: Area) -> None:
        self.sheet.draw(draw_title(area, "Luck", "were the cards as chance would have them?").part(y=1))

    def keys(self) -> list[Key]:
        return [*self.sheet.keys(), key("escape", "back", self.back), key("q", "", self.back)]
