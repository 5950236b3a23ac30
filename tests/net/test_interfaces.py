"""Adapters as each system lists them. No socket is opened: the routing table is a stand-in too."""

import ipaddress
from types import SimpleNamespace

import ifaddr
import pytest

from p2p.client import checkup
from p2p.errors import UserError
from p2p.net import advice, interfaces


@pytest.fixture
def machine(monkeypatch):
    def machine(adapters, *, default=(), down=()):
        """An adapter's key is its name or, as on Windows, its name and its description."""

        def listed(index, names, ips):
            name, description = (names, names) if isinstance(names, str) else names
            found = [
                ifaddr.IP((ip, 0, index), 64, name) if ":" in ip else ifaddr.IP(ip, 24, name)
                for ip in ips.split()
            ]
            return ifaddr.Adapter(f"{{{index}}}", description, found, index)

        sources = {":" in ip: ipaddress.ip_address(ip) for ip in default}
        monkeypatch.setattr(
            "ifaddr.get_adapters", lambda: [listed(n, *it) for n, it in enumerate(adapters.items(), 1)]
        )
        monkeypatch.setattr(interfaces, "_source_for", lambda host: sources.get(":" in host))
        monkeypatch.setattr(interfaces, "_is_up", lambda it: it.name not in down)

    return machine


def announced():
    return interfaces.to_announce(interfaces.own_hosts(None))


@pytest.mark.parametrize(
    ("adapters", "default", "first"),
    [
        ({"bridge100": "192.168.64.1", "en0": "192.168.1.20"}, "192.168.1.20", "192.168.1.20"),
        ({"any0": "10.0.0.1", "br-lan": "192.168.1.20"}, "192.168.1.20", "192.168.1.20"),
        (
            {"bridge100": "192.168.64.1", "en0": "192.168.1.20", "utun4": "10.8.0.2"},
            "10.8.0.2",
            "192.168.1.20",
        ),
        ({"docker0": "172.17.0.1", "eth0": "fe80::1"}, None, "fe80::1"),
        ({"eth0": "fe80::1 169.254.3.4"}, None, "169.254.3.4"),
        ({"a0": "10.0.0.1", "eth0": "fe80::1 fd00::1 fd00::2"}, "fd00::2", "fd00::2"),
        ({"lo": "127.0.0.1 ::1"}, None, "127.0.0.1"),
    ],
)
def test_the_address_read_out_is_the_one_that_friends_can_reach(machine, adapters, default, first):
    machine(adapters, default=[default] if default else [])
    assert announced()[0] == first


def test_many_addresses_are_cut_to_the_eight_that_release_1_takes_and_keep_the_link_local_one(machine):
    bridges = {f"br-{n}": f"172.{n}.0.1 fe80::b{n}" for n in range(17, 30)}
    temporary = " ".join(f"fd00::{n}" for n in range(1, 10))
    machine({**bridges, "wlan0": f"{temporary} fe80::1 192.168.1.20"}, default=["192.168.1.20", "fd00::7"])
    assert len(ips := announced()) == 8 and (ips[0], *ips[-2:]) == ("192.168.1.20", "fd00::7", "fe80::1")


def test_windows_adapters_go_by_either_name_and_one_that_is_down_is_left_out(machine):
    adapters = {("Ethernet", "Realtek GbE"): "169.254.7.7", ("Wi-Fi", "Intel AX201"): "fe80::1 192.168.1.20"}
    machine(adapters, down=["Ethernet"])
    assert announced() == ["192.168.1.20", "fe80::1"]
    for name in ("Wi-Fi", "wi-fi", "Intel AX201", "192.168.1.20"):
        assert interfaces.chosen_interface(name) == "192.168.1.20"
    assert (
        interfaces.chosen_interface("[FE80::1]")
        == interfaces.chosen_interface("fe80::1%Wi-Fi")
        == "fe80::1%2"
    )
    assert interfaces.chosen_interface(None) == "127.0.0.1"  # From the environment.
    with pytest.raises(UserError, match="Ethernet is down"):
        interfaces.chosen_interface("Ethernet")
    with pytest.raises(UserError, match=r"no interface 10\.9\.9\.9.*Wi-Fi"):
        interfaces.chosen_interface("10.9.9.9")


def test_ipv6_alone_is_a_network_and_a_vpn_is_named(machine):
    machine({"eth0": "fe80::1", "tun0": "10.8.0.2"})
    assert "no network" not in (said := advice.nothing_found(None)) and "tun0 is a VPN" in said


def test_with_ipv4_alone_an_empty_list_asks_about_the_subnet(machine):
    machine({"eth0": "10.0.0.2"})
    assert "10.0.0.2/24: is theirs in the same subnet?" in advice.nothing_found(None)


@pytest.mark.parametrize(
    ("caller", "heard"),
    [
        ("fe80::2", True),
        ("fd12::2", True),
        ("2a00:1:2:3::9", True),
        ("2a00:1:2:4::9", False),
        ("10.0.0.2", True),
    ],
)
def test_a_public_ipv6_address_does_not_open_the_table_to_the_internet(machine, caller, heard):
    machine({"wlan0": "192.168.1.20 2a00:1:2:3::1"})
    assert interfaces.is_neighbour(ipaddress.ip_address(caller)) == heard


MAC = {
    "lo0": "127.0.0.1 ::1 fe80::1",
    "awdl0": "fe80::a",
    "llw0": "fe80::a",
    "ap1": "fe80::b",
    "utun0": "fe80::c",
    "en5": "fe80::aede:48ff:fe00:1122",
}


def test_a_mac_announces_none_of_its_private_links(machine):
    machine({**MAC, "en0": "fe80::2 192.168.1.20", "bridge0": "169.254.1.2"}, default=["192.168.1.20"])
    assert announced() == ["192.168.1.20", "169.254.1.2", "fe80::2"]


@pytest.mark.parametrize("adapters", [MAC, {"lo": "127.0.0.1 10.255.255.254"}])
def test_a_machine_that_is_offline_is_told_so_and_multicast_is_not_blamed(machine, adapters):
    machine(adapters)
    used = interfaces.in_use(None)
    [finding] = [*checkup._interfaces(None, used), *checkup._multicast(used)]
    assert "on no network" in finding.text and "on no network" in advice.nothing_found(None)


@pytest.mark.parametrize(("frozen", "program"), [(False, "Python"), (True, "dealerless.exe")])
def test_the_firewall_advice_names_the_program_that_windows_asks_about(monkeypatch, frozen, program):
    system = SimpleNamespace(platform="win32", frozen=frozen, executable="games/dealerless.exe")
    monkeypatch.setattr(advice, "sys", system)
    assert f"allow {program} through" in advice.platform_hint()
