"""Proofs checked out of turn, or in other processes, give the verdict that one core gives."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from p2p import workers
from p2p.audit.batch import verify_each
from p2p.audit.export import verification
from p2p.audit.report import verify
from p2p.deck import group, parallel
from p2p.lockstep.node import Node
from p2p.store.files import AppendFile
from tests.support.cheats import CATALOGUE, NEED_THE_CURVE
from tests.support.paths import ROOT
from tests.support.points import off_the_curve, with_part
from tests.support.sitting import Sitting

SAMPLES = ROOT / "tests" / "samples"


def outcome(report):
    machine = report.machine
    return verification(report), machine.tip.head, machine.proofs_checked, [kept.raw for kept in machine.kept]


@pytest.fixture
def cores(monkeypatch):
    """Sets the number of cores."""

    def use(count):
        monkeypatch.setattr(workers, "CORES", count)
        monkeypatch.setattr(parallel, "LOG_BYTES_PER_WORKER", 1)
        monkeypatch.setattr(workers, "_command", [])
        workers.allow()

    return use


@pytest.fixture
def put_off(cores, monkeypatch):
    """Proofs are put off, but no worker can start, so that the stand-in for the curve can be used."""

    def use():
        cores(2)
        monkeypatch.setattr(workers, "_command", [str(ROOT / "no such program")])
        monkeypatch.setattr(group, "_MAX_THREADS", 1)

    return use


@pytest.mark.parametrize("name", [name for name in CATALOGUE if name not in NEED_THE_CURVE])
def test_every_cheat_gets_the_same_verdict_when_its_proof_is_put_off(toy, put_off, name):
    sitting, made = CATALOGUE[name][0]()
    sitting.keep(*made)
    alone = outcome(verify(sitting.log()))
    put_off()
    assert outcome(verify(sitting.log())) == alone
    assert alone[0].culprit


def test_no_proof_is_skipped_and_none_is_remembered(toy, put_off, monkeypatch):
    log, products, multiply = Sitting("dvorak", 3).finish().log(), Counter(), group.mul

    def counted(scalar, point):
        products[scalar, point] += 1
        return multiply(scalar, point)

    monkeypatch.setattr(group, "mul", counted)
    verify(log)
    alone = products.copy()
    put_off()
    verify(log)
    verify(log)
    assert products == alone + alone + alone


def test_workers_agree_with_one_core_on_a_game_that_went_on_after_a_false_proof(cores):
    log = (SAMPLES / "cheated-1.log").read_bytes()
    cores(4)
    checked = verification(verify(log))
    stored = json.loads((SAMPLES / "verdicts.json").read_text())["cheated-1.log"]
    assert (checked.status, checked.head, checked.culprit, checked.reason) == tuple(
        stored[field] for field in ("status", "head", "culprit", "reason")
    )


def test_a_point_off_the_curve_that_the_validator_ran_past_is_still_blamed_on_its_author(cores):
    sitting = Sitting().until("deal")
    sitting.write(0)
    shares, proof = sitting.payload(1)
    sitting.keep(sitting.entry(1, (with_part(shares, 0, off_the_curve()), proof)))
    alone = outcome(verify(sitting.log()))
    cores(2)
    assert outcome(verify(sitting.log())) == alone
    assert alone[0].culprit == "East"


def test_a_game_resumes_with_workers_and_reports_its_progress(cores, tmp_path):
    files = []
    for name in ("saved-1.log", "saved-1-seat-0.keys"):
        (tmp_path / name).write_bytes((SAMPLES / name).read_bytes())
        files.append(AppendFile(tmp_path / name, secret=False))
    cores(2)
    done = []
    node = Node.resume(*files, 0, progress=done.append)
    for file in files:
        file.close()
    assert done == sorted(done) and done[-1] == 1
    assert len(node.machine.kept) == len(done)
    assert (tmp_path / "saved-1.log").read_bytes() == (SAMPLES / "saved-1.log").read_bytes()


def test_many_logs_come_back_in_order(cores, tmp_path):
    log, paths = (SAMPLES / "pokeruno-1.log").read_bytes(), []
    for number, data in enumerate([log[:30_000], b"junk", log[:900] + bytes(500), log[:1500], log[:20_000]]):
        paths.append(str(tmp_path / f"{number}.log"))
        Path(paths[-1]).write_bytes(data)
    alone, done = list(verify_each(paths, verification, lambda _: None)), []
    cores(3)
    assert list(verify_each(paths, verification, done.append)) == alone
    assert done == [0.2, 0.4, 0.6, 0.8, 1]


def test_the_api_starts_no_process_so_a_script_needs_no_guard():
    script = (
        "import sys\n"
        "sys.addaudithook(lambda event, _: event.startswith(('subprocess', 'os.fork')) and print(event))\n"
        "from p2p.api import verify_log; print(verify_log('tests/samples/pokeruno-1.log').status)"
    )
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert ran.stdout.split() == ["valid"]
