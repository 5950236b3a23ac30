"""What must hold of every honest laptop, whatever the network and the liar do."""

import functools

import trio

from p2p.audit.match import Score
from p2p.audit.match_logs import result_in
from p2p.audit.report import verify
from p2p.store import saved
from p2p.store.index import read_index


class Watcher:
    def __init__(self):
        self.forged = set()
        """The ids of the games that a liar made up."""
        self._finals, self._champions, self._games, self._checked = {}, {}, {}, {}
        self._verified = functools.cache(lambda log: result_in(verify(log)))

    def see(self, laptop):
        """After every snapshot."""
        if not (laptop.is_honest and laptop.driver and laptop.now.lobby) or laptop.now.phase == "ended":
            return
        ledger, lobby = laptop.driver.peer.keeper.ledger, laptop.now.lobby
        before, self._checked[laptop] = self._checked.get(laptop), (laptop.driver, ledger)
        if lobby.match_games:
            shown = {row for row in lobby.score if row[1]}
            counted = ({row for row in ledger.score(it).rows if row[1]} for it in ledger.matches)
            assert _wins(shown) in map(_wins, counted), (
                f"a screen shows a score that its ledger lacks: {shown}"
            )
        if before and before[1] is ledger:
            return
        if before and before[0] is laptop.driver:
            assert before[1].results.keys() <= ledger.results.keys(), f"a result was lost: {laptop.name}"
        for game_id, result in ledger.results.items():
            assert game_id not in self.forged, f"a made-up game counts: {laptop.name}, {result.stamp}"
            if result.final:
                self._finals.setdefault((laptop, game_id), result)
            assert self._finals.get((laptop, game_id), result) == result or before[0] is not laptop.driver, (
                f"a final result changed: {laptop.name}, {result.stamp}"
            )
            if result.final:
                assert self._finals[laptop, game_id].winners == result.winners, (
                    "a final result changed: on resuming"
                )
        for match in ledger.matches:
            if (score := ledger.score(match)).champion:
                first = self._champions.setdefault(match, score.champion)
                assert first == score.champion, f"a match has two champions: {first} and {score.champion}"
        for game_id, result in ledger.results.items():
            assert self._games.setdefault(result.stamp, game_id) == game_id, (
                f"a number has two games: {result.stamp}"
            )

    async def audit(self, laptops):
        """After every fault: the table, the stored files and `verify` agree."""
        for laptop in (it for it in laptops if it.is_honest):
            for _ in range(20):  # A result takes a moment to reach the disk.
                if not (fault := laptop.driver and self._disagreement(laptop)):
                    break
                await trio.sleep(0.1)
            assert not fault, f"{fault}: {laptop.name}"

    def _disagreement(self, laptop):
        peer = laptop.driver.peer
        ledger = peer.keeper.ledger
        if not ledger.results:
            return None
        with laptop.at_home():
            index, logs = read_index(), saved.logs_of(ledger)
        if [it.ledger.results for it in index.tables if it.key == peer.key] != [ledger.results]:
            return "the stored ledger is not the table's"
        if {it.game_id for it in index.games if it.weight == "counted" and it.outcome == "finished"} != {
            *ledger.results
        }:
            return "`games` counts other games than the table"
        verified = {game_id: self._verified(log.read_bytes()) for game_id, log in logs.items()}
        for match, results in ledger.matches.items():
            if (
                Score.of(filter(None, (verified[it.game_id] for it in results))).rows
                != ledger.score(match).rows
            ):
                return "`verify` gives another score than the table"
        return None


def _wins(rows):
    """Names may be numbered differently in the lobby."""
    return sorted(wins for _, wins in rows)
