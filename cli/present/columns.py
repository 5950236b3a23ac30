"""Rows of text lined up in columns, by their width on a terminal."""

from collections.abc import Sequence

from wcwidth import wcswidth


def columns(rows: Sequence[Sequence[str]], gap: str = "  ") -> str:
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    padded = (
        gap.join(cell + " " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join(line.rstrip() for line in padded)
