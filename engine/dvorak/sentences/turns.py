"""Sentences about who plays when, and how much."""

from dataclasses import dataclass
from typing import ClassVar

from engine.dvorak.sentences.base import CardSentence, ToPlayers
from engine.dvorak.steps import OTHERS, DvorakStep, Steps
from engine.dvorak.trial import Trial
from engine.game import Seat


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
