"""What outlasts any one table: the people, and the results from which each of them works out the score.

A result gets here from a game that this process followed, or from a log that it fetched and verified. Anyone
can make a valid log by holding all its seats. So a game counts only if two of the table's own people signed
it, or whoever runs the table vouches for it, as they must for a game between one person and bots. Everyone at
a table applies that rule to the same roster and the same list, and so comes to the same score.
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
        """The keys of all the people whom we have seen with a seat."""
        self.results = {short_id(result.game_id): result for result in results}
        self.is_wary = False
        """We were in company when the table changed hands, and so saw every game that its new opener could
        honestly vouch for."""
        self._seated: frozenset[bytes] = frozenset()
        self._vouched = set(self.results)
        self._recount()

    def add(self, result: GameResult, *, vouched: bool = False) -> None:
        """A game that was followed at the present table is `vouched` for by that."""
        game = short_id(result.game_id)
        known = self.results.get(game, result)
        best = result if _certainty(result) >= _certainty(known) else known
        if best != self.results.get(game) or (vouched and game not in self._vouched):
            self.results[game] = best
            self._vouched.update([game] * vouched)
            self._recount()

    def seat(self, people: frozenset[bytes]) -> None:
        """These are the people in the roster."""
        if people != self._seated:
            self._seated = people
            self.known |= people
            self._recount()

    def take_word(self, openers: Iterable[Held]) -> None:
        listed = {game.short_id for game in openers}
        self._set_vouched(listed & self._vouched if self.is_wary else listed)

    def _set_vouched(self, vouched: set[bytes]) -> None:
        if vouched != self._vouched:
            self._vouched = vouched
            self._recount()

    def vouch(self) -> None:
        """As the opener, stand by all that counts now, whoever may leave."""
        self._set_vouched({game.short_id for game in self.held})

    def has(self, terms: Terms) -> bool:
        return short_id(terms.id) in self.results

    def counts(self, result: GameResult) -> bool:
        ours = result.stamp is not None and result.stamp.evening == self.origin[:EVENING_BYTES]
        witnessed = sum(player.key in self._people for player in result.players) >= 2
        return short_id(result.game_id) in self._vouched or (ours and witnessed)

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
        if self.held and (self._score.champion or first_to != self._score.first_to):
            return Stamp(evening, min(self._match + 1, MAX_SERIAL), 1, first_to)
        return Stamp(evening, self._match, min(self._number + 1, MAX_SERIAL), first_to)

    def _recount(self) -> None:
        vouched = (result for game, result in self.results.items() if game in self._vouched)
        self._people = self._seated.union(it.key for result in vouched for it in result.players if not it.bot)
        counted = {game: result for game, result in self.results.items() if self.counts(result)}
        self._match = max(map(_match_of, counted.values()), default=0)
        games = [result for result in counted.values() if _match_of(result) == self._match]
        self._score = Score.of(games)
        self._number = max((result.stamp.number for result in games if result.stamp), default=0)
        held = (Held(game, _match_of(result), _certainty(result)) for game, result in counted.items())
        self.held = tuple(sorted(held, key=lambda game: game.match))[-MAX_HELD:]


def short_id(game_id: bytes) -> bytes:
    return game_id[:SHORT_ID_BYTES]


def _match_of(result: GameResult) -> int:
    return result.stamp.match if result.stamp else 0


def _certainty(result: GameResult) -> int:
    return 2 if result.disputed else int(result.final)
