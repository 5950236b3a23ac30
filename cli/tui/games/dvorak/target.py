"""Choosing a player, and for some cards a colour."""

from functools import partial

from cli.present.games.dvorak import printed
from cli.present.scene import Scene
from cli.present.text import Span, Text, cut
from cli.tui.kit.keys import Key, cycled, key, stepper
from cli.tui.table.picker import Controls, Picker
from engine.game import Move, Seat


class TargetPicker(Picker):
    def __init__(self, scene: Scene, controls: Controls) -> None:
        super().__init__(scene, controls)
        self.moves = scene.view.moves()
        self.seats = [
            seat for seat in scene.view.state.order if any(move.args[0] == seat for move in self.moves)
        ]
        self.colours = list(dict.fromkeys(move.args[1:] for move in self.moves))
        self.seat: Seat = next((seat for seat in self.seats if seat != scene.view.seat), self.seats[0])
        self.colour = self.colours[0]

    def move(self) -> Move:
        return Move("target", (), (self.seat, *self.colour))

    def preview(self) -> list[Text]:
        line = [Span("Target: "), Span(f"[{cut(self.scene.name(self.seat), 30)}]", "accent")]
        for named in filter(None, self.colours):
            line += [
                Span("  "),
                Span(f"[{named[0]}]", "accent") if named == self.colour else Span(f" {named[0]} "),
            ]
        state = self.scene.view.state
        return [line, printed(state, state.action)]

    def keys(self) -> list[Key]:
        sideways = ("black or red", self._next_colour) if self.colour else ("", self._next_seat)
        return [
            stepper("up", "down", "player", self._next_seat),
            stepper("left", "right", *sideways),
            key("enter", "pick", partial(self.stage, self.move())),
        ]

    def click_seat(self, seat: Seat) -> None:
        self.pending = None
        if seat == self.seat or seat not in self.seats:
            self.stage(self.move()._replace(args=(seat, *self.colour)))
        else:
            self.seat = seat

    def suggest(self, move: Move) -> None:
        self.seat, self.colour = int(move.args[0]), move.args[1:]
        self.stage(move)

    def _next_seat(self, by: int) -> None:
        self.seat = cycled(self.seats, self.seat, by)

    def _next_colour(self, by: int) -> None:
        self.colour = cycled(self.colours, self.colour, by)
