"""What must hold of every variant that is accepted.

It reads back as itself, keeps every card, always offers a move and never too many, ends, survives a leaver at
any step, shows no seat a hidden card, and plays alike on both dealers.

python -m tests.variants.properties --variants 2000     on all cores
python -m tests.variants.properties --seed 17           one of them again, with its file
"""

import argparse
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from random import Random

from engine import bots, notation
from engine.cards import HIDDEN
from engine.changes import changes
from engine.game import DECK, Choose, Over, Setup, Show
from engine.games import read_variant, signed_form, too_small, variant_of
from engine.variants import file
from engine.view import as_seen_by
from p2p.log.terms import Terms
from tests.support.random_variants import accepted
from tests.support.referee import Referee
from tests.support.sitting import NAMES, Sitting
from tests.support.toy import toy_group
from tests.support.two_dealers import compare

MAX_CHOICES = 100_000
SECRET_CHOICES = 25
"""How far a game is followed on the secret deck, which is slow."""
PROBED_CHOICES = 40
"""How far into a game the slower checks are made at every step. After that, they are made at random."""


class Witness(Referee):
    """Also checks that each event shows a seat only cards that it could see, just then, at a real table."""

    def __init__(self, game, setup, rng, leave_rate):
        self.public, self.private, self.told = set(), {}, 0
        self.leave_rate, self.probing = leave_rate, True
        super().__init__(game, game.start(setup), [], [[] for _ in range(setup.players)], rng)

    def _run(self):
        self.leaving = self._some_leave
        return super()._run()

    def _some_leave(self, need):
        """Where nobody really leaves, someone leaves a copy of the table."""
        leaver = self.chance.choice(self.game.seating(self.state).playing)
        if self.probing and not self.leave_rate:
            survives_a_leaver(self, leaver)
        return (leaver,) if self.chance.random() < self.leave_rate else ()

    def _check_piles(self):
        super()._check_piles()
        before = self.public, self.private
        need = self.game.need(self.state)
        self.public = {HIDDEN, *self.game.face_up(self.state)}
        self.private = {seat: set(hand) for seat, hand in enumerate(self.hands)}
        if isinstance(need, Show):
            self._check_card_says("shows their hand", "show your hand", "face up")
            self.public.update(self.hands[need.seat])
        if isinstance(need, Choose) and need.source != need.seat:
            self._check_card_says(
                "search the deck" if need.source == DECK else "look at target player's hand"
            )
            self.private[need.seat].update(self.pile(need.source))
        for event in self.events[self.told :]:
            for seat in (None, *self.private):
                seen = as_seen_by(event, (seat,))
                may = self.public.union(before[0], self.private.get(seat, ()), before[1].get(seat, ()))
                assert may.issuperset(seen.cards + seen.replaced), f"seat {seat} is shown {seen}"
        self.told = len(self.events)

    def _check_card_says(self, *phrases):
        """A hidden pile is uncovered only by a card whose text says so. Pokeruno has no such card."""
        texts = [self.state.rules.actions[card].text.lower() for card in self.state.acting]
        assert any(it in text for it in phrases for text in texts), f"nothing in {texts} says {phrases}"


def check(seed):
    """Returns how often each kind of event happened."""
    game, _, variant = accepted(seed)
    rng = Random(seed)
    sizes = [it for it in range(game.min_players, game.max_players + 1) if not too_small(variant, it)]
    reads_back(game, variant)
    events = plays_to_the_end(
        game, Setup(rng.choice([sizes[0], sizes[-1]]), None, variant), rng, leave_rate=0
    )
    events += plays_to_the_end(game, Setup(sizes[-1], None, variant), rng, leave_rate=0.04)
    events += plays_alike_on_both_dealers(variant, rng.choice(sizes[:2]), seed)
    return Counter(f"{game.name} {event.kind}" for event in events)


def reads_back(game, variant):
    assert read_variant(file.whole(variant, game.schema())) == variant
    assert variant_of(game.name, signed_form(variant)) == variant
    assert all(str(change).isprintable() for change in changes(variant))
    assert notation.rules_text(game, variant)


def plays_to_the_end(game, setup, rng, leave_rate):
    """Random and `normal` moves, and in a few games one by `hard`."""
    dealer, thinks_at = Witness(game, setup, rng, leave_rate), rng.randrange(-300, 40)
    for number in range(MAX_CHOICES):
        if isinstance(dealer.need, Over):
            break
        dealer.probing = number < PROBED_CHOICES or rng.random() < 0.02
        view = dealer.view(dealer.need.seat)
        moves = view.moves()
        assert 0 < len(moves) <= most_moves(view), f"{len(moves)} moves for {view.choice}"
        level = "hard" if number == thinks_at else rng.choice(["easy", "easy", "normal"])
        move = bots.choose(level, view, rng)
        assert not view.refusal(move)
        if dealer.probing:
            can_be_told_and_typed(view, move)
        dealer.play_legal(move)
    assert isinstance(dealer.need, Over), "the game did not end"
    assert set(dealer.need.winners) <= set(game.seating(dealer.state).playing)
    for event in dealer.view(None).history:
        assert "??" not in str(notation.describe(game, event))
    return dealer.events


def most_moves(view):
    """A constant, and the square of the pile: far below the ways to pick from a large one."""
    return 1000 + 30 * len(view.source) ** 2


def survives_a_leaver(dealer, leaver):
    """A copy of the table loses a player before the next step, and reaches a choice or the end."""
    game, fork = dealer.game, Referee.__new__(Referee)
    fork.__dict__.update(
        game=game,
        state=dealer.state,
        deck=dealer.deck[:],
        hands=[hand[:] for hand in dealer.hands],
        chance=dealer.chance,
        events=[],
        needs=[],
        leaving=lambda need: (),
    )
    fork.leave((leaver,))
    assert isinstance(fork.need, Over) or game.moves(fork.state, tuple(sorted(fork.pile(fork.need.source))))


def can_be_told_and_typed(view, move):
    assert notation.parse_move(view, notation.typed(view, move, NAMES), NAMES) == move
    assert notation.move_words(view, move) and notation.prompt(view) and notation.rules_now(view)


def plays_alike_on_both_dealers(variant, players, seed):
    with toy_group():
        sitting = Sitting(variant.game, players, seed, "easy", house_rules=signed_form(variant))
        assert Terms.decode(sitting.terms.encode()).variant == variant
        return compare(sitting, seed % SECRET_CHOICES if players > 2 else None, SECRET_CHOICES)


def _outcome(seed):
    try:
        return check(seed)
    except Exception:
        return f"seed {seed}: {traceback.format_exc(limit=-3)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    if args.seed is not None:
        print(accepted(args.seed)[1], check(args.seed), sep="\n\n")
        return 0
    began, events, failures = time.monotonic(), Counter(), 0
    with ProcessPoolExecutor(args.jobs) as pool:
        for outcome in pool.map(_outcome, range(args.first, args.first + args.variants)):
            if isinstance(outcome, str):
                failures += 1
                print(outcome, flush=True)
            else:
                events += outcome
    print(", ".join(f"{kind} {count}" for kind, count in sorted(events.items())))
    print(
        f"{args.variants - failures} of {args.variants} variants pass, in {time.monotonic() - began:.0f} s."
    )
    return int(failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
