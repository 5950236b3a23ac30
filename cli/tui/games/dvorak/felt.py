"""The River, and each seat's Bank with the best hand that it makes."""

from functools import partial

from cli.present.cards import labels
from cli.present.games.dvorak import missing, standing
from cli.present.scene import Scene
from cli.present.text import Span, Spans, cut, width
from cli.tui.games.dvorak.target import TargetPicker
from cli.tui.kit.canvas import Area
from cli.tui.kit.cards import CHIP, LARGE, MEDIUM, SMALL, Size, draw_gap, draw_row, fits
from cli.tui.table.hand import hand_in_line
from cli.tui.table.picker import Picker
from cli.tui.table.seats import draw_name
from engine.cards import Cards
from engine.dvorak.scoring import best_hand
from engine.dvorak.state import BANK_SIZE, State
from engine.game import Seat

HAND_COLUMNS = len("three of a kind")
PILE_COLUMNS = len("discards 12")


def felt_rows(players: int, most: int) -> int:
    """Where cards do not fit, the River and a heading are followed by a line for each seat."""
    as_cards = SMALL.rows * (1 + players)
    return as_cards if as_cards <= most else SMALL.rows + 1 + players


def draw_felt(area: Area, scene: Scene, picker: Picker) -> None:
    state: State = scene.view.state
    size = _largest(area, len(state.order))
    river = SMALL if size == CHIP else size
    gap = int(size.rows > SMALL.rows)
    rows = river.rows + len(state.order) * (size.rows + gap) + (size == CHIP)
    area = area.middle(area.width - 1, rows).part(1)
    spare = area.width - BANK_SIZE * (size.columns + gap) - HAND_COLUMNS - 1
    indent = min(spare, max(16, *(width(scene.name(seat)) + 8 for seat in state.order)))
    _draw_river(area.part(height=river.rows), scene, picker, river, indent)
    top = river.rows + gap + (size == CHIP)
    if size == CHIP:
        area.put(indent - 8, top - 1, "in hand  Bank", "quiet")
        area.put(indent + BANK_SIZE * CHIP.columns + 1, top - 1, "best hand", "quiet")
    for at, seat in enumerate(state.order):
        place = area.part(0, top + at * (size.rows + gap), height=size.rows)
        if isinstance(picker, TargetPicker):
            place.on_click(partial(picker.click_seat, seat))
            if seat == picker.seat:
                place = place.filled("felt aimed")
        _draw_label(place.part(width=indent), scene, seat)
        _draw_bank(place.part(indent), scene, picker, seat, size)


def _largest(area: Area, players: int) -> Size:
    for size in (LARGE, MEDIUM):
        if area.width >= 80 and (1 + players) * (size.rows + 1) - 1 <= area.height:
            return size
    return SMALL if (1 + players) * SMALL.rows <= area.height else CHIP


def _draw_river(area: Area, scene: Scene, picker: Picker, size: Size, indent: int) -> None:
    state: State = scene.view.state
    middle = (size.rows - 1) // 2
    area.put(2, middle, "River", "strong")
    if state.declarer is not None:
        area.put(1, middle + 1, " SHOWDOWN ", "alarm")
    else:
        area.put(2, middle + 1, "for all", "quiet")
    if not state.river:
        area.put(indent + 1, middle, "empty", "quiet")
    _draw_cards(area.part(indent), scene, picker, state.river, size)
    if indent + len(state.river) * size.columns < area.width - PILE_COLUMNS:
        area = area.part(width=area.width - 1)
        area.right(middle - 1, f"deck {state.deck:2}", "quiet")
        area.right(middle, f"discards {len(state.discards):2}", "quiet")
        area.right(
            middle + 1, [Span("playing ", "quiet"), *labels(state.acting[-1:])] if state.acting else ""
        )


def _draw_label(area: Area, scene: Scene, seat: Seat) -> None:
    state: State = scene.view.state
    held = "" if seat in state.left else str(state.hands[seat])
    if area.height == 1:
        draw_name(area.part(width=area.width - 3), scene, seat, state.seat, tagged=seat not in state.left)
        area.right(0, f"{held} ")
        return
    middle = (area.height - 1) // 2
    draw_name(area.part(0, middle, area.width - 1, 1), scene, seat, state.seat, tagged=seat not in state.left)
    area.put(2 - (len(held) > 1), middle + 1, held and f"{held} in hand", "quiet")


def _draw_bank(area: Area, scene: Scene, picker: Picker, seat: Seat, size: Size) -> None:
    state: State = scene.view.state
    bank, middle = tuple(sorted(state.banks[seat])), (size.rows - 1) // 2
    step = size.columns + (size.rows > SMALL.rows)
    is_playing = seat not in state.left
    if is_playing and (bank or size == CHIP):
        for at in range(len(bank), BANK_SIZE):
            draw_gap(area.part(at * step, 0, *size))
    elif is_playing:
        area.part(width=BANK_SIZE * step - 1).framed().centre(middle - 1, "Bank", "quiet")
    if fits(len(bank), size, area.width):
        _draw_cards(area, scene, picker, bank, size)
    else:
        _draw_cards(area.row(middle), scene, picker, bank, CHIP)
    if len(bank) <= BANK_SIZE:
        _draw_standing(area.part(BANK_SIZE * step + 1), scene, seat)


def _draw_standing(area: Area, scene: Scene, seat: Seat) -> None:
    """The best hand, or why the seat has left; and its aces."""
    state: State = scene.view.state
    middle = (area.height - 1) // 2
    aces = hand_in_line(state.aces[seat], "rank", area.width - len("aside ")) if state.aces[seat] else []
    text = scene.notes.get(seat, "left") if seat in state.left else standing(state, seat)
    hand = best_hand(state.banks[seat], state.river, state.twos)
    style = "bad" if seat in state.left else "" if hand else "quiet"
    aside: Spans = [Span("aside ", "quiet"), *aces] if aces else []
    if missed := missing(state, seat):
        if area.height == 1:
            text, style = missed, "bad"
        else:
            area.put(0, middle - 1, missed, "bad")
    if area.height == 1:
        aside = aside if width(aside) + len(text) < area.width else aces
        area.put(0, 0, cut(text, area.width - width(aside) - bool(aside)), style)
        area.right(0, aside)
        return
    area.put(0, middle, text, style)
    area.put(0, middle + 1, aside)
    if hand and area.width >= HAND_COLUMNS + BANK_SIZE * CHIP.columns:
        area.put(HAND_COLUMNS + 2, middle, labels(hand.cards))


def _draw_cards(area: Area, scene: Scene, picker: Picker, cards: Cards, size: Size) -> None:
    click = None if isinstance(picker, TargetPicker) else picker.click
    draw_row(area, cards, size, picker.marks(), click, scene.fresh)
