"""The sentences that depend on a card that is turned up."""

from dataclasses import dataclass

from engine.dvorak.kinds import ANY, KINDS
from engine.dvorak.sentences.base import NOTHING_TO_DRAW, CardSentence
from engine.dvorak.sentences.piles import TurnUpInto
from engine.dvorak.slots import Destination, Predicate
from engine.dvorak.steps import BANK, DISCARDS, DvorakStep, Steps
from engine.dvorak.trial import Trial
from engine.variants.sentence import Inner


@dataclass(frozen=True)
class Chancy(CardSentence):
    """A sentence that has the effect of another, with some chance."""

    @property
    def prize(self) -> CardSentence:
        inner = vars(self)["then"]
        assert isinstance(inner, CardSentence)
        return inner

    def prize_worth(self, trial: Trial) -> float:
        """The prize's worth. It is uncertain, so the room that later sentences see is left unchanged."""
        room, gain = trial.room, self.prize.worth(trial)
        trial.room = room
        return gain

    def futile(self, trial: Trial) -> str | None:
        return self.prize.futile(trial) if trial.can_draw else NOTHING_TO_DRAW


@dataclass(frozen=True)
class Wager(Chancy):
    """It turns up a card, which should be of a kind."""

    kind: Predicate

    def keep(self) -> float:
        return self.prize.keep() * len(KINDS[self.kind]) / len(KINDS[ANY])

    def worth(self, trial: Trial) -> float:
        gain, hits, cards = self.prize_worth(trial), len(trial.sought(self.kind)), len(trial.sought(ANY))
        trial.miss_chance = 1 - hits / max(1, cards)
        return gain * hits / max(1, cards)


@dataclass(frozen=True)
class Gamble(Wager):
    FORM = "Turn up a card: if it is {kind}, {then}."
    ALSO = ("Turn up a card: if it's {kind}, {then}.", "Turn up a card: if it is {kind}, then {then}.")
    then: Inner

    def steps(self) -> Steps:
        test = DvorakStep("test", kind=self.kind, to=DISCARDS, then=self.prize.steps())
        return (DvorakStep("turn-up", number=1, then=(test,)),)


@dataclass(frozen=True)
class GambleForIt(Wager):
    FORM = "Turn up a card: if it is {kind}, put it in {to}."
    ALSO = ("Turn up a card: if it is {kind}, bank it.",)
    to: Destination = BANK

    @property
    def prize(self) -> CardSentence:
        return TurnUpInto(1, self.to)

    def steps(self) -> Steps:
        test = DvorakStep("test", kind=self.kind, to=self.to.in_step)
        return (DvorakStep("turn-up", self.to.whose, 1, then=(test,)),)


@dataclass(frozen=True)
class Otherwise(Chancy):
    FORM = "Otherwise, {then}."
    ALSO = ("If not, {then}.", "If it is not, {then}.")
    NESTS = False
    then: Inner

    def steps(self) -> Steps:
        return (DvorakStep("otherwise", then=self.prize.steps()),)

    def keep(self) -> float:
        return self.prize.keep() / 2

    def worth(self, trial: Trial) -> float:
        return trial.miss_chance * self.prize_worth(trial)
