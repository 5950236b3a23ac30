"""The five piles, the deck and the seats."""

import textwrap
from functools import partial

from cli.present.games.pokeruno import short_effect
from cli.present.scene import Scene
from cli.present.text import Span, Spans, width
from cli.tui.games.pokeruno.pickers import PlayPicker, is_ending
from cli.tui.kit.canvas import Area
from cli.tui.kit.cards import HUGE, LARGE, Mark, Size, draw_card, draw_gap
from cli.tui.table.picker import Picker
from cli.tui.table.seats import draw_name
from engine.cards import HIDDEN, Cards
from engine.phrases import count_of
from engine.pokeruno.notation import worth_listing
from engine.pokeruno.state import State

LABEL_ROWS = 2
CRIB_COLUMNS = 48
CRIB_ROWS = 9


def felt_rows(players: int, most: int) -> int:
    return players + LARGE.rows + LABEL_ROWS


def draw_felt(area: Area, scene: Scene, picker: Picker) -> None:
    play = picker if isinstance(picker, PlayPicker) else None
    crib = _crib(scene.view.state, play.claimed() if play else None)
    rows = max(CRIB_ROWS, len(crib))
    if area.height >= rows + HUGE.rows + LABEL_ROWS + 3 and area.width >= 2 * CRIB_COLUMNS - 10:
        top = area.part(height=rows + 1)
        _draw_seats(top.part(width=area.width - CRIB_COLUMNS), scene, spacing=2)
        top.part(area.width - CRIB_COLUMNS, 1).write(crib)
        _draw_piles(area.part(y=top.height), scene, play)
    else:
        _draw_piles(_draw_seats(area, scene), scene, play)


def draw_ending(area: Area, scene: Scene) -> None:
    draw_felt(area, scene, Picker(scene))


def _draw_seats(area: Area, scene: Scene, spacing: int = 1) -> Area:
    """Returns the rest of the felt."""
    state: State = scene.view.state
    seats = state.order or range(len(scene.names))
    top = int(area.height > felt_rows(len(seats), area.height) + 1 or spacing > 1)
    names = min(area.width - 25, 24, max(width(scene.name(seat)) for seat in seats)) + 3
    for at, seat in enumerate(seats):
        line = area.inset(1).row(top + at * spacing)
        draw_name(line.part(width=names), scene, seat, state.seat)
        held = 0 if seat in scene.shed else state.hands[seat]
        x = line.put(names, 0, ("" if seat in state.left else count_of(held).ljust(7)).rjust(9)) + 2
        if note := scene.notes.get(seat, "bot plays" if seat in scene.away else ""):
            line.put(x, 0, note, "bad")
        else:
            line.put(x, 0, ("■ " if 2 * max(state.hands) <= line.width - x else "■") * held, "quiet")
    return area.part(y=top + len(seats) * spacing)


def _crib(state: State, claimed: str | None) -> list[Spans]:
    """What each hand does, for where there is room for it."""
    lines = []
    for hand, effect in worth_listing(state.effects()).items():
        mark, style = ("►", "accent") if hand == claimed else (" ", "quiet")
        name = f"{mark} {hand.replace('-', ' '):16}"
        rows = textwrap.wrap(
            short_effect(effect), CRIB_COLUMNS, initial_indent=name, subsequent_indent=" " * len(name)
        )
        lines += [[Span(row, style)] for row in rows]
    return lines


def _draw_piles(area: Area, scene: Scene, play: PlayPicker | None) -> None:
    state: State = scene.view.state
    size = HUGE if area.height >= HUGE.rows + LABEL_ROWS and area.width >= 6 * (HUGE.columns + 2) else LARGE
    step = size.columns + (2 if size == HUGE else 1)
    top = (area.height - size.rows - LABEL_ROWS + 1) // 2
    row = area.part((area.width - 6 * step) // 2, top, height=size.rows + LABEL_ROWS)
    _draw_deck(row.part(width=size.columns), size, state)
    board: Cards = play.board() if play else state.board
    marks: dict[int, Mark] = play.pile_marks() if play else {}
    for pile, card in enumerate(board):
        place = row.part(2 + (pile + 1) * step, 0, size.columns)
        draw_card(place.part(height=size.rows), card, marks.get(pile, ""))
        number = f"[{pile + 1}]" if pile in marks else str(pile + 1)
        place.centre(size.rows, number, "accent" if pile in marks else "quiet")
        if card != state.board[pile]:
            place.centre(size.rows + 1, "yours", "accent")
        elif marks.get(pile) == "cursor":
            place.centre(size.rows + 1, "▲ here", "accent")
        elif card in scene.fresh:
            place.centre(size.rows + 1, "new", "quiet")
        if play:
            place.on_click(partial(play.click_pile, pile))


def _draw_deck(area: Area, size: Size, state: State) -> None:
    if state.deck:
        draw_card(area.part(height=size.rows), HIDDEN)
    else:
        draw_gap(area.part(height=size.rows))
    area.centre(size.rows, f"deck {state.deck}", "accent" if is_ending(state) else "quiet")
    if not state.last_deck:
        area.centre(size.rows + 1, f"{state.reshuffled + 1} of {state.rules.reshuffles + 1}", "quiet")
    elif state.deck and is_ending(state):
        area.centre(size.rows + 1, "ending", "accent")
