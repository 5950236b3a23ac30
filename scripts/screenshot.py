"""Make docs/table.png from a real game: `python -m scripts.screenshot [OUT.png]`.

Needs the `dev` extra, a pseudo-terminal, and the font DejaVu Sans Mono.
"""

import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).parents[1]
CELL = (12, 24)
FONT_PIXELS = 20
MARGIN = 14
DARK = ("#dadada", "#171717")
LIGHT = ("#1c1c1c", "#ffffff")
MAX_KEYS = 200


def picture(screen, theme=DARK):
    """A pyte screen as an image."""
    fonts = [ImageFont.truetype(f"DejaVuSansMono{face}.ttf", FONT_PIXELS) for face in ("", "-Bold")]
    across, down = CELL
    image = Image.new(
        "RGB", (screen.columns * across + 2 * MARGIN, screen.lines * down + 2 * MARGIN), theme[1]
    )
    pen = ImageDraw.Draw(image)
    cells = [
        (MARGIN + x * across, MARGIN + y * down, screen.buffer[y][x])
        for y in range(screen.lines)
        for x in range(screen.columns)
    ]
    for left, top, cell in cells:
        pen.rectangle((left, top, left + across - 1, top + down - 1), _colours(cell, theme)[1])
    for left, top, cell in cells:
        # The bold face lacks the lines that boxes are drawn with.
        font = fonts[cell.bold and not "─" <= cell.data <= "▟"]
        pen.text((left, top), cell.data, _colours(cell, theme)[0], font)
    return image


def _colours(cell, theme):
    def known(colour, default):
        return default if colour == "default" else f"#{colour}" if len(colour) == 6 else colour

    ink, paper = known(cell.fg, theme[0]), known(cell.bg, theme[1])
    return (paper, ink) if cell.reverse else (ink, paper)


def main(out):
    """Play a few turns of Pokeruno, and stop with a scoring play laid down."""
    from tests.screens.terminal import Program

    with tempfile.TemporaryDirectory() as home:
        command = ("play", "pokeruno", "--name", "Ada", "--pace", "0", "--level", "easy")
        with Program(*command, size=(96, 26), env={"DEALERLESS_HOME": home}) as table:
            for _ in range(MAX_KEYS):
                table.expect("Your move", "rematch")
                if "rematch" in table.text:
                    table.answer("r")
                elif "Tip 3" in table.text and "scoring plays" in table.text:
                    table.press("tab")
                    table.expect("Scoring play 1")
                    picture(table.screen).quantize(128).save(out, optimize=True)
                    return
                else:
                    table.answer("enter")
    sys.exit("This game offered no good picture. Try again.")


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    main(sys.argv[1] if sys.argv[1:] else ROOT / "docs" / "table.png")
