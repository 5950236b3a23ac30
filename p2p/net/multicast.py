"""Finding out whether an interface can send multicast at all."""

import secrets
import socket
import struct

from p2p.net.interfaces import MDNS_GROUP, Interface, family_of

MDNS_GROUP_V6 = "ff02::fb"
ECHO_TIMEOUT_S = 1


def echoes(interface: Interface) -> bool:
    """Send to the mDNS group on a port of our own, and see the datagram looped back. Raises OSError."""
    token = secrets.token_bytes(16)
    with socket.socket(family_of(interface.host), socket.SOCK_DGRAM) as sock:
        sock.settimeout(ECHO_TIMEOUT_S)
        sock.bind(("", 0))
        port = sock.getsockname()[1]
        if interface.ip.version == 4:
            local = interface.ip.packed
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(MDNS_GROUP) + local)
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, local)
            sock.sendto(token, (MDNS_GROUP, port))
        else:
            link, group = struct.pack("@I", interface.link), socket.inet_pton(socket.AF_INET6, MDNS_GROUP_V6)
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, group + link)
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, link)
            sock.sendto(token, (MDNS_GROUP_V6, port, 0, interface.link))
        try:
            return sock.recv(len(token)) == token
        except TimeoutError:
            return False
