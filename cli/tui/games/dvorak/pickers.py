"""Which picker makes which choice."""

from cli.present.scene import Scene
from cli.tui.games.dvorak.peek import DiscardsPicker, SearchPicker, StealPicker
from cli.tui.games.dvorak.table_cards import TablePicker
from cli.tui.games.dvorak.target import TargetPicker
from cli.tui.games.dvorak.turn import DeclarePicker, TurnPicker
from cli.tui.table.picker import Controls, Picker
from engine.dvorak.steps import DISCARDS


def picker(scene: Scene, controls: Controls) -> Picker:
    assert scene.view.choice
    if scene.view.state.steps[0].source == DISCARDS:
        return DiscardsPicker(scene, controls)
    kinds: dict[str, type[Picker]] = {
        "declare": DeclarePicker,
        "play": TurnPicker,
        "target": TargetPicker,
        "search": SearchPicker,
        "steal": StealPicker,
    }
    return kinds.get(scene.view.choice.ask, TablePicker)(scene, controls)
