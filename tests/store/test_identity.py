import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from p2p.errors import UserError
from p2p.store.identity import free_identity, identity, lock_seat

TABLE = bytes(16)


def test_racing_first_launches_agree_on_one_identity(home):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(lambda _: identity().key, range(8)))
    assert keys == {identity().key}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_only_its_owner_can_read_it_even_after_a_careless_copy(home):
    identity()
    path = home / "identity.json"
    assert (path.stat().st_mode & 0o777, home.stat().st_mode & 0o777) == (0o600, 0o700)
    path.chmod(0o644)
    identity()
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: "", "damaged"),
        (lambda text: text[:-20], "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: json.dumps({**json.loads(text), "secret": "00" * 32}), "damaged"),
        (lambda text: json.dumps({**json.loads(text), "secret": 7}), "damaged"),
        (lambda text: json.dumps({**json.loads(text), "format": 2}), "newer"),
    ],
)
def test_a_damaged_identity_is_reported_and_never_replaced(home, change, cause):
    secret, path = identity().secret, home / "identity.json"
    path.write_text(damaged := change(path.read_text()))
    with pytest.raises(UserError, match=cause) as caught:
        identity()
    assert path.read_text() == damaged and secret.hex()[:8] not in str(caught.value)


def test_one_home_folder_gives_each_seat_at_a_table_its_own_lasting_key():
    (first, held), (second, _also_held) = free_identity(TABLE), free_identity(TABLE)
    assert (first.key, second.key) == (identity().key, identity(1).key) and first.key != second.key
    assert free_identity(b"x" * 16)[0].key == first.key
    assert free_identity(b"y" * 16, taken={first.key})[0].key == second.key
    held.release()
    assert free_identity(TABLE)[0].key == first.key


def test_a_seat_is_locked_against_other_processes_until_its_holder_dies():
    hold = "from p2p.store.identity import *; it = lock_seat(bytes(16), b'k'); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", hold], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        assert lock_seat(TABLE, b"k") is None
        holder.kill()
    assert lock_seat(TABLE, b"k")
