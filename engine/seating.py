"""Turn order, which keeps the places of those who left."""

from engine.game import Seat, Setup

Seats = tuple[Seat, ...]


def named_order(setup: Setup) -> Seats:
    """The turn order if the terms fix it; empty if it is to be flipped for."""
    if setup.first is None:
        return ()
    return tuple((setup.first + step) % setup.players for step in range(setup.players))


def round_from(seat: Seat, order: Seats, left: Seats) -> Seats:
    """Those still playing, in turn order, beginning at a seat's place."""
    place = order.index(seat)
    return tuple([other for other in order[place:] + order[:place] if other not in left])


def after(seat: Seat, order: Seats, left: Seats) -> Seat:
    while (seat := order[(order.index(seat) + 1) % len(order)]) in left:
        pass
    return seat
