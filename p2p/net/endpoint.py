"""This process on the network: it listens, announces its table, and keeps the mesh calling."""

from collections.abc import Iterable
from functools import partial

import trio

from p2p.net import advice
from p2p.net.addresses import Address, may_dial
from p2p.net.discovery import ANY_TABLE, Discovery
from p2p.net.mesh import Mesh
from p2p.net.reverse import MAX_SEEKERS, keep_calling
from p2p.net.tasks import TaskSet


class Endpoint:
    def __init__(
        self, nursery: trio.Nursery, mesh: Mesh, discovery: Discovery, listener: trio.SocketListener | None
    ) -> None:
        """A spectator has no listener, and so is not announced."""
        self.mesh, self.discovery = mesh, discovery
        self.port: int | None = listener.socket.getsockname()[1] if listener else None
        self._seekers = TaskSet(nursery, partial(keep_calling, nursery, mesh.answer, discovery.interface))
        if listener:
            nursery.start_soon(mesh.acceptor.serve, listener, mesh.answer)

    @property
    def addresses(self) -> tuple[str, ...]:
        """Where others can call this process, the likeliest first."""
        return tuple(str(Address(ip, self.port)) for ip in self.discovery.ips) if self.port else ()

    def update(self, known: Iterable[Address], origin: bytes, *, missing: bool) -> None:
        """Call the known addresses, and those announced for this evening. Look harder for someone missing."""
        banner, discovery = self.mesh.owner.banner(self.mesh.station), self.discovery
        discovery.announce((banner.table_id, banner.table, self.port, origin) if self.port else None)
        own = self.addresses
        addresses = (*known, *discovery.addresses(origin), *discovery.addresses(banner.table_id))
        self.mesh.dial(it for it in addresses if str(it) not in own and may_dial(it, discovery.interface))
        self._seekers.keep(discovery.addresses(ANY_TABLE)[-MAX_SEEKERS:] if banner.gathering else ())
        self.mesh.thin_out()
        discovery.searching = missing
        self.mesh.acceptor.in_play = banner.playing and not missing

    def why_unreached(self) -> str | None:
        """What became of the latest call, if nobody is connected."""
        failure = None if self.mesh.connections else self.mesh.failure
        return advice.unreachable(*failure) if failure else None
