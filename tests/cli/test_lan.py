"""Discovery and faults between hosts, each in a network namespace of its own."""

import contextlib
import json
import subprocess
import sys

import pytest

from tests.support.lan import Lan, or_skip
from tests.support.processes import AUTO, agreed

SLOW_START = ("--pace", 0.3)


@pytest.fixture
def lan():
    with contextlib.ExitStack() as stack:
        yield Lan(stack)


@pytest.fixture
def on(lan, start, tmp_path):
    def on(k, *args, **more):
        home = tmp_path / f"home{k}"
        return start(*args, home=home, prefix=lan.host(k).prefix, DEALERLESS_INTERFACE="", **more)

    return on


def test_hosts_meet_with_no_address_given_despite_a_vpn_and_two_isolated_players(lan, on):
    vpn = (
        "ip link add tun0 type veth peer name tun1",
        "ip addr add 10.8.0.1/24 dev tun0",
        "ip link set tun0 up",
    )
    lan.host(1).run(*vpn)
    bob, cy = on(2, "join", *AUTO), on(3, "join", *AUTO)
    lan.switch.run("bridge link set dev p2 isolated on", "bridge link set dev p3 isolated on")
    bob.says("Looking for a table")
    ann = on(1, "host", "pokeruno", "--players", 3, *AUTO)
    ann.says(r"at 10\.77\.0\.1:\d+, 10\.8\.0\.1:")
    agreed(ann, bob, cy)


def test_tables_and_doctor_see_a_table_but_not_one_that_is_kept_to_loopback(on):
    on(1, "host", "dvorak", "--table", "Friday. 夜", *AUTO).address()
    on(1, "host", "dvorak", "--interface", "127.0.0.1", "--port", 0, *AUTO).address()
    tables, doctor = on(2, "tables", "--json", "--wait", 4), on(3, "doctor", "10.77.0.1", "--json")
    assert [(it["table"], it["game"], it["address"]) for it in tables.lines()] == [
        ("Friday. 夜", "dvorak", "10.77.0.1:27454")
    ]
    assert doctor.lines()[-1]["text"] == "Friday. 夜 answers at 10.77.0.1:27454."


def test_release_1_sees_a_table_that_is_on_both_ip_versions(on, release1):
    on(1, "host", "dvorak", *AUTO).says(r"at 10\.77\.0\.1:27454, \[fe80::1\]:27454")
    tables = on(2, "tables", "--json", "--wait", 4, tree=release1)
    assert [it["address"] for it in tables.lines()] == ["10.77.0.1:27454"]


def test_a_game_is_found_and_finished_on_link_local_ipv6_alone_among_other_links(lan, on):
    lan.host(1, None)
    spare = ("ip link add a0 type veth peer name a1", "ip link set a0 up", "ip link set a1 up")
    lan.host(2, None).run(*spare, "ip addr add fe80::2/64 dev a0 nodad")
    ann = on(1, "host", "pokeruno", "--table", "Friday", *AUTO)
    ann.says(r"at \[fe80::1\]:27454\.")
    doctor = on(2, "doctor", "fe80::1", "--json", "--wait", 0)
    assert doctor.lines()[-1]["text"] == "Friday answers at [fe80::1]:27454."
    agreed(ann, on(2, "join", *AUTO))


def test_two_subnets_on_one_wire_meet_over_ipv6_and_without_it_are_told_why_not(lan, on):
    lan.host(2, "192.168.5.2/24")
    lan.host(3, "192.168.5.3/24", ipv6=False).run("ip route add default via 192.168.5.254")
    on(1, "host", "dvorak", *AUTO).address()
    tables, doctor = on(2, "tables", "--json", "--wait", 4), on(3, "doctor", "--json", "--wait", 4)
    assert [it["address"] for it in tables.lines()] == ["[fe80::1]:27454"]
    assert doctor.exit_code() == 1 and "outside this machine's subnet, 192.168.5.3/24" in doctor.text["out"]


def test_the_routing_table_picks_the_address_to_read_out_and_a_dead_adapter_is_left_out(lan, on):
    lan.host(1).run(
        *("ip link add a0 type veth peer name down0", "ip link set a0 up", "ip addr add 10.1.0.1/24 dev a0"),
        *("ip addr add 10.2.0.1/24 dev down0", "ip route add default via 10.77.0.254"),
    )
    findings = on(1, "doctor", "--json", "--wait", 0).lines()
    listed = [it["text"] for it in findings if it["check"] == "interface"]
    assert listed == ["eth0 10.77.0.1, fe80::1", "a0 10.1.0.1"]


def test_an_opener_whose_firewall_drops_every_call_calls_back(lan, on):
    with or_skip():
        lan.host(1).run(*(f"ip {it} rule add ipproto tcp sport 27454 blackhole" for it in ("-4", "-6")))
    ann = on(1, "host", "pokeruno", "--code", "apple", *AUTO)
    agreed(ann, on(2, "join", "--code", "apple", *AUTO))


def test_a_game_survives_both_addresses_changing_while_the_cable_is_out(lan, on):
    ann, bob = on(1, "host", "pokeruno", *AUTO, *SLOW_START), on(2, "join", "10.77.0.1", *AUTO, *SLOW_START)
    bob.says('"turn": 1')
    lan.switch.run("ip link set p2 down")
    lan.move(1, 101)
    lan.move(2, 102)
    ann.says("Nothing from")
    lan.switch.run("ip link set p2 up")
    agreed(ann, bob)


def test_the_rest_drop_an_opener_who_is_gone_for_good(on):
    ann = on(1, "host", "pokeruno", "--players", 3, "--name", "Ann", "--first", "Ann", "--pace", 1000, *AUTO)
    rest = [on(k, "join", "--drop-after", 1, *AUTO) for k in (2, 3)]
    for player in rest:
        player.says('"turn": 1')
    ann.kill()
    agreed(*rest)
    assert on(2, "games", "--json").lines()[0]["silent"] == ["Ann"]


def test_with_port_5353_taken_the_game_says_so_and_goes_on_by_address(lan, on):
    hog = "from socket import *; s = socket(type=SOCK_DGRAM); s.bind(('', 5353)); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*lan.host(1).prefix, sys.executable, "-c", hog], **pipes) as other_program:
        other_program.stdout.readline()
        ann, doctor = on(1, "host", "pokeruno", *AUTO), on(1, "doctor", "--json", "--wait", 0)
        ann.says("UDP port 5353")
        agreed(ann, on(2, "join", ann.address(), *AUTO))
        assert doctor.exit_code() == 1
    findings = map(json.loads, doctor.text["out"].splitlines())
    assert [it["check"] for it in findings if it["status"] == "problem"] == ["discovery"]


def test_an_empty_list_explains_itself(on):
    tables = on(1, "tables", "--json", "--wait", 0)
    assert tables.lines() == [] and "Guest Wi-Fi" in tables.text["err"]
