"""The River, and each seat's Bank with the best hand that it makes."""

from functools import partial

from cli.screens.games.dvorak.pickers import TargetPicker
from cli.screens.kit.canvas import Area
from cli.screens.kit.cards import CHIP, LARGE, MEDIUM, SMALL, Size, draw_gap, draw_row, label, labels
from cli.screens.kit.text import Line, Span, Text, cut, width
from cli.screens.table.picker import Picker
from cli.screens.table.scene import Scene
from cli.screens.table.seats import draw_name, seat_in_words
from engine.cards import Cards
from engine.dvorak.scoring import best_hand
from engine.dvorak.state import BANK_SIZE, State
from engine.game import Seat
from engine.phrases import count_of

LABEL_COLUMNS = 20
PILE_COLUMNS = 15


def felt_rows(players: int) -> int:
    return SMALL.rows + 1 + players


def draw_felt(area: Area, scene: Scene, picker: Picker) -> None:
    state: State = scene.view.state
    seats = state.order
    river, size, columns = _fit(area, len(seats))
    rows = -(-len(seats) // columns)
    gap = int(size != CHIP and area.height >= river.rows + rows * (size.rows + 1) + 2)
    used = river.rows + rows * (size.rows + gap) + (size == CHIP)
    area = area.part(1, (area.height - used) // 2, area.width - 2)
    _draw_river(area.part(height=river.rows), scene, picker, river, LABEL_COLUMNS if size != CHIP else 13)
    top = river.rows + gap + (size == CHIP)
    if size == CHIP:
        area.put(10, top - 1, "hand Bank", "quiet")
        area.put(35, top - 1, "best hand", "quiet")
        area.right(top - 1, "aside" if any(state.aces) else "", "quiet")
    for at, seat in enumerate(seats):
        x, y = at // rows * (area.width // columns), top + at % rows * (size.rows + gap)
        place = area.part(x, y, area.width // columns, size.rows)
        if isinstance(picker, TargetPicker):
            place.on_click(partial(picker.click_seat, seat))
            if seat == picker.seat:
                place = place.filled("felt aimed")
        (_draw_line if size == CHIP else _draw_block)(place, scene, picker, seat, size)


def in_lines(scene: Scene) -> list[Text]:
    state: State = scene.view.state
    lines: list[Text] = []
    for seat in state.playing:
        aces = [Span("; set aside "), *labels(state.aces[seat])] if state.aces[seat] else []
        bank = labels(sorted(state.banks[seat])) or [Span("empty")]
        lines.append(
            [Span(f"{seat_in_words(scene, seat)}; Bank "), *bank, *aces, Span(f"; {standing(state, seat)}.")]
        )
    piles = f". Deck: {count_of(state.deck)}. Discards: {len(state.discards)}."
    showdown = " A Showdown is on." if state.declarer is not None else ""
    return [*lines, [Span("River: "), *(labels(state.river) or [Span("empty")]), Span(piles + showdown)]]


def standing(state: State, seat: Seat) -> str:
    """A seat's best hand, or how far it is from having one."""
    hand = best_hand(state.banks[seat], state.river, state.twos)
    if hand is None:
        return f"needs {5 - len(state.banks[seat]) - len(state.river)} more"
    return "pair of twos!" if hand.rabbit else hand.name.replace("-", " ")


def _fit(area: Area, players: int) -> tuple[Size, Size, int]:
    """The largest cards that fit: for the River, for the Banks, and in how many columns of seats."""
    for size, columns in ((LARGE, 1), (MEDIUM, 1), (SMALL, 1), (SMALL, 2)):
        wide = area.width // columns >= LABEL_COLUMNS + 2 + (BANK_SIZE + (columns == 1)) * size.columns
        if wide and (1 + -(-players // columns)) * size.rows <= area.height:
            return size, size, columns
    return SMALL, CHIP, 1


def _draw_river(area: Area, scene: Scene, picker: Picker, size: Size, indent: int) -> None:
    state: State = scene.view.state
    middle = (size.rows - 1) // 2
    area.put(2, middle, "River", "strong")
    if state.declarer is not None:
        area.put(1, middle + 1, " SHOWDOWN ", "alarm")
    else:
        area.put(2, middle + 1, "for all", "quiet")
    if size == SMALL and indent + len(state.river) * size.columns > area.width - PILE_COLUMNS:
        indent = 12
    cards = area.part(indent, 0)
    if not state.river:
        draw_gap(cards.part(width=size.columns))
    _draw_cards(cards, scene, picker, state.river, size)
    if indent + len(state.river) * size.columns <= area.width - 11:
        area.right(middle - 1, f"deck {state.deck:2}", "quiet")
        area.right(middle, f"discards {len(state.discards):2}", "quiet")
        area.right(
            middle + 1, [Span("playing ", "quiet"), *_on_face(state.acting[-1:])] if state.acting else ""
        )


def _draw_line(area: Area, scene: Scene, picker: Picker, seat: Seat, size: Size) -> None:
    state: State = scene.view.state
    draw_name(area.part(width=11), scene, seat, state.seat)
    if seat not in state.left:
        area.put(11, 0, f"{state.hands[seat]:2}")
    bank = tuple(sorted(state.banks[seat]))
    aces = _on_face(state.aces[seat])
    if len(bank) <= BANK_SIZE:
        text, style = _state_of(scene, seat)
        area.put(35, 0, cut(text, area.width - 35 - width(aces)), style)
    area.right(0, aces)
    _draw_cards(area.part(14), scene, picker, bank, size)


def _draw_block(area: Area, scene: Scene, picker: Picker, seat: Seat, size: Size) -> None:
    state: State = scene.view.state
    text = area.part(0, (size.rows - SMALL.rows) // 2, LABEL_COLUMNS - 1)
    draw_name(text, scene, seat, state.seat)
    text.put(2, 1, *_state_of(scene, seat))
    if seat in state.left:
        return
    x = text.put(2, 2, f"{state.hands[seat]} in hand ", "quiet")
    text.put(x, 2, _on_face(state.aces[seat]))
    bank, cards = tuple(sorted(state.banks[seat])), area.part(LABEL_COLUMNS)
    step = size.columns + (size.rows > SMALL.rows)
    if len(bank) * SMALL.columns > cards.width:
        _draw_cards(cards.part(y=1, height=1), scene, picker, bank, CHIP)
        return
    for at in range(len(bank), BANK_SIZE):
        draw_gap(cards.part(at * step, 0, *size))
    if not bank:
        cards.part(width=size.columns).centre((size.rows - 1) // 2, "Bank" if size != SMALL else "", "quiet")
    _draw_cards(cards, scene, picker, bank, size)
    hand = best_hand(bank, state.river, state.twos)
    beside = cards.part(max(len(bank), BANK_SIZE) * step + 2, (size.rows - SMALL.rows) // 2)
    if hand and beside.width >= BANK_SIZE * CHIP.columns:
        beside.put(1, 0, "best five", "quiet")
        draw_row(beside.row(1), hand.cards, CHIP)


def _draw_cards(area: Area, scene: Scene, picker: Picker, cards: Cards, size: Size) -> None:
    marks = picker.marks()
    for card, place in draw_row(
        area, cards, size, marks, None if isinstance(picker, TargetPicker) else picker.click
    ):
        if card in scene.fresh and marks.get(card) not in ("cursor", "lit"):
            place.put(
                int(size != CHIP), 0, "+", "accent" if size == CHIP else f"face {marks.get(card, '')} spades"
            )


def _state_of(scene: Scene, seat: Seat) -> Span:
    state: State = scene.view.state
    if seat in scene.notes or seat in state.left:
        return Span(scene.notes.get(seat, "left"), "bad")
    words = standing(state, seat)
    return Span(words, "quiet" if words.startswith("needs") else "")


def _on_face(cards: Cards) -> Line:
    return [
        span for card in cards for span in (Span(" "), Span(label(card).text, f"face {label(card).style}"))
    ]
