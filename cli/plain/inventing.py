"""Inventing a card line by line. The table goes on talking meanwhile, and its commands still work."""

import threading
from contextlib import suppress
from enum import Enum

from cli.plain.typed import first_word, lobby_of
from cli.plain.visit import PlainVisit
from cli.present import drafting, proposals
from cli.present.drafting import Draft, Offer
from cli.present.lobby import own_member
from engine.amendment import open_names, schema_of
from engine.phrases import either
from engine.variants.grammar import VariantError, quoted
from engine.variants.model import MAX_SENTENCES, MAX_TITLE_CHARS, Section, Variant
from p2p.client.commands import Declare, Propose
from p2p.progress import Cancelled, Meter
from p2p.text import as_typed, printable

OFFERS_LISTED = 12
PROGRESS_EVERY_S = 2


class Step(Enum):
    CARD, TITLE, SENTENCES = range(3)


def run_playtest(visit: PlainVisit, card: Section) -> None:
    """Playtest a card. A person's next line stops the playtest, but piped input waits for it to finish."""
    lobby = lobby_of(visit)
    visit.playtest = meter = Meter("Playtesting", visit.write, PROGRESS_EVERY_S)

    def work() -> None:
        with suppress(Cancelled):
            lines = drafting.playtest(lobby, card, meter)
            visit.playtest = None
            visit.write("\n".join(lines))

    begun = "Bots are playing the same deals with and without it."
    if visit.console.typed:
        visit.write(f"{begun} Enter stops them.")
        threading.Thread(target=work, daemon=True).start()
    else:
        visit.write(begun)
        work()


class LineEditor:
    def __init__(self, visit: PlainVisit) -> None:
        self.visit, self.write = visit, visit.write
        self.game = lobby_of(visit).settings.game
        self.schema = schema_of(self.variant)
        self.draft = visit.drafts.setdefault(self.game, Draft(self.game))
        self.step = Step.SENTENCES if self.draft.name else Step.CARD
        self.offers: list[Offer] = []
        self.begun = ""
        """The sentence so far. A line that is not a sentence of its own continues it."""

    @property
    def variant(self) -> Variant:
        return lobby_of(self.visit).variant_for(self.game)

    def open(self, card: str) -> None:
        self.visit.editor = self
        self.visit.session.send(Declare("writing", True))
        if card:
            self._take_card(card)
        else:
            self._prompt()

    def close(self) -> None:
        self.visit.editor = None
        self.visit.drafts[self.game] = self.draft  # It was dropped if an earlier form has just gone in.
        self.visit.session.send(Declare("writing", False))

    def takes(self, line: str, *, is_a_command: bool) -> bool:
        """Handle a line, unless it is one of the table's commands. Raises ValueError, which says why."""
        if as_typed(line) == "close":
            self.close()
            self.write("Your draft is kept. `invent` opens it again.")
        elif self.step is Step.TITLE and as_typed(line) not in ("quit", "accept", "refuse"):
            self._take_title(line)
        elif self.step is Step.SENTENCES and self._obey(*first_word(line)):
            pass
        elif is_a_command:
            return False
        elif self.step is Step.CARD:
            self._take_card(line)
        else:
            self._take_words(line)
        return True

    def _obey(self, word: str, rest: str) -> bool:
        """Carry out one of the editor's own commands. Returns whether the word is one."""
        match word:
            case "propose" | "playtest":
                if fault := self.draft.fault(self.variant):
                    raise ValueError(fault)
                if word == "playtest":
                    run_playtest(self.visit, self._card())
                else:
                    self.visit.session.send(Propose(self._card()))
                    self.close()
            case "title" if self.schema.titled:
                self._take_title(rest)
            case "card" | "hand" if rest:
                self._take_card(rest)
            case "remove":
                numbers = [str(it) for it in range(1, len(self.draft.sentences) + 1)]
                if (number := as_typed(rest) or str(len(numbers))) not in numbers:
                    raise ValueError(
                        f"Remove sentence {either(numbers)}." if numbers else "It has no sentence."
                    )
                del self.draft.sentences[int(number) - 1]
                self._prompt()
            case "list":
                self._list(self.offers or drafting.offers(self.schema.grammar, ""), None)
            case "afresh":
                self.draft = self.visit.drafts[self.game] = Draft(self.game)
                self.step = Step.CARD
                self._prompt()
            case _:
                return False
        return True

    def _card(self) -> Section:
        me = own_member(lobby_of(self.visit))
        return self.draft.section(self.variant, me.name if me else "")

    def _prompt(self) -> None:
        self.begun, self.offers = "", []
        if self.step is Step.CARD:
            if self.schema.titled:
                question = "Which card? Type a rank such as K, or a card such as Qh."
            else:
                question = f"Which hand? Type {either(open_names(self.variant))}."
            self.write(f"{question} `close` stops inventing.")
        elif self.step is Step.TITLE:
            self.write(f'What is it called? An empty line keeps "{self._card().title}".')
        elif not self.draft.sentences:
            self.write("What does it do? Type a sentence, any word of one, or a number.")
            self._list(drafting.offers(self.schema.grammar, ""))
        else:
            self.write("Your draft:", *proposals.printed(self.variant, self._card()))
            has_room = len(self.draft.sentences) < MAX_SENTENCES
            more = "another sentence (`list` shows them), " if has_room else ""
            parts = "`title TEXT`, `card NAME`" if self.schema.titled else "`hand NAME`"
            self.write(f"Type {more}`playtest` or `propose`.\nAlso: `remove N`, {parts}, `afresh`, `close`.")

    def _take_card(self, typed: str) -> None:
        names = drafting.names_like(self.variant, typed) if typed else []
        if not names:
            raise ValueError(
                f"{quoted(typed)} is not {self.schema.names.label} of this game. Type another, or `close`."
            )
        self.draft.name = names[0]
        self.write("Now:", *proposals.printed(self.variant, self.schema.section(self.variant, names[0])))
        self.step = Step.TITLE if self.schema.titled and not self.draft.sentences else Step.SENTENCES
        self._prompt()

    def _take_title(self, typed: str) -> None:
        if len(title := printable(typed).strip()) > MAX_TITLE_CHARS:
            raise ValueError(f"A title has at most {MAX_TITLE_CHARS} characters. Type a shorter one.")
        self.draft.title, self.step = title, Step.SENTENCES
        self._prompt()

    def _take_words(self, line: str) -> None:
        if not line:
            self._prompt()
        elif (number := as_typed(line)).isdecimal() and self.offers:
            if len(number) > 3 or not 1 <= int(number) <= len(self.offers):
                raise ValueError(f"The choices are numbered from 1 to {len(self.offers)}.")
            self._choose(self.offers[int(number) - 1])
        elif whole := next(filter(self._reads, (f"{self.begun} {line}", line)), None):
            self._choose(Offer(whole, True))
        else:
            grammar, text = self.schema.grammar, f"{self.begun} {line} "
            if not (offers := drafting.offers(grammar, text)):
                self.write("No sentence has those words. The nearest is:")
            self._list(offers or [Offer(drafting.nearest(grammar, text), True)])

    def _reads(self, text: str) -> bool:
        try:
            return bool(self.schema.grammar.read(text, advise=False))
        except VariantError:
            return False

    def _choose(self, offer: Offer) -> None:
        if offer.whole:
            self.draft.write(offer.text, len(self.draft.sentences))
            self._prompt()
        else:
            self.begun = offer.text
            self._list(drafting.offers(self.schema.grammar, f"{offer.text} "))

    def _list(self, offers: list[Offer], limit: int | None = OFFERS_LISTED) -> None:
        self.offers = offers
        lines = [f"  {number}. {it.text}{it.rest}" for number, it in enumerate(offers[:limit], 1)]
        more = f" `list` shows all {len(offers)}." if len(lines) < len(offers) else ""
        self.write(*lines, f"Type a number or words. An empty line begins the sentence again.{more}")
