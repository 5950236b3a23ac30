"""What terminals send that is no key of ours."""

UNKNOWN = (
    *(
        "\x1b[1;5A",
        "\x1b[15;2~",
        "\x1b[I",
        "\x1b[O",
        "\x1b[?64;1;2c",
        "\x1b[12;40R",
        "\x1b[?1;2$y",
        "\x1b[2$",
    ),
    *("\x1b[[B", "\x1bOP", "\x1bO2Q", "\x1bOa", "\x9b1;5b", "\x1b[98;3u", "\x1b[13;1:3u", "\x1b[57399u"),
    *("\x1b]11;rgb:ab/ab/ab\a", "\x1b]52;c;YmE=\x1b\\", "\x1bP>|tab 1.0\x1b\\", "\x1b_Gi=1;bad\x1b\\"),
    *("\x1b[<0;5;5m", "\x1b[<2;5;5M", "\x1b[M#!!", "\x1b[<0;5M", "\x1b[<0;" + "9" * 500 + ";1M"),
)
