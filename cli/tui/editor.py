"""Inventing a card: which one, its title, and its sentences, with the card printed as it takes shape."""

from contextlib import suppress
from dataclasses import replace
from enum import Enum
from functools import partial

from cli.present import drafting, proposals
from cli.present.drafting import Draft, Offer
from cli.present.lobby import chat_line, own_member
from cli.present.text import Span, Spans, Text, cut, padded, width, wrap
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.dialogs import Pager
from cli.tui.kit.field import Field
from cli.tui.kit.keys import Final, Key, key, stepper
from cli.tui.kit.menu import Item, Menu
from cli.tui.kit.screen import Screen, draw_title
from cli.tui.kit.waiting import Waiting
from cli.tui.page import Page
from cli.tui.printed_card import LEAST_CARD_ROWS, draw_change, rows_for
from cli.tui.visit import Visit
from engine.amendment import schema_of
from engine.variants.grammar import VariantError
from engine.variants.model import MAX_SENTENCES, MAX_TITLE_CHARS, Section, Variant
from engine.variants.sentence import written
from p2p.client.commands import Declare, Propose
from p2p.client.model import Lobby

MAX_SENTENCE_CHARS = 400
LEAST_WORK_ROWS = 10


class Step(Enum):
    """The first three take text. The last lists the card's parts, and leads back to each."""

    CARD, TITLE, SENTENCE, REVIEW = range(4)


def inventing_keys(page: Page) -> list[Key]:
    visit, lobby = page.visit, page.visit.snapshot.lobby
    if not (proposals.may_propose(lobby) and visit.show_proposal):
        return []
    if proposals.to_look_at(lobby):
        return [key("i", "proposal", visit.show_proposal)]
    return [key("i", "invent", partial(page.open, partial(Editor, visit)))]


def run_playtest(visit: Visit, over: Screen, card: Section) -> None:
    assert visit.snapshot.lobby
    title = f"Playtest: {proposals.in_full(card.name)}"
    Waiting(visit.stage, over, title, "Bots are playing the same deals with and without it").start(
        partial(drafting.playtest, visit.snapshot.lobby, card),
        lambda lines: over.open(partial(Pager, {title: lines})),
    )


class Editor(Screen):
    """It is a dialog, so that what is being typed cannot act as keys on a page that takes its place."""

    def __init__(self, visit: Visit, close: Action) -> None:
        self.visit, self._leave = visit, close
        self.variant: Variant = self.lobby.settings.variant
        self.schema = schema_of(self.variant)
        self.draft = visit.drafts.setdefault(self.variant.game, Draft(self.variant.game))
        self.step, self.field, self.menu = Step.CARD, Field(), Menu()
        self.at = 0
        """Which sentence is being written."""
        self.fault = ""
        self._listed_for = ""
        self._heard_to = visit.lines[-1].serial if visit.lines else -1
        """Whatever is said at the table after this line is shown above the question."""
        self._go_on()
        visit.send(Declare("writing", True))

    @property
    def lobby(self) -> Lobby:
        assert self.visit.snapshot.lobby
        return self.visit.snapshot.lobby

    @property
    def takes_text(self) -> bool:  # type: ignore[override]
        return self.step is not Step.REVIEW

    def close(self) -> None:
        self.visit.send(Declare("writing", False))
        self._leave()

    def type(self, text: str) -> None:
        if self.takes_text:
            self.field.type(text)

    def draw(self, area: Area) -> None:
        if self.lobby.settings.game == self.variant.game:  # Another card may have been accepted.
            self.variant = self.lobby.settings.variant
        asking = proposals.asking(self.lobby)
        news = [Span(f" {asking[0].author} awaits your answer: Esc ", "badge")] if asking else ""
        body = draw_title(area.filled(), f"Invent {proposals.a_thing(self.variant)}", self._steps(), news)
        items, rows = self._items(), LEAST_CARD_ROWS
        if card := self._preview(items):
            now = self.schema.section(self.variant, card.name)
            rows = max(rows, rows_for(body.width - 2, self.variant, card, now))
            rows = min(rows, body.height - LEAST_WORK_ROWS)
            draw_change(
                body.part(height=rows).filled("felt").inset(1), self.variant, card, now, ("Now", "Yours")
            )
        work = body.part(y=rows).inset(1)
        question = wrap([Span(self.fault, "bad")] if self.fault else self._question(), work.width)[:2]
        heard = [chat_line(it) for it in self.visit.lines[-1:] if it.serial > self._heard_to]
        work.write([*(heard or [[]]), *question][-2:])
        if self.takes_text:
            line = work.row(2).filled("bar")
            self.field.draw(line.part(2), self._placeholder())
        listing = work.part(y=2 + self.takes_text)
        self.menu.draw(listing.part(height=listing.height - (len(items) > listing.height)), items)
        if len(items) > listing.height:
            listing.put(2, listing.height - 1, f"{len(items)} choices. Type to narrow them.", "quiet")

    def keys(self) -> list[Key]:
        items = self._items()
        back = key("escape", "close" if self._is_outermost else "back", self._back)
        if self.step is Step.TITLE:
            return [key(("enter", "tab"), "", self._take_title), key("enter", "next", self._take_title), back]
        if self.step is Step.REVIEW:
            return [*self.menu.keys(items), back]
        chosen = self.menu.at(items)
        tab = [] if chosen is None else [key("tab", "", items[chosen].action)]
        pages = stepper("pageup", "pagedown", "", partial(self.menu.jump, items), LEAST_WORK_ROWS // 2)
        return [*tab, *self.menu.keys(items, "choose"), pages, back]

    def more_keys(self) -> list[Key]:
        return self.field.keys() if self.takes_text else []

    def _steps(self) -> str:
        steps = [it for it in Step if it is not Step.TITLE or self.schema.titled]
        return f"step {steps.index(self.step) + 1} of {len(steps)}"

    def _question(self) -> Text:
        match self.step:
            case Step.CARD if self.schema.titled:
                ask, how = "Which card?", "A rank changes all four, and a card such as Qh just that one."
            case Step.CARD:
                ask, how = "Which hand?", "Its effect happens whenever a play makes that hand."
            case Step.TITLE:
                ask, how = "What is it called?", "Type a title, and press Enter."
            case Step.SENTENCE:
                ask = "And then?" if self.at else "What does it do?"
                ask = "What instead?" if self.at < len(self.draft.sentences) else ask
                how = "Choose with the arrows, or type any word of the sentence."
            case Step.REVIEW if fault := self.draft.fault(self.variant):
                return [Span(fault, "bad")]
            case Step.REVIEW if self.lobby.offline:
                ask, how = "Is it ready?", "Bots accept anything. It is played from the next game."
            case Step.REVIEW:
                ask, how = "Is it ready?", "It goes in if everyone accepts it. Closing keeps the draft."
        return [Span(ask, "strong"), Span(f" {how}")]

    def _placeholder(self) -> str:
        if self.step is Step.TITLE:
            return f"Enter keeps {self.schema.section(self.variant, self.draft.name).title}"
        return "type here"

    def _preview(self, items: list[Item]) -> Section | None:
        """The card with whatever is under the cursor, as if it had been chosen."""
        draft, at, me = self.draft, self.menu.at(items), own_member(self.lobby)
        chosen = None if at is None else items[at].identity
        if self.step is Step.CARD:
            draft = replace(draft, name=str(chosen or draft.name))
        elif self.step is Step.TITLE:
            draft = replace(draft, title=self.field.text.strip())
        elif isinstance(chosen, Offer) and chosen.whole:
            draft = replace(draft)
            with suppress(VariantError):
                draft.write(chosen.text, self.at)
        return draft.section(self.variant, me.name if me else "") if draft.name else None

    def _items(self) -> list[Item]:
        if self.field.text != self._listed_for:
            self._listed_for, self.menu, self.fault = self.field.text, Menu(), ""
        match self.step:
            case Step.CARD:
                return [self._card_item(name) for name in drafting.names_like(self.variant, self.field.text)]
            case Step.SENTENCE:
                return self._sentences()
            case Step.REVIEW:
                return self._parts()
        return []

    def _card_item(self, name: str) -> Item:
        now = self.schema.section(self.variant, name)
        label = padded(name, 16) + (padded(now.title, 23) if now.title else "")
        return Item("", label, partial(self._take_card, name), written(now.sentences), name)

    def _sentences(self) -> list[Item]:
        offered = [self._offer_item(it) for it in drafting.offers(self.schema.grammar, self.field.text)]
        if self.field.text and self.field.text == written(self.draft.sentences[self.at : self.at + 1]):
            offered.insert(1, Item("", "Remove this sentence", partial(self._remove, self.at)))
        elif not (self.field.text or self.draft.sentences):
            now = Offer(written(self.schema.section(self.variant, self.draft.name).sentences), True)
            offered.insert(
                0, Item("", "Start from what it does now", partial(self._take_offer, now), identity=now)
            )
        return offered or [Item("", "No sentence has those words. Show the nearest.", self._mend)]

    def _offer_item(self, offer: Offer) -> Item:
        label: Spans = [Span(offer.text), Span(offer.rest, "quiet")]
        # A label that is too wide loses its beginning, which the input field already shows.
        if (over := width(label) - 75) > 0 and len(self.field.text) > over:
            label[0] = Span(f"…{offer.text[over + 1 :]}")
        return Item("", label, partial(self._take_offer, offer), identity=offer)

    def _parts(self) -> list[Item]:
        draft, items = self.draft, []
        if len(draft.sentences) < MAX_SENTENCES:
            items.append(Item("a", "Add a sentence", partial(self._write, len(draft.sentences))))
        if not draft.fault(self.variant):
            card = draft.section(self.variant, "")
            test = partial(run_playtest, self.visit, self, card)
            items.append(Item("t", "Playtest it", test, "bots try it for a few seconds"))
            items.append(Item("p", "Propose it", Final(partial(self._propose, card), card)))
        for at, sentence in enumerate(draft.sentences):
            label = [Span("Change or remove: "), Span(cut(str(sentence), 54), "quiet")]
            items.append(Item(str(at + 1), label, partial(self._write, at), identity=at))
        if self.schema.titled:
            items.append(Item("r", "Rename it", partial(self._ask, Step.TITLE, draft.title, MAX_TITLE_CHARS)))
        other = "Put it on another card" if self.schema.titled else "Give it to another hand"
        afresh = Item("", "Throw it away, and start afresh", Final(self._start_afresh, "afresh"))
        return [*items, Item("o", other, partial(self._ask, Step.CARD)), afresh]

    def _ask(self, step: Step, text: str = "", limit: int = MAX_SENTENCE_CHARS) -> None:
        self.step, self.field, self.menu, self.fault = step, Field(text, limit), Menu(), ""

    def _go_on(self) -> None:
        if not self.draft.name:
            self._ask(Step.CARD)
        elif not self.draft.sentences:
            self._write(0)
        else:
            self._ask(Step.REVIEW)

    @property
    def _is_outermost(self) -> bool:
        return self.step is (Step.REVIEW if self.draft.sentences else Step.CARD)

    def _back(self) -> None:
        if self._is_outermost:
            self.close()
        elif self.draft.sentences:
            self._ask(Step.REVIEW)
        elif self.step is Step.SENTENCE and self.field.text:
            self._write(0)
        elif self.step is Step.SENTENCE and self.schema.titled:
            self._ask(Step.TITLE, self.draft.title, MAX_TITLE_CHARS)
        else:
            self._ask(Step.CARD)

    def _take_card(self, name: str) -> None:
        self.draft.name = name
        if self.schema.titled and not self.draft.sentences:
            self._ask(Step.TITLE, self.draft.title, MAX_TITLE_CHARS)
        else:
            self._go_on()

    def _take_title(self) -> None:
        self.draft.title = self.field.text.strip()
        self._go_on()

    def _write(self, at: int) -> None:
        self.at = at
        self._ask(Step.SENTENCE, written(self.draft.sentences[at : at + 1]))

    def _take_offer(self, offer: Offer) -> None:
        if not offer.whole:
            self.field.set(f"{offer.text} ")
            return
        try:
            self.draft.write(offer.text, self.at)
        except VariantError as error:
            self.fault = str(error)
        else:
            self._ask(Step.REVIEW)

    def _mend(self) -> None:
        self.field.set(drafting.nearest(self.schema.grammar, self.field.text))

    def _remove(self, at: int) -> None:
        del self.draft.sentences[at]
        self._go_on()

    def _start_afresh(self) -> None:
        self.draft = self.visit.drafts[self.draft.game] = Draft(self.draft.game)
        self._go_on()

    def _propose(self, card: Section) -> None:
        self.visit.send(Propose(card))
        self.close()
