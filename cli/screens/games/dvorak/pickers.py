"""Which picker makes which choice."""

from cli.screens.games.dvorak.peek import SearchPicker, StealPicker
from cli.screens.games.dvorak.table_cards import TablePicker
from cli.screens.games.dvorak.target import TargetPicker
from cli.screens.games.dvorak.turn import DeclarePicker, TurnPicker
from cli.screens.table.picker import Controls, Picker
from cli.screens.table.scene import Scene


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
