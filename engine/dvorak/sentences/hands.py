"""Sentences that show a hand, or pass cards from one hand to another."""

from dataclasses import dataclass
from typing import ClassVar

from engine.cards import without
from engine.dvorak.kinds import ANY, KINDS, of_kind
from engine.dvorak.sentences.base import EMPTY_HANDS, NOBODY_ELSE, CardSentence, ToPlayers
from engine.dvorak.slots import Amount, Plural, Rival
from engine.dvorak.steps import DISCARDS, EVERYONE, OTHERS, TARGET, DvorakStep, Steps
from engine.dvorak.trial import Trial
from engine.game import Seat
from engine.variants.sentence import Count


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
