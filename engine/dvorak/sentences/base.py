"""What every sentence of Dvorak Poker answers, and the reasons that several give for being futile."""

from dataclasses import dataclass

from engine.dvorak.slots import Who
from engine.dvorak.steps import OTHERS, TARGET, YOU, Steps
from engine.dvorak.trial import Trial
from engine.game import Seat
from engine.variants.sentence import Sentence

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
