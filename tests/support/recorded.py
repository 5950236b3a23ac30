"""A game on the plain dealer, kept as the moments that a review takes."""

from engine.game import Choose, Deal, TurnUp
from engine.plain import PlainDealer
from engine.view import Draw, Moment


class Recorded(PlainDealer):
    def __init__(self, *args):
        self.moments, self._draws, self._before, self.need = [], [], None, None
        super().__init__(*args)

    def play_through(self, pick):
        """To the end, with `pick` choosing for each view."""
        while True:
            self._end_draw()
            views = self._views()
            move = pick(views[self.need.seat]) if isinstance(self.need, Choose) else None
            self.moments.append(Moment(len(self.moments), views, move, self._draws))
            self._draws = []
            if move is None:
                return self
            self.play_legal(move)

    def _carry_out(self, need):
        self._end_draw()
        self._before = self._views() if isinstance(need, Deal | TurnUp) else None
        return super()._carry_out(need)

    def _end_draw(self):
        if self._before:
            self._draws.append(Draw(self._before, self._views()))
        self._before = None

    def _views(self):
        return {seat: self.view(seat) for seat in range(len(self.hands))}
