"""Laying cards on the piles, seeing what they would make, and only then playing them."""

from functools import partial

from cli.present.games.pokeruno import scoring_plays, worth
from cli.present.scene import Scene
from cli.present.text import Span, Spans, Text
from cli.tui.kit.cards import Mark
from cli.tui.kit.keys import Key, cycled, key, stepper
from cli.tui.table.picker import CardsPicker, Controls, Picker
from engine.cards import Card, Cards
from engine.game import Move
from engine.pokeruno.board import PILES, Claims, Piles, claims, misfit, put
from engine.pokeruno.game import piles_and_claim
from engine.pokeruno.state import State
from engine.words import Phrase, Words

LOW_DECK = 6
LOW_DECK_WARNING = "When the deck runs out, the game ends and the fewest cards win."


def is_ending(state: State) -> bool:
    return state.last_deck and state.deck <= LOW_DECK


def picker(scene: Scene, controls: Controls) -> Picker:
    assert scene.view.choice
    if scene.view.choice.ask != "play":
        return CardsPicker(scene, controls)
    return (PlayPicker if scene.view.moves()[0].kind == "play" else StuckPicker)(scene, controls)


class StuckPicker(Picker):
    """Drawing or passing is the only move, so it is staged from the start."""

    def staged(self) -> Move:
        return self.scene.view.moves()[0]

    def staged_prompt(self) -> str:
        return "None of your cards matches a pile."

    def suggest(self, move: Move) -> None:
        pass

    def marks(self) -> dict[Card, Mark]:
        return dict.fromkeys(self.scene.view.hand, "idle")


class PlayPicker(Picker):
    def __init__(self, scene: Scene, controls: Controls) -> None:
        super().__init__(scene, controls)
        self.state: State = scene.view.state
        self.cards: Cards = ()
        self.piles: Piles = ()
        """What has been laid down, and where."""
        self.claim: str | None = None
        self.cursor: Card | None = None
        """None once the cards that are laid down are ready to play."""
        self.pile: int | None = None
        """Where the card under the cursor would go."""
        self.browsing: int | None = None
        self._scoring = scoring_plays(scene.view)
        self._point(next(card for card in self.hand() if self._fits(card)))

    def hand(self) -> list[Card]:
        return [card for card in super().hand() if card not in self.cards]

    def board(self) -> Cards:
        return put(self.state.board, self.cards, self.piles)[0]

    def marks(self) -> dict[Card, Mark]:
        if len(self.cards) == 2:
            return {}
        marks: dict[Card, Mark] = {card: "idle" for card in self.hand() if not self._fits(card)}
        return marks if self.cursor is None else marks | {self.cursor: "cursor"}

    def pile_marks(self) -> dict[int, Mark]:
        if self.cursor is None:
            return dict.fromkeys(self.piles, "cursor")
        return {pile: "cursor" if pile == self.pile else "lit" for pile in self._fits(self.cursor)}

    def prompt(self) -> Spans:
        if self.cards:
            return [Span("Add a second card?")]
        return [Span("Choose a card, and a pile of the same rank or suit.")]

    def preview(self) -> list[Text]:
        if move := self._tentative():
            low = [[Span(LOW_DECK_WARNING, "accent")]] if is_ending(self.state) else []
            return [self.scene.in_words(move), *low]
        assert self.cursor is not None
        return [self.scene.words(Words.card(self.cursor) + " matches no pile.")]

    def staged(self) -> Move | None:
        return self._move() if self.cursor is None else None

    def staged_prompt(self) -> str:
        if self.browsing is not None:
            return f"Scoring play {self.browsing + 1} of {len(self._scoring)}. {super().staged_prompt()}"
        if len(self._stops()) > 1:
            return "Enter confirms this, or you may add a second card."
        return super().staged_prompt()

    def claimed(self) -> str | None:
        move = self._tentative()
        return piles_and_claim(move)[1] if move else None

    def keys(self) -> list[Key]:
        keys = [key(str(pile + 1), "", partial(self._lay, pile)) for pile in range(PILES)]
        if self.cursor is None:
            keys.append(stepper("left", "right", "add a card" if len(self._stops()) > 1 else "", self._step))
            keys.append(stepper("up", "down", "claim" if len(self._claims()) > 1 else "", self._next_claim))
        else:
            several = len(self._fits(self.cursor)) > 1
            keys.append(stepper("left", "right", "card", self._step))
            keys.append(stepper("up", "down", "pile" if several else "", self._next_pile))
            keys += [key("enter", "lay it down", self._lay), key(" ", "", self._lay)]
        if self.cards:
            keys += [key("escape", "take back", self._take_back), key("backspace", "", self._take_back)]
        if self._scoring:
            label = "scoring plays" if self.browsing is None else "next"
            keys += [
                key("tab", label, self._browse, optional=True),
                key("s-tab", "", partial(self._browse, -1)),
            ]
        return keys

    def click(self, card: Card) -> None:
        if card == self.cursor:
            self._lay()
        elif len(self.cards) < 2:
            self._point(card)

    def click_pile(self, pile: int) -> None:
        if self.cursor is not None:
            self._lay(pile)
        elif pile in self.piles:
            self._take_back()

    def suggest(self, move: Move) -> None:
        self.cards = move.cards
        self.piles, self.claim = piles_and_claim(move)
        self.cursor = self.browsing = None

    def _fits(self, card: Card) -> list[int]:
        return [pile for pile in range(PILES) if not self._misfit(card, pile)]

    def _misfit(self, card: Card, pile: int) -> Phrase | None:
        return misfit(
            self.state.board, (*self.cards, card), (*self.piles, pile), self.state.rules.separate_piles
        )

    def _claims(self) -> Claims:
        return self._claims_of(self.cards, self.piles)

    def _claims_of(self, cards: Cards, piles: Piles) -> Claims:
        """The hands that this play may claim, best first."""
        return tuple(sorted(claims(self.state.board, cards, piles), key=self._worth, reverse=True))

    def _worth(self, claim: str) -> tuple[int, int]:
        return worth(self.state.rules, claim)

    def _move(self) -> Move:
        return Move("play", self.cards, (*self.piles, self.claim or self._claims()[0]))

    def _tentative(self) -> Move | None:
        """What is laid down, with the card under the cursor; None if that card fits nowhere."""
        if self.cursor is None:
            return self._move()
        if self.pile is None:
            return None
        cards, piles = (*self.cards, self.cursor), (*self.piles, self.pile)
        return Move("play", cards, (*piles, self._claims_of(cards, piles)[0]))

    def staged_options(self) -> list[Text]:
        if len(offered := self._claims()) < 2:
            return []
        line = [Span("Claim:", "strong")]
        for claim in offered:
            words = claim.replace("-", " ")
            line += [
                Span(" "),
                Span(f"[{words}]", "accent") if claim == self._move().args[-1] else Span(f" {words} "),
            ]
        return [line]

    def _stops(self) -> list[Card | None]:
        """Where the cursor can go. None stands for playing what is laid down, with no second card."""
        if not self.cards:
            return [*self.hand()]
        return [None, *(card for card in self.hand() if self._fits(card))]

    def _point(self, card: Card | None) -> None:
        """Move the cursor, and aim at the pile where the card would do most."""
        self.cursor, self.pile, self.browsing = card, None, None
        if card is not None:
            cards = (*self.cards, card)
            best = {
                pile: self._worth(self._claims_of(cards, (*self.piles, pile))[0]) for pile in self._fits(card)
            }
            self.pile = max(best, key=best.__getitem__, default=None)

    def _step(self, by: int) -> None:
        self._point(cycled(self._stops(), self.cursor, by))

    def _next_pile(self, by: int) -> None:
        if self.cursor is not None and self.pile is not None:
            self.pile = cycled(self._fits(self.cursor), self.pile, by)

    def _next_claim(self, by: int) -> None:
        offered = self._claims()
        self.claim = cycled(offered, self.claim or offered[0], by)
        self.browsing = None

    def _lay(self, pile: int | None = None) -> None:
        if self.cursor is None:
            self.controls.warn("Move to a second card first, or confirm this play.")
            return
        pile = self.pile if pile is None else pile
        if pile is None:
            self.controls.warn("That card cannot be played. Choose another.")
        elif reason := self._misfit(self.cursor, pile):
            self.controls.warn(reason)
        else:
            self.cards, self.piles, self.claim = (*self.cards, self.cursor), (*self.piles, pile), None
            self._point(None)

    def _take_back(self) -> None:
        card, pile = self.cards[-1], self.piles[-1]
        self.cards, self.piles, self.claim = self.cards[:-1], self.piles[:-1], None
        self._point(card)
        self.pile = pile

    def _browse(self, by: int = 1) -> None:
        at = (min(0, by) if self.browsing is None else self.browsing + by) % len(self._scoring)
        self.suggest(self._scoring[at])
        self.browsing = at
