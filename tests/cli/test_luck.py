"""`luck` on real logs, and its words."""

import json
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

from cli.main import main
from cli.plain.past import PlainPast
from cli.present.luck import LuckText
from cli.present.text import unstyled
from cli.tui.past import PastGames
from engine.cards import is_joker
from engine.luck import Luck
from p2p.api import read_events
from p2p.audit import batch
from p2p.audit.deals import Deals, read_deals
from p2p.progress import unwatched
from p2p.store import home
from p2p.store.games import PastGame
from p2p.store.index import read_index
from tests.support.deals import Slipping, deals, has_joker, hiding
from tests.support.sitting import Sitting
from tests.support.stage import Stage


@pytest.fixture
def folder(toy, tmp_path):
    """Four games: two opened, one that East kept secret, and one unfinished. Three more logs do not count."""
    tables = [Sitting(seed=1), Sitting(seed=2, first=0), Sitting(seed=5)]
    tables[2].secretive = {1}
    logs = {f"game-{number}": table.finish().log() for number, table in enumerate(tables)}
    logs["unfinished"] = Sitting(seed=6).until("move").log()
    logs["an-early-copy"] = logs["game-0"][:60_000]
    logs["undealt"] = Sitting(seed=7).until("shuffle").log()
    logs["tampered"] = logs["game-1"][:50_000] + b"x" + logs["game-1"][50_001:]
    for name, log in logs.items():
        (tmp_path / f"{name}.log").write_bytes(log)
    return tmp_path


def test_json_counts_each_sound_game_once(folder, capsys):
    assert main(["luck", "--json", str(folder)]) == 0
    *measures, verdict = map(json.loads, capsys.readouterr().out.splitlines())
    found = {(line["player"], line["measure"]): line for line in measures}
    for player, games in (("North", 3), ("East", 2)):
        events = (read_events(folder / f"game-{number}.log") for number in range(games))
        hands = [
            next(e["cards"] for e in game if (e["event"], e.get("player")) == ("drew", player))
            for game in events
        ]
        line = found[player, "opening-jokers"]
        assert (line["game"], line["games"], line["unopened"]) == ("pokeruno", games, 4 - games)
        assert line["observed"] == sum(card in ("BJ", "RJ") for hand in hands for card in hand)
        assert line["expected"] == pytest.approx(sum(map(len, hands)) * 2 / 49)
        assert (found[player, "going-first"]["games"], found[player, "going-first"]["expected"]) == (3, 1.5)
    assert (verdict["event"], verdict["suspicious"], verdict["games"]) == ("verdict", False, 4)
    assert verdict["left_out"] == [str(folder / "tampered.log"), str(folder / "undealt.log")]


def test_the_words_say_what_is_unknown_and_what_was_left_out(folder, capsys):
    assert main(["luck", "--ascii", str(folder)]) == 0
    out = capsys.readouterr().out
    assert out.isascii() and "-----::" in out
    for words in ("were expected", "not counted: 2 hands", "Counted once: 1 log", "It is invalid", "games"):
        assert words in " ".join(out.split())


def test_nothing_to_count_is_an_error(capsys, tmp_path):
    assert main(["luck"]) == 1
    assert "no games yet" in capsys.readouterr().err
    assert main(["luck", str(tmp_path / "gone.log")]) == 1
    assert "cannot be read" in capsys.readouterr().err


def walk_away(table, how):
    """North has the others' shares of the deal, and does not give their own."""
    if how == "resigns":
        table.resign(0).drop().until("move")
    elif how == "cheats":
        table.keep(table.entry(0, ()))


@pytest.mark.parametrize("how", ["resigns", "vanishes", "cheats"])
def test_a_player_who_walks_away_from_each_bad_deal_does_not_make_the_dealer_suspicious(toy, tmp_path, how):
    stayed = []
    for seed in range(16):
        table = Sitting("pokeruno", 3, seed).until("deal")
        table.write(1), table.write(2)
        peek = table.fork()
        peek.write(0)
        if any(map(is_joker, peek.view(0).hand)):
            stayed.append(table.until("move").resign(1).resign(2).drop().finish())
        else:
            walk_away(table, how)
        (tmp_path / f"{seed}.log").write_bytes(table.log())
    luck = Luck.of(read_deals(sorted(map(str, tmp_path.glob("*.log"))), lambda _: {}, unwatched).first_hands)
    north = [finding for finding in luck.findings if finding.player == "North"]
    assert {(len(it.known), len(it.unknown)) for it in north} == {(len(stayed), 16 - len(stayed))}
    assert north[0].p < 0.05 and north[0].p_regardless > 0.5 and not luck.suspicious


def test_own_games_are_verified_once_and_named_logs_every_time(toy, tmp_path, capsys, monkeypatch):
    table, log, verified = Sitting(seed=5), tmp_path / "game.log", []
    table.secretive = {0}
    log.write_bytes(table.until("move").log())
    entry = replace(
        PastGame.of(table.terms, table.seats[0].signer.key, log, "The den", 1), outcome="finished"
    )
    entry.save()
    home.write(entry.seed, {"seed": table.seats[0].seed.hex()})
    verify = batch.verify_stream
    monkeypatch.setattr(batch, "verify_stream", lambda *args: verified.append(1) or verify(*args))

    def run(*logs):
        """How many logs were verified, and how many hands are known."""
        verified.clear()
        assert main(["luck", "--json", *logs]) == 0
        lines = map(json.loads, capsys.readouterr().out.splitlines())
        return len(verified), sum(it["games"] for it in lines if it.get("measure") == "opening-jokers")

    assert [run(), run(), run(str(log))] == [(1, 1), (0, 1), (1, 1)]
    log.write_bytes(table.finish().log())
    assert [run(), run()] == [(1, 2), (0, 2)]
    entry.seed.unlink()
    assert run() == (1, 1)
    cache = home.data_folder() / "deals.cache"
    cache.write_bytes(cache.read_bytes()[:-1] + b"x")
    assert [run(), run()] == [(1, 1), (0, 1)]


def test_under_a_variant_only_jokers_and_first_turns_count_and_it_says_so():
    dealt = [it._replace(standard=False) for it in deals("pokeruno", 2, 5, Random(1))]
    text = LuckText(Deals(5, dealt, 0, ()), Luck.of(dealt))
    assert {finding.measure.name for finding in text.luck.findings} == {"opening-jokers", "going-first"}
    assert "Under a variant, only jokers" in "".join(map(unstyled, text.paragraphs(picture=False)))


def test_the_three_verdicts():
    def words(dealt):
        text = LuckText(Deals(100, dealt, 0, ()), Luck.of(dealt))
        return "\n".join(map(unstyled, text.paragraphs(picture=True)))

    honest = deals("pokeruno", 2, 100, Random(1))
    assert words(honest).startswith("Nothing suspicious.")
    picky = words(hiding(honest, has_joker))
    assert picky.startswith("Inconclusive.") and "  0 jokers, where" in picky and "█────░" in picky
    crooked = words(deals("pokeruno", 2, 100, Random(1), Slipping))
    assert (
        crooked.startswith("SUSPICIOUS.") and "North's jokers in Pokeruno" in crooked and "░────█" in crooked
    )


def test_past_games_has_it_on_the_screen_and_line_by_line_with_the_users_own_secret_hand(toy, tmp_path):
    table, log = Sitting(seed=5), tmp_path / "game.log"
    table.secretive = {0, 1}
    log.write_bytes(table.finish().log())
    entry = replace(
        PastGame.of(table.terms, table.seats[0].signer.key, log, "The den", 1), outcome="finished"
    )
    entry.save()
    home.write(entry.seed, {"seed": table.seats[0].seed.hex()})

    stage = Stage((80, 24))
    PastGames(stage, read_index(), None, stage.exit).show()
    stage.press("l", "escape")
    stage.work()
    assert "Past games" in stage.text
    stage.press("l")
    assert "Checking every log" in stage.text
    stage.work()
    east, north = stage.text.split("East, in 1 game")[1].split("North, in 1 game")
    assert "joker" not in east and "Not opened" in east
    assert "card points, where" in north and "█" in north and "Not opened" not in north
    stage.press("escape")
    assert "Past games" in stage.text

    said = []
    console = SimpleNamespace(write=lambda *paragraphs: said.extend(paragraphs))
    dict(PlainPast(console, None, None).choices())["Luck of the deal"]()
    assert "were expected; p " in (words := "".join(map(unstyled, said))) and "█" not in words
