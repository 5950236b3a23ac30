"""A guided first game: a prepared deal, an opponent who keeps to a script, and one idea for each move."""

from cli.present.lessons import LESSONS, LessonStep
from cli.present.practice import PracticeGame
from cli.present.text import Text
from engine import notation
from engine.cards import ALL_CARDS, Cards, parse_cards, without
from engine.game import Move, Setup
from engine.games import GAMES
from engine.plain import PlainDealer
from engine.variants.model import Variant
from engine.view import View, in_public
from engine.words import Words

OPPONENT = "Coach"


class _Stacked:
    """A source of chance that puts these cards on top, in this order."""

    def __init__(self, cards: Cards, deck: Cards) -> None:
        self._deck = deck
        self._places = {card: place for place, card in enumerate(cards)}

    def shuffle(self, items: list[int], /) -> None:
        """The flip for Pokeruno's board orders all the places in the deck, and not the cards themselves."""
        cards = self._deck if len(items) == len(self._deck) else ALL_CARDS
        items.sort(key=lambda item: self._places.get(cards[item], len(self._places)))


class GuidedGame(PracticeGame):
    title = "guided game"

    def __init__(self, game: str, name: str) -> None:
        self.lesson = LESSONS[game]
        self.done = 0
        """How many of the lesson's steps the user has made."""
        replies = (reply for step in self.lesson.steps for reply in step.replies)
        deck = parse_cards(self.lesson.deck)
        short = Variant(game, title="Short Deck", left_out=without(ALL_CARDS, deck))
        variant = short if self.lesson.short else Variant(game)
        dealer = PlainDealer.start(GAMES[game], Setup(2, 0, variant), _Stacked(deck, variant.deck))
        names = (name, OPPONENT if name != OPPONENT else "Tutor")
        super().__init__(dealer, names, lambda view: notation.parse_move(view, next(replies), names))
        self.first_event = 0

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.done]

    @property
    def progress(self) -> str:
        return f"Step {self.done + 1} of {len(self.lesson.steps)}"

    def wanted(self) -> Move:
        return notation.parse_move(self.dealer.view(self.seat), self.step.move, self.names)

    def objection(self, move: Move) -> Words | None:
        view, wanted = self.dealer.view(self.seat), self.wanted()
        if _outcome(view, move) == _outcome(view, wanted):
            return None
        return Words("Not in this lesson. {}.", notation.move_words(view, wanted).gist)

    def is_begun_by(self, move: Move) -> bool:
        """Whether a move is the first card of the step's play of two."""
        wanted = self.wanted()
        placings = set(zip(wanted.cards, wanted.args, strict=False))
        return set() < set(zip(move.cards, move.args, strict=False)) < placings

    def closing(self) -> list[Text]:
        return [self.lesson.closing]

    def play(self, move: Move) -> None:
        if self.bot_view() is None:
            self.done += 1
        super().play(move)


def _outcome(view: View, move: Move) -> object:
    """What the table would see after a move. The order of two cards, or which are discarded, is free."""
    assert view.choice
    state, _ = view.game.play(view.state, in_public(view.choice, move))
    return view.game.summary(state), view.game.need(state)
