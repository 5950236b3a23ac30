"""A catalogue of cheats. Each plays a real game for a while, and then correctly signs a dishonest record.

A cheat returns the sitting and the records; their author is the culprit. The tricks that take several seats,
or leave no culprit, are in tests/support/scenes.py.
"""

from dataclasses import replace
from functools import partial
from unittest import mock

from engine.cards import ALL_CARDS
from engine.game import DECK, Move
from engine.pokeruno.board import playable
from p2p import wire
from p2p.deck import ceremony, hands, shuffle
from p2p.deck.cipher import Cipher, card_point, decrypt, in_the_open, pile_of, points_of, remask, write_pile
from p2p.deck.group import BASE, IDENTITY, ORDER, add, each, mul, sub
from p2p.deck.linear import Multiples, Rekeyed, rekey
from p2p.log.proposal import Proposal
from tests.support.points import bad_points, part, with_part
from tests.support.sitting import Sitting

CATALOGUE = {}
NEED_THE_CURVE = set()


def cheat(reason, *variants, curve=False):
    """Takes what `verify` should say and the cheat's variants, or a mapping from each variant to that."""
    reasons = reason if isinstance(reason, dict) else dict.fromkeys(variants or [None], reason)

    def register(make):
        for variant, expected in reasons.items():
            name = make.__name__ + (f" ({variant})" if variant else "")
            CATALOGUE[name] = partial(make, variant) if variant else make, expected
            if curve:
                NEED_THE_CURVE.add(name)

    return register


def at(task, game="pokeruno"):
    sitting = Sitting(game, 3).until(task)
    return sitting, sitting.due[0]


def found(test, game, eager=lambda move: False):
    """The first position that passes a test, in games whose players prefer the moves that lead there."""
    for seed in range(40):
        sitting = Sitting(game, 3, seed)
        usual = sitting.pick
        sitting.pick = lambda view, usual=usual: next(filter(eager, view.moves()), None) or usual(view)
        if not sitting.until(lambda s: s.tip.ending or test(s)).tip.ending:
            return sitting, sitting.due[0]
    raise AssertionError("no game reaches that position")


def asked(ask):
    return lambda sitting: sitting.tip.task.name == "move" and sitting.tip.task.choose.ask == ask


def action(rank):
    return lambda move: move.kind == "action" and move.cards[0] // 4 == "23456789TJQKA".index(rank)


def signed(sitting, seat, payload, **changes):
    return sitting, [sitting.entry(seat, payload, **changes)]


def changed(payload, index, value):
    return (*payload[:index], value, *payload[index + 1 :])


def forged_shuffle(me, key, before, tamper):
    """The honest prover's best attempt at a shuffle whose output was tampered with."""
    how = shuffle.witness(me.at, me.seed, key, before)
    after = tuple(tamper(list(shuffle.mix(key, before, how))))
    return after, shuffle.prove(shuffle.Shuffled(me.at, key, before, after), me.seed, how)


@cheat("does not prove that the cards are the same", "duplicate", "replace")
def card_changed_in_a_shuffle(how):
    sitting, seat = at("shuffle")
    key, pile = sitting.tip.state.joint_key, sitting.tip.task.pile
    stranger = in_the_open(sitting.tip.state.game_state.board[:1], key)[0]

    def tamper(after):
        return [remask(after[1] if how == "duplicate" else stranger, key, 5), *after[1:]]

    return signed(sitting, seat, forged_shuffle(sitting.prover(seat), key, pile, tamper)[1])


@cheat("another pile|should be", "from the input", "from the output")
def card_dropped_in_a_shuffle(where):
    sitting, seat = at("shuffle")
    pile = sitting.tip.task.pile
    payload = shuffle.make(sitting.prover(seat), sitting.tip.state.joint_key, pile[1:])[1]
    return signed(sitting, seat, payload if "input" in where else changed(payload, 0, write_pile(pile)))


@cheat("another pile")
def shuffle_that_misstates_its_input():
    sitting, seat = at("shuffle")
    return signed(sitting, seat, changed(sitting.payload(seat), 0, write_pile(sitting.tip.task.pile[::-1])))


def committed_to(key_of):
    """The last seat commits to a key of its own choosing."""
    sitting, seat = Sitting("pokeruno", 3).until("commit"), 2
    key, coin = key_of(sitting), bytes(32)
    sitting.keep(sitting.entry(seat, (bytes(32), ceremony._commitment(sitting.tip.context(seat), key, coin))))
    me = sitting.until("reveal").prover(seat)
    return signed(sitting, seat, (key, coin, Multiples("key", key, (), ()).prove(me, me.secret)))


@cheat("does not prove that it knows")
def rogue_key():
    """With this share, the joint key would be one whose secret the cheat knows."""
    return committed_to(lambda s: sub(mul(7, BASE), mul(s.prover(0).secret + s.prover(1).secret, BASE)))


@cheat("outside the group", *bad_points(), curve=True)
def bad_point_for_a_key(kind):
    return committed_to(lambda sitting: bad_points(mul(sitting.prover(2).secret, BASE))[kind])


@cheat("not the ones that it committed to")
def copied_commitment():
    sitting = Sitting("pokeruno", 3).until("commit")
    sitting.keep(sitting.entry(2, sitting.payload(0)))
    sitting.until("reveal")
    # Even with the other seat's secret, and so a good proof of possession.
    return signed(
        sitting, 2, sitting.tip.task.write(replace(sitting.prover(0), at=sitting.tip.context(2)), None)
    )


@cheat("not the ones that it committed to", "key", "coin")
def reveal_that_differs(which):
    sitting, seat = at("reveal")
    key, coin, proof = sitting.payload(seat)
    if which == "coin":
        return signed(sitting, seat, (key, bytes(32), proof))
    key = mul(7, BASE)
    return signed(sitting, seat, (key, coin, Multiples("key", key, (), ()).prove(sitting.prover(seat), 7)))


@cheat("outside the group", "identity", "plus order two", "beyond the field", curve=True)
def bad_point_in_a_shuffle(kind):
    sitting, seat = at("shuffle")
    payload = sitting.payload(seat)
    return signed(
        sitting, seat, changed(payload, 1, with_part(payload[1], 3, bad_points(part(payload[1], 3))[kind]))
    )


@cheat("outside the group", "identity", "plus order four", curve=True)
def bad_point_for_a_share(kind):
    sitting, seat = at("deal")
    shares, proof = sitting.payload(seat)
    return signed(sitting, seat, (with_part(shares, 0, bad_points(part(shares, 0))[kind]), proof))


@cheat("not reduced")
def unreduced_scalar():
    sitting, seat = at("deal")
    shares, proof = sitting.payload(seat)
    response = (int.from_bytes(part(proof, 1), "little") + ORDER).to_bytes(32, "little")
    return signed(sitting, seat, (shares, with_part(proof, 1, response)))


@cheat("not canonical")
def payload_in_a_longer_encoding():
    sitting, seat = at("commit")
    return signed(sitting, seat, None, encoded=b"\xdc\x00\x02" + wire.pack(sitting.payload(seat))[1:])


@cheat("should be empty", "agree", "acknowledge")
def payload_where_none_belongs(task):
    return signed(*at(task), b"x")


def shares_of(sitting, seat, ciphers, error=IDENTITY):
    me = sitting.prover(seat)
    shares = [mul(me.secret, cipher.a) for cipher in ciphers]
    shares[0] = add(shares[0], error)
    claim = Multiples("share", sitting.tip.state.keys[seat], [cipher.a for cipher in ciphers], shares)
    return b"".join(shares), claim.prove(me, me.secret)


def owed(sitting, seat):
    return [sitting.tip.task.pile[place] for place in sitting.tip.task._due(seat)]


@cheat("shares are not proved")
def false_share():
    """It would turn one card into another."""
    sitting, seat = at("deal")
    return signed(
        sitting, seat, shares_of(sitting, seat, owed(sitting, seat), sub(card_point(0), card_point(1)))
    )


@cheat("shares are not proved")
def shares_of_other_cards():
    sitting, seat = at("deal")
    return signed(
        sitting, seat, shares_of(sitting, seat, sitting.tip.state.deck[-len(owed(sitting, seat)) :])
    )


@cheat("calls for 'move'")
def share_not_due():
    """Nothing in the protocol asks for shares, so the nearest a cheat can come is to start a deal itself."""
    sitting, seat = at("move")
    return signed(sitting, seat, shares_of(sitting, seat, sitting.tip.state.deck[:1]), task="deal")


def false_play(sitting, seat, move, faces):
    """A move whose places hold `faces`, whatever it names."""
    me, key, task = sitting.prover(seat), sitting.tip.state.keys[seat], sitting.tip.task
    pile, shuffled = shuffle.make(me, key, task.shown) if task.choose.source == seat else (task.shown, None)
    places = bytes(map(decrypt(pile, me.secret).index, faces))
    proof = hands.faces(key, tuple(pile[place] for place in places), move.cards).prove(me, me.secret)
    return move.kind, move.args, places, bytes(move.cards), shuffled, proof


def plays_with(sitting, cards, count=1):
    moves = sitting.terms.rules.moves(sitting.tip.state.game_state, tuple(sorted(cards)))
    return next(move for move in moves if len(move.cards) == count)


@cheat("names a card that is not there")
def card_not_held():
    sitting, seat = at("move")
    move = plays_with(sitting, sitting.deck()[:8])
    return signed(sitting, seat, false_play(sitting, seat, move, sitting.view(seat).hand[:1]))


@cheat("does not prove that the cards are the same")
def card_slipped_into_a_hand():
    sitting, seat = at("move")
    me, key, move = (
        sitting.prover(seat),
        sitting.tip.state.keys[seat],
        plays_with(sitting, sitting.deck()[:8]),
    )
    slipped = remask(in_the_open(move.cards, key)[0], key, 5)
    _, shuffled = forged_shuffle(me, key, sitting.tip.task.shown, lambda after: [slipped, *after[1:]])
    proof = hands.faces(key, (slipped,), move.cards).prove(me, me.secret)
    return signed(sitting, seat, (move.kind, move.args, b"\0", bytes(move.cards), shuffled, proof))


@cheat("twice|does not exist", "place twice", "no such place", "no such card")
def impossible_cards(how):
    sitting, seat = at("move")
    payload = sitting.payload(seat, plays_with(sitting, sitting.view(seat).hand, 2))
    index, value = {
        "place twice": (2, b"\0\0"),
        "no such place": (2, b"\0\x30"),
        "no such card": (3, b"\0\x36"),
    }[how]
    return signed(sitting, seat, changed(payload, index, value))


@cheat("its move is illegal", "mismatch", "false claim", "pass")
def illegal_move(how):
    sitting, seat = at("move")
    view = sitting.view(seat)
    plays = [Move("play", (card,), (pile, "high-card")) for card in view.hand for pile in range(5)]
    move = {
        "mismatch": next(
            move for move in plays if move.cards[0] not in playable((view.state.board[move.args[0]],))
        ),
        "false claim": (legal := plays_with(sitting, view.hand))._replace(
            args=(legal.args[0], "straight-flush")
        ),
        "pass": Move("skip"),
    }[how]
    return signed(sitting, seat, sitting.payload(seat, move))


@cheat("numbers or words")
def move_with_a_boolean_for_a_pile():
    sitting, seat = at("move")
    return signed(sitting, seat, changed(sitting.payload(seat), 1, (True, "pair")))


@cheat("out of turn")
def out_of_turn():
    sitting, seat = at("move")
    other = (seat + 1) % 3
    return signed(sitting, other, sitting.payload(seat))


@cheat("out of turn")
def entry_after_the_openings():
    return signed(Sitting("pokeruno", 3).finish(), 1, None)


@cheat("position does not fit", "step", "drops")
def false_position(field):
    sitting, seat = at("move")
    return signed(sitting, seat, sitting.payload(seat), **{field: 1 if field == "drops" else 99})


@cheat({"best attempt": "does not prove it", "no proof": "should be"})
def false_cannot_play(how):
    def tempted(sitting):
        if not asked("play")(sitting):
            return False
        hand, state = sitting.view(sitting.due[0]).hand, sitting.tip.state
        can = playable(state.game_state.board)
        return can & set(hand) and len(state.unseen - can) >= len(hand)

    sitting, seat = found(tempted, "pokeruno")
    if how != "best attempt":
        return signed(sitting, seat, ("draw", (), b"", b"", None, b""))
    me, state = sitting.prover(seat), sitting.tip.state
    allowed = sorted(state.unseen - playable(state.game_state.board))
    arranged, shuffled = shuffle.make(me, state.keys[seat], in_the_open(allowed, state.keys[seat]))
    proof = hands._same_cards(state.keys[seat], state.hands[seat], arranged).prove(me, me.secret)
    return signed(sitting, seat, ("draw", (), b"", b"", shuffled, proof))


@cheat("does not call for")
def proof_on_a_move_that_needs_none():
    sitting, seat = at("move", "dvorak")
    return signed(sitting, seat, changed(sitting.payload(seat, Move("pass")), 5, bytes(64)))


@cheat("does not call for")
def cards_on_a_discard_of_none():
    sitting, seat = found(asked("discard"), "pokeruno")
    return signed(sitting, seat, changed(sitting.payload(seat, Move("discard")), 3, bytes(64)))


def false_copies(me, key, new_key, before):
    """The first card becomes another as it is handed over."""
    cards = list(decrypt(before, me.secret))
    cards[0] = next(card for card in ALL_CARDS if card not in cards)
    masks = range(5, 5 + len(cards))
    after = tuple(
        Cipher(mul(r, BASE), add(card_point(c), mul(r, new_key))) for r, c in zip(masks, cards, strict=True)
    )
    return write_pile(after), Rekeyed(key, new_key, before, after).prove(me, masks)


@cheat("hands over are not proved", "give", "discard")
def false_gift(ask):
    sitting, seat = found(asked(ask), "pokeruno")
    me, state, task = sitting.prover(seat), sitting.tip.state, sitting.tip.task
    move = sitting.view(seat).moves()[-1]
    hand, shuffled = shuffle.make(me, state.keys[seat], task.shown)
    count = len(move.cards)
    copies, proof = false_copies(me, state.keys[seat], state.key_of(task.choose.unseen_to), hand[:count])
    return signed(sitting, seat, (move.kind, move.args, bytes(range(count)), copies, shuffled, proof))


@cheat("hands over are not proved|should be", "swapped", "left out")
def card_hidden_from_a_jack(how):
    sitting, seat = found(lambda s: s.tip.task.name == "lend", "dvorak", action("J"))
    me, state = sitting.prover(seat), sitting.tip.state
    hand, shuffled = shuffle.make(me, state.keys[seat], state.hands[seat])
    reader = state.keys[sitting.tip.task.choose.seat]
    copies = (
        false_copies(me, state.keys[seat], reader, hand) if how == "swapped" else rekey(me, reader, hand[1:])
    )
    return signed(sitting, seat, (shuffled, *copies))


@cheat("not its hand|should be", "T swapped", "T left out", "Q swapped", "Q left out")
def card_hidden_from_a_showing(how):
    def shown(sitting):
        return sitting.tip.task.name == "show" and action(how[0])(
            Move("action", (sitting.tip.state.game_state.action,))
        )

    sitting, seat = found(shown, "dvorak", action(how[0]))
    me, key = sitting.prover(seat), sitting.tip.state.keys[seat]
    hand, shuffled = shuffle.make(me, key, sitting.tip.state.hands[seat])
    cards = decrypt(hand, me.secret)
    hand, cards = (hand, (sitting.deck()[0], *cards[1:])) if "swapped" in how else (hand[1:], cards[1:])
    return signed(sitting, seat, (shuffled, bytes(cards), hands.faces(key, hand, cards).prove(me, me.secret)))


@cheat("its move is illegal|not there|not its own", "wrong suit", "not in the deck", "with a shuffle")
def illegal_search_result(how):
    sitting, seat = found(
        lambda s: asked("search")(s) and action("8")(Move("action", (s.tip.state.game_state.action,))),
        "dvorak",
        action("8"),
    )
    view, deck = sitting.view(seat), sitting.deck()
    rules = sitting.terms.rules
    if how == "with a shuffle":
        assert sitting.tip.task.choose.source == DECK
        return signed(sitting, seat, changed(sitting.payload(seat, view.moves()[0]), 4, ()))
    cards = deck if how == "wrong suit" else sorted(set(ALL_CARDS) - set(deck))
    moves = (Move("take", (card,)) for card in cards)
    move = next(move for move in moves if bool(rules.refusal(view.state, move)) == (how == "wrong suit"))
    return signed(
        sitting, seat, false_play(sitting, seat, move, move.cards if how == "wrong suit" else deck[:1])
    )


@cheat("does not prove that the cards are the same", "step", "seat", "game")
def replayed_proof(field):
    """A true proof of the very same statement, made for another context."""
    sitting, seat = at("shuffle")
    me = sitting.prover(seat)
    elsewhere = me.at._replace(**{field: {"step": 1, "seat": (seat + 1) % 3, "game": bytes(32)}[field]})
    return signed(sitting, seat, sitting.tip.task.write(replace(me, at=elsewhere), None))


@cheat("two different entries")
def two_faced_entries():
    sitting, seat = at("move")
    return sitting, [
        sitting.entry(seat, sitting.payload(seat, move)) for move in sitting.view(seat).moves()[:2]
    ]


def rebuilding(task):
    sitting = Sitting("dvorak", 4).until("move").drop(3).until(task)
    return sitting, sitting.due[0]


@cheat("hands over are not proved")
def false_copy_in_a_rebuild():
    sitting, seat = rebuilding("rebuild-copy")
    state = sitting.tip.state
    return signed(
        sitting,
        seat,
        false_copies(sitting.prover(seat), state.keys[seat], state.joint_key, state.hands[seat]),
    )


@cheat("did not blind all the cards alike|outside the group", "one card apart", "by zero")
def false_blinding_in_a_rebuild(how):
    sitting, seat = rebuilding("rebuild-blind")
    factor, before = 9 * (how != "by zero"), points_of(sitting.tip.task.pile)
    after = each(lambda point: mul(factor, point), before)
    after[-2:] = [mul(2, point) for point in after[-2:]]
    claim = Multiples("blind", mul(factor, BASE), before, after)
    return signed(
        sitting, seat, (claim.key, write_pile(pile_of(after)), claim.prove(sitting.prover(seat), factor))
    )


@cheat("shares are not proved")
def false_tag_in_a_rebuild():
    sitting, seat = rebuilding("rebuild-tag")
    return signed(sitting, seat, shares_of(sitting, seat, owed(sitting, seat), BASE))


@cheat("without a majority", "back", "vote")
def forged_drop(kind):
    sitting, _ = at("move")
    return sitting, [sitting.ballot(0, kind, Proposal(0, 0, (), ((1, "silent"), (2, "silent"))))]


@cheat("would leave it out")
def refusal_by_the_leaver():
    sitting, _ = at("move")
    return sitting, [sitting.ballot(2, "refuse", Proposal(0, 0, (), ((2, "silent"),)))]


DROP_SOUTH = Proposal(0, 0, (), ((2, "silent"),))


@cheat("step that does not exist|not everyone has signed", "beyond its head", "the bare terms")
def vote_for_a_step_that_does_not_exist(which):
    sitting, _ = at("move")
    named = (99, sitting.tip.head) if which == "beyond its head" else (0, sitting.terms.id)
    return sitting, [sitting.sign(0, "vote", *DROP_SOUTH, *named)]


@cheat("both voted for a drop and refused it", "vote first", "refusal first")
def vote_and_refusal(order):
    sitting, _ = at("move")
    both = [sitting.ballot(0, kind, DROP_SOUTH) for kind in ("vote", "refuse")]
    return sitting, both if order == "vote first" else both[::-1]


@cheat("two different messages")
def two_votes():
    sitting, _ = at("move")
    return sitting, [
        sitting.ballot(0, "vote", DROP_SOUTH, step) for step in (sitting.tip, sitting.tip.parent)
    ]


@cheat("voted to stop at step")
def vote_that_goes_back_on_its_own_entries():
    sitting, _ = at("move")
    return sitting, [sitting.ballot(0, "vote", DROP_SOUTH, sitting.machine.line[2])]


@cheat("seed that it opens is not the one")
def false_opening():
    return signed(*at("open"), bytes(32))


@cheat("did not come from its seed", "key", "shuffle")
def opening_that_does_not_explain_the_game(what):
    """The seal is of the seed that it opens, but the seat played with another."""
    sitting, other = Sitting("pokeruno", 3), b"o" * 32
    if what == "key":
        sitting.until("commit")
        sitting.keep(
            sitting.entry(0, changed(sitting.payload(0), 0, ceremony._seal(sitting.tip.context(0), other)))
        )
        # Its shuffles do come from the sealed seed, so only its key gives it away.
        witness = shuffle.witness
        with mock.patch.object(
            shuffle, "witness", lambda c, seed, *rest: witness(c, other if c.seat == 0 else seed, *rest)
        ):
            return signed(sitting.until("open"), 0, other)
    sitting.until("shuffle")
    sitting.keep(sitting.entry(0, sitting.tip.task.write(replace(sitting.prover(0), seed=other), None)))
    return signed(sitting.until("open"), 0, sitting.seats[0].seed)
