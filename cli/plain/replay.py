"""A replay, told from start to finish."""

from cli.plain.console import Console
from cli.present.scene import Scene, shown_names
from cli.present.story import told
from p2p.audit.caveats import caveats
from p2p.audit.replay import Replay


def tell_game(replay: Replay, seat: int | None, console: Console) -> None:
    report, events = replay.report, replay.events(seat)
    names = shown_names(replay.terms.names, ascii=console.look.ascii)
    scene = Scene(replay.view(len(replay) - 1, seat), names, live=False)
    console.write(
        f"Every signature and proof was checked first: the log is {report.status}. {report.reason or ''}"
    )
    for caveat in caveats(report):
        console.write(f"Warning: {caveat.text}")
    for at in range(len(events)):
        if line := told(scene, events, at):
            console.write(line)
