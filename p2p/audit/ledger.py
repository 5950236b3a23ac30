"""What counts in one evening, as one process knows it.

Theory of operation (protocol.md, "Matches"). Anyone can make a valid log with any stamp by holding all its
seats, so a log does not count just by being valid. Four rules decide, and three live here.

1. What I saw stands. A game that this process signed counts, and a final result is never replaced
   (`with_result`). A log that contradicts one is only evidence (`has_rival`).
2. A match needs a majority (`allows`). Its next game must be signed by more than half of the people who
   stayed to the end of its last. Two halves of a split table cannot both have that, and an honest player
   signs one game for each number, so a match has one line of games and one champion. Someone who says
   goodbye or sits out may sign an `Excuse`: they are no longer needed for the next game, and no longer count
   towards it, even if they come back. Otherwise one side could go on without them and the other with them.
3. What I missed, I take from the people who were there (`accepts`).

The fourth, that nobody changes match unasked, needs a live table, so `Scorekeeper` keeps it. The
ledger is stored (`plain`), and never worked out again from whatever logs are at hand.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, NamedTuple

from p2p.audit.match import EVENING_BYTES, MAX_SERIAL, GameResult, Score, Stamp

SHORT_ID_BYTES = 8

Keys = frozenset[bytes]


class Held(NamedTuple):
    """Someone's word that they count a game. They will send its log on request."""

    short_id: bytes
    match: int
    final: bool
    disputed: bool
    number: int | None = None
    winners: tuple[int, ...] | None = None
    """These two are None if the speaker does not say."""

    @classmethod
    def of(cls, result: GameResult) -> "Held":
        short_id, winners = result.game_id[:SHORT_ID_BYTES], tuple(sorted(result.winners))
        return cls(short_id, result.match, result.final, result.disputed, result.number, winners)

    def agrees_with(self, other: "Held") -> bool:
        same_winners = None in (self.winners, other.winners) or self.winners == other.winners
        return (self.short_id, self.disputed) == (other.short_id, other.disputed) and same_winners

    def shares_place_with(self, other: "Held") -> bool:
        return self.short_id == other.short_id or (self.match, self.number) == (other.match, other.number)


class Excuse(NamedTuple):
    """Someone's word that the game after this one need not wait for them."""

    key: bytes
    game_id: bytes
    signature: bytes = b""
    """Empty for an older release, whose goodbye convinces only those who heard it."""


@dataclass(frozen=True)
class Ledger:
    origin: bytes
    """The id of the evening's first table."""
    results: Mapping[bytes, GameResult] = field(default_factory=dict)
    """By game id, for every match of the evening."""
    match: int = 0
    """The serial of the match that was played last."""
    excuses: tuple[Excuse, ...] = ()
    begun: Stamp | None = None
    """That of the latest game in which this process was dealt cards."""

    @classmethod
    def of(cls, origin: bytes, results: Iterable[GameResult]) -> "Ledger":
        """From results that are known to count. Of two rivals, the earlier does."""
        ledger = reduce(cls.with_result, results, cls(origin))
        return replace(ledger, match=max(ledger.matches, default=0))

    @cached_property
    def matches(self) -> dict[int, list[GameResult]]:
        """Each match's games, by number."""
        matches: dict[int, list[GameResult]] = {}
        for result in sorted(self.results.values(), key=lambda result: result.number):
            matches.setdefault(result.match, []).append(result)
        return matches

    @cached_property
    def held(self) -> tuple[Held, ...]:
        """Every game, with the match that was played last at the end."""
        serials = sorted(self.matches, key=lambda serial: (serial == self.match, serial))
        return tuple(Held.of(result) for serial in serials for result in self.matches[serial])

    @cached_property
    def by_short_id(self) -> dict[bytes, Held]:
        return {game.short_id: game for game in self.held}

    @cached_property
    def _scores(self) -> dict[int, Score]:
        return {serial: Score.of(games) for serial, games in self.matches.items()}

    def score(self, match: int) -> Score:
        return self._scores.get(match) or Score.of(())

    def last(self, match: int) -> GameResult | None:
        return self.matches[match][-1] if match in self.matches else None

    def names(self, match: int) -> dict[bytes, str]:
        """All the people who have played in a match, with the names that they last played under."""
        return self._names.get(match, {})

    @cached_property
    def _names(self) -> dict[int, dict[bytes, str]]:
        return {
            match: {key: it.name for key, game in latest.items() for it in game.players if it.key == key}
            for match, latest in self._latest_games.items()
        }

    @cached_property
    def _latest_games(self) -> dict[int, dict[bytes, GameResult]]:
        """By match, and then by person."""
        return {
            match: {key: it for it in games for key in it.people} for match, games in self.matches.items()
        }

    def stakeholders(self, match: int) -> Keys:
        """A match's people, less those who resigned their latest game or were excused after it."""
        latest = self._latest_games.get(match, {}).items()
        return Keys(key for key, it in latest if key in it.willing - self._excused(it))

    def next_stamp(self, match: int, first_to: int | None) -> Stamp | None:
        """None if that match has a champion, or another goal."""
        last, score = self.last(match), self.score(match)
        if last and (score.champion or score.first_to != first_to or last.number == MAX_SERIAL):
            return None
        return Stamp(self.origin[:EVENING_BYTES], match, last.number + 1 if last else 1, first_to)

    def with_result(self, result: GameResult) -> "Ledger":
        held = self.results.get(result.game_id)
        merged = held.merged(result) if held else result
        if merged == held or self.has_rival(result):
            return self
        return replace(self, results={**self.results, result.game_id: merged})

    def has_rival(self, result: GameResult) -> bool:
        """Does this result contradict a final one, or take the number of another game?"""
        if held := self.results.get(result.game_id):
            return held.final and not Held.of(held).agrees_with(Held.of(result))
        return result.number > 0 and any(
            it.number == result.number for it in self.matches.get(result.match, ())
        )

    def with_excuse(self, excuse: Excuse) -> "Ledger":
        """Its signature must have been checked."""
        game = self.results.get(excuse.game_id)
        is_news = game and excuse.key in game.people - self._excused(game)
        return replace(self, excuses=(*self.excuses, excuse)) if is_news else self

    def _excused(self, game: GameResult) -> Keys:
        return Keys(it.key for it in self.excuses if it.game_id == game.game_id)

    def needed(self, last: GameResult) -> Keys:
        """The people of whom more than half must sign the game that follows `last`."""
        return last.stayers - self._excused(last)

    def allows(self, last: GameResult | None, signers: Collection[bytes]) -> bool:
        """May these people play the game that follows `last`?

        At exactly half the excused decide, and then all who have played in the match, if no game is missing.
        """
        if last is None:
            return True
        games = self.matches.get(last.match, [])[: last.number]
        is_whole = len(games) == last.number and games[-1:] == [last]
        everyone = Keys().union(*(it.people for it in games if is_whole))
        return tuple(_lead(signers, it) for it in (self.needed(last), last.stayers, everyone)) > (0, 0, 0)

    def has_majority(self, present: Collection[bytes]) -> bool:
        """Are these most of the people of every match, less those who have since gone for good?"""
        latest = {key: result for result in self.results.values() for key in result.people}
        staying = {key for key, result in latest.items() if key in self.needed(result)}
        voters = [self.needed(games[-1]) & staying for games in self.matches.values()]
        return bool(voters) and all(_lead(present, keys) > 0 for keys in voters if keys)

    def accepts(
        self,
        result: GameResult,
        accounts: Mapping[bytes, Sequence[Held]],
        *,
        invited: bool,
        is_new: bool = False,
    ) -> bool:
        """Should a verified game count, which this process did not play, or did not see to its end?

        `accounts` has what each person present counts, this process included. `invited` says that the user
        has joined its match. Without that, a new match must come from the people of the present one. Someone
        who `is_new` to the evening has only the word of those present, and so asks no proof about the absent.
        """
        stamp, said, held = result.stamp, Held.of(result), self.results.get(result.game_id)
        if held and Held.of(held).agrees_with(said):
            return True
        if stamp is None or stamp.evening != self.origin[:EVENING_BYTES] or self.has_rival(result):
            return False
        earlier = [it for it in self.matches.get(stamp.match, ()) if it.number < stamp.number]
        so_far = Score.of(earlier)
        if earlier and (so_far.first_to != stamp.first_to or (so_far.champion and not so_far.provisional)):
            return False
        # A match that has no result yet has no people, so those of the latest game speak for it.
        latest = self.last(self.match) or next(reversed([*self.results.values()]), None)
        last = earlier[-1] if earlier else None if invited else latest
        if last and not earlier and len(result.people & self.names(last.match).keys()) < 2:
            return False  # Whoever is left alone in a match does not speak for it in another.
        # A latecomer knows nobody yet, and so asks everyone who has a seat.
        entitled = result.people.union(self.names(last.match) if last else ())
        asked = accounts.keys() & entitled if last or held else set(accounts)
        agreed = {key for key in asked if any(map(said.agrees_with, accounts[key]))}
        # Someone who counts nothing in its place may just have missed it too.
        voters = {key for key in asked if any(map(said.shares_place_with, accounts[key]))}
        if not (last or invited):
            voters = asked
        if last is None or _lead(agreed, voters) <= 0:
            return _lead(agreed, voters) > 0
        # An excused person who played this game still counts, so that a later excuse cannot undo it.
        needed = self.needed(last) | (last.stayers & result.people)
        return (
            self.allows(last, result.people) or _lead(result.people, needed & asked if is_new else needed) > 0
        )

    def plain(self) -> dict[str, Any]:
        """As values that JSON can hold."""
        return {
            "origin": self.origin.hex(),
            "results": [result.plain() for result in self.results.values()],
            "match": self.match,
            "excuses": [[part.hex() for part in excuse] for excuse in self.excuses],
            "begun": self.begun and self.begun.plain(),
        }

    @classmethod
    def from_plain(cls, values: Any) -> "Ledger":
        """Raises ValueError if the values make no sense."""
        try:
            return cls(
                bytes.fromhex(values["origin"]),
                {result.game_id: result for result in map(GameResult.from_plain, values["results"])},
                range(MAX_SERIAL + 1).index(values["match"]),
                tuple(Excuse(*map(bytes.fromhex, excuse)) for excuse in values["excuses"]),
                Stamp.from_plain(values["begun"]),
            )
        except (KeyError, TypeError) as error:
            raise ValueError("not a ledger") from error


def _lead(some: Collection[bytes], voters: Collection[bytes]) -> int:
    """By how many the voters who are among `some` outnumber the others."""
    return sum(1 if key in some else -1 for key in voters)
