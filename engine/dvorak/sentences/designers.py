"""The sentences that the designer's cards need beyond the general ones. Any card may use them."""

from dataclasses import dataclass

from engine.cards import without
from engine.dvorak.kinds import AKIN, COMPLETING, HIGHEST, highest
from engine.dvorak.sentences.base import NO_LATER_PLAY, NOBODY_ELSE, NOTHING_TO_DRAW, CardSentence, ToPlayers
from engine.dvorak.sentences.hands import ShowHand
from engine.dvorak.sentences.piles import Search
from engine.dvorak.slots import Single
from engine.dvorak.steps import ANY_BANK, BANK, IN_PLAY, TARGET, DvorakStep, Steps
from engine.dvorak.trial import Trial
from engine.game import Seat
from engine.variants.sentence import Count


@dataclass(frozen=True)
class SetAside(CardSentence):
    FORM = "Set this card aside: as a later Action, it replaces any card in a Bank or the River."
    ALSO = ("Set this card aside.", "Set it aside.")

    def steps(self) -> Steps:
        return (DvorakStep("set-aside"),)

    def keep(self) -> float:
        return 2

    def worth(self, trial: Trial) -> float:
        return 0 if trial.showdown else 3

    def futile(self, trial: Trial) -> str | None:
        return NO_LATER_PLAY if trial.last_play else None


@dataclass(frozen=True)
class Rabbit(CardSentence):
    FORM = "Anyone's lone pair of twos beats every other hand."
    ALSO = ("A lone pair of twos beats every other hand.", "A pair of twos beats every hand.")

    def steps(self) -> Steps:
        return (DvorakStep("rabbit"),)

    def keep(self) -> float:
        return 0.5

    def worth(self, trial: Trial) -> float:
        return trial.favouring_twos()

    def futile(self, trial: Trial) -> str | None:
        if trial.showdown and not trial.has_lone_twos():
            return "you have no lone pair of twos"
        return "a lone pair of twos already beats every hand" if trial.twos else None


@dataclass(frozen=True)
class SearchToComplete(Search):
    FORM = "Search the deck for a card that completes a five-card hand and put it in {to}."
    ALSO = ()
    kind: Single = COMPLETING

    def futile(self, trial: Trial) -> str | None:
        if trial.can_search and not trial.wanted(COMPLETING):
            return "no one card completes such a hand"
        return super().futile(trial)


@dataclass(frozen=True)
class SearchForKin(Search):
    FORM = "Search the deck for a card of this card's rank or suit and put it in {to}."
    ALSO = ()
    kind: Single = AKIN


@dataclass(frozen=True)
class BankMatches(CardSentence):
    FORM = "Turn up {count} card(s), bank those that match in rank, and discard the rest."
    ALSO = ("Turn up {count} cards, bank those that match, and discard the rest.",)
    count: Count

    def steps(self) -> Steps:
        return (DvorakStep("turn-up", number=self.count, then=(DvorakStep("bank-matches"),)),)

    def keep(self) -> float:
        return self._pairs() / 6

    def worth(self, trial: Trial) -> float:
        return 3.5 * self._pairs() / 3

    def futile(self, trial: Trial) -> str | None:
        return None if trial.can_draw else NOTHING_TO_DRAW

    def _pairs(self) -> int:
        return self.count * (self.count - 1) // 2


@dataclass(frozen=True)
class Swap(ToPlayers):
    FORM = "{who} swaps one or more cards of their Bank for as many from their hand."

    def steps(self) -> Steps:
        return (DvorakStep("swap", self.who),)

    def keep(self) -> float:
        return 1

    def worth_on(self, trial: Trial, seat: Seat) -> float:
        bank = trial.bank(seat)
        if seat != trial.seat:
            return trial.unsettling(seat) if bank and trial.held(seat) else 0
        swaps = [(*without(bank, (old,)), new) for old in bank for new in trial.hand]
        return max([trial.rebanking(seat, bank) for bank in swaps], default=0)

    def futile(self, trial: Trial) -> str | None:
        able = any(trial.bank(seat) and trial.held(seat) for seat in trial.reached(self.who))
        return None if able else "nobody has cards to swap"


@dataclass(frozen=True)
class DiscardColour(CardSentence):
    FORM = "Name black or red: target player shows their hand and discards that colour."
    ALSO = ("Name black or red: target player shows their hand and discards that color.",)

    def steps(self) -> Steps:
        return (DvorakStep("target", then=(DvorakStep("show", TARGET, then=(DvorakStep("shed"),)),)),)

    def keep(self) -> float:
        return 1.5

    def worth(self, trial: Trial) -> float:
        seats = trial.seats(TARGET)
        return sum([-10 if it == trial.seat else min(trial.held(it), 4) * trial.spite(it) for it in seats])

    def futile(self, trial: Trial) -> str | None:
        return ShowHand(who=TARGET).futile(trial)


@dataclass(frozen=True)
class BeheadHand(ShowHand):
    FORM = "{who} shows their hand and discards its highest card."
    ALSO = ("{who} discards the highest card of their hand.",)

    def steps(self) -> Steps:
        return (DvorakStep("show", self.who, then=(DvorakStep("shed", kind=HIGHEST),)),)

    def keep(self) -> float:
        return self.hostile(1)

    def worth_on(self, trial: Trial, seat: Seat) -> float:
        return -5 if seat == trial.seat else trial.held(seat) > 0


@dataclass(frozen=True)
class BeheadBank(ToPlayers):
    FORM = "{who} discards their Bank's highest card."
    ALSO = (
        "{who} discards the highest card of their Bank.",
        "{who} discards the highest card in their Bank.",
    )

    def steps(self) -> Steps:
        return (DvorakStep("behead-bank", self.who, 1),)

    def keep(self) -> float:
        return self.hostile(2.5)

    def worth_on(self, trial: Trial, seat: Seat) -> float:
        bank = trial.bank(seat)
        return -5 if seat == trial.seat else trial.rebanking(seat, without(bank, highest(bank)[:1]))

    def futile(self, trial: Trial) -> str | None:
        rivals = without(trial.reached(self.who), (trial.seat,))
        if any(trial.bank(seat) for seat in rivals):
            return None
        return "the others' Banks are empty" if rivals else NOBODY_ELSE


@dataclass(frozen=True)
class Rob(CardSentence):
    FORM = "Move 1 card, or 2 Queens, from any Bank to your Bank."

    def steps(self) -> Steps:
        return (DvorakStep("king"),)

    def keep(self) -> float:
        return 6

    def worth(self, trial: Trial) -> float:
        cards = without(trial.cards_in(ANY_BANK), trial.bank(trial.seat))
        return max([trial.shift((card,), BANK) for card in cards], default=0)

    def futile(self, trial: Trial) -> str | None:
        cards = without(trial.cards_in(ANY_BANK), trial.bank(trial.seat))
        return None if cards else "there is no card to take"


@dataclass(frozen=True)
class Fetch(CardSentence):
    FORM = "Search the deck for {kind}, carry out its Action, and shuffle it back."
    ALSO = ("Search the deck for {kind} and carry out its Action.", "Search the deck for {kind} and play it.")
    kind: Single

    def steps(self) -> Steps:
        return (DvorakStep("search", kind=self.kind, to=IN_PLAY),)

    def keep(self) -> float:
        return 4 if self.kind else 7

    def worth(self, trial: Trial) -> float:
        return 0.9 * trial.fetching(self.kind) if trial.can_search else 0

    def futile(self, trial: Trial) -> str | None:
        return None if trial.can_search else "the deck is empty"
