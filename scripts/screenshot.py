"""Make the pictures in docs/ from real games: `python scripts/screenshot.py [FOLDER]`.

Needs the `dev` extra, a pseudo-terminal, and the font DejaVu Sans Mono. The live page also needs Chromium and
Linux's network namespaces.
"""

import base64
import contextlib
import io
import re
import sys
import tempfile
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).parents[1]
CELL = (12, 24)
FONT_PIXELS = 20
MARGIN = 14
DARK = ("#dadada", "#171717")
LIGHT = ("#1c1c1c", "#ffffff")
MAX_KEYS = 300
GUESTS = ("Alexandra", "Bob", "Cy", "Dee", "Bartholomew", "Finn", "Gus", "Hal")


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
        if cell.data in ("▀", "▄"):  # The font's own leave a seam.
            half = top + down // 2 * (cell.data == "▄")
            pen.rectangle((left, half, left + across - 1, half + down // 2 - 1), _colours(cell, theme)[0])
            continue
        # The bold face lacks the lines that boxes are drawn with.
        font = fonts[cell.bold and not "─" <= cell.data <= "▟"]
        pen.text((left, top), cell.data, _colours(cell, theme)[0], font)
    return image


def _colours(cell, theme):
    def known(colour, default):
        return default if colour == "default" else f"#{colour}" if len(colour) == 6 else colour

    ink, paper = known(cell.fg, theme[0]), known(cell.bg, theme[1])
    return (paper, ink) if cell.reverse else (ink, paper)


def pokeruno(table):
    """Play a turn, and stop with a scoring play laid down."""
    if "New to this" in table.text or "confirm " in table.text or "scoring plays" not in table.text:
        return False
    table.press("tab")
    table.expect("Scoring play 1")
    return True


def dvorak(table):
    """Play until the Banks have filled, and stop with a move staged."""
    if "Bank one card" not in table.text or re.search("needs [2-5]", table.text):
        return False
    table.answer("b")
    return True


def _next_key(text):
    if "r rematch" in text:
        return "r"
    # Dvorak Poker's Banks fill soonest if the player banks a card each turn and plays no Action.
    for label in ("b bank it", "e end turn"):
        if label in text and "Enter confirm" not in text:
            return label[0]
    # Where several cards must be picked, Enter on a picked one would put it back.
    return "right" if "Enter put back" in text else "enter"


def photograph(out, size, ready, *arguments):
    """Play a game against bots until it is ready for its picture."""
    from tests.support.terminal import Program

    with tempfile.TemporaryDirectory() as home:
        command = ("play", *arguments, "--name", "North", "--pace", "0")
        with Program(*command, size=size, env={"DEALERLESS_HOME": home}) as table:
            for _ in range(MAX_KEYS):
                table.expect("Your move", "r rematch", "Enter select")
                if "q quit" in table.text and ready(table):
                    picture(table.screen).quantize(128).save(out, optimize=True)
                    return
                table.let_go()
                table.answer(_next_key(table.text))
    sys.exit("These games offered no good picture. Try again.")


def photograph_page(out):
    """Bots play a game of eight up to a late theft, which a browser on a private LAN is then shown."""
    from engine import bots
    from tests.support import broadcast
    from tests.support.browser import chromium
    from tests.support.lan import Lan
    from tests.support.stage import deal

    dealer, rng = deal("dvorak", len(GUESTS), seed=4), Random(1)
    while dealer.state.turn < 30 or not any(event.kind == "moved" for event in dealer.events[-3:]):
        dealer.play(bots.choose("normal", dealer.view(dealer.need.seat), rng))
    score = tuple(zip(GUESTS, (2, 1, 0, 1, 0, 0, 1, 0), strict=True))
    with contextlib.ExitStack() as stack:
        lan, profile = Lan(stack), stack.enter_context(tempfile.TemporaryDirectory())
        laptop = stack.enter_context(broadcast.laptop(lan.host(1)))
        browser = stack.enter_context(chromium(lan.host(2), profile))
        laptop.show(broadcast.snapshot(dealer, 0, GUESTS, score=score, games_played=5, match_games=5))
        browser.open(laptop.link, (1280, 720), scheme="dark")
        browser.shows("#played", ".")
        shot = base64.b64decode(browser.call("Page.captureScreenshot")["data"])
    Image.open(io.BytesIO(shot)).convert("RGB").quantize(256).save(out, optimize=True)


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs"
    photograph(folder / "table.png", (126, 38), pokeruno, "pokeruno")
    photograph(folder / "dvorak.png", (80, 24), dvorak, "dvorak", "--bots", "2")
    photograph_page(folder / "page.png")
