"""What a table says of itself to anyone who calls."""

from dataclasses import astuple, dataclass
from typing import NamedTuple

from p2p.net.addresses import Address
from p2p.text import MAX_TABLE_CHARS, tidy

STATION_BYTES = 8


@dataclass(frozen=True, slots=True)
class Banner:
    """What a listener tells anyone who calls. It is only a claim until the handshake has covered it."""

    table_id: bytes
    station: bytes
    """Random for each process, to tell one process at several addresses from several processes."""
    table: str
    game: str
    private: bool
    playing: bool
    gathering: bool
    """This process gives out the table's seats."""
    seated: int
    seats: int

    def encode(self) -> bytes:
        from p2p import wire  # The first screen needs this class, but not msgpack.

        return wire.pack(astuple(self))

    @classmethod
    def decode(cls, data: bytes) -> "Banner":
        from p2p import wire

        fields = wire.array(wire.unpack(data), "a banner", 9)
        return cls(
            wire.blob(fields[0], "a table id", wire.TABLE_ID_BYTES),
            wire.blob(fields[1], "a station", STATION_BYTES),
            tidy(wire.string(fields[2], "a table's name", MAX_TABLE_CHARS), MAX_TABLE_CHARS),
            tidy(wire.string(fields[3], "a game")),
            wire.flag(fields[4], "private"),
            wire.flag(fields[5], "playing"),
            wire.flag(fields[6], "gathering"),
            wire.integer(fields[7], "the seated", high=wire.MAX_SEATS),
            wire.integer(fields[8], "the seats", high=wire.MAX_SEATS),
        )


class FoundTable(NamedTuple):
    """A table that answered a call."""

    address: Address
    banner: Banner
