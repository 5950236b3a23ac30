"""`simulate --losses`: the games that the first bot lost, as text files in a folder."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cli.present.transcript import transcript
from engine.changes import changes, full_title
from engine.phrases import count_of
from engine.plain import PlainDealer
from engine.simulation import Series, names, seated
from p2p.errors import UserError, cause_of
from p2p.store.files import replace_file

MAX_FILES = 10_000
_HEADING = "A game that Bot 1 lost, written by dealerless simulate."
_NAME = re.compile(r"game-\d+(-against-\d+)?\.txt")


class Loss(NamedTuple):
    number: int
    text: str


def loss(series: Series, number: int, dealer: PlainDealer) -> Loss | None:
    """The game with every card showing, unless the first bot won it, shared the win, or nobody won."""
    winners, variant = dealer.events[-1].seats, dealer.game.variant(dealer.state)
    if not winners or seated(series, number).index(0) in winners:
        return None
    lines = [
        _HEADING,
        f"{full_title(variant)}: game {number + 1} of seed {series.seed}. Every card is shown.",
    ]
    lines += [*map(str, changes(variant)), *(f"Bot {n} is {bot}." for n, bot in enumerate(series.levels, 1))]
    lines += ["", *transcript(dealer.game, dealer.events, names(series, number))]
    return Loss(number, "\n".join(lines))


class LossFolder:
    def __init__(self, path: Path) -> None:
        """An earlier run's losses are removed, since they would pass for this one's. No other file is."""
        self._path, self._lost = path, 0
        try:
            path.mkdir(parents=True, exist_ok=True)
            earlier = [it for it in path.iterdir() if _NAME.fullmatch(it.name)]
            for file in earlier:
                with file.open("rb") as stream:
                    if stream.read(len(_HEADING)) != _HEADING.encode():
                        raise UserError(f"{file} was not written by --losses. Choose another folder.")
            for file in earlier:
                file.unlink()
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else cause_of(error)
            raise UserError(f"Cannot use {path} as the folder for --losses: {cause}.") from error

    def add(self, losses: Iterable[Loss], rival: int | None) -> None:
        """In a cross-table, `rival` is the other bot's place in --bots, from 0."""
        against = "" if rival is None else f"-against-{rival + 1}"
        for number, text in losses:
            self._lost += 1
            if self._lost <= MAX_FILES:
                data = f"{text}\n".encode(errors="replace")
                replace_file(self._path / f"game-{number + 1:04}{against}.txt", data)

    def __str__(self) -> str:
        which = f"The first {MAX_FILES:,} are" if self._lost > MAX_FILES else "Each is a file"
        where = f" {which} in {self._path}" if self._lost else ""
        return f"The first bot lost {count_of(self._lost, 'game')}.{where}"
