"""What a terminal sends, as keys, clicks and pastes."""

import pytest
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES

from cli.tui.kit.decoder import Click, Decoder, Motion, Paste, Press
from tests.support.sequences import UNKNOWN


def decoded(*pieces, gap_s=0.3):
    decoder, events = Decoder(), []
    for number, piece in enumerate(pieces):
        events += decoder.feed(piece, number * gap_s)
        events += decoder.flush()
    return events


@pytest.mark.parametrize(
    ("sent", "event"),
    [
        ("\x1b", Press("escape")),
        ("\x1bb", Press("alt-b")),
        ("\x1b\r", Press("alt-enter")),
        ("\r\n", Press("enter")),
        ("\x1b[A", Press("up")),
        ("\x1bOA", Press("up")),
        ("\x1b\x1b[A", Press("up")),
        ("\x1bOM", Press("enter")),
        ("\x1bOs", Press("3")),
        ("\x1b[27u", Press("escape")),
        ("\x1b[99;5u", Press("c-c")),
        ("\x1b[27;5;99~", Press("c-c")),
        ("\x1b[<0;3;7M", Click(2, 6)),
        ("\x1b[32;3;7M", Click(2, 6)),
        ("\x1b[M0!!", Click(0, 0)),
        ("\x1b[M \udc90!", Click(111, 0)),
        ("\x1b[<65;3;7M", Press("wheel-down")),
        ("\x1b[<35;3;7M", Motion()),
        ("\x1b[200~b\r\x1b[A\x1b[201~", Paste("b\r\x1b[A")),
        ("\ud83d\ude00", Press("😀")),
    ],
)
def test_each_form_of_a_key_is_that_key(sent, event):
    assert decoded(sent) == [event]


def test_a_sequence_is_one_key_or_none_however_it_is_split():
    known = [
        sequence
        for sequence in ANSI_SEQUENCES
        if sequence[:2] in ("\x1b[", "\x1bO") and "200" not in sequence
    ]
    for sequence in (*known, *UNKNOWN):
        assert len(decoded(sequence)) <= (sequence not in UNKNOWN), repr(sequence)
        for at in range(1, min(len(sequence), 20)):
            *events, last = decoded(sequence[:at], sequence[at:], "z")
            assert last == Press("z"), repr(sequence)
            assert events in ([Press("escape")], decoded(sequence)), repr(sequence)


def test_a_sequence_that_never_ends_takes_neither_ctrl_c_nor_later_keys():
    assert decoded("\x1b]11;rgb", "\x03") == [Press("c-c")]
    assert decoded("\x1b[", "b", gap_s=3) == [Press("b")]
    assert decoded("\x1b[200~text", "b", gap_s=3) == [Press("b")]


def test_a_key_after_esc_is_a_key():
    assert decoded("\x1b", "b", "\x1b", "\x1b") == [
        Press("escape"),
        Press("b"),
        Press("escape"),
        Press("escape"),
    ]


def test_a_huge_paste_is_cut_and_still_ends():
    paste, key = decoded("\x1b[200~" + "b" * 9000 + "\x1b[201~z")
    assert (paste, key) == (Paste("b" * 4096), Press("z"))
