"""Discovery on a clock that jumps, with a stand-in for zeroconf."""

import itertools
import os

import pytest
import trio

from p2p.net import discovery, mdns
from p2p.net.discovery import Discovery
from p2p.net.tasks import Signal

OPENING_QUERIES_S = [0, 1, 5, 14]


@pytest.fixture
def calls(monkeypatch, autojump_clock):
    """What the responders are asked to do, and when."""
    calls, numbers = [], itertools.count(1)

    class Responder:
        def __init__(self, hosts, report):
            self.number = next(numbers)

        def __getattr__(self, method):
            return lambda *_: calls.append((method, self.number, autojump_clock.current_time()))

    async def in_this_thread(work, *args):
        work(*args)

    monkeypatch.setattr(mdns, "Responder", Responder)
    monkeypatch.setattr(trio.to_thread, "run_sync", in_this_thread)
    return calls


def asked_s(calls):
    return [at_s for method, _, at_s in calls if method == "ask_again"]


async def test_each_gap_between_queries_is_at_least_twice_the_last_up_to_an_hour(calls, autojump_clock):
    with trio.move_on_after(3 * 3600):
        await Discovery("127.0.0.1").run()
    gaps = [later - earlier for earlier, later in itertools.pairwise(OPENING_QUERIES_S + asked_s(calls))]
    assert all(later >= min(2 * earlier, 3600) for earlier, later in itertools.pairwise(gaps))
    assert gaps[3] < 20 and max(gaps) == gaps[-1] == 3600


async def test_nothing_is_asked_while_nobody_is_missing_and_a_new_search_starts_quickly(
    calls, autojump_clock, nursery
):
    finder = Discovery("127.0.0.1")
    finder.searching = False
    nursery.start_soon(finder.run)
    await trio.sleep(999)
    finder.searching = True
    await trio.sleep(20)
    assert asked_s(calls) == [1000, 1002, 1006, 1014]


async def test_after_a_change_of_address_the_new_name_is_out_before_the_old_goes(
    calls, autojump_clock, nursery, monkeypatch
):
    finder = Discovery("127.0.0.1")
    finder.announce((bytes(16), "Friday", 4000, bytes(16)))
    nursery.start_soon(finder.run)
    await trio.sleep(1)
    monkeypatch.setattr(discovery, "own_hosts", lambda _: ["10.0.0.1", "fe80::1%2"])
    await trio.sleep(2)
    assert [call[:2] for call in calls] == [("announce", 1), ("announce", 2), ("announce", 3), ("close", 1)]
    assert finder.ips == ["10.0.0.1", "fe80::1"]


async def test_a_table_is_found_by_its_own_id_or_by_that_of_the_evenings_first_table(nursery):
    table, origin = os.urandom(16), os.urandom(16)
    finder, changed = Discovery("127.0.0.1"), Signal()
    finder.changed = changed.fire
    finder.announce((table, "Friday", 4000, origin))
    nursery.start_soon(finder.run)
    with trio.fail_after(60):
        await changed.until(lambda: finder.addresses(origin))
    assert finder.addresses(origin) == finder.addresses(table) == [("127.0.0.1", 4000)]
    assert finder.table_at(("127.0.0.1", 4000)) == table and not finder.addresses(os.urandom(16))
