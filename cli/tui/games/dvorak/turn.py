"""The choices of an ordinary turn: to declare, and what to play."""

from collections.abc import Sequence
from functools import partial

from cli.present.cards import labels, named
from cli.present.games.dvorak import outlook, printed
from cli.present.scene import Scene
from cli.present.text import Span, Spans, Text, hanging, width
from cli.tui.games.dvorak.table_cards import TablePicker
from cli.tui.kit.cards import Mark
from cli.tui.kit.dialogs import Pager, Question
from cli.tui.kit.keys import Key, cycled, key, stepper
from cli.tui.kit.menu import Item
from cli.tui.table.picker import Controls, Picker
from engine.cards import ACE, Card, Cards, rank
from engine.dvorak.choices import PASS
from engine.dvorak.notation import plays_left
from engine.dvorak.risks import showdown_risks
from engine.dvorak.scoring import best_hand, hand_words
from engine.dvorak.state import State
from engine.game import Move
from engine.words import Words

SHOWDOWN = "Everyone gets one last play, you first. Then the best hand wins."
SET_ASIDE = "You set {} aside. As your Action, it replaces a card in a Bank or the River."
_LONG_TEXT = 140
"""A card's text longer than this is put first in a preview, whose end may be cut off."""


def discards_key(picker: Picker) -> Key:
    discards = sorted(picker.scene.view.state.discards)
    pages: dict[str, Sequence[Text]] = {"The discard pile": [labels(discards, named) or "It is empty."]}
    return key("v", "discards", partial(picker.controls.open, partial(Pager, pages)))


class DeclarePicker(Picker):
    def keys(self) -> list[Key]:
        draw = partial(self.stage, Move("draw"))
        showdown = key("s", "declare a Showdown", self._warn)
        return [key("enter", "draw and play on", draw), key("d", "", draw), showdown, discards_key(self)]

    def _warn(self) -> None:
        scene, state = self.scene, self.scene.view.state
        hand = best_hand(state.banks[state.seat], state.river, state.twos)
        risks = [hanging("- ", scene.words(risk)) for risk in showdown_risks(scene.view)]
        text: list[Text] = [SHOWDOWN, *risks]
        items = [
            Item("y", "Confirm: declare it", self.confirmation(Move("showdown"))),
            Item("n", "Not yet", lambda: None),
        ]
        self.controls.open(partial(Question, f"Declare a Showdown with {hand_words(hand)}?", text, items))


class AcePicker(TablePicker):
    def __init__(self, scene: Scene, controls: Controls, ace: Card) -> None:
        self.ace = ace
        super().__init__(scene, controls)

    def candidates(self) -> Sequence[Move]:
        return [move for move in self.scene.view.moves() if move.kind == "ace" and move.args[0] == self.ace]

    def cards_of(self, move: Move) -> Cards:
        return (int(move.args[1]),)

    def prompt(self) -> Spans:
        return self.scene.words(
            Words("Choose the card that {} replaces, in any Bank or the River.", Words.card(self.ace))
        )

    def keys(self) -> list[Key]:
        cancel = key("escape", "cancel", lambda: self.controls.switch(TurnPicker(self.scene, self.controls)))
        return super().keys() + ([] if self.picked else [cancel])


class TurnPicker(Picker):
    """A card to bank, a card to act, or neither."""

    def __init__(self, scene: Scene, controls: Controls) -> None:
        super().__init__(scene, controls)
        self.state: State = scene.view.state
        self.aces = sorted({int(move.args[0]) for move in scene.view.moves() if move.kind == "ace"})
        self.cursor = self.hand()[0]

    def hand(self) -> list[Card]:
        return [*super().hand(), *self.aces]

    def marks(self) -> dict[Card, Mark]:
        marks: dict[Card, Mark] = dict.fromkeys(self.aces, "lit")
        return marks | {self.cursor: "cursor"}

    def prompt(self) -> Spans:
        state = self.state
        if state.declarer is not None and not state.acted:
            return [Span("One last play: bank a card, or play one for its Action, or pass.")]
        if (state.may_bank, state.may_act, state.acted) == (1, 1, 0):
            return [Span("Bank one card and play one for its Action, in any order.")]
        return [Span(f"You may still {plays_left(state)}.")]

    def preview(self) -> list[Text]:
        card = self.cursor
        if card in self.aces:
            return [self.scene.words(Words(SET_ASIDE, Words.card(card)))]
        lines: list[Text] = []
        if self.state.may_bank:
            lines.append([Span("Bank: ", "strong"), Span(f"{outlook(self.scene, Move('thing', (card,)))}")])
        if self.state.may_act:
            action = printed(self.state, card, "Action, ")
            lines.insert(0 if width(action) > _LONG_TEXT else len(lines), action)
        return lines

    def keys(self) -> list[Key]:
        items = self._uses()
        end = "end turn" if self.state.declarer is None else "pass"
        return [
            stepper("left", "right", "card", self._step),
            *(
                key(item.shortcut, str(item.label)[0].lower() + str(item.label)[1:], item.action)
                for item in items
            ),
            key("e", end, partial(self.stage, PASS)),
            discards_key(self),
            key(("enter", " "), "", self._ask),
            key("b", "", partial(self.stage, Move("thing", (self.cursor,)))),
            key("a", "", partial(self.stage, Move("action", (self.cursor,)))),
        ]

    def click(self, card: Card) -> None:
        self.pending = None
        if card == self.cursor:
            self._ask()
        elif card in self.hand():
            self.cursor = card

    def suggest(self, move: Move) -> None:
        self.cursor = int((*move.cards, *move.args, self.cursor)[0])
        self.stage(move)

    def _uses(self) -> list[Item]:
        card = self.cursor
        if card in self.aces:
            label = "Use the ace" if rank(card) == ACE else "Use it"
            return [
                Item("a", label, lambda: self.controls.switch(AcePicker(self.scene, self.controls, card)))
            ]
        uses = (("b", "Bank it", Move("thing", (card,))), ("a", "Play its Action", Move("action", (card,))))
        view = self.scene.view
        return [
            Item(k, words, partial(self.stage, move)) for k, words, move in uses if not view.refusal(move)
        ]

    def _ask(self) -> None:
        end = Item("e", "End my turn" if self.state.declarer is None else "Pass", partial(self.stage, PASS))
        heading = named(self.cursor).text
        self.controls.open(partial(Question, heading, self.preview(), [*self._uses(), end]))

    def _step(self, by: int) -> None:
        self.cursor = cycled(self.hand(), self.cursor, by)
