"""What a card can say. Each sentence has its written form, its steps, and its worth to a bot.

Worth is in the points of judgement.py: a card toward a Bank of five is 8, and a pair is 6.
"""

from dataclasses import dataclass
from math import sqrt
from typing import ClassVar

from engine.cards import without
from engine.dvorak.kinds import ANY, KINDS, of_kind
from engine.dvorak.slots import ALL, Amount, Counted, Destination, Pile, Plural, Rival, Single, Source, Who
from engine.dvorak.steps import (
    BANK,
    DISCARDS,
    EVERYONE,
    HAND,
    NEXT,
    OTHERS,
    RIVER,
    TARGET,
    YOU,
    DvorakStep,
    Steps,
)
from engine.dvorak.trial import Trial
from engine.game import Seat
from engine.variants.sentence import Count, Sentence

NO_LATER_PLAY = "you will have no later play"
NOTHING_TO_DRAW = "no cards are left to draw"
NOBODY_ELSE = "nobody else can be targeted"
EMPTY_HANDS = "the others' hands are empty"


@dataclass(frozen=True)
class CardSentence(Sentence):
    def steps(self) -> Steps:
        return ()

    def keep(self) -> float:
        """What it is worth in the hand, whatever the position."""
        return 0

    def worth(self, trial: Trial) -> float:
        """What it would gain now."""
        return 0

    def futile(self, trial: Trial) -> str | None:
        """Why the player can see that it would do nothing for them, if they can."""
        return None


@dataclass(frozen=True, kw_only=True)
class ToPlayers(CardSentence):
    """A sentence that befalls each of some players in turn."""

    who: Who = YOU

    def worth(self, trial: Trial) -> float:
        return sum([self.worth_on(trial, seat) for seat in trial.seats(self.who)])

    def worth_on(self, trial: Trial, seat: Seat) -> float:
        raise NotImplementedError

    def hostile(self, harm: float) -> float:
        """The `keep` of something that costs each of its players so much."""
        return {YOU: -harm, TARGET: abs(harm), OTHERS: 1.5 * harm}.get(self.who, 0.5 * abs(harm))


@dataclass(frozen=True)
class PlayersDraw(ToPlayers):
    FORM = "{who} draws {count} card(s)."
    ALSO: ClassVar[tuple[str, ...]] = ("{who} draws {count}.",)
    count: Count

    def steps(self) -> Steps:
        return (DvorakStep("draw", self.who, self.count),)

    def keep(self) -> float:
        return self.hostile(-0.5 * min(self.count, 5))

    def worth_on(self, trial: Trial, seat: Seat) -> float:
        return trial.drawing(seat, self.count)

    def futile(self, trial: Trial) -> str | None:
        return NO_LATER_PLAY if trial.last_play else None if trial.can_draw else NOTHING_TO_DRAW


@dataclass(frozen=True)
class Draw(PlayersDraw):
    FORM = "Draw {count} card(s)."
    ALSO = ("Draw {count}.", "You draw {count} cards.", "Draw {count} cards from the deck.")


@dataclass(frozen=True)
class PlayersDiscard(ToPlayers):
    FORM = "{who} discards {count} card(s) from their {pile}."
    ALSO: ClassVar[tuple[str, ...]] = ("{who} discards {count} cards.", "{who} discards {count}.")
    count: Amount
    pile: Pile = "hand"

    def steps(self) -> Steps:
        return (DvorakStep("discard" if self.pile == "hand" else "fifty", self.who, self.count),)

    def keep(self) -> float:
        if self.pile == "hand":
            return self.hostile(0.5 * min(self.count, 5))
        # Losing a Bank's worst card costs the player less, since they choose when to play this.
        return self.hostile(2 * (min(self.count, 4) - (self.who == YOU)))

    def worth_on(self, trial: Trial, seat: Seat) -> float:
        return (trial.discarding if self.pile == "hand" else trial.thinning)(seat, self.count)

    def futile(self, trial: Trial) -> str | None:
        holding = trial.held if self.pile == "hand" else trial.bank
        return None if any(map(holding, trial.reached(self.who))) else "there is no card to discard"


@dataclass(frozen=True)
class Discard(PlayersDiscard):
    FORM = "Discard {count} card(s) from your {pile}."
    ALSO = ("Discard {count} cards.", "Discard {count}.", "You discard {count} cards from your {pile}.")


@dataclass(frozen=True)
class MoveCards(CardSentence):
    FORM = "Move {count} {kind} from {source} to {to}."
    ALSO = (
        "Move {count} {kind} from {source} into {to}.",
        "Put {count} {kind} from {source} into {to}.",
        "Take {count} {kind} from {source} and put it in {to}.",
        "Discard {count} {kind} from {source}.",
    )
    count: Amount
    kind: Counted
    source: Source
    to: Destination = DISCARDS

    def fault(self) -> str | None:
        if self.source == self.to:
            return "The cards would stay where they are. Name two places."
        if {self.source.whose, self.to.whose} == {TARGET, NEXT}:
            return "A move can name the target or the next player, but not both."
        if self.count == ALL and self.kind and self.source == HAND:
            return "Nobody can see that your hand holds no more of a kind. Write a number."
        return None

    def steps(self) -> Steps:
        seat = next((it.whose for it in (self.source, self.to) if it.whose in (TARGET, NEXT)), YOU)
        source, to = self.source.in_step, self.to.in_step
        return (DvorakStep("move", seat, self.count, kind=self.kind, source=source, to=to),)

    def keep(self) -> float:
        robs = self.source.whose != YOU
        each = 3 * robs + {BANK: 2.5, HAND: 1.5}.get(self.to, 0.5) * (self.source != BANK)
        return each * sqrt(min(self.count, 3)) * (0.6 if self.kind else 1)

    def worth(self, trial: Trial) -> float:
        cards = of_kind(self.kind, trial.cards_in(self.source))
        best = sorted(cards, key=lambda card: -trial.shift((card,), self.to))[: self.count]
        gain = trial.shift(tuple(best), self.to)
        return max(0, gain) if self.kind and self.source == HAND else gain

    def futile(self, trial: Trial) -> str | None:
        cards = of_kind(self.kind, trial.cards_in(self.source))
        return (
            None if without(cards, trial.bank(trial.seat) * (self.to == BANK)) else "there is no card to move"
        )


@dataclass(frozen=True)
class TurnUpInto(CardSentence):
    FORM = "Turn up {count} card(s) into {to}."
    ALSO = (
        "Turn up {count} cards from the deck into {to}.",
        "Turn up {count} cards and put them in {to}.",
        "Move {count} cards from the deck to {to}.",
    )
    count: Count
    to: Destination

    def steps(self) -> Steps:
        return (
            DvorakStep("turn-up", self.to.whose, self.count, then=(DvorakStep("put", to=self.to.in_step),)),
        )

    def keep(self) -> float:
        return 0 if self.to == DISCARDS else 0.5 * min(self.count, 4) ** (1 + (self.to.pile == "bank"))

    def worth(self, trial: Trial) -> float:
        if self.to == RIVER:
            return trial.flooding(self.count)
        gain = trial.drawing if self.to.pile == "hand" else trial.filling
        return sum([gain(seat, self.count) for seat in trial.seats(self.to.whose) if self.to != DISCARDS])

    def futile(self, trial: Trial) -> str | None:
        return None if trial.can_draw else NOTHING_TO_DRAW


@dataclass(frozen=True)
class Search(CardSentence):
    FORM = "Search the deck for {kind} and put it in {to}."
    ALSO: ClassVar[tuple[str, ...]] = (
        "Search the deck for {kind} and put it into {to}.",
        "Search for {kind} and put it in {to}.",
    )
    to: Destination
    kind: Single = ANY

    def steps(self) -> Steps:
        return (DvorakStep("search", self.to.whose, kind=self.kind, to=self.to.in_step),)

    def keep(self) -> float:
        return {"bank": 3, "hand": 2}.get(self.to.pile, 1) * (1 if self.kind else 2)

    def worth(self, trial: Trial) -> float:
        if self.to.pile == "hand":
            return sum([trial.drawing(seat, 3) for seat in trial.seats(self.to.whose)])
        found = trial.sought(self.kind) if trial.can_search else ()
        return 0.9 * max([0, *[trial.shift((card,), self.to) for card in found]])

    def futile(self, trial: Trial) -> str | None:
        if self.to == HAND and trial.last_play:
            return NO_LATER_PLAY
        if not trial.can_search:
            return "the deck is empty"
        return None if trial.sought(self.kind) else "no card that would do is in the deck"


@dataclass(frozen=True)
class ShowHand(ToPlayers):
    FORM = "{who} shows their hand."
    ALSO: ClassVar[tuple[str, ...]] = ("{who} reveals their hand.",)

    def steps(self) -> Steps:
        return (DvorakStep("show", self.who),)

    def worth_on(self, trial: Trial, seat: Seat) -> float:
        return 0.1 * min(trial.held(seat), 5) * (-1 if seat == trial.seat else 1)

    def futile(self, trial: Trial) -> str | None:
        rivals = without(trial.reached(self.who), (trial.seat,))
        return None if any(map(trial.held, rivals)) else EMPTY_HANDS if rivals else NOBODY_ELSE


@dataclass(frozen=True)
class DiscardAll(ShowHand):
    FORM = "{who} shows their hand and discards all {kind}."
    ALSO: ClassVar[tuple[str, ...]] = (
        "{who} discards all {kind} from their hand.",
        "{who} discards their hand.",
    )
    kind: Plural = ANY

    def steps(self) -> Steps:
        return (DvorakStep("show", self.who, then=(DvorakStep("shed", kind=self.kind),)),)

    def keep(self) -> float:
        return self.hostile(3 * self._share())

    def worth_on(self, trial: Trial, seat: Seat) -> float:
        if seat == trial.seat:
            return trial.shift(of_kind(self.kind, trial.hand), DISCARDS)
        return 2 * self._share() * min(trial.held(seat), 4) * trial.spite(seat)

    def _share(self) -> float:
        return len(KINDS[self.kind]) / len(KINDS[ANY])


@dataclass(frozen=True)
class DiscardOwn(DiscardAll):
    FORM = "Show your hand and discard all {kind}."
    ALSO = ("Discard your hand.", "Discard your whole hand.", "Discard all {kind} from your hand.")

    def futile(self, trial: Trial) -> str | None:
        return None if of_kind(self.kind, trial.hand) else "there is no card to discard"


@dataclass(frozen=True)
class Give(CardSentence):
    FORM = "Give {whom} {count} card(s) from your hand."
    ALSO = (
        "Give {whom} {count} cards.",
        "Give {count} cards to {whom}.",
        "Pass {count} cards to {whom}.",
        "Give {count} cards from your hand to {whom}.",
    )
    count: Amount
    whom: Rival

    def steps(self) -> Steps:
        return (DvorakStep("give", self.whom, self.count),)

    def keep(self) -> float:
        return -0.5 * min(self.count, 5)

    def worth(self, trial: Trial) -> float:
        count = min(self.count, len(trial.hand))
        seats = trial.seats(self.whom)
        return sum([trial.discarding(trial.seat, count) + trial.drawing(seat, count) for seat in seats])

    def futile(self, trial: Trial) -> str | None:
        if not trial.reached(self.whom):
            return NOBODY_ELSE
        return None if trial.held(trial.seat) else "you have no card to give"


@dataclass(frozen=True)
class Tribute(CardSentence):
    FORM = "{whom} gives you {count} card(s)."
    ALSO = ("{whom} gives you {count} cards from their hand.", "{whom} must give you {count} cards.")
    count: Amount
    whom: Rival

    def steps(self) -> Steps:
        return (DvorakStep("tribute", self.whom, self.count),)

    def keep(self) -> float:
        return min(self.count, 4)

    def worth(self, trial: Trial) -> float:
        counts = {seat: min(self.count, trial.held(seat)) for seat in trial.seats(self.whom)}
        lost = sum([trial.discarding(seat, count) for seat, count in counts.items()])
        return lost + 0.5 * trial.drawing(trial.seat, sum(counts.values()))

    def futile(self, trial: Trial) -> str | None:
        return ShowHand(who=self.whom).futile(trial)


@dataclass(frozen=True)
class PassCards(CardSentence):
    FORM = "Each player in turn gives the next player {count} card(s)."
    ALSO = (
        "Each player gives the next player {count} cards.",
        "Each player passes {count} cards to the next player.",
        "Each player passes {count} cards to the left.",
        "Everyone passes {count} cards to the left.",
    )
    count: Count

    def steps(self) -> Steps:
        return (DvorakStep("relay", EVERYONE, self.count),)

    def worth(self, trial: Trial) -> float:
        """A small gain, since the player swaps their worst cards for new ones."""
        return 0 if trial.last_play else 0.5

    def futile(self, trial: Trial) -> str | None:
        return None if trial.reached(OTHERS) else NOBODY_ELSE


@dataclass(frozen=True)
class Steal(CardSentence):
    FORM = "Look at target player's hand and take {count} card(s)."
    ALSO = (
        "Look at the target player's hand and take {count} cards.",
        "Look at their hand and take {count} cards.",
        "Take {count} cards from target player's hand.",
        "Steal {count} cards from target player's hand.",
    )
    count: Amount

    def steps(self) -> Steps:
        return (DvorakStep("steal", TARGET, self.count),)

    def keep(self) -> float:
        return 1 + min(self.count, 4)

    def worth(self, trial: Trial) -> float:
        if trial.target is None:
            return 0
        held = min(trial.held(trial.target), 4)
        return (held + 2 * max(0, min(self.count, held) - 1)) * (trial.spite(trial.target) + 0.2)

    def futile(self, trial: Trial) -> str | None:
        return ShowHand(who=TARGET).futile(trial)


@dataclass(frozen=True)
class MissTurn(ToPlayers):
    FORM = "{who} misses their next turn."
    ALSO: ClassVar[tuple[str, ...]] = (
        "{who} misses a turn.",
        "{who} miss their next turn.",
        "{who} skips their next turn.",
        "{who} skips a turn.",
        "Skip {who}.",
    )

    def steps(self) -> Steps:
        return (DvorakStep("stall", self.who),)

    def keep(self) -> float:
        return self.hostile(3)

    def worth_on(self, trial: Trial, seat: Seat) -> float:
        return -8 if seat == trial.seat else 10 * trial.spite(seat)


@dataclass(frozen=True)
class MissOwnTurn(MissTurn):
    FORM = "You miss your next turn."
    ALSO = ("Miss your next turn.", "Miss a turn.", "You miss a turn.", "Skip your next turn.")


@dataclass(frozen=True)
class Reverse(CardSentence):
    FORM = "Reverse the turn order."
    ALSO = ("Reverse turn order.", "Reverse the order of play.", "Reverse the direction of play.", "Reverse.")

    def steps(self) -> Steps:
        return (DvorakStep("reverse"),)

    def worth(self, trial: Trial) -> float:
        return trial.reversing()

    def futile(self, trial: Trial) -> str | None:
        return "the order would stay the same" if len(trial.reached(OTHERS)) < 2 else None


@dataclass(frozen=True)
class AnotherAction(CardSentence):
    FORM = "You may play another Action."
    ALSO = ("Play another Action.", "You may play an extra Action.")

    def steps(self) -> Steps:
        return (DvorakStep("another-action"),)

    def keep(self) -> float:
        return 1

    def worth(self, trial: Trial) -> float:
        return trial.another_action()


@dataclass(frozen=True)
class AnotherThing(CardSentence):
    FORM = "You may bank another card."
    ALSO = ("Bank another card.", "You may bank an extra card.")

    def steps(self) -> Steps:
        return (DvorakStep("another-thing"),)

    def keep(self) -> float:
        return 2

    def worth(self, trial: Trial) -> float:
        return trial.another_thing()


@dataclass(frozen=True)
class OnlyInShowdown(CardSentence):
    FORM = "Only in a Showdown."
    ALSO = ("Showdown only.", "Only in the Showdown.", "Play only in a Showdown.")
    NESTS = False


@dataclass(frozen=True)
class Nothing(CardSentence):
    FORM = "Nothing happens."
    ALSO = ("Do nothing.",)
