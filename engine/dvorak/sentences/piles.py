"""Sentences that move cards among the deck, the hands, the Banks and the River."""

from dataclasses import dataclass
from math import sqrt
from typing import ClassVar

from engine.cards import without
from engine.dvorak.kinds import ANY, of_kind
from engine.dvorak.sentences.base import NO_LATER_PLAY, NOTHING_TO_DRAW, CardSentence, ToPlayers
from engine.dvorak.slots import ALL, Amount, Counted, Destination, Pile, Single, Source
from engine.dvorak.steps import BANK, DISCARDS, HAND, NEXT, RIVER, TARGET, YOU, DvorakStep, Steps
from engine.dvorak.trial import Trial
from engine.game import Seat
from engine.variants.sentence import Count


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
        movable = without(cards, trial.bank(trial.seat)) if self.to == BANK else cards
        return None if movable else "there is no card to move"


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
        put = DvorakStep("put", to=self.to.in_step)
        return (DvorakStep("turn-up", self.to.whose, self.count, then=(put,)),)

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
