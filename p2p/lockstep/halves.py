"""One rule of the drop logic that snapshots need too. It stands apart so that they import no cryptography."""

from collections.abc import Collection

from engine.game import Seat


def keeps_half(members: Collection[Seat], staying: Collection[Seat]) -> bool:
    """Would too few of a proposal's members be left out to drop the others?"""
    return 2 * sum(seat in staying for seat in members) >= len(members)
