"""Pictures of every screen at 80x24, four to a sheet, for a look after a change.

    python -m scripts.gallery FOLDER [--light] [--no-colour] [--ascii] [WORD...]

With words, only the screens whose names hold one are drawn. The positions are prepared on the plain dealer.
"""

import os
import sys
import tempfile
from pathlib import Path

import pyte
from PIL import Image
from prompt_toolkit.styles import Style

from cli.present.preferences import Preferences
from cli.tui.kit import palette
from cli.tui.practice import GuidePage
from cli.tui.replay import ReplayPage
from p2p.audit.replay import Replay
from scripts.screenshot import DARK, LIGHT, ROOT, picture
from tests.support.screens import Gathering, at_home, waiting
from tests.support.stage import NAMES, Practice, Stage, asking, deal, finished

SIZE = (80, 24)
DVORAK_CHOICES = ("declare", "discard", "trim", "search", "steal", "target", "swap", "king")


def guide(game):
    stage = Stage()
    stage.show(GuidePage(stage, Preferences(), game, stage.exit))
    return stage


def replay():
    stage = Stage()
    stage.show(ReplayPage(stage, Replay((ROOT / "tests/samples/pokeruno-1.log").read_bytes()), None, print))
    return stage


def lost():
    table = waiting()
    table.publish(seats={1: {"silent_s": 12}})
    return table


def screens():
    """Each one's name, how to reach its page, and the keys to press there."""
    yield "home", at_home, ""
    for name, keys in (("bots", "p"), ("open", "o"), ("settings", "s"), ("guides", "t"), ("past", "g")):
        yield f"home-{name}", at_home, keys
    yield "lobby", lambda: Gathering(NAMES[:3], code="red-fox"), ""
    yield "replay", replay, ["down"] * 4
    yield "lost", lost, ""
    yield "quit", lost, "q"
    yield "fairness", lost, "f"
    yield "typed", lambda: Practice(deal("dvorak")), "/a\t"
    for game, counts in (("pokeruno", (2, 4)), ("dvorak", (2, 3, 4, 8))):
        for players in counts:
            yield (
                f"{game}-{players}",
                lambda g=game, n=players: Practice(asking(g, "play" if g == "pokeruno" else "trim", n)),
                "",
            )
        yield f"{game}-guide", lambda game=game: guide(game), ""
        yield f"{game}-staged", lambda game=game: Practice(deal(game)), "\t" if game == "pokeruno" else "e"
        yield f"{game}-hands", lambda game=game: Practice(finished(game, 3)), "p"
        yield f"{game}-rules", lambda game=game: Practice(deal(game)), "?\t"
        yield f"{game}-end", lambda game=game: Practice(finished(game, 3)), ""
    yield "pokeruno-give", lambda: Practice(asking("pokeruno", "give")), ["enter"]
    for ask in DVORAK_CHOICES:
        yield (
            f"dvorak-ask-{ask}",
            lambda ask=ask: Practice(asking("dvorak", ask, 3)),
            "s" * (ask == "declare"),
        )


def on_terminal(canvas):
    style, screen = (
        Style.from_dict(palette.COLOUR if canvas.colour else palette.NO_COLOUR),
        pyte.Screen(*SIZE),
    )
    for y, row in enumerate(canvas.cells):
        for x, cell in enumerate(row):
            look = style.get_attrs_for_style_str("class:" + ",".join(canvas.styles[y][x].split()))
            screen.buffer[y][x] = pyte.screens.Char(
                cell, look.color or "default", look.bgcolor or "default", look.bold, reverse=look.reverse
            )
    return screen


def main(folder, *arguments):
    words, pictures = [word for word in arguments if not word.startswith("--")], []
    for name, make, keys in screens():
        if any(word in name for word in words or [""]):
            stage = make()
            stage.press(*("tab" if key == "\t" else key for key in keys))
            canvas = stage.screen.paint(
                *SIZE, ascii="--ascii" in arguments, colour="--no-colour" not in arguments
            )
            pictures.append(picture(on_terminal(canvas), LIGHT if "--light" in arguments else DARK))
    Path(folder).mkdir(parents=True, exist_ok=True)
    for first in range(0, len(pictures), 4):
        across, down = (side + 8 for side in pictures[0].size)
        sheet = Image.new("RGB", (2 * across, 2 * down), "#777777")
        for place, one in enumerate(pictures[first : first + 4]):
            sheet.paste(one, (place % 2 * across, place // 2 * down))
        sheet.save(Path(folder) / f"sheet-{first // 4 + 1}.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DEALERLESS_HOME"] = home
        main(*sys.argv[1:])
