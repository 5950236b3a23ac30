"""A verifier of logs that follows protocol.md alone: the file, records, steps, drops and conflicts.

It knows no game, so it does not check `state`, the legality of moves or the winners, and it takes a step for
complete when a later record names its head. It follows one branch: bundles, and drops that void a complete
step, are unsupported. It rejects every invalid entry, even one that a log keeps as evidence.
"""

from collections import Counter, namedtuple

from tests.second_verifier.basics import (
    H,
    Rejected,
    Unsupported,
    array,
    blob,
    check_signature,
    need,
    number,
    point,
    unpack,
)
from tests.second_verifier.tasks import FOR_ALL, SHARES, Table

HEADING = b"dealerless log 1\r\n\x1a\n\x89"
FIELDS = {"entry": 10, "back": 7, "refuse": 7, "vote": 9, "resign": 4}

Record = namedtuple("Record", "id kind drops seat rest")
Entry = namedtuple("Entry", "id drops seat ctx state task payload")


def frames(data):
    """The whole frames of a file, and whether it ends inside another."""
    need(data.startswith(HEADING), "wrong heading")
    need(len(data) <= 128 << 20, "the log is too long")
    found, at = [], len(HEADING)
    while at + 8 <= len(data):
        size, inverse = (int.from_bytes(data[i : i + 4], "big") for i in (at, at + 4))
        need(size ^ inverse == 0xFFFFFFFF and size <= 576 << 10, "bad frame length")
        if at + 8 + size > len(data):
            break
        found.append(data[at + 8 : at + 8 + size])
        at += 8 + size
    return found, at < len(data)


def verify(data):
    found, torn = frames(data)
    need(found, "no terms")
    chain = Chain(found[0])
    for frame in found[1:]:
        chain.accept(frame)
    chain.finish()
    chain.torn = torn
    return chain


def head_of(by_seat):
    return H("head", [by_seat[seat].id for seat in sorted(by_seat)])


def proposal_of(ballot):
    return [ballot.drops, *ballot.rest[:3]]


class Chain:
    def __init__(self, terms):
        self.counts = Counter()
        self.read_terms(terms)
        self.game_id = H("game", terms)
        self.table = Table(self.game_id, len(self.keys), self.counts)
        self.heads = []
        self.pending = {}
        self.seen = set()
        self.drops = 0
        self.gone = []
        self.ballots = []
        self.resigned, self.culprits = set(), set()
        self.torn = False

    @property
    def head(self):
        return self.heads[-1] if self.heads else self.game_id

    def read_terms(self, terms):
        tag, version, self.game, rules, house, first, players, table, time = array(unpack(terms), 9)
        need([tag, number(version), number(rules)] == ["terms", 1, 1], "unknown version")
        need(self.game in ("pokeruno", "dvorak"), "unknown game")
        need(type(house) is list and all(type(rule) is str for rule in house), "bad house rules")
        need(house == sorted(set(house)), "house rules are not sorted")
        need(type(players) is list and len(players) >= 2, "too few players")
        for player in players:
            key, name, nonce, bot = array(player, 4)
            point(key)
            blob(nonce, 32)
            need(type(name) is str and len(name) <= 24 and type(bot) is bool, "bad player")
        self.keys, self.names = [player[0] for player in players], [player[1] for player in players]
        need(len(set(self.keys)) == len(players), "two equal keys")
        if first is not None:
            number(first, len(players) - 1)
        blob(table, 16)
        number(time, 2**35)

    def signed(self, data):
        tag, body, signature = array(unpack(data), 3)
        need(tag == "signed" and len(data) <= 64 << 10, "not a signed record")
        fields = unpack(body)
        need(type(fields) is list and fields and type(fields[0]) is str, "bad body")
        need(len(fields) == FIELDS.get(fields[0]), "bad body")
        kind, game_id, drops, seat, *rest = fields
        check_signature(self.keys[number(seat, len(self.keys) - 1)], signature, "record", body)
        self.counts["signature"] += 1
        need(game_id == self.game_id, "a record of another game")
        record = Record(H("record", body), kind, number(drops, len(self.keys)), seat, rest)
        if kind == "entry":
            number(rest[0])
            need(type(rest[3]) is list and type(rest[4]) is str, "bad entry")
        elif kind != "resign":
            self.check_ballot(record)
        return record

    def check_ballot(self, ballot):
        serial, gone, leavers, *named = ballot.rest
        number(serial)
        for group in gone, leavers:
            need(type(group) is list, "bad proposal")
            for seat, ground in (array(item, 2) for item in group):
                number(seat, len(self.keys) - 1)
                need(ground in ("resigned", "cheated", "silent"), "unknown ground")
            need(group == sorted(group), "seats do not rise")
        out = [seat for seat, _ in gone + leavers]
        need(leavers and len(set(out)) == len(out), "bad proposal")
        need(ballot.seat not in out, "a ballot by no member")
        majority = len(self.keys) - len(out) > len(leavers)
        need(majority or all(ground != "silent" for _, ground in leavers), "no majority")
        if named:
            number(named[0])
            blob(named[1], 32)

    def refused_in(self, entry):
        refusals = [self.signed(data) for data in entry.rest[3]]
        need(all(refusal.kind == "refuse" for refusal in refusals), "not a refusal")
        return [proposal_of(refusal) for refusal in refusals]

    def accept(self, frame):
        value = unpack(frame)
        need(type(value) is list and value, "bad record")
        need(frame not in self.seen, "repeated record")
        self.seen.add(frame)
        if value[0] == "bundle":
            raise Unsupported("bundles")
        if value[0] == "conflict":
            self.conflict(*map(self.signed, array(value, 3)[1:]))
            return
        record = self.signed(frame)
        if record.kind == "entry":
            self.entry(record)
        elif record.kind == "resign":
            self.resigned.add(record.seat)
        else:
            self.ballot(record)

    def conflict(self, one, other):
        need(one.seat == other.seat and one.id < other.id, "bad conflict")
        one, other = sorted([one, other], key=lambda record: record.kind)
        match one.kind, other.kind:
            case "entry", "entry":
                clash = (one.drops, one.rest[0]) == (other.drops, other.rest[0])
            case ("vote" | "refuse", "vote"):
                clash = proposal_of(one) == proposal_of(other)
            case "entry", "vote":
                later = one.drops == other.drops and one.rest[0] > other.rest[3]
                clash = later and proposal_of(other) not in self.refused_in(one)
            case kinds:
                clash = kinds == ("resign", "resign")
        need(clash, "the records do not conflict")
        self.culprits.add(one.seat)
        self.counts["conflict"] += 1

    def reach(self, steps, head):
        """Complete the pending step if this is its head, and require the head to be the chain's."""
        if self.pending and head == head_of(self.pending):
            self.complete()
        if head != self.head and head in self.heads:
            raise Unsupported("a record that builds on an earlier step")
        need([steps, head] == [len(self.heads), self.head], "the chain is broken")

    def complete(self):
        entries = [self.pending[seat] for seat in sorted(self.pending)]
        self.table.apply(entries[0].task, entries)
        self.heads.append(head_of(self.pending))
        self.pending = {}
        self.counts["step"] += 1

    def entry(self, record):
        step, previous, state, _, task, payload = record.rest
        self.refused_in(record)
        self.reach(step, previous)
        need(record.drops == self.drops, "wrong number of drops")
        need(record.seat in self.table.seats and record.seat not in self.pending, "not a writer")
        need(all((e.state, e.task) == (state, task) for e in self.pending.values()), "writers disagree")
        ctx = [self.game_id, record.drops, step, previous, record.seat]
        self.pending[record.seat] = Entry(
            record.id, record.drops, record.seat, ctx, blob(state, 32), task, unpack(payload)
        )

    def ballot(self, record):
        proposal = proposal_of(record)
        drops, _, gone, leavers = proposal
        need(drops <= self.drops, "a ballot ahead of the log")
        self.ballots.append(record)
        if record.kind == "refuse":
            return
        grounds = {"cheated": self.culprits, "resigned": self.resigned}
        need(all(why == "silent" or seat in grounds[why] for seat, why in leavers), "no ground to drop")
        if record.kind != "vote" or drops < self.drops:
            return
        need(gone == self.gone, "wrong seats gone")
        need(record.rest[3] > 0, "a vote before step 0 is complete")
        self.reach(*record.rest[3:])
        cast = [ballot for ballot in self.ballots if proposal_of(ballot) == proposal]
        votes = {ballot.seat: ballot for ballot in cast if ballot.kind == "vote"}
        if len(votes) + len(leavers) < len(self.table.seats) or any(b.kind == "refuse" for b in cast):
            return
        if any(vote.rest[4] != self.head for vote in votes.values()):
            raise Unsupported("votes that name different logs")
        self.heads.append(head_of(votes))
        self.pending = {}
        self.drops += 1
        self.gone = sorted(gone + leavers)
        self.table.drop([seat for seat, _ in leavers])
        self.counts["drop"] += 1

    def finish(self):
        """Check the last step, whose head nothing names, unless it may still lack a writer."""
        if not self.pending:
            return
        task = next(iter(self.pending.values())).task
        if len(self.pending) == len(self.table.seats) or task not in FOR_ALL | SHARES:
            self.complete()
        elif task in SHARES:
            try:
                self.complete()
            except Rejected:
                self.counts["unchecked"] += len(self.pending)
        else:
            for entry in self.pending.values():
                self.table.checker(task)(entry)
