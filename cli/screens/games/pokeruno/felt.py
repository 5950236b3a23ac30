"""The five piles, the deck and the seats."""

from functools import partial

from cli.screens.games.pokeruno.pickers import PlayPicker
from cli.screens.kit.canvas import Area
from cli.screens.kit.cards import HUGE, LARGE, SMALL, Mark, Size, draw_card, draw_gap, label
from cli.screens.kit.text import Span, Text, width
from cli.screens.table.picker import Picker
from cli.screens.table.scene import Scene
from cli.screens.table.seats import draw_name, seat_in_words
from engine.cards import HIDDEN, Cards
from engine.phrases import count_of
from engine.pokeruno.state import State

LABEL_ROWS = 2


def felt_rows(players: int) -> int:
    return players + LARGE.rows + LABEL_ROWS


def draw_felt(area: Area, scene: Scene, picker: Picker) -> None:
    play = picker if isinstance(picker, PlayPicker) else None
    _draw_piles(_draw_seats(area, scene), scene, play)


def draw_ending(area: Area, scene: Scene) -> None:
    _draw_piles(_draw_seats(area, scene), scene, None)


def in_lines(scene: Scene) -> list[Text]:
    state: State = scene.view.state
    piles = [span for n, top in enumerate(state.board, 1) for span in (Span(f", {n}: "), label(top))]
    return [
        *(f"{seat_in_words(scene, seat)}." for seat in state.playing),
        [Span("Piles 1: "), *piles[1:], Span(f". Deck: {count_of(state.deck)}.")],
    ]


def _draw_seats(area: Area, scene: Scene) -> Area:
    """Returns the rest of the felt."""
    state: State = scene.view.state
    seats = state.order or range(len(scene.names))
    roomy = area.height >= len(seats) * SMALL.rows + HUGE.rows + LABEL_ROWS + 3
    rows = SMALL.rows if roomy else 1
    top = int(area.height > felt_rows(len(seats)) + 1)
    names = min(20, max(width(scene.name(seat)) for seat in seats)) + 3
    for at, seat in enumerate(seats):
        place = area.part(1, top + at * rows, area.width - 2, rows)
        line = place.row(rows // 2)
        draw_name(line.part(width=names), scene, seat, state.seat)
        line.put(names + 1, 0, "" if seat in state.left else count_of(state.hands[seat]).rjust(8))
        if note := scene.notes.get(seat):
            line.put(names + 11, 0, note, "bad")
        else:
            _draw_backs(place.part(names + 11), state.hands[seat])
    return area.part(y=top + len(seats) * rows)


def _draw_backs(area: Area, count: int) -> None:
    if area.height == 1:
        step = 2 if 2 * count <= area.width else 1
        for at in range(count):
            area.put(at * step, 0, "░", "back")
        return
    step = max(1, min(3, (area.width - SMALL.columns) // max(1, count - 1)))
    for at in range(count):
        draw_card(area.part(at * step, 0, *SMALL), HIDDEN)


def _draw_piles(area: Area, scene: Scene, play: PlayPicker | None) -> None:
    state: State = scene.view.state
    size = HUGE if area.height >= HUGE.rows + LABEL_ROWS and area.width >= 6 * (HUGE.columns + 2) else LARGE
    step = size.columns + (2 if size == HUGE else 1)
    top = (area.height - size.rows - LABEL_ROWS + 1) // 2
    row = area.part((area.width - 6 * step) // 2, top, height=size.rows + LABEL_ROWS)
    _draw_deck(row.part(width=size.columns), size, state.deck)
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


def _draw_deck(area: Area, size: Size, cards: int) -> None:
    if cards:
        draw_card(area.part(height=size.rows), HIDDEN)
    else:
        draw_gap(area.part(height=size.rows))
    area.centre(size.rows, f"deck {cards}", "quiet")
