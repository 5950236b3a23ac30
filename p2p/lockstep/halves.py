"""The one rule of `voting` that `status` also needs. It is here so that `status` loads no cryptography."""

from collections.abc import Collection

from engine.game import Seat


def keeps_half(members: Collection[Seat], staying: Collection[Seat]) -> bool:
    """Whether at least half of a proposal's members stay. If so, the rest are too few to drop them."""
    return 2 * sum(seat in staying for seat in members) >= len(members)
