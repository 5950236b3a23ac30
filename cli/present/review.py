"""A game's review, from its log and in words."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from cli.present.retry import Retry
from cli.present.scene import Scene, shown_names
from cli.present.text import Span, Spans
from engine.game import Seat
from engine.phrases import count_of, in_points, listed
from engine.review import JudgedChoice, Point, Review, review
from p2p import workers
from p2p.audit.moments import moments
from p2p.audit.replay import Replay
from p2p.errors import UserError
from p2p.progress import Progress, unwatched
from p2p.store.own_seats import own_seat, own_seeds

POINTS = "A point is one percentage point of the chance of winning."
PARTS = "Cards are measured at each draw, and mistakes by playing them out. The rest is unexplained."
NO_MISTAKES = "No move could be shown to be worse than another."
_VERDICTS = {
    "cards": "The cards decided it.",
    "mistakes": "Mistakes decided it.",
    "leaving": "Leaving decided it.",
    None: "No one cause stands out.",
}


def review_of(
    replay: Replay,
    progress: Progress = unwatched,
    sketch: Callable[[Sequence[Point], int], object] = lambda points, total: None,
) -> Review:
    """Review a game, using all cores. Raises UserError if there is nothing to review."""
    if not replay.seeds:
        raise UserError("Nobody opened their cards in this log, so there are no choices to judge.")
    if not replay.terms.rules.turn(replay.view(len(replay) - 1, None).state):
        raise UserError("This game stopped before its first turn, so there are no choices to judge.")
    if replay.terms.rules.analyst(replay.terms.variant) is None:
        raise UserError(
            "There is no evaluator for the rules of this game, so its chances, mistakes and luck "
            "cannot be judged. It can still be replayed, with the hard bot's advice at each choice."
        )
    with workers.Pool(workers.available()) as pool:

        def spread(function: Callable[[Any], Any], items: Sequence[Any]) -> Iterable[Any]:
            return map(pool.result, [pool.submit(function, item) for item in items])

        return review(moments(replay), spread, progress, sketch)


def reviewed_seats(replay: Replay, first: Seat | None = None) -> list[Seat]:
    """The seats whose cards are known. `first` leads, or by default the user's own seat."""
    first = own_seat(replay.terms) if first is None else first
    return sorted(replay.seeds, key=lambda seat: (seat != first, seat))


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

    def caveats(self) -> list[str]:
        report, notes = self.replay.report, []
        if report.status == "invalid":
            notes.append("The log is invalid, and is reviewed up to its fault.")
        elif not self.review.finished:
            notes.append("The game is unfinished.")
        if left := sorted(self.replay.view(len(self.replay) - 1, None).seating.left):
            notes.append(f"{listed([self.names[seat] for seat in left])} left early.")
        if secret := [name for seat, name in enumerate(self.names) if seat not in self.review.accounts]:
            notes.append(f"{listed(secret)} did not open, so their cards and choices are unexplained.")
        if not self.review.calibrated:
            notes.append("With so many players, the chances are only rough.")
        return notes

    def account(self, seat: Seat) -> Spans:
        """A seat's account in whole points. The unexplained part absorbs the rounding, so that it adds up."""
        account = self.review.accounts[seat]
        start, end = round(100 * account.start), in_points(account.result)
        parts = {"cards": round(100 * account.cards), "mistakes": round(100 * account.mistakes)}
        if account.leaving:
            parts["leaving"] = round(100 * account.leaving)
        parts["unexplained"] = end - start - sum(parts.values())
        outcome = {0: "lost", 100: "won"}.get(end, "shared the win")
        result = outcome if self.review.finished else f"stands at {end}%"
        figures = [span for name, it in parts.items() for span in (Span(f", {name} "), _signed(it))]
        return [
            Span(self.names[seat], "strong"),
            Span(f" began at {start}% and {result}: cards "),
            *figures[1:],
            Span(f". Own mistakes cost {round(100 * account.loss)}."),
        ]

    def verdict(self, seat: Seat) -> str:
        """What decided it for this seat, if the figures show that."""
        return _VERDICTS[self.review.accounts[seat].decided_by] if self.review.finished else ""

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
        why = scene.words(choice.why())
        return [Span("Better: ", "good"), *scene.in_words(choice.best), Span(" "), *why]

    def retry(self, choice: JudgedChoice) -> Retry:
        real = self.review.accounts[choice.seat].result if self.review.finished else None
        return Retry(choice, self.replay.terms, real, Random())

    def _scene(self, choice: JudgedChoice) -> Scene:
        return Scene(choice.view, self.names, live=False)


def _signed(points: int) -> Span:
    return Span(f"{points:+}" if points else "0", "good" if points > 0 else "bad" if points else "")
