"""What a table shows, whether the game is live or replayed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from cli.present import alerts
from cli.present.text import Spans, Text, as_ascii
from cli.present.wording import styled
from engine import notation
from engine.cards import Card, Cards, plain_spelling
from engine.changes import summary
from engine.game import Choose, Event, Move, Over, Seat
from engine.incidents import Incident, incidents
from engine.phrases import count_of
from engine.view import View
from engine.words import Phrase, reason_of
from p2p.client.model import GameStatus
from p2p.text import distinct, for_parsing, printable

MOVES_NOTHING = frozenset(
    {"looked", "showed", "stuck", "hand", "opened", "shuffled", "targeted", "hit", "missed"}
)
_VERBS = {"thing": "bank"}
"""Kinds of move that the screens call by another word, which may be typed as well."""


@dataclass(frozen=True)
class Scene:
    view: View
    names: tuple[str, ...]
    sort: str = "rank"
    notes: Mapping[Seat, str] = field(default_factory=dict)
    """A word on each seat that is not simply playing: silent, resigned."""
    away: Collection[Seat] = ()
    """The seats that a bot plays while their owners have stepped away."""
    hands: Mapping[Seat, Cards] = field(default_factory=dict)
    """Hands that their owners have opened."""
    since: int = 0
    """The index of the first event that is new to the user."""
    live: bool = True
    """Whether the view's seat is the user's own, which it is not in a replay."""

    def words(self, words: Phrase, style: str = "") -> Spans:
        return styled(words, self.names, style)

    @cached_property
    def fresh(self) -> frozenset[Card]:
        """The cards that moved in the events that are new to the user."""
        if not self.since:
            return frozenset()
        news = self.view.history[self.since :]
        return frozenset(c for event in news if event.kind not in MOVES_NOTHING for c in event.cards)

    @cached_property
    def incidents(self) -> list[Incident]:
        """The incidents that are new to the user."""
        return list(incidents(self.view.game, self.view.history, self.since))

    @cached_property
    def shed(self) -> tuple[Seat, ...]:
        """The winners who shed all their cards. The dealer still lists those cards in their hands."""
        over = self._over() if self.winners is not None else None
        return over.seats if over and over.word == "shed" else ()

    @property
    def turn(self) -> Event | None:
        return next((event for event in reversed(self.view.history) if event.kind == "turn"), None)

    @property
    def chooser(self) -> Seat | None:
        need = self.view.game.need(self.view.state)
        return need.seat if isinstance(need, Choose) else None

    @property
    def winners(self) -> tuple[Seat, ...] | None:
        need = self.view.game.need(self.view.state)
        return need.winners if isinstance(need, Over) else None

    def ending(self) -> str:
        """How the game came to its end."""
        told = notation.describe(self.view.game, self._over())
        return told.detail.capitalised().plain(self.names) if told else ""

    def _over(self) -> Event:
        return next(event for event in reversed(self.view.history) if event.kind == "over")

    def prompt(self) -> Spans:
        return self.words(notation.prompt(self.view))

    def rules_in_force(self) -> list[Text]:
        """A line that names the house rules or the variant, if there are any."""
        rules = summary(self.view.variant)
        return [rules[0].upper() + rules[1:]] if rules else []

    def rules_now(self) -> list[Spans]:
        return [self.words(line) for line in notation.rules_now(self.view)]

    def in_words(self, move: Move) -> Spans:
        return self.words(notation.move_words(self.view, move) + ".")

    def as_typed(self, move: Move) -> str:
        return _with_screen_verb(notation.typed(self.view, move, self.names))

    def completions(self, text: str) -> list[str]:
        typed = plain_spelling(for_parsing(text))
        verb, space, rest = typed.partition(" ")
        own = [kind + space + rest for kind, word in _VERBS.items() if verb and word.startswith(verb)]
        found = (
            line for start in (typed, *own) for line in notation.completions(self.view, start, self.names)
        )
        return list(dict.fromkeys(map(_with_screen_verb, found)))

    def parse(self, text: str) -> Move:
        return notation.parse_move(self.view, for_parsing(text), [for_parsing(name) for name in self.names])

    def refusal(self, error: Exception) -> Text:
        """Why a typed move was refused."""
        return self.words(reason_of(error))

    def name(self, seat: Seat) -> str:
        return f"{self.names[seat]} (you)" if self.live and seat == self.view.seat else self.names[seat]


def scene_of(status: GameStatus, *, sort: str, ascii: bool) -> Scene:
    seats = range(len(status.seats))
    return Scene(
        status.view,
        shown_names([seat.name for seat in status.seats], ascii=ascii),
        sort,
        notes={seat: note for seat in seats if (note := alerts.note(status, seat))},
        hands={seat: hand for seat in seats if (hand := status.seats[seat].opened) is not None},
        since=since_last_turn(status.view.history, status.view.seat),
    )


def _with_screen_verb(typed: str) -> str:
    verb, space, rest = typed.partition(" ")
    return _VERBS.get(verb, verb) + space + rest


def since_last_turn(history: Sequence[Event], seat: Seat | None) -> int:
    """Where a seat's last finished turn ended. For a spectator, where the last finished turn began."""
    turns = [at for at, event in enumerate(history) if event.kind == "turn"]
    if turns and any(event.kind == "over" for event in history[turns[-1] :]):
        return turns[-1]
    if seat is None:
        return turns[-2] if len(turns) > 1 else 0
    ends = [end for start, end in pairwise(turns) if history[start].seat == seat]
    return ends[-1] if ends else turns[0] if turns else 0


def shown_names(names: Sequence[str], *, ascii: bool) -> tuple[str, ...]:
    """Names that can still be read and told apart when only ASCII can be shown."""
    if not ascii:
        return tuple(map(printable, names))
    shown: list[str] = []
    for number, name in enumerate(names, 1):
        folded = as_ascii(name)
        shown.append(distinct(folded if folded.strip("? ") else f"Player {number}", shown))
    return tuple(shown)


def seat_in_words(scene: Scene, seat: Seat) -> str:
    size = scene.view.game.sizes(scene.view.state)[1][seat]
    note = f", {scene.notes[seat]}" if seat in scene.notes else ""
    return f"{scene.name(seat)}: {count_of(size)} {'shed' if seat in scene.shed else 'in hand'}{note}"
