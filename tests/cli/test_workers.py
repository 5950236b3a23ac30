"""The process pool, and the words for its progress."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from p2p import progress, workers
from p2p.client.user_bot import user_bot
from p2p.errors import UserError

OWN_ID = "__import__('os').getpid()"


@pytest.fixture
def cores(monkeypatch):
    """Sets the number of cores. Each worker runs `script`, or is a real one."""

    def use(count, script=None):
        monkeypatch.setattr(workers, "CORES", count)
        monkeypatch.setattr(workers, "_command", [sys.executable, "-Sc", script])
        if script is None:
            workers.allow()

    return use


def test_a_worker_takes_jobs_and_a_job_takes_one_core(cores):
    cores(2)
    with workers.Pool(1) as pool:
        jobs = [
            pool.submit(eval, f"__import__({call}") for call in ("'os').getpid()", "'p2p').workers.cores()")
        ]
        assert all(job.settled.wait(60) for job in jobs)
        assert pool.result(jobs[0]) != os.getpid()
        assert pool.result(jobs[1]) == 1


def test_the_caller_does_the_job_of_a_worker_that_dies(cores):
    cores(
        2,
        "import pickle, sys; pickle.dump(0, sys.stdout.buffer); sys.stdout.flush(); sys.stdin.buffer.read(1)",
    )
    with workers.Pool(1) as pool:
        job = pool.submit(abs, -7)
        assert job.settled.wait(60) and not job.results
        assert pool.result(job) == 7
        assert pool.result(pool.submit(abs, -8)) == 8


def test_endless_items_come_back_in_order_in_any_thread(cores):
    cores(2)
    with ThreadPoolExecutor() as threads:
        first = threads.submit(lambda: list(islice(workers.each(abs, count(0, -1)), 200)))
    assert first.result() == list(range(200))


def test_a_supervising_pool_leaves_its_jobs_to_workers_and_lets_them_clean_up(cores, tmp_path):
    cores(1)
    clean_up = f"__import__('atexit').register(__import__('os').mkdir, {str(tmp_path / 'done')!r}) and 0"
    noise = "print('not an answer', flush=True)"
    *_, worker = workers.each(eval, [clean_up, noise, OWN_ID], supervising=True)
    assert worker != os.getpid() and (tmp_path / "done").is_dir()


def test_a_supervising_pool_with_no_worker_left_still_does_the_work(cores):
    cores(2, "pass")
    assert list(workers.each(eval, [OWN_ID] * 3, supervising=True)) == [os.getpid()] * 3


@pytest.mark.parametrize(("function", "error"), [(user_bot, UserError), (int, ValueError)])
def test_a_jobs_error_reaches_the_caller_and_nothing_is_printed(cores, capfd, function, error):
    cores(1)
    with pytest.raises(error, match="nowhere"):
        list(workers.each(function, ["nowhere.py"], supervising=True))
    assert capfd.readouterr() == ("", "")


def test_a_meter_is_silent_at_first_then_estimates_and_can_cancel(monkeypatch):
    shown, now_s = [], 0
    monkeypatch.setattr(progress.time, "monotonic", lambda: now_s)
    meter = progress.Meter("Counting", shown.append, every_s=2)
    for now_s, done in (0.1, 0.01), (1, 0.02), (2, 0.03), (10, 0.05), (20, 0.5), (30, 0.2):  # noqa: B007
        meter(done)
    assert shown == [
        "Counting: 2%",
        "Counting: 5%, about 3 min to go",
        "Counting: 50%, about 20 s to go",
        "Counting: 50%, about 30 s to go",
    ]
    meter.cancel()
    with pytest.raises(progress.Cancelled):
        meter(0.9)
