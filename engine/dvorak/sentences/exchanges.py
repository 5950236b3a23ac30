"""The sentences by which whole hands or Banks change owners.

Hands go face up. Of cards that pass unseen, nobody could check that they are not the ones just received.
"""

from dataclasses import dataclass

from engine.dvorak.sentences.base import NOBODY_ELSE, CardSentence
from engine.dvorak.slots import Rival
from engine.dvorak.steps import BANK, HAND, OTHERS, DvorakStep, Steps
from engine.dvorak.trial import Trial
from engine.game import Seat


@dataclass(frozen=True)
class Exchange(CardSentence):
    """Each of some players passes a pile to the next of them."""

    PILE = HAND

    def givers(self, trial: Trial) -> tuple[Seat, ...]:
        """The seat whose pile the player would receive, if there is one."""
        raise NotImplementedError

    def keep(self) -> float:
        return 1 if self.PILE == HAND else 4

    def worth(self, trial: Trial) -> float:
        return sum([self._worth_from(trial, seat) for seat in self.givers(trial)])

    def _worth_from(self, trial: Trial, giver: Seat) -> float:
        if self.PILE == BANK:
            mine, theirs = trial.bank(trial.seat), trial.bank(giver)
            return trial.rebanking(trial.seat, theirs) + trial.rebanking(giver, mine)
        more = min(trial.held(giver), 5) - min(trial.held(trial.seat), 5)
        return more * (trial.drawing(trial.seat, 1) + trial.spite(giver))


@dataclass(frozen=True)
class SwapHands(Exchange):
    FORM = "Swap hands face up with {whom}."
    ALSO = ("Swap hands with {whom}.", "Trade hands with {whom}.", "Swap your hand with {whom}.")
    whom: Rival

    def fault(self) -> str | None:
        return "A swap is with target player or the next player." if self.whom == OTHERS else None

    def steps(self) -> Steps:
        return (DvorakStep("exchange", self.whom, source=self.PILE),)

    def givers(self, trial: Trial) -> tuple[Seat, ...]:
        return trial.seats(self.whom)

    def futile(self, trial: Trial) -> str | None:
        return None if trial.reached(self.whom) else NOBODY_ELSE


@dataclass(frozen=True)
class SwapBanks(SwapHands):
    FORM = "Swap Banks with {whom}."
    ALSO = ("Trade Banks with {whom}.", "Exchange Banks with {whom}.", "Swap your Bank with {whom}.")
    PILE = BANK


@dataclass(frozen=True)
class PassHands(Exchange):
    FORM = "Each player passes their hand face up to the next player."
    ALSO = (
        "Each player passes their hand to the next player.",
        "Each player passes their hand to the left.",
        "Everyone passes their hand to the left.",
    )

    def steps(self) -> Steps:
        return (DvorakStep("pass-round", source=self.PILE),)

    def givers(self, trial: Trial) -> tuple[Seat, ...]:
        return trial.seats(OTHERS)[-1:]

    def futile(self, trial: Trial) -> str | None:
        return None if self.givers(trial) else NOBODY_ELSE


@dataclass(frozen=True)
class PassBanks(PassHands):
    FORM = "Each player passes their Bank to the next player."
    ALSO = (
        "Everyone passes their Bank to the next player.",
        "Each player passes their Bank to the left.",
        "Everyone passes their Bank to the left.",
    )
    PILE = BANK
