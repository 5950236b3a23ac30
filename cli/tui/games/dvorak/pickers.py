"""Which picker makes which choice."""

from cli.present.scene import Scene
from cli.tui.games.dvorak.peek import SearchPicker, StealPicker
from cli.tui.games.dvorak.table_cards import TablePicker
from cli.tui.games.dvorak.target import TargetPicker
from cli.tui.games.dvorak.turn import DeclarePicker, TurnPicker
from cli.tui.table.picker import Controls, Picker


def picker(scene: Scene, controls: Controls) -> Picker:
    assert scene.view.choice
    kinds: dict[str, type[Picker]] = {
        "declare": DeclarePicker,
        "play": TurnPicker,
        "target": TargetPicker,
        "search": SearchPicker,
        "steal": StealPicker,
    }
    return kinds.get(scene.view.choice.ask, TablePicker)(scene, controls)
