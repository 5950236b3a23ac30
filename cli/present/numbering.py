"""Numbers for the tables nearby, which stay with their tables while others come and go."""

from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from p2p.client.model import FoundTable

MAX_REMEMBERED = 9


class TableNumbers:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def of(self, tables: Sequence["FoundTable"]) -> dict[int, "FoundTable"]:
        """The tables by number. A departed table's number is reused only once all single digits are taken."""
        present = {str(table.address): table for table in tables}
        for address in present:
            if address not in self._numbers:
                gone = [it for it in self._numbers if it not in present]
                if gone and len(self._numbers) >= MAX_REMEMBERED:
                    del self._numbers[gone[0]]
                self._numbers[address] = next(n for n in count(1) if n not in self._numbers.values())
        return {self._numbers[it]: present[it] for it in sorted(present, key=self._numbers.__getitem__)}
