"""The ledger's rules at a live table: which game is next, whether it may be played, and what to fetch."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from p2p.audit.ledger import Excuse, Held, Ledger
from p2p.audit.match import MAX_SERIAL, GameResult, Score, Stamp
from p2p.lobby import older
from p2p.lobby.consent import SEATS_SHOWN_S
from p2p.lobby.model import Difference, Wait
from p2p.lobby.notes import Here, Present
from p2p.log.signing import Signer
from p2p.log.terms import Terms

SERIALS_APART = 4000
DIFFERS_AFTER_S = 8
"""How long to wait before reporting a difference, since the others may still be fetching that game."""
MAX_REFUSED = 8
"""Nothing more is fetched from someone who lists this many games that do not count here."""


class _Refused(NamedTuple):
    result: GameResult
    at_s: float
    evidence: Path | None


class _OtherMatch(NamedTuple):
    """A match that the opener has turned to, and that the user must agree to."""

    serial: int
    kind: Literal["new", "begun"]


class Scorekeeper:
    def __init__(self, signer: Signer, ledger: Ledger) -> None:
        self.ledger = ledger
        self.stamp = Stamp(b"", 0, 1, None)
        """That of the game in play, or else of the next."""
        self.wait: Wait | None = None
        self.saw_all = False
        """Since it last signed, this process has had a majority and the opener, and so missed no game."""
        self.announced: set[bytes] = set()
        """The games that a roster has named."""
        self._signer, self._key, self._table_id, self._now_s = signer, signer.key, b"", 0.0
        self._others: Present = {}
        self._opener: Here | None = None
        self._followed: set[bytes] = set()
        self._refused: dict[tuple[bytes, Held], _Refused] = {}
        """By holder, so that a false log from one does not discredit the same game from another."""
        self._other_match: _OtherMatch | None = None
        self._agreed: _OtherMatch | None = None
        self._asking_since_s: float | None = None
        self._brought_nothing = not ledger.results
        self._came_in_time = False
        """This process was at the table before it had finished any game."""

    # What happens.

    def hear(self, table_id: bytes, others: Present, opener: bytes | None, now_s: float) -> None:
        """`others` are those who are present, and have a seat or have played."""
        self._table_id, self._others, self._now_s = table_id, others, now_s
        self._opener = others.get(opener or b"")

    def follow(self, results: Iterable[GameResult]) -> None:
        """Take the results of the games that this process plays or looks on at."""
        self._followed = set()
        for result in results:
            self._followed.add(result.game_id)
            if self._key in result.people or result.game_id in self.ledger.results or self.accepts(result):
                self.count(result)

    def count(self, result: GameResult) -> None:
        opens_a_match = result.match not in self.ledger.matches
        self.ledger = self.ledger.with_result(result)
        if opens_a_match:
            self.ledger = replace(self.ledger, match=result.match)

    def refuse(self, holder: bytes, offered: Held, result: GameResult, evidence: Path | None) -> None:
        """Remember a log that does not count, or that was not as it was offered."""
        self._refused = {offer: it for offer, it in self._refused.items() if self._is_listed(*offer)}
        self._refused[holder, offered] = _Refused(result, self._now_s, evidence)

    def note_deal(self, stamp: Stamp | None) -> None:
        if stamp and stamp != self.ledger.begun:
            self.ledger = replace(self.ledger, begun=stamp, match=stamp.match)

    def note_excuses(self, heard: Present) -> None:
        last = self.ledger.last(self.ledger.match)
        for key, here in heard.items():
            for excuse in [Excuse(key, last.game_id)] if last and older.is_excused(here) else here.excuses:
                self.ledger = self.ledger.with_excuse(excuse)

    def excuse_self(self, *, leaving: bool) -> None:
        """Sign that the next game need not wait for us, unless too few people would be left.

        The last to sit out keeps their say, and so do the last two to leave a match unfinished. If only one
        person kept it, they could add any games overnight, and the others could not go on without them.
        """
        last, fewest = self.ledger.last(self.ledger.match), 2 if leaving and self.has_stake else 1
        others = self.ledger.needed(last) - {self._key} if last else ()
        if last and self.ledger.begun != self.stamp and len(others) >= fewest:
            signature = self._signer.sign("excuse", last.game_id)
            self.ledger = self.ledger.with_excuse(Excuse(self._key, last.game_id, signature))

    # The next game.

    def look_ahead(self, first_to: int | None) -> None:
        """Settle the next stamp. The opener chooses its match, and this ledger gives its number."""
        ledger, theirs = self.ledger, Stamp.read(self._opener.nonce) if self._opener else None
        chosen = [theirs.match] if theirs else [ledger.match] if ledger.results or ledger.begun else []
        stamps = (ledger.next_stamp(match, first_to) for match in (*chosen, self._new_serial()))
        self.stamp = next(filter(None, stamps))
        if self._opener and theirs and not self._opener.held:
            self._came_in_time = True
        self._other_match = self._find_other_match(theirs) if self._opener else None
        if self.stamp.match != ledger.match and self.stamp.match in ledger.matches and not self.asks_consent:
            self.ledger = replace(ledger, match=self.stamp.match)
        # A result that is on its way may settle the question.
        if not self.asks_consent or any(self.wanted()):
            self._asking_since_s = None
        elif self._asking_since_s is None:
            self._asking_since_s = self._now_s
        self.wait = self._wait()
        self.saw_all &= not (self.wait and self.wait.needed)

    def _find_other_match(self, theirs: Stamp | None) -> _OtherMatch | None:
        ledger, serial = self.ledger, self.stamp.match
        is_known = serial in (*ledger.matches, ledger.begun and ledger.begun.match)
        if theirs and theirs.match == serial and theirs.number > 1 and not (is_known or self._is_latecomer):
            return _OtherMatch(serial, "begun")
        return _OtherMatch(serial, "new") if self.has_stake and serial != ledger.match else None

    @property
    def asks_consent(self) -> bool:
        """Would the next game leave the user's match unfinished, or be in one that began without them?"""
        return self._other_match not in (None, self._agreed)

    @property
    def question(self) -> Literal["new", "begun"] | None:
        is_asked = self.asks_consent and self._asking_since_s is not None
        return self._other_match.kind if self._other_match and is_asked else None

    def consent(self, *, by_a_person: bool) -> None:
        """Agree to the opener's other match.

        Its games could be made up, so only a person who has had time to read the question may give up a stake
        for a match that has already begun.
        """
        if (other := self._other_match) is None:
            return
        was_asked = self._asking_since_s is not None and self._now_s - self._asking_since_s >= SEATS_SHOWN_S
        is_harmless = other.kind == "new" or not self.has_stake
        if was_asked if by_a_person else is_harmless:
            self._agreed = other

    def start_new_match(self) -> None:
        self.ledger = replace(self.ledger, match=self._new_serial())
        self.look_ahead(self.stamp.first_to)

    def allows(self, signers: Iterable[bytes]) -> bool:
        """May these play the next game? Nobody is dealt into two games with one stamp."""
        last = self.ledger.last(self.stamp.match)
        return self.ledger.begun != self.stamp and (last is None or self._has_quorum(last, set(signers)))

    def could_go_on_with(self, terms: Terms) -> bool:
        """Has this game most of the present match's people?"""
        return self.ledger.allows(self.ledger.last(self.ledger.match), _people_of(terms))

    def objection(self, terms: Terms) -> str | None:
        if Stamp.of(terms) != self.stamp:
            return "The proposed game was stamped as another than the next of this match"
        if not self.allows(_people_of(terms)):
            return "The proposed game lacked most of this match's people"
        return None

    # How things stand.

    def has(self, game_id: bytes) -> bool:
        """Is this game known to be over?"""
        return game_id in self._followed or game_id in self.ledger.results

    @property
    def has_majority(self) -> bool:
        """Is it certain that no other table has most of this evening's people?"""
        return bool(self._others) and self.ledger.has_majority({self._key, *self._others})

    @property
    def stakeholders(self) -> frozenset[bytes]:
        """Those for whom a seat is kept."""
        return self.ledger.stakeholders(self.stamp.match) if self.stamp.first_to else frozenset()

    def score(self, *, playing: bool) -> Score:
        """The score to show. A finished match's stays until the next match's first game, or a new goal."""
        latest = self.ledger.score(self.ledger.match)
        stays = latest.champion and latest.first_to == self.stamp.first_to and not playing
        return latest if stays or self.asks_consent else self.ledger.score(self.stamp.match)

    def differences(self) -> Iterator[Difference]:
        for (key, game), (result, at_s, evidence) in self._refused.items():
            rival = self.ledger.has_rival(result)
            lasts = self._now_s - at_s > DIFFERS_AFTER_S and not any(map(game.agrees_with, self.ledger.held))
            if self._is_listed(key, game) and result.match == self.ledger.match and (rival or lasts):
                yield Difference(result.number, self._others[key].name, rival, evidence)

    # Games that were missed.

    def wanted(self) -> Iterator[tuple[bytes, Held]]:
        """Who has which log that is worth fetching: it may count here, or it contradicts one that does."""
        matches = {self.ledger.match, self.stamp.match, *self.ledger.matches}
        for key, here in self._others.items():
            patient = sum((key, game) in self._refused for game in here.held) < MAX_REFUSED
            for game in itertools.filterfalse(self.is_answered, here.held):
                if (key, game) in self._refused:
                    is_wanted = self.accepts(self._refused[key, game].result)
                else:
                    is_current = game.match in {*matches, here.held[-1].match}
                    is_wanted = is_current and (patient or here is self._opener)
                if is_wanted:
                    yield key, game

    def is_answered(self, offered: Held) -> bool:
        """Does this game count here as it is offered, or more surely?"""
        own = self.ledger.by_short_id.get(offered.short_id)
        return own is not None and own.agrees_with(offered) and own.final >= offered.final

    def are_others_behind(self) -> bool:
        """Does someone lack a result of the latest match that this process could send?"""
        latest = {game.short_id for game in self.ledger.held if game.match == self.ledger.match}
        speakers = (here for here in self._others.values() if here.facts.release > 1)
        return any(latest.difference(game.short_id for game in here.held) for here in speakers)

    def accepts(self, result: GameResult) -> bool:
        """Would counting this verified result be right, and change anything?"""
        ledger, said, is_followed = self.ledger, Held.of(result), result.game_id in self._followed
        accounts = {key: here.held for key, here in self._others.items() if here.facts.release > 1}
        accounts |= {self._key: ledger.held} if ledger.results else {}
        if held := ledger.results.get(result.game_id):
            if held.final or (not result.final and (is_followed or Held.of(held).agrees_with(said))):
                return False
        elif is_followed and (self._opener or self.saw_all):
            accounts |= dict.fromkeys(result.people, (said,))
        elif not self._could_have_missed(result):
            return False
        invited = self._key in result.people or self._is_invited(result)
        if self._overtakes_our_game(result) or not (invited or ledger.results or self._is_latecomer):
            return False
        is_new = self._brought_nothing and not any(self._key in it.people for it in ledger.results.values())
        return ledger.accepts(result, accounts, invited=invited, is_new=is_new)

    def _could_have_missed(self, result: GameResult) -> bool:
        """Does the opener count it, and could it have been played unnoticed?"""
        opener, gaps = self._opener, self.ledger.score(result.match).missing
        if opener and opener.facts.release > 1 and not any(map(Held.of(result).agrees_with, opener.held)):
            return False
        return not self.saw_all or result.game_id in self.announced or result.number in gaps

    def _is_invited(self, result: GameResult) -> bool:
        """Has the user joined its match, by coming late, by looking on, or by agreeing to?"""
        if self._is_latecomer:
            latest = [game.match for game in self._opener.held[-1:]] if self._opener else None
            return latest is not None and result.match in (self.stamp.match, *latest)
        if result.game_id in self._followed:
            return not self.has_stake or (result.match == self.stamp.match and not self.asks_consent)
        return self._agreed == _OtherMatch(result.match, "begun")

    def _overtakes_our_game(self, result: GameResult) -> bool:
        """Whether this result, of a game without us, rivals or follows a game of ours that is unfinished."""
        if (begun := self.ledger.begun) is None or begun.match != result.match or self._key in result.people:
            return False
        return result.number >= begun.number and self.ledger.next_stamp(begun.match, begun.first_to) == begun

    def _is_listed(self, holder: bytes, game: Held) -> bool:
        return holder in self._others and game in self._others[holder].held

    @property
    def _is_latecomer(self) -> bool:
        return not (self.ledger.results or self.ledger.begun or self._came_in_time)

    @property
    def has_stake(self) -> bool:
        """Has the user played in the latest match, which has a goal and no champion?"""
        score, names = self.ledger.score(self.ledger.match), self.ledger.names(self.ledger.match)
        return bool(score.first_to and not score.champion) and self._key in names

    def _has_quorum(self, last: GameResult, keys: set[bytes]) -> bool:
        """Whether these may play after `last`.

        A guest who is new to the match trusts the opener on this, having missed any older release's goodbye.
        """
        is_new = self._key not in self.ledger.names(last.match)
        trusts = is_new and self._opener is not None and not self._opener.facts.waiting
        return (trusts and bool(keys & last.people)) or self.ledger.allows(last, keys)

    def _new_serial(self) -> int:
        """Both halves of a split table may start a match, so each table but the first skips ahead by its id.

        Release 2 always takes the next serial, and must be agreed with.
        """
        ledger, releases = self.ledger, [here.facts.release for here in self._others.values()]
        follows_on = self._table_id == ledger.origin or 2 in releases
        skip = 0 if follows_on else 1 + int.from_bytes(self._table_id) % SERIALS_APART
        first = max(ledger.match, *ledger.matches, 0) + bool(ledger.results or ledger.begun) + skip
        serials = (it % (MAX_SERIAL + 1) for it in itertools.count(first))
        return next(serial for serial in serials if serial not in ledger.matches)

    def _wait(self) -> Wait | None:
        ledger, last, here = self.ledger, self.ledger.last(self.stamp.match), {self._key, *self._others}
        if last and not self._has_quorum(last, here):
            away = sorted((ledger.needed(last) or last.stayers) - here)
            short = next((n for n in range(len(away)) if ledger.allows(last, {*here, *away[:n]})), len(away))
            return Wait(self.stamp.number, tuple(it.name for it in last.players if it.key in away), short)
        return Wait(self.stamp.number, (), 0) if ledger.begun == self.stamp else None


def _people_of(terms: Terms) -> set[bytes]:
    return {player.key for player in terms.players if not player.bot}
