"""Making one choice. Every move is first staged, then shown with its outcome, then confirmed with Enter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from cli.present.cards import in_order, labels, named
from cli.present.games import describe_move
from cli.present.scene import Scene
from cli.present.text import Span, Spans, Text, unstyled
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.cards import Mark
from cli.tui.kit.keys import Final, Key, cycled, key, stepper
from cli.tui.kit.screen import Screen
from cli.tui.table.hand import draw_hand
from engine.cards import Card, Cards
from engine.game import Move
from engine.words import Phrase


@dataclass(frozen=True, slots=True)
class Controls:
    """What a picker may do to its table."""

    play: Callable[[Move], object]
    """Make a move, or say why not."""
    warn: Callable[[Phrase], object]
    open: Callable[[Callable[[Action], Screen]], None]
    switch: Callable[["Picker"], object]
    """Hand the same choice to another picker."""


NO_CONTROLS = Controls(*[lambda _: None] * 4)


class Picker:
    """The base class only shows the hand, and serves as it is while there is nothing to choose."""

    def __init__(self, scene: Scene, controls: Controls = NO_CONTROLS) -> None:
        self.scene = scene
        self.controls = controls
        self.pending: Move | None = None
        """A whole move that one key has staged. Any other key of the picker takes it back."""
        self.advised: Cards = ()
        """Cards of the hand that a guided game points out."""

    def stage(self, move: Move) -> None:
        if reason := self.scene.view.refusal(move):
            self.controls.warn(reason)
        else:
            self.pending = move

    def staged(self) -> Move | None:
        """The move that Enter would confirm."""
        return self.pending

    def confirmation(self, move: Move) -> Final:
        return Final(partial(self.controls.play, move), (move, self.scene.view.state))

    def all_keys(self) -> list[Key]:
        keys = self.keys()
        if self.pending:
            others = (
                Key({name: partial(self._unstage, act) for name, act in k.actions.items()}) for k in keys
            )
            keys = [key("escape", "take back", self._unstage), key("backspace", "", self._unstage), *others]
        if move := self.staged():
            keys.insert(0, key("enter", "confirm", self.confirmation(move)))
        return keys

    def _unstage(self, then: Action = lambda: None) -> None:
        self.pending = None
        then()

    def prompt(self) -> Spans:
        return self.scene.prompt()

    def preview(self) -> list[Text]:
        """What would come of the selection, before it is staged."""
        return []

    def staged_prompt(self) -> str:
        return "Enter confirms this, and Esc takes it back."

    def staged_options(self) -> list[Text]:
        """What may still be chosen about the staged move."""
        return []

    def keys(self) -> list[Key]:
        return []

    def marks(self) -> dict[Card, Mark]:
        """For cards anywhere on the table."""
        return {}

    def hand_marks(self) -> dict[Card, Mark]:
        advised: dict[Card, Mark] = dict.fromkeys(self.advised, "lit")
        return advised | self.marks()

    def click(self, card: Card) -> None:
        pass

    def suggest(self, move: Move) -> None:
        """Stage a move that was not picked by hand."""
        self.stage(move)

    def hand(self) -> list[Card]:
        return in_order(self.scene.view.hand, self.scene.sort)

    def draw_hand(self, area: Area) -> None:
        title = ("Your" if self.scene.live else "Their", "hand")
        draw_hand(area, title, self.hand(), self.hand_marks(), self.scene.fresh, self.click)


class CardsPicker(Picker):
    """Pick some cards, wherever they lie, and confirm. The legal moves say which sets will do."""

    def __init__(self, scene: Scene, controls: Controls) -> None:
        super().__init__(scene, controls)
        self.moves = {frozenset(self.cards_of(move)): move for move in self.candidates()}
        self.offered = frozenset().union(*self.moves)
        self.picked: list[Card] = []
        self.cursor: Card | None = next(iter(self.cards()), None)
        """None means that Enter confirms what is picked."""

    def candidates(self) -> Sequence[Move]:
        """The moves that this picker can make."""
        return self.scene.view.moves()

    def cards_of(self, move: Move) -> Cards:
        return move.cards

    def lying(self) -> Sequence[Card]:
        """All cards that might be offered, in the order in which they are drawn."""
        return self.hand()

    def cards(self) -> list[Card]:
        return [card for card in self.lying() if card in self.offered]

    def move(self) -> Move | None:
        """What is picked, in the order picked, if it is enough."""
        return self._move_of(self.picked)

    def _move_of(self, picked: Sequence[Card]) -> Move | None:
        move = self.moves.get(frozenset(picked))
        return move and move._replace(cards=tuple(card for card in picked if card in move.cards))

    def _with(self, card: Card) -> list[Card]:
        """The picks after one more. The oldest give way if no move has them all."""
        picked = [*self.picked, card]
        while not any(set(picked) <= cards for cards in self.moves):
            picked.pop(0)
        return picked

    def staged(self) -> Move | None:
        return self.pending or (self.move() if self.cursor is None else None)

    def staged_prompt(self) -> str:
        return super().staged_prompt() if self.offered else "There is nothing to pick. Enter goes on."

    def tentative(self) -> Move | None:
        """The move to preview: the one that picking the card under the cursor would complete."""
        if self.cursor is None or self.cursor in self.picked:
            return self.move()
        return self._move_of(self._with(self.cursor))

    def preview(self) -> list[Text]:
        if move := self.tentative():
            return describe_move(self.scene, move)
        return [[Span("Picked so far: "), *labels(self.picked, named)]] if self.picked else []

    def keys(self) -> list[Key]:
        move = self.move()
        keys = [
            stepper("left", "right", "card" if self.offered else "", self.step),
            stepper("up", "down", "", self.step),
        ]
        if self.cursor is not None:
            verb = "put back" if self.cursor in self.picked else "pick"
            toggle = partial(self.toggle, self.cursor)
            keys += [key("enter", verb, toggle), key(" ", "", toggle)]
        if move and self.cursor is not None:
            label = "done" if self.picked else unstyled(self.scene.in_words(move)).lower().rstrip(".")
            keys.append(key("d", label, partial(self.stage, move)))
        if self.picked:
            undo = partial(self.toggle, self.picked[-1])
            keys += [key("escape", "take back", undo), key("backspace", "", undo)]
        return keys

    def marks(self) -> dict[Card, Mark]:
        marks: dict[Card, Mark] = {card: "idle" for card in self.lying() if card not in self.offered}
        marks |= dict.fromkeys(self.picked, "lit")
        return marks if self.cursor is None else marks | {self.cursor: "cursor"}

    def click(self, card: Card) -> None:
        if card in self.offered:
            self.pending = None
            self.toggle(card)

    def suggest(self, move: Move) -> None:
        self.picked = list(self.cards_of(move)) if move in self.candidates() else []
        self.stage(move)

    def step(self, by: int) -> None:
        if cards := self.cards():
            start = self.cursor if self.cursor is not None else next(reversed(self.picked), None)
            self.cursor = cycled(cards, start, by)

    def toggle(self, card: Card) -> None:
        """The cursor never moves to another card by itself. The move is staged once no card can be added."""
        if card in self.picked:
            self.picked.remove(card)
            self.cursor = card
            return
        self.picked = self._with(card)
        more = any(set(self.picked) < cards for cards in self.moves)
        self.cursor = card if more else None
