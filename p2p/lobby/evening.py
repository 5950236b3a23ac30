"""What outlasts any one table: the people, and the results from which each of them works out the score.

A result gets here from a game that this process followed, or from a log that it fetched and verified. Anyone
can make a valid log by holding all its seats, so a fetched result counts only if two of the table's own
people signed it, or whoever runs the table vouches for it, as they must for a game between one person and
bots.
"""

from collections.abc import Iterable, Iterator

from p2p.audit.match import EVENING_BYTES, MAX_SERIAL, GameResult, Score, Stamp
from p2p.lobby.notes import MAX_HELD, SHORT_ID_BYTES, Held
from p2p.log.terms import Terms


class Evening:
    def __init__(
        self, origin: bytes, known: Iterable[bytes] = (), results: Iterable[GameResult] = ()
    ) -> None:
        self.origin = origin
        """The id of the evening's first table."""
        self.known = set(known)
        """The keys of the people who have had a seat."""
        self.vouched: set[bytes] = set()
        """The short ids of the games that whoever runs the table has listed."""
        self.results = {short_id(result.game_id): result for result in results}
        self._recount()

    def add(self, result: GameResult) -> None:
        known = self.results.get(short_id(result.game_id))
        if known is None or (known != result and _certainty(result) >= _certainty(known)):
            self.results[short_id(result.game_id)] = result
            self._recount()

    def has(self, terms: Terms) -> bool:
        return short_id(terms.id) in self.results

    def accepts(self, result: GameResult) -> bool:
        ours = result.stamp is not None and result.stamp.evening == self.origin[:EVENING_BYTES]
        return short_id(result.game_id) in self.vouched or (ours and self._is_witnessed(result))

    def forget_unwitnessed(self) -> None:
        """On giving up the table to another, whose word on such games then replaces our own."""
        self.results = {key: result for key, result in self.results.items() if self._is_witnessed(result)}
        self._recount()

    def lacks(self, theirs: Iterable[Held], own_game: bytes | None) -> Iterator[Held]:
        """The games worth fetching: those of the latest match, and last the one that we are still in."""
        theirs = sorted(theirs, key=lambda game: game.short_id == own_game)
        latest = max([self._match, *(game.match for game in theirs)])
        for game in theirs:
            known = self.results.get(game.short_id)
            wanted = game.match == latest or game.short_id == own_game
            if wanted and (known is None or game.certainty > _certainty(known)):
                yield game

    def score(self, first_to: int | None, playing: Terms | None) -> Score:
        """A match counts its own games: a new goal, or a game after the champion's, starts from nothing."""
        stamp = Stamp.of(playing) if playing else None
        same_match = stamp.match <= self._match if stamp else first_to == self._score.first_to
        return self._score if same_match else Score.of(())

    def next_stamp(self, first_to: int | None) -> Stamp:
        """Which game of which match the next will be."""
        evening = self.origin[:EVENING_BYTES]
        if self.results and (self._score.champion or first_to != self._score.first_to):
            return Stamp(evening, min(self._match + 1, MAX_SERIAL), 1, first_to)
        return Stamp(evening, self._match, min(self._number + 1, MAX_SERIAL), first_to)

    def _is_witnessed(self, result: GameResult) -> bool:
        return sum(player.key in self.known for player in result.players) >= 2

    def _recount(self) -> None:
        self._match = max(map(_match_of, self.results.values()), default=0)
        games = [result for result in self.results.values() if _match_of(result) == self._match]
        self._score = Score.of(games)
        self._number = max((result.stamp.number for result in games if result.stamp), default=0)
        held = (Held(key, _match_of(result), _certainty(result)) for key, result in self.results.items())
        self.held = tuple(sorted(held, key=lambda game: game.match))[-MAX_HELD:]


def short_id(game_id: bytes) -> bytes:
    return game_id[:SHORT_ID_BYTES]


def _match_of(result: GameResult) -> int:
    return result.stamp.match if result.stamp else 0


def _certainty(result: GameResult) -> int:
    return 2 if result.disputed else int(result.final)
