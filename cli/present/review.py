"""A game's review, from its log and in words."""

from dataclasses import dataclass
from random import Random

from cli.present.practice import PracticeGame
from cli.present.scene import Scene, shown_names
from cli.present.text import Span, Spans
from engine import bots
from engine.game import Seat
from engine.old_words import STAND_INS, from_old
from engine.phrases import count_of, in_points, listed
from engine.review import Account, JudgedChoice, Review, dealer_at, review
from p2p.audit.moments import moments
from p2p.audit.replay import Replay
from p2p.errors import UserError
from p2p.progress import Progress, unwatched
from p2p.store.own_seats import own_seat, own_seeds

RETRY_LEVEL = "expert"
POINTS = "A point is one percentage point of the chance of winning."


def review_of(replay: Replay, progress: Progress = unwatched) -> Review:
    """Raises UserError if there is nothing to review."""
    if not replay.seeds:
        raise UserError("Nobody opened their cards in this log, so there are no choices to judge.")
    if not replay.terms.rules.turn(replay.view(len(replay) - 1, None).state):
        raise UserError("This game stopped before its first turn, so there are no choices to judge.")
    if replay.terms.rules.analyst(replay.terms.variant) is None:
        raise UserError(
            "There is no evaluator for the rules of this game, so its choices and its luck cannot be judged. "
            "It can still be replayed."
        )
    return review(moments(replay), progress)


def own_replay(data: bytes, progress: Progress = unwatched) -> Replay:
    """A replay that also knows the cards of the user's own seat, even if it never opened them."""
    replay = Replay(data, progress)
    return replay.knowing(own_seeds(replay.terms))


@dataclass(frozen=True)
class ReviewText:
    replay: Replay
    review: Review
    ascii: bool

    @property
    def names(self) -> tuple[str, ...]:
        return shown_names(self.replay.terms.names, ascii=self.ascii)

    def seats(self, first: Seat | None = None) -> list[Seat]:
        """Those that could be reviewed, beginning with the one asked for, or else with the user's own."""
        first = own_seat(self.replay.terms) if first is None else first
        return sorted(self.review.accounts, key=lambda seat: seat != first)

    def caveats(self) -> list[str]:
        report, notes = self.replay.report, []
        if report.status == "invalid":
            notes.append("The log is invalid, and is reviewed up to its fault.")
        elif not self.review.finished:
            notes.append("The game is unfinished.")
        if left := sorted(self.replay.view(len(self.replay) - 1, None).seating.left):
            notes.append(f"{listed([self.names[seat] for seat in left])} left early, which counts as play.")
        if secret := [name for seat, name in enumerate(self.names) if seat not in self.review.accounts]:
            notes.append(f"{listed(secret)} did not open, so their choices count as cards.")
        return notes

    def account(self, seat: Seat) -> Spans:
        """The sum is made to come out in whole points: the cards take up the rounding."""
        account = self.review.accounts[seat]
        start, skill, end = (round(100 * x) for x in (account.start, account.skill, _result(account)))
        outcome = {0: "lost", 100: "won"}.get(end, "shared the win") if self.review.finished else "stands at"
        result = f"{outcome} {end}%" if outcome == "stands at" else outcome
        return [
            Span(self.names[seat], "strong"),
            Span(f" began at {start}% and {result}: cards "),
            _signed(end - start - skill),
            Span(", play "),
            _signed(skill),
            Span(f". Own mistakes cost {round(100 * account.loss)}."),
        ]

    def verdict(self, seat: Seat) -> str:
        """What decided it, for this seat."""
        account = self.review.accounts[seat]
        change = account.luck + account.skill
        if not self.review.finished or abs(change) < 0.1:
            return ""
        part = account.skill / change
        if part > 2 / 3:
            return "Play decided it, more than the cards."
        return "The cards decided it, more than play." if part < 1 / 3 else "Cards and play both counted."

    def headline(self, choice: JudgedChoice) -> Spans:
        before, after = in_points(choice.chance), in_points(max(0, choice.chance - choice.loss))
        return [
            Span(f"Turn {choice.turn}, {self.names[choice.seat]}: "),
            Span(f"cost {count_of(before - after, 'point')}", "bad"),
            Span(f" ({before}% to {after}%)"),
        ]

    def played(self, choice: JudgedChoice) -> Spans:
        return [Span("Played: ", "quiet"), *self._scene(choice).in_words(choice.played)]

    def better(self, choice: JudgedChoice) -> Spans:
        scene = self._scene(choice)
        why = scene.words(from_old(choice.why(STAND_INS)))
        return [Span("Better: ", "good"), *scene.in_words(choice.best), Span(" "), *why]

    def retry(self, choice: JudgedChoice) -> PracticeGame:
        """The game from just before a choice, against bots. Each retry deals the unseen cards afresh."""
        rng = Random()
        game = PracticeGame(
            dealer_at(choice, rng),
            self.replay.terms.names,
            lambda view: bots.choose(RETRY_LEVEL, view, rng),
            choice.seat,
            self.replay.terms.house_rules,
        )
        game.title = f"turn {choice.turn} again"
        return game

    def _scene(self, choice: JudgedChoice) -> Scene:
        return Scene(choice.view, self.names, live=False)


def _result(account: Account) -> float:
    return account.start + account.luck + account.skill


def _signed(points: int) -> Span:
    return Span(f"{points:+}" if points else "0", "good" if points > 0 else "bad" if points else "")
