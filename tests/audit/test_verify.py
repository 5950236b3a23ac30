"""`verify` and `replay` as people run them, and the API."""

import gzip
import io
import json
import random
from dataclasses import asdict
from itertools import pairwise

import pytest

from cli.main import main
from p2p import api
from p2p.audit.replay import Replay
from p2p.audit.report import verify
from p2p.log.framing import LOG_HEADING, frame
from tests.support.circle import Circle
from tests.support.paths import SAMPLES
from tests.support.sitting import Sitting, log_of

VERDICTS = json.loads((SAMPLES / "verdicts.json").read_text())
POKERUNO = SAMPLES / "pokeruno-1.log"


@pytest.fixture
def run(capsys, tmp_path):
    """Run a command. Bytes among its arguments become files."""

    def command(*args):
        paths = [tmp_path / f"log {i}" if isinstance(arg, bytes) else arg for i, arg in enumerate(args)]
        for path, arg in zip(paths, args, strict=True):
            if isinstance(arg, bytes):
                path.write_bytes(arg)
        code = main([str(path) for path in paths])
        out, err = capsys.readouterr()
        lines = [json.loads(line) for line in out.splitlines()] if "--json" in args else None
        return code, " ".join((out + err).split()) if lines is None else lines

    return command


@pytest.mark.parametrize("name", VERDICTS)
def test_stored_logs_verify_for_ever(name):
    found = json.loads(json.dumps(asdict(api.verify_log(SAMPLES / name))))
    found["events"] = len(api.read_events(SAMPLES / name))
    assert {key: found[key] for key in VERDICTS[name]} == VERDICTS[name]


def test_a_stored_unfinished_game_resumes():
    circle = Circle(Sitting("pokeruno", 2, seed=7))
    for seat, disk in circle.disks.items():
        disk.keys.data[:] = (SAMPLES / f"saved-1-seat-{seat}.keys").read_bytes()
        disk.log.data[:] = (SAMPLES / "saved-1.log").read_bytes()
        circle.restart(seat)
    assert circle.nodes[0].machine.tip.number > 8
    assert verify(circle.play().log(0)).status == "valid"


def test_the_receipt(run):
    code, text = run("verify", SAMPLES / "dropped-1.log", "--explain")
    assert code == 0
    for phrase in [
        "VALID",
        "West was dropped WITHOUT THEIR OWN SIGNATURE",
        "South resigned, over their own signature",
        "54 cards, by North, then East, then South, then West",
        "North chose not to open",
        "East opened",
        "East's seed gives this order",
        "North's order stays secret",
        "It does not show",
        VERDICTS["dropped-1.log"]["head"],
    ]:
        assert phrase in text


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_game_with_a_cheat_is_not_called_spotless(run, command):
    text = run(command, SAMPLES / "cheated-1.log")[1]
    assert "VALID. The result stands, but a cheat was caught. South signed" in text
    assert "Every signature" not in text


def test_a_drop_during_a_reveal_is_flagged(run, toy):
    for task, flagged in (("reveal", True), ("deal", True), ("move", False)):
        log = Sitting(players=3).until(task).resign(2).drop().finish().log()
        assert ("during a reveal" in run("verify", log)[1]) == flagged


def test_json_for_a_folder_and_standard_input(run, monkeypatch, toy, tmp_path):
    sitting, folder = Sitting().finish(), tmp_path / "mail"
    (folder / "deep").mkdir(parents=True)
    (folder / "deep" / "game (1).txt").write_bytes(sitting.log())
    (folder / "notes").write_text("not a log")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(sitting.log()[:-3])))
    code, (whole, torn) = run("verify", folder, "-", "--json")
    winners = [sitting.terms.names[seat] for seat in sitting.tip.ending[0]]
    assert (code, whole["status"], torn["status"]) == (3, "valid", "unfinished")
    assert whole["winners"] == torn["winners"] == winners
    assert whole["head"] == torn["head"] == sitting.tip.ending[1].hex()
    assert (whole["game"], whole["opened"], whole["culprit"], whole["reason"]) == (
        "pokeruno",
        ["North", "East"],
        None,
        None,
    )


def test_two_logs_that_disagree(run, toy):
    true = Sitting(players=3).finish()
    forged = true.fork(15).drop(2).finish()
    code, lines = run("verify", true.log(), forged.log(), "--json")
    assert code == 1
    assert all(line["culprit"] in ("North", "East") and line["disagrees_with"] for line in lines)
    assert "DISAGREE. North voted to stop" in run("verify", true.log(), forged.log())[1]
    assert run("verify", true.log(), true.log())[0] == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda log: b"", "empty"),
        (lambda log: log[:9], "cut off within its first line"),
        (lambda log: b"%PDF-1.7\n" * 9, "not a Dealerless log"),
        (lambda log: log.replace(b"log 1", b"log 2", 1), "newer"),
        (lambda log: log.replace(b"\r\n", b"\n"), "line endings"),
        (lambda log: log.replace(b"\n", b"\r\n"), "line endings"),
        (lambda log: log.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"), "line endings"),
        (lambda log: log.decode(errors="replace").encode(), "encoding"),
        (lambda log: log.decode("latin-1").encode("utf-8-sig"), "encoding"),
        (lambda log: log.decode("latin-1").encode("utf-16"), "encoding"),
        (gzip.compress, "compressed"),
    ],
)
def test_an_unreadable_file_names_its_cause(run, change, cause):
    for command in ("verify", "replay"):
        code, text = run(command, change(POKERUNO.read_bytes()))
        assert code == 2
        assert cause in text


def test_a_missing_file_and_an_empty_folder(run, tmp_path):
    assert run("verify", tmp_path / "nothing", "--json")[1][0]["reason"].startswith("The file cannot be read")
    assert run("verify", tmp_path)[0] == 2


def short_game():
    return Sitting(players=3).until("reveal").resign(1).resign(2).drop().finish()


def test_one_changed_bit_in_any_byte_is_never_valid_and_blames_nobody(toy):
    log, rng = short_game().log(), random.Random(0)
    assert verify(log).status == "valid"
    for index in range(len(log)):
        report = verify(log[:index] + bytes([log[index] ^ 1 << rng.randrange(8)]) + log[index + 1 :])
        assert report.status in ("invalid", "unreadable")
        assert report.culprit is None


def test_damage_is_reported_with_its_step():
    log = POKERUNO.read_bytes()
    report = verify(log[:5000] + bytes([log[5000] ^ 4]) + log[5001:])
    assert (report.status, report.reason) == (
        "invalid",
        "The record at step 3 is refused: its signature is wrong.",
    )


def test_cutting_splicing_and_appending_frame_nobody(toy):
    game, other, rng = (
        Sitting(players=3).until("move").drop(2).finish(),
        Sitting(players=3, seed=1).finish(),
        random.Random(0),
    )
    for _ in range(60):
        kept = list(game.machine.kept)
        index = rng.randrange(len(kept))
        kept[index : index + rng.randrange(3)] = rng.sample(kept + other.machine.kept, rng.randrange(3))
        report = verify(log_of(game.terms, kept))
        assert report.culprit is None
        assert report.head in (None, game.tip.ending[1])
    assert "twice" in verify(game.log() + frame(game.machine.kept[0].raw)).reason


def test_a_cut_off_log_is_unfinished_and_replays_as_far_as_it_goes(run, toy):
    sitting = Sitting().finish()
    log = sitting.log()
    sizes = [len(LOG_HEADING), len(LOG_HEADING) + 4, 100, *range(500, len(log) - 3000, 7919)]
    assert {verify(log[:size]).status for size in sizes} == {"unfinished"}
    counts = [len(api.read_events(log[:size])) for size in sizes[3:]]
    assert counts == sorted(counts)
    assert counts[-1] > 10
    code, text = run("replay", log[: sizes[-1]])
    assert code == 0
    assert "UNFINISHED" in text
    assert "Turn 2" in text
    without_the_closing = log_of(sitting.terms, sitting.machine.kept[:-4])
    assert api.verify_log(without_the_closing).status == "valid"


def test_replay_shows_the_cards_of_those_who_opened_and_no_others(run):
    log = SAMPLES / "dropped-1.log"

    def hidden(*args):
        draws = [line for line in run("replay", log, "--json", *args)[1] if line["event"] == "drew"]
        return {line["player"] for line in draws if "??" in line["cards"]}

    assert hidden() == hidden("--seat", " east") == {"North", "South", "West"}
    assert hidden("--seat", "North") == {"North", "East", "South", "West"}
    assert "The players are North, East, South and West" in run("replay", log, "--seat", "Nobody")[1]


def test_a_replay_gives_the_same_positions_in_any_order(toy):
    replay = Replay(Sitting("dvorak").finish().log())
    forwards = [(replay.view(index, 0), replay.hands(index)) for index in range(len(replay))]
    assert all(len(a.history) < len(b.history) for (a, _), (b, _) in pairwise(forwards))
    for index in random.Random(0).sample(range(len(replay)), 10):
        assert (replay.view(index, 0), replay.hands(index)) == forwards[index]
        assert forwards[index][0].hand == forwards[index][1][0]


def test_the_api_reports_bad_logs(tmp_path):
    assert api.verify_log(tmp_path / "nothing").status == api.verify_log(b"?").status == "unreadable"
    for bad, cause in ((b"?", "not a Dealerless log"), (LOG_HEADING + bytes(9), "length is damaged")):
        with pytest.raises(api.LogError, match=cause):
            api.read_events(bad)
