"""Dvorak Poker's choices."""

from collections.abc import Sequence
from functools import partial

from cli.screens.kit.canvas import Area
from cli.screens.kit.cards import CHIP, Mark, draw_card, draw_gap, in_order, labels
from cli.screens.kit.dialogs import Pager, Question
from cli.screens.kit.keys import Key, key, stepper
from cli.screens.kit.menu import Item
from cli.screens.kit.text import Line, Span, Text, cut
from cli.screens.table.hand import GUTTER, draw_hand
from cli.screens.table.picker import CardsPicker, Controls, Picker
from cli.screens.table.scene import Scene
from engine.cards import BLACK_JOKER, FOUR, Card, Cards, name, rank
from engine.dvorak.scoring import best_hand
from engine.dvorak.state import State
from engine.dvorak.titles import action_text, title
from engine.dvorak.words import hand_words, showdown_risks
from engine.game import Move, Seat

PASS = Move("pass")
SHOWDOWN = "Everyone gets one last play, you first. Then the best hand wins."


def picker(scene: Scene, controls: Controls) -> Picker:
    assert scene.view.choice
    kinds: dict[str, type[Picker]] = {
        "declare": DeclarePicker,
        "play": TurnPicker,
        "target": TargetPicker,
        "search": SearchPicker,
        "steal": StealPicker,
    }
    return kinds.get(scene.view.choice.ask, TablePicker)(scene, controls)


def face_up(state: State) -> list[Card]:
    """The River and the Banks, in the order in which they are drawn."""
    return [*state.river, *(card for seat in state.order for card in sorted(state.banks[seat]))]


def outlook(scene: Scene, move: Move) -> str:
    """What a move with face-up cards would leave its maker."""
    seat = scene.view.seat
    assert seat is not None
    state: State = scene.view.game.play(scene.view.state, move)[0]
    hand = best_hand(state.banks[seat], state.river, state.twos)
    if hand is None:
        return f"You would have {len(state.banks[seat]) + len(state.river)} of the 5 cards for a hand."
    return f"You would have {hand_words(hand)}."


def discards_key(picker: Picker) -> Key:
    discards = sorted(picker.scene.view.state.discards)
    pages: dict[str, Sequence[Text]] = {"The discard pile": [labels(discards) or "It is empty."]}
    return key("v", "discards", partial(picker.controls.open, partial(Pager, pages)))


class DeclarePicker(Picker):
    def keys(self) -> list[Key]:
        draw = partial(self.controls.play, Move("draw"))
        showdown = key("s", "declare a Showdown", self._warn)
        return [key("enter", "draw and play on", draw), key("d", "", draw), showdown, discards_key(self)]

    def _warn(self) -> None:
        scene, state = self.scene, self.scene.view.state
        hand = best_hand(state.banks[state.seat], state.river)
        risks = [scene.words(f"- {risk}") for risk in showdown_risks(scene.view, scene.words.stand_ins)]
        text: list[Text] = [SHOWDOWN, *risks]
        items = [
            Item("y", "Declare it", partial(self.controls.play, Move("showdown"))),
            Item("n", "Not yet", lambda: None),
        ]
        self.controls.open(partial(Question, f"Declare with {hand_words(hand)}?", text, items))


class TablePicker(CardsPicker):
    """For cards of the hand, of the table, or of both."""

    def cards_of(self, move: Move) -> Cards:
        return (*map(int, move.args), *move.cards)

    def lying(self) -> Sequence[Card]:
        return [*face_up(self.scene.view.state), *self.hand()]

    def preview(self) -> list[Text]:
        move = self.tentative()
        return [*super().preview(), *([outlook(self.scene, move)] if move and move.args else [])]

    def marks(self) -> dict[Card, Mark]:
        marks = super().marks()
        on_table = set(face_up(self.scene.view.state))
        # Cards of the table matter to a choice from the hand, so they are not greyed for one.
        return marks if self.offered & on_table else {c: m for c, m in marks.items() if c not in on_table}


class AcePicker(TablePicker):
    def __init__(self, scene: Scene, controls: Controls, ace: Card) -> None:
        self.ace = ace
        super().__init__(scene, controls)

    def candidates(self) -> Sequence[Move]:
        return [move for move in self.scene.view.moves() if move.kind == "ace" and move.args[0] == self.ace]

    def cards_of(self, move: Move) -> Cards:
        return (int(move.args[1]),)

    def prompt(self) -> Line:
        return self.scene.words(f"Choose the card that {name(self.ace)} replaces, in any Bank or the River.")

    def keys(self) -> list[Key]:
        cancel = key("escape", "cancel", lambda: self.controls.switch(TurnPicker(self.scene, self.controls)))
        return super().keys() + ([] if self.picked else [cancel])

    def suggest(self, move: Move) -> None:
        turn = TurnPicker(self.scene, self.controls)
        self.controls.switch(turn)
        turn.suggest(move)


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

    def prompt(self) -> Line:
        uses = ["bank a card"] * self.state.may_bank + ["play one for its Action"] * self.state.may_act
        if self.state.declarer is not None:
            return [Span("One last play: bank a card, or play one for its Action, or pass.")]
        if len(uses) == 2:
            return [Span("Bank one card and play one for its Action, in any order.")]
        return [Span(f"You may still {uses[0].replace('one', 'a card')}, or end your turn.")]

    def preview(self) -> list[Text]:
        card, words = self.cursor, self.scene.words
        if card in self.aces:
            return [
                words(
                    f"You set {name(card)} aside. As your Action, it replaces a card in a Bank or the River."
                )
            ]
        action = [Span(f"Action, {title(card)}: ", "strong"), Span(action_text(card))]
        bank = Move("thing", (card,))
        banking = (
            [Span("Bank: ", "strong"), Span(f"{outlook(self.scene, bank)}")] if self.state.may_bank else []
        )
        return [line for line, due in ((banking, self.state.may_bank), (action, self.state.may_act)) if due]

    def keys(self) -> list[Key]:
        items = self._uses()
        end = "end turn" if self.state.declarer is None else "pass"
        return [
            stepper("left", "right", "card", self._step),
            *(
                key(item.shortcut, str(item.label)[0].lower() + str(item.label)[1:], item.action)
                for item in items
            ),
            key("e", end, partial(self.controls.play, PASS)),
            discards_key(self),
            key(("enter", " "), "", self._ask),
            key("b", "", partial(self.controls.play, Move("thing", (self.cursor,)))),
            key("a", "", partial(self.controls.play, Move("action", (self.cursor,)))),
        ]

    def click(self, card: Card) -> None:
        if card == self.cursor:
            self._ask()
        elif card in self.hand():
            self.cursor = card

    def suggest(self, move: Move) -> None:
        if move.kind == "ace":
            aim = AcePicker(self.scene, self.controls, int(move.args[0]))
            CardsPicker.suggest(aim, move)
            self.controls.switch(aim)
        elif move.cards:
            self.cursor = move.cards[0]

    def _uses(self) -> list[Item]:
        card = self.cursor
        if card in self.aces:
            return [
                Item(
                    "a",
                    "Use the ace",
                    lambda: self.controls.switch(AcePicker(self.scene, self.controls, card)),
                )
            ]
        uses = (("b", "Bank it", Move("thing", (card,))), ("a", "Play its Action", Move("action", (card,))))
        view = self.scene.view
        return [
            Item(k, words, partial(self.controls.play, move))
            for k, words, move in uses
            if not view.refusal(move)
        ]

    def _ask(self) -> None:
        end = Item(
            "e", "End my turn" if self.state.declarer is None else "Pass", partial(self.controls.play, PASS)
        )
        heading = "".join(span.text for span in labels([self.cursor]))
        self.controls.open(partial(Question, heading, self.preview(), [*self._uses(), end]))

    def _step(self, by: int) -> None:
        cards = self.hand()
        self.cursor = cards[(cards.index(self.cursor) + by) % len(cards)]


class TargetPicker(Picker):
    def __init__(self, scene: Scene, controls: Controls) -> None:
        super().__init__(scene, controls)
        self.moves = scene.view.moves()
        self.seats = [
            seat for seat in scene.view.state.order if any(move.args[0] == seat for move in self.moves)
        ]
        self.colours = list(dict.fromkeys(move.args[1:] for move in self.moves))
        self.seat: Seat = next((seat for seat in self.seats if seat != scene.view.seat), self.seats[0])
        self.colour = self.colours[0]

    def move(self) -> Move:
        return Move("target", (), (self.seat, *self.colour))

    def preview(self) -> list[Text]:
        line = [Span("Target: "), Span(f"[{cut(self.scene.name(self.seat), 30)}]", "accent")]
        for named in filter(None, self.colours):
            line += [
                Span("  "),
                Span(f"[{named[0]}]", "accent") if named == self.colour else Span(f" {named[0]} "),
            ]
        card = self.scene.view.state.action
        return [line, [Span(f"{title(card)}: ", "strong"), Span(action_text(card))]]

    def keys(self) -> list[Key]:
        sideways = ("black or red", self._next_colour) if self.colour else ("", self._next_seat)
        return [
            stepper("up", "down", "player", self._next_seat),
            stepper("left", "right", *sideways),
            key("enter", "confirm", partial(self.controls.play, self.move())),
        ]

    def click_seat(self, seat: Seat) -> None:
        if seat == self.seat or seat not in self.seats:
            self.controls.play(self.move()._replace(args=(seat, *self.colour)))
        else:
            self.seat = seat

    def suggest(self, move: Move) -> None:
        self.seat, self.colour = int(move.args[0]), move.args[1:]

    def _next_seat(self, by: int) -> None:
        self.seat = self.seats[(self.seats.index(self.seat) + by) % len(self.seats)]

    def _next_colour(self, by: int) -> None:
        self.colour = self.colours[(self.colours.index(self.colour) + by) % len(self.colours)]


class StealPicker(CardsPicker):
    """Chooses from a pile that is shown in the place of one's own hand."""

    def lying(self) -> Sequence[Card]:
        return in_order(self.scene.view.source, self.scene.sort)

    def preview(self) -> list[Text]:
        own = [Span("Your hand: ", "quiet"), *(labels(self.hand()) or [Span("empty", "quiet")])]
        return [*super().preview(), own]

    def draw_hand(self, area: Area) -> None:
        draw_hand(area, ("Their", "hand"), self.lying(), self.marks(), (), self.click)


class SearchPicker(StealPicker):
    """The deck, as a grid with a row for each suit."""

    def lying(self) -> Sequence[Card]:
        return in_order(self.scene.view.source, "suit")

    def preview(self) -> list[Text]:
        move = self.tentative()
        if not move or not move.cards:
            return super().preview()
        banks = rank(self.scene.view.state.action) == FOUR
        effect = outlook(self.scene, move) if banks else action_text(move.cards[0])
        return [self.scene.in_words(move), effect, *super().preview()[1:]]

    def keys(self) -> list[Key]:
        return [stepper("up", "down", "suit" if self.offered else "", self._next_suit), *super().keys()]

    def draw_hand(self, area: Area) -> None:
        grid = area.part(1 if area.width < 60 else GUTTER, area.height - 5)
        grid.put(1, 0, "The deck, which only you see", "quiet")
        marks, held = self.marks(), set(self.scene.view.source)
        for card in range(BLACK_JOKER + 2):
            column, row = (card // 4, 1 + card % 4) if card < BLACK_JOKER else (card - BLACK_JOKER + 11, 0)
            place = grid.part(column * CHIP.columns, row, *CHIP)
            if card in held:
                draw_card(place, card, marks.get(card, ""))
                place.on_click(partial(self.click, card))
            else:
                draw_gap(place)

    def _next_suit(self, by: int) -> None:
        """Go to the nearest card in the next row that has any."""

        def row(card: Card) -> int:
            return -1 if card >= BLACK_JOKER else card % 4

        if self.cursor is None:
            self.step(by)
            return
        here = self.cursor
        others = [card for card in self.cards() if row(card) != row(here)]
        self.cursor = min(others, key=lambda c: ((row(c) - row(here)) * by % 5, abs(c - here)), default=here)
