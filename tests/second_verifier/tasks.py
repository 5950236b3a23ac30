"""Payloads: section 7 of protocol.md, and the rebuilding of section 8.

The rules of the games say who reads a dealt card and where a passed one goes. Here each possibility is tried
until the proofs hold. Cards that are taken or shed leave no record, so a hand is known only up to its cards
in the open; a proof that depends on those is counted as "unchecked" when they cannot be told.
"""

from itertools import permutations

from tests.second_verifier.basics import (
    D,
    G,
    H,
    M,
    Rejected,
    add,
    array,
    blob,
    flatten,
    mul,
    need,
    pile,
    point,
    points,
    sub,
    total,
)
from tests.second_verifier.proofs import (
    check_shuffle,
    faces_holds,
    firsts,
    multiples_holds,
    rekey_holds,
    secret_key,
    shuffled,
)

FOR_ALL = {"agree", "commit", "reveal", "acknowledge", "open", "rebuild-copy", "rebuild-tag", "turn-up"}
SHARES = {"deal", "turn-up", "search", "rebuild-tag"}
IN_TURN = {"shuffle", "rebuild-shuffle", "rebuild-blind"}


def hidden(cards):
    return [card for card in cards if card[0] != G]


def open_faces(cards, key):
    """The numbers of cards that must all be in the open under the key."""
    known = {(G, add(M(face), key)): face for face in range(54)}
    need(all(card in known for card in cards), "a card is not in the open")
    faces = [known[card] for card in cards]
    need(len(set(faces)) == len(faces), "a card is in a pile twice")
    return faces


def need_rising(cards, key):
    faces = open_faces(cards, key)
    need(faces == sorted(faces), "the unseen cards do not rise")


def dealing_orders(counts):
    """Readers for the top cards, with the seats in any order: in blocks, or one card at a time."""
    for seats in permutations(seat for seat in counts if counts[seat] > 0):
        yield [seat for seat in seats for _ in range(counts[seat])]
        yield [seat for lap in range(max(counts.values())) for seat in seats if lap < counts[seat]]


class Table:
    """The keys and piles, as the complete steps leave them."""

    def __init__(self, game_id, players, counts):
        self.game_id = game_id
        self.counts = counts
        self.seats = list(range(players))
        self.commits, self.keys, self.coins = {}, {}, {}
        self.deck = []
        self.hands = {seat: [] for seat in self.seats}
        self.shuffles = {seat: [] for seat in self.seats}
        self.offer = None
        self.tagging = []
        self.round = []
        self.opened = []

    @property
    def joint_key(self):
        return total(self.keys[seat] for seat in self.seats)

    def drop(self, leavers):
        self.seats = [seat for seat in self.seats if seat not in leavers]
        self.offer, self.round = None, []

    def apply(self, task, entries):
        """Check one complete step, whose entries are in seat order."""
        writers = [entry.seat for entry in entries]
        need(self.keys or task in ("agree", "commit", "reveal", "acknowledge", "open"), "no keys yet")
        if task in IN_TURN:
            self.round = self.round or [(task, seat) for seat in self.seats]
        if self.round:
            need([(task, seat) for seat in writers] == [self.round.pop(0)], "out of turn")
        if task in FOR_ALL:
            need(writers == self.seats, f"a seat is missing from {task}")
        elif task not in SHARES:
            need(len(writers) == 1, f"{task} has one writer")
        check = self.checker(task)
        if task in SHARES:
            check(entries)
        else:
            for entry in entries:
                check(entry)

    def checker(self, task):
        check = getattr(self, "on_" + task.replace("-", "_"), None)
        need(check and "_" not in task, "unknown task")
        return check

    def proved(self, holds, kind):
        need(holds, f"false {kind} proof")
        self.counts[kind] += 1

    def shuffle(self, entry, key, proof, kind):
        before, after = check_shuffle(entry.ctx, key, proof)
        self.counts[kind + " shuffle"] += 1
        if kind != "denial":
            self.shuffles[entry.seat].append((entry.ctx, key, before, list(after)))
        return before, after

    def shuffle_hand(self, entry, proof):
        key = self.keys[entry.seat]
        before, after = self.shuffle(entry, key, proof, "hand")
        need(hidden(before) == hidden(self.hands[entry.seat]), "the shuffle is not of the hand")
        open_faces([card for card in before if card[0] == G], key)
        self.hands[entry.seat] = after
        return after

    def on_agree(self, entry):
        need(entry.payload is None, "the payload must be nil")

    on_acknowledge = on_agree

    def on_commit(self, entry):
        seal, commitment = array(entry.payload, 2)
        self.commits[entry.seat] = blob(seal, 32), blob(commitment, 32), entry.drops

    def on_reveal(self, entry):
        key, coin, proof = array(entry.payload, 3)
        need(entry.seat in self.commits, "nothing to reveal")
        expected = H("commitment", self.game_id, entry.drops, entry.seat, point(key), blob(coin, 32))
        need(self.commits[entry.seat][1] == expected, "the reveal does not match its commitment")
        self.counts["commitment"] += 1
        self.proved(multiples_holds(entry.ctx, "key", key, [], [], proof), "key")
        self.keys[entry.seat], self.coins[entry.seat] = key, coin

    def on_shuffle(self, entry):
        before, after = self.shuffle(entry, self.joint_key, entry.payload, "deck")
        added = before[len(self.deck) :]
        need(before[: len(self.deck)] == self.deck, "the shuffle is not of the deck")
        need(not added or entry.seat == self.seats[0], "cards were added within a round")
        open_faces(added, self.joint_key)
        self.deck = after

    def shares(self, entries, cards, readings):
        """Find readers for which the proofs hold, and pair each with its card less the shares."""
        given = {entry.seat: points(array(entry.payload, 2)[0]) for entry in entries}

        def holds(entry, readers):
            bases = [a for a, reader in zip(firsts(cards), readers, strict=True) if reader != entry.seat]
            key = self.keys[entry.seat]
            return multiples_holds(entry.ctx, "share", key, bases, given[entry.seat], entry.payload[1])

        for readers in readings:
            writers = [seat for seat in self.seats if any(reader != seat for reader in readers)]
            if len(readers) == len(cards) and writers == list(given):
                if not all(holds(entry, readers) for entry in entries):
                    continue
                self.counts["share"] += len(entries)
                return [
                    (reader, (a, sub(b, total(given[seat].pop(0) for seat in given if seat != reader))))
                    for reader, (a, b) in zip(readers, cards, strict=True)
                ]
        raise Rejected("false share proof")

    def on_deal(self, entries):
        given = {entry.seat: len(blob(array(entry.payload, 2)[0])) // 32 for entry in entries}
        n = sum(given.values()) // max(len(self.seats) - 1, 1)
        readings = dealing_orders({seat: n - given.get(seat, 0) for seat in self.seats})
        for reader, card in self.shares(entries, self.deck[:n], readings):
            self.hands[reader].append(card)
        self.deck = self.deck[n:]

    def on_turn_up(self, entries):
        n = len(blob(array(entries[0].payload, 2)[0])) // 32
        turned = {b for _, (_, b) in self.shares(entries, self.deck[:n], [[None] * n])}
        need(len(turned & {M(face) for face in range(54)}) == n, "what was turned up is no card")
        self.deck = self.deck[n:]

    def on_search(self, entries):
        read = self.shares(entries, self.deck, ([seat] * len(self.deck) for seat in self.seats))
        self.offer = read[0][0], [card for _, card in read], None

    def on_show(self, entry):
        shuffle, faces, proof = array(entry.payload, 3)
        key = self.keys[entry.seat]
        self.proved(faces_holds(entry.ctx, key, self.shuffle_hand(entry, shuffle), faces, proof), "face")
        self.hands[entry.seat] = [(G, add(M(face), key)) for face in sorted(faces)]

    def rekeyed_to(self, entry, before, after, proof):
        """The seat to whose key the cards went, or None for the joint key."""
        for seat in [*self.seats, None]:
            new_key = self.joint_key if seat is None else self.keys[seat]
            if rekey_holds(entry.ctx, self.keys[entry.seat], new_key, before, after, proof):
                self.counts["rekey"] += 1
                return seat
        raise Rejected("false rekey proof")

    def on_lend(self, entry):
        shuffle, copies, proof = array(entry.payload, 3)
        copies = pile(copies)
        chooser = self.rekeyed_to(entry, self.shuffle_hand(entry, shuffle), copies, proof)
        self.offer = chooser, copies, entry.seat

    def on_move(self, entry):
        kind, args, places, cards, shuffle, proof = array(entry.payload, 6)
        need(type(kind) is str and len(kind) <= 64, "bad kind of move")
        need(type(args) is list and len(args) <= 32, "bad arguments")
        need(all(type(arg) in (int, str) for arg in args), "bad argument")
        offer, self.offer = self.offer, None
        if not blob(places):
            need(cards == b"" and (shuffle is not None or proof == b""), "a move without places has cards")
            if shuffle is not None:
                self.deny(entry, shuffle, proof)
            return
        if shuffle is not None:
            offer = entry.seat, self.shuffle_hand(entry, shuffle), entry.seat
        need(offer and offer[0] == entry.seat, "nothing to choose from")
        _, view, owner = offer
        need(len(set(places)) == len(places) and max(places) < len(view), "bad places")
        chosen = [view[place] for place in places]
        source = self.source(owner)
        source[:] = [card for place, card in enumerate(source) if place not in places]
        if len(blob(cards)) == len(places):
            self.proved(faces_holds(entry.ctx, self.keys[entry.seat], chosen, cards, proof), "face")
        else:
            passed = pile(cards)
            self.source(self.rekeyed_to(entry, chosen, passed, proof)).extend(passed)

    def source(self, owner):
        return self.deck if owner is None else self.hands[owner]

    def deny(self, entry, shuffle, proof):
        key, hand = self.keys[entry.seat], self.hands[entry.seat]
        before, after = self.shuffle(entry, key, shuffle, "denial")
        need_rising(before, key)
        gaps = [(sub(a, a2), sub(b, b2)) for (a, b), (a2, b2) in zip(hand, after, strict=False)]
        flat = flatten(gaps)
        if multiples_holds(entry.ctx, "within", key, flat[::2], flat[1::2], proof):
            self.counts["within"] += 1
        else:
            # Nothing here tells the size of the hand, so it may hold cards taken in the open.
            self.counts["unchecked"] += 1

    def on_rebuild_shuffle(self, entry):
        before, after = self.shuffle(entry, self.joint_key, entry.payload, "deck")
        if entry.seat == self.seats[0]:
            need_rising(before, self.joint_key)
        else:
            need(before == self.deck, "the shuffle is not of the last one's outcome")
        self.deck, self.tagging = after, list(after)

    def on_rebuild_copy(self, entry):
        copies, proof = array(entry.payload, 2)
        copies, hand = pile(copies), self.hands[entry.seat]
        if rekey_holds(entry.ctx, self.keys[entry.seat], self.joint_key, hand, copies, proof):
            self.counts["rekey"] += 1
        else:
            need(len(copies) > len(hidden(hand)), "false rekey proof")
            self.counts["unchecked"] += 1
        self.tagging += copies

    def on_rebuild_blind(self, entry):
        key, blinded, proof = array(entry.payload, 3)
        before, self.tagging = flatten(self.tagging), pile(blinded)
        holds = multiples_holds(entry.ctx, "blind", point(key), before, flatten(self.tagging), proof)
        self.proved(holds, "blind")

    def on_rebuild_tag(self, entries):
        tags = [b for _, (_, b) in self.shares(entries, self.tagging, [[None] * len(self.tagging)])]
        own, held = tags[: len(self.deck)], tags[len(self.deck) :]
        need(len(set(held) & set(own)) == len(held), "a copy is not of an unseen card")
        self.deck = [card for card, tag in zip(self.deck, own, strict=True) if tag not in held]

    def on_open(self, entry):
        seat, seed = entry.seat, entry.payload
        if seed is None:
            return
        need(seat in self.keys, "nothing to open")
        seal, _, drops = self.commits[seat]
        need(H("seal", self.game_id, seat, blob(seed, 32)) == seal, "the seed does not give the seal")
        key = mul(secret_key(seed, self.game_id, drops), G)
        need(key == self.keys[seat], "the seed does not give the key")
        need(D(seed, "coin", self.game_id, drops)[:32] == self.coins[seat], "the seed does not give the coin")
        for ctx, key, before, after in self.shuffles[seat]:
            need(shuffled(seed, ctx, key, before) == after, "the seed does not give a shuffle")
            self.counts["recomputed shuffle"] += 1
        self.counts["opening"] += 1
        self.opened.append(seat)
