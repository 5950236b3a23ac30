"""Cards that players propose between games, and everyone's answers to them.

Theory of operation (docs/wire.md, "Proposing a card"). A proposal and an answer are facts, so each is signed
by the person whose word it is. A proposal names no author: that is whoever signed it. An answer names a hash
of the card as it will be printed and of what it replaces, so it cannot be counted for any other card.

Every process counts the answers for itself. The opener's count is special only in that the opener then puts
the card in the roster's variant. When that variant changes, each process checks that it is exactly the old
one with proposed cards added, and says who agreed from its own count. Only a card that its own user accepted
counts as shown to them. After any other change, `Consent` waits until they have read the whole variant.
"""

import secrets
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

from engine.amendment import amended, schema_of
from engine.variants.grammar import VariantError
from engine.variants.model import Section, Variant
from engine.variants.sentence import written
from p2p.errors import UserError
from p2p.hashing import digest
from p2p.lobby import older
from p2p.lobby.company import Company
from p2p.lobby.consent import Consent, stands_for
from p2p.lobby.model import Proposal, Standing
from p2p.lobby.notes import Present, Roster
from p2p.ratelimit import TokenBucket

ANSWERING_S = 120
MISSED_FOR_S = 20
"""Someone who drops out of sight keeps their say for this long, which outlasts a change of opener."""
IN_TRANSIT_S = 3
"""The last answer may arrive later than the roster that it brought about."""
RATE = (0.2, 8)
"""Proposals a second from each person, and their burst. A sender keeps to half of it."""
NONCE_BYTES = 16
MAX_ANSWERS = 24


class _Person(NamedTuple):
    name: str
    seen_s: float
    is_asked: bool


@dataclass
class _Count:
    """One proposal, as this process has followed it."""

    id: bytes
    section: Section
    """As it was proposed, with its author's name."""
    card: Section
    replaces: Section
    author: str = ""
    fact: object = None
    until_s: float = 0
    standing: Standing = Standing.OPEN
    answers: dict[bytes, tuple[str, bool]] = field(default_factory=dict)
    awaited: dict[bytes, str] = field(default_factory=dict)

    def names(self, *, agreeing: bool) -> tuple[str, ...]:
        return tuple(name for name, agrees in self.answers.values() if agrees == agreeing)

    @property
    def is_unanimous(self) -> bool:
        return not (self.awaited or self.names(agreeing=False))


class Proposals:
    """Each person has at most one. Requests that cannot be met raise UserError, which says why."""

    def __init__(self, key: bytes, consent: Consent) -> None:
        self._key, self._consent = key, consent
        self._own: tuple[object, ...] = ()
        self._answers: dict[bytes, bool] = {}
        self._counts: dict[bytes, _Count] = {}
        """By their authors' keys."""
        self._opened: set[bytes] = set()
        """No proposal opens twice, or its author could use the answers to it again."""
        self._read: dict[bytes, object] = {}
        self._people: dict[bytes, _Person] = {}
        self._buckets = defaultdict[bytes, TokenBucket](lambda: TokenBucket(*RATE))
        self._own_bucket = TokenBucket(RATE[0] / 2, RATE[1] / 2)
        self._variant: Variant | None = None
        self._obstacle, self._now_s, self._someone_writes = "", 0.0, False
        self.set_aside: dict[str, Variant] = {}
        """By game: the variant that the table had when it turned to another game."""

    @property
    def facts(self) -> dict[str, Any]:
        return {"proposal": self._own, "answers": tuple(self._answers.items())[-MAX_ANSWERS:]}

    def propose(self, section: Section, roster: Roster | None, now_s: float) -> None:
        """It takes the place of the user's last proposal, and counts as their own acceptance."""
        if roster is None or (me := roster.member(self._key)) is None:
            raise UserError("You need a seat to propose a card.")
        if roster.playing or self._obstacle:
            raise UserError("Not until this game is over." if roster.playing else self._obstacle)
        fact = secrets.token_bytes(NONCE_BYTES), section.name, section.title, written(section.sentences)
        try:
            count = _count_of(self._key, me.name, fact, roster.settings.variant)
        except VariantError as error:
            raise UserError(str(error)) from None
        if not self._own_bucket.allows(now_s):
            raise UserError("That is too many proposals at once. Wait ten seconds, and propose it again.")
        self._own, self._answers[count.id] = fact, True

    def withdraw(self) -> None:
        self._own = ()

    def give_up(self) -> None:
        """The user wants to play, and so will not amend a card that was refused."""
        own = self._counts.get(self._key)
        if own and own.standing is Standing.REFUSED and own.fact == self._own:
            self.withdraw()

    def answer(self, proposal: bytes, *, agrees: bool) -> None:
        if not any(it.id == proposal and it.standing is Standing.OPEN for it in self._counts.values()):
            raise UserError("That proposal is no longer open.")
        self._answers.setdefault(proposal, agrees)

    def update(self, roster: Roster, company: Company, now_s: float) -> None:
        present = company.present
        self._now_s, seated = now_s, {it.key: present[it.key] for it in roster.people if it.key in present}
        self._obstacle = older.must_update_for_cards(seated.values())
        self._someone_writes = any(here.facts.writing for here in seated.values())
        self._call_the_roll(roster, seated, company)
        if not roster.playing:  # A proposal may come together with the roster that has taken it in.
            self._hear_all(seated)
        self._follow_variant(roster.settings.variant)
        if roster.playing:
            self._own, self._answers, self._counts, self._opened, self._read = (), {}, {}, set(), {}
            return
        self._hear_all(seated)
        for key, count in self._counts.items():
            if count.standing in (Standing.OPEN, Standing.REFUSED, Standing.ENTERED):
                self._tally(count, seated)
                gone = key not in self._people or (key in seated and seated[key].facts.proposal != count.fact)
                count.standing = self._standing_of(count, is_withdrawn=gone)
        if (own := self._counts.get(self._key)) and own.standing in (Standing.REFUSED, Standing.LAPSED):
            self._answers.pop(own.id, None)  # Withdraw our own acceptance, so that no latecomer is asked.

    def agreed_variant(self) -> Variant | None:
        """For the opener: the table's variant with a card that everyone has now accepted."""
        if self._variant is None or self._obstacle:
            return None
        for count in self._counts.values():
            if count.standing is Standing.OPEN and count.is_unanimous:
                try:
                    return amended(self._variant, count.section)
                except VariantError:  # Other cards have filled the variant meanwhile.
                    count.standing = Standing.OVERTAKEN
        return None

    @property
    def are_pending(self) -> bool:
        """Is a card being written or decided, or may its author be about to amend it?"""
        live = (Standing.OPEN, Standing.REFUSED)
        return self._someone_writes or any(it.standing in live for it in self._counts.values())

    def view(self) -> tuple[Proposal, ...]:
        return tuple(
            Proposal(
                it.id,
                it.author,
                it.card,
                it.replaces,
                it.standing,
                agreed=it.names(agreeing=True),
                refused=it.names(agreeing=False),
                awaited=tuple(it.awaited.values()),
                mine=key == self._key,
                asks_me=it.standing is Standing.OPEN and self._key in it.awaited,
                left_s=round(it.until_s - self._now_s) if it.standing is Standing.OPEN else 0,
                obstacle=self._obstacle,
            )
            for key, it in self._counts.items()
        )

    def _call_the_roll(self, roster: Roster, seated: Present, company: Company) -> None:
        for member in roster.people:
            if here := seated.get(member.key):
                away = here.facts.stand_in or here.facts.unattended or here.facts.sitting_out
                self._people[member.key] = _Person(member.name, self._now_s, not away)
        for key, person in list(self._people.items()):
            has_left = key not in seated and (last_word := company.last_word(key)) and last_word.leaving
            if has_left or self._now_s - person.seen_s >= MISSED_FOR_S:
                del self._people[key]

    def _hear_all(self, seated: Present) -> None:
        for key, here in seated.items():
            # The opener gives out the names, and must not sign a card with another.
            if self._variant and stands_for(self._people[key].name, here.name):
                self._hear(key, here.facts.proposal, here.facts.answers, self._variant)

    def _hear(self, key: bytes, fact: tuple[object, ...], answers: tuple[object, ...], now: Variant) -> None:
        """Open a person's proposal if it is new and sound, and is the card that they themselves accept."""
        is_counted = key in self._counts and self._counts[key].fact == fact
        if (
            not fact
            or is_counted
            or self._read.get(key) == (fact, now)
            or not self._buckets[key].allows(self._now_s)
        ):
            return
        self._read[key], name = (fact, now), self._people[key].name
        with suppress(VariantError):
            count = _count_of(key, name, fact, now)
            if count.id not in self._opened and (count.id, True) in answers:
                self._opened.add(count.id)
                self._counts.pop(key, None)  # They are kept in the order in which they came.
                self._counts[key] = replace(count, author=name, fact=fact, until_s=self._now_s + ANSWERING_S)

    def _tally(self, count: _Count, seated: Present) -> None:
        """A person's first answer stands, even if they leave."""
        for key, here in seated.items():
            for agrees in (False, True):
                if (count.id, agrees) in here.facts.answers:
                    count.answers.setdefault(key, (self._people[key].name, agrees))
        unheard = ((key, it) for key, it in self._people.items() if key not in count.answers)
        count.awaited = {key: it.name for key, it in unheard if it.is_asked}

    def _standing_of(self, count: _Count, *, is_withdrawn: bool) -> Standing:
        is_late = self._now_s >= count.until_s
        if count.standing is Standing.ENTERED:
            if count.is_unanimous:
                return Standing.AGREED
            return Standing.IMPOSED if is_late else Standing.ENTERED
        if is_withdrawn:
            return Standing.WITHDRAWN
        if count.names(agreeing=False):
            return Standing.REFUSED
        return Standing.LAPSED if is_late else Standing.OPEN

    def _follow_variant(self, now: Variant) -> None:
        before, self._variant = self._variant, now
        if before is None or before == now:
            return
        if before.game != now.game and before.rewritten:
            self.set_aside[before.game] = before
        self.set_aside.pop(now.game, None)
        counts = [it for it in self._counts.values() if not it.standing.is_in]
        moved = [it for it in counts if now.game != before.game or _section(now, it) != it.replaces]
        # Two people may have proposed the very same card. Then it was the one that the user accepted.
        moved.sort(key=lambda it: self._answers.get(it.id, False))
        entered = {
            it.card.name: it
            for it in moved
            if now.game == before.game and (_section(before, it), _section(now, it)) == (it.replaces, it.card)
        }
        for count in moved:
            if count.standing in (Standing.OPEN, Standing.REFUSED):
                count.standing = Standing.OVERTAKEN
        with suppress(VariantError):
            if reduce(amended, (it.section for it in entered.values()), before) == now:
                for count in entered.values():
                    count.standing, count.until_s = Standing.ENTERED, self._now_s + IN_TRANSIT_S
                accepted = all(self._answers.get(it.id) for it in entered.values())
                if accepted and not self._consent.must_read(before):
                    self._consent.known.add(now)


def _section(variant: Variant, count: _Count) -> Section | None:
    schema = schema_of(variant)
    return schema.section(variant, count.card.name) if count.card.name in schema.names.values else None


def _count_of(author: bytes, by: str, fact: tuple[object, ...], variant: Variant) -> _Count:
    """Raises VariantError unless the fact is a proposal that would change this variant."""
    match fact:
        case (bytes(nonce), str(name), str(title), str(text)) if len(nonce) == NONCE_BYTES:
            schema = schema_of(variant)
            section = Section(name, title, by, schema.grammar.read(text, advise=False))
            card, replaces = schema.section(amended(variant, section), name), schema.section(variant, name)
            printed = [(it.name, it.title, it.by, written(it.sentences)) for it in (card, replaces)]
            return _Count(digest("card", author, nonce, variant.game, printed), section, card, replaces)
    raise VariantError("It is not a proposal.")
