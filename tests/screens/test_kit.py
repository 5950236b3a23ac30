import random

import pytest
from prompt_toolkit.styles import Style

from cli.present.cards import in_order
from cli.present.scene import shown_names
from cli.present.text import Span, cut, hanging, padded, unstyled, width, wrap, wrap_all
from cli.tui.kit import palette
from cli.tui.kit.canvas import Canvas
from cli.tui.kit.cards import LARGE, SMALL, draw_card, draw_row
from cli.tui.kit.field import Field
from cli.tui.kit.keys import action_for
from engine.cards import ALL_CARDS, parse_cards

PIECES = ["a", "word", " ", "山田", "é", "e\u0301", "\x1b[2J", "\u202e", "x" * 30, "\u0301" * 9, "♥\ufe0f"]


def noise(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(12)))


def test_text_is_measured_in_columns():
    assert [width(text) for text in ("Zoë", "Zoe\u0308", "山田", "a\u202eb", "♥\ufe0f")] == [3, 3, 4, 2, 1]
    assert cut("山田太郎", 6) == "山田…"
    assert padded("山田太郎", 6) == "山田… "


def test_wrapping_loses_nothing_and_never_overflows():
    rng = random.Random(1)
    for _ in range(300):
        text, columns = " ".join(rng.choices(["a", "word", "山田太郎", "x" * 30], k=9)), rng.randrange(4, 40)
        lines = wrap(text, columns, rng.randrange(3))
        assert all(width(line) <= columns for line in lines)
        assert "".join(map(unstyled, lines)).replace(" ", "") == text.replace(" ", "")


def test_a_card_stays_with_its_comma_and_a_list_item_hangs():
    lines = wrap([Span("plays "), Span("K♠", "spades"), Span(", then")], 8)
    assert [unstyled(line).strip() for line in lines] == ["plays", "K♠, then"]
    items = [hanging("- ", "one two"), hanging("  A  ", "one two"), "- one two"]
    assert [unstyled(line).rstrip() for line in wrap_all(items, 8)] == [
        *("- one", "  two", "  A  one", "     two", "- one", "two")
    ]


@pytest.mark.parametrize("ascii", [False, True])
def test_every_row_keeps_its_width_whatever_is_drawn_over_it(ascii):
    rng = random.Random(2)
    canvas = Canvas(20, 1, ascii=ascii)
    for _ in range(1000):
        canvas.whole.part(rng.randrange(20), 0, rng.randrange(20)).put(rng.randrange(-3, 9), 0, noise(rng))
        row = unstyled(canvas.lines()[0])
        assert width(row) == 20
        assert row.isprintable()
        assert row.isascii() or not ascii


@pytest.mark.parametrize("size", [SMALL, LARGE])
@pytest.mark.parametrize("colour", [False, True])
def test_the_cursor_and_picked_cards_differ_by_more_than_colour(size, colour):
    def drawn(mark):
        canvas = Canvas(*size, colour=colour)
        draw_card(canvas.whole, 7, mark)
        return canvas.text()

    marks = ("", "cursor", "lit", *["idle"] * (not colour))
    assert len({drawn(mark) for mark in marks}) == len(marks)


def test_a_hand_too_long_for_the_screen_scrolls_with_the_cursor():
    for card in ALL_CARDS:
        canvas, clicked = Canvas(49, 6), []
        draw_row(canvas.whole, ALL_CARDS, LARGE, {card: "cursor"}, clicked.append)
        canvas.action_at(canvas.text().index("╔") + 1, 2)()
        assert clicked == [card]


@pytest.mark.parametrize("columns", range(16, 34))
def test_a_covered_ten_never_reads_as_a_one(columns):
    canvas = Canvas(columns, LARGE.rows)
    draw_row(canvas.whole, parse_cards("Tc Td Th Ts"), LARGE)
    assert canvas.text().count("1") == canvas.text().count("10") >= 4


def test_hands_sort_by_rank_or_suit_with_jokers_last():
    hand = parse_cards("RJ 2s Ac 5h 5c")
    assert tuple(in_order(hand, "rank")) == parse_cards("2s 5c 5h Ac RJ")
    assert tuple(in_order(hand, "suit")) == parse_cards("5c Ac 5h 2s RJ")


def test_a_field_edits_like_a_shell():
    field = Field("one two")
    for name in ("c-w", "left", "backspace", "home", "delete"):
        action_for(field.keys(), name)()
    field.type("\x1bA")
    assert field.text == "An "


def test_names_stay_apart_in_ascii():
    assert shown_names(["Zoë", "Zoe", "山田", "田中"], ascii=True) == ("Zoe", "Zoe 2", "Player 3", "Player 4")


def contrast(first, second):
    def light(colour):
        channels = [int(colour[at : at + 2], 16) / 255 for at in (0, 2, 4)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(light(first), light(second)) / min(light(first), light(second))


@pytest.mark.parametrize(("ink", "paper"), [("000000", "ffffff"), ("ffffff", "000000")])
def test_all_text_can_be_read_on_light_and_dark(ink, paper):
    style = Style.from_dict(palette.COLOUR)
    suits = ["clubs", "diamonds", "hearts", "spades"]
    texts = [
        *(name for name in palette.COLOUR if not name.startswith(("face", "rim"))),
        *(f"face {mark} {suit}" for mark in ("", "lit", "cursor") for suit in suits),
        *(f"felt {suit}" for suit in suits),
    ]
    for text in texts:
        shown = style.get_attrs_for_style_str("class:" + ",".join(text.split()))
        assert contrast(shown.color or ink, shown.bgcolor or paper) >= 3, text
