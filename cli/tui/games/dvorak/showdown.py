"""The Showdown, best hand first, so that the result explains itself."""

from collections.abc import Sequence

from cli.present.games.dvorak import standing
from cli.present.scene import Scene
from cli.present.text import wrap
from cli.tui.games.dvorak.felt import HAND_COLUMNS
from cli.tui.kit.canvas import Area
from cli.tui.kit.cards import CHIP, LARGE, SMALL, Mark, draw_row
from cli.tui.table.seats import draw_name
from engine.cards import Card
from engine.dvorak.scoring import Hand, hand_words, standings
from engine.dvorak.state import State
from engine.game import Seat
from engine.notation import describe
from engine.phrases import listed
from engine.words import Words

NAME_COLUMNS = 14


def draw_ending(area: Area, scene: Scene) -> None:
    state: State = scene.view.state
    ranking = standings(state)
    over = next(event for event in reversed(scene.view.history) if event.kind == "over")
    reason = _why(ranking, over.seats) if over.word == "showdown" else describe(scene.view.game, over)
    lines = wrap(scene.words(reason or ""), area.width - 4)
    room = area.height - len(lines) - 2
    if area.width > 80 and (LARGE.rows + 1) * len(ranking) <= room:
        size, step = LARGE, LARGE.rows + 1
    else:
        size = SMALL if SMALL.rows * len(ranking) <= room else CHIP
        step = size.rows
    spare = room - step * len(ranking)
    area = area.part(1, max(0, spare // 2), area.width - 2)
    area.put(1, 0, "Showdown" if over.word == "showdown" else "The game is over", "accent")
    from_river: dict[Card, Mark] = dict.fromkeys(state.river, "lit")
    framed = size == LARGE or (size == SMALL and (area.canvas.ascii or not area.canvas.colour))
    if state.river:
        area.right(0, "heavy edge: from the River" if framed else "* from the River", "quiet")
    cards_width = 5 * (size.columns + (size == LARGE))
    most_for_names = 2 * NAME_COLUMNS if area.width >= 80 else NAME_COLUMNS
    names_width = min(most_for_names, area.width - cards_width - HAND_COLUMNS)
    for at, (seat, hand) in enumerate(ranking):
        place = area.part(0, 1 + at * step + (size == LARGE), height=size.rows)
        line = place.row(size.rows // 2)
        draw_name(line.part(width=names_width - 1), scene, seat, seat)
        cards = place.part(names_width - 1)
        draw_row(cards, hand.cards if hand else state.banks[seat] + state.river, size, from_river)
        x = names_width + cards_width
        line.put(x, 0, standing(state, seat) if hand else "no hand", "accent" if seat in over.seats else "")
    area.part(1, 1 + len(ranking) * step + (spare >= 0)).write(lines)


def _why(ranking: Sequence[tuple[Seat, Hand | None]], winners: Sequence[Seat]) -> Words:
    (first, best), (second, next_best) = ranking[:2]
    winner = Words.seat(first)
    assert best
    if len(winners) > 1:
        return Words("{} have equal hands: suits never break a tie.", listed([*map(Words.seat, winners)]))
    if next_best is None:
        return Words("Only {} has the five cards for a hand.", winner)
    if best.rabbit and not next_best.rabbit:
        return Words(
            "After the Action that was played, {}'s lone pair of twos beats every other hand.", winner
        )
    if best.name == next_best.name:
        both = Words("{} and {} both have {}", winner, Words.seat(second), hand_words(best))
        return Words("{}, but {}'s cards are higher.", both, winner)
    return Words("{} wins: {} beats {}.", winner, hand_words(best), hand_words(next_best))
