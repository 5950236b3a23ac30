"""Before and between games: who sits here, how to join them, and chat."""

from functools import partial

from cli.present.evening import cautions, next_step
from cli.present.games import primer
from cli.present.lobby import invitation, may_start, member_notes, own_member, settings_summary
from cli.present.proposals import invitation_to_invent
from cli.present.score import match_state, score_line
from cli.present.text import Span, Spans, cut, padded, width, wrap, wrap_all
from cli.present.variants import suggestion_at
from cli.tui import forms
from cli.tui.away import away_keys, new_match_keys
from cli.tui.editor import inventing_keys
from cli.tui.kit.canvas import Area
from cli.tui.kit.dialogs import Question
from cli.tui.kit.keys import Final, Key, key
from cli.tui.kit.menu import Item, digit
from cli.tui.kit.screen import draw_title
from cli.tui.page import Page
from cli.tui.rulebook import rulebook
from cli.tui.variant import VariantPager, draw_panel, panel_lines
from engine.bots import LEVELS
from engine.games import GAMES
from engine.variants.model import Variant
from p2p.client.commands import AddBot, Rematch, Start, TurnAway
from p2p.client.model import Member
from p2p.wordlist import fingerprint

WIDE_COLUMNS = 120
SEATS_COLUMNS = 80
LEAST_CHAT_ROWS = 4


class LobbyPage(Page):
    shows_fingerprints = False
    """Whether all fingerprints are shown. A known name with a new key shows its fingerprint regardless."""
    _opened: Variant | None = None
    """The variant that was last put in a pager, so that it opens by itself only once."""

    def draw(self, area: Area) -> None:
        lobby = self.lobby
        watching = f"{len(lobby.spectators)} watching" if lobby.spectators else ""
        watching = ", ".join(filter(None, (watching, "shown in browsers" if lobby.shown_by else "")))
        terms = settings_summary(lobby)
        fits = width(f"{lobby.table}{terms}{watching}") + 6 <= area.width
        body = draw_title(area, lobby.table, terms if fits else "", watching)
        wide = body.width >= WIDE_COLUMNS
        step = wrap(self._next_step(), body.width - 2)
        main = body.part(width=SEATS_COLUMNS if wide else None, height=body.height - len(step))
        advice = self.visit.snapshot.advice
        score = f"{match_state(lobby)}: {score_line(lobby)}" if lobby.games_played else ""
        facts = ["" if fits else f"Next: {terms}.", score, *invitation(lobby), *cautions(lobby), advice]
        facts.append(suggestion_at(lobby, "press o"))
        invite = wrap_all([fact for fact in facts if fact], main.width - 4)
        top = len(invite) + 2 if invite else 0
        main.part(height=top).filled("felt").inset(2, 1).write(invite)
        rows = max(len(lobby.members), min(lobby.seats, len(lobby.members) + 2)) + 3
        self._draw_seats(
            main.part(y=top, height=rows).framed(f"Seats: {len(lobby.members)} of {lobby.seats}")
        )
        if invent := invitation_to_invent(lobby, "Press i"):
            main.inset(2).right(top + rows - 1, f" {invent} ", "accent")
        chat = self._draw_rules(main.part(y=top + rows)).framed("Chat").inset(1)
        self.draw_chat(chat, "Press c to say something.")
        if wide:
            self._draw_primer(body.part(main.width + 1, height=main.height))
        body.part(x=1, y=main.height).write([self.visit.flash] if self.visit.flash else step)

    def keys(self) -> list[Key]:
        lobby, me, keys = self.lobby, own_member(self.lobby), []
        if may_start(self.lobby):
            keys.append(key("enter", "start the game", Final(partial(self.visit.send, Start()), "start")))
        if me and not me.ready:
            keys.append(key("r", "I'm ready", partial(self.visit.send, Rematch())))
        if lobby.settings.variant.rewritten:
            keys.append(key("v", "variant", self._open_variant))
        keys += [*new_match_keys(self), *away_keys(self)]
        if me and me.opener:
            if len(lobby.members) < lobby.seats:
                keys.append(key("b", "add a bot", self._ask_level))
            if len(lobby.members) > 1:
                keys.append(key("x", "remove", self._ask_who))
            form = partial(forms.next_game, lobby, partial(self.visit.reconfigure, lobby.settings))
            keys.append(key("o", "options", partial(self.open, form)))
        return keys

    def more_keys(self) -> list[Key]:
        back = [key("escape", "back to the game", self.visit.show_table)] if self.visit.snapshot.game else []
        return [
            *back,
            *inventing_keys(self),
            *self.chat_keys(),
            *self.web_keys(),
            key("f", "fingerprints", self._toggle_fingerprints, optional=bool(back)),
            key("?", "how to play", partial(self.open, partial(rulebook, self.lobby.settings.variant, ()))),
            key("q", "leave", self.visit.leave),
        ]

    def _toggle_fingerprints(self) -> None:
        self.shows_fingerprints = not self.shows_fingerprints

    def _next_step(self) -> Spans:
        words = next_step(self.lobby, "Press r", "Press Enter")
        if may_start(self.lobby) and not self.lobby.games_played:
            return [Span(" Ready ", "badge"), Span(f" {words}")]
        return [Span(words, "strong")]

    def _draw_rules(self, area: Area) -> Area:
        """Draw the variant, and return the area left. An unread one that does not fit opens in a pager."""
        variant, me = self.lobby.settings.variant, own_member(self.lobby)
        lines = panel_lines(variant, area.width)
        rows = min(len(lines) + 2, area.height - LEAST_CHAT_ROWS)
        rows = rows if lines and rows > 2 else 0
        whole = rows > 0 and draw_panel(area.part(height=rows), lines)
        if self.dialog is None and whole:
            self.visit.note_shown(variant)
        elif self.dialog is None and me and me.facts.reading and variant != self._opened:
            self._open_variant()
        return area.part(y=rows)

    def _open_variant(self) -> None:
        self._opened = self.lobby.settings.variant
        self.open(partial(VariantPager, self.visit, self._opened))

    def _draw_seats(self, area: Area) -> None:
        members = self.lobby.members
        names = min(18, max(10, *(width(member.name) for member in members)))
        shown = [it for it in members if it.new_key or (self.shows_fingerprints and not it.bot)]
        if shown:
            area.put(names + 6, 0, "fingerprint, to compare aloud", "quiet")
        for y, member in enumerate(members, 1):
            x = area.put(1, y, f"{y}  ", "quiet")
            x = area.put(x, y, padded(member.name, names), "strong")
            x = area.put(x + 2, y, fingerprint(member.key) if member in shown else "", "quiet")
            note = self._note(member)
            area.inset(1).right(y, cut(note.text, area.width - x - 2), note.style)
        for y in range(len(members) + 1, area.height):
            area.put(1, y, f"{y}  free", "quiet")

    def _note(self, member: Member) -> Span:
        notes = member_notes(member, self.lobby)
        return Span(", ".join(notes), "bad" if member.new_key or not member.connected else "")

    def _draw_primer(self, area: Area) -> None:
        inside = area.framed("How to play").inset(1)
        lines = wrap_all(primer(self.lobby.settings.variant), inside.width)
        inside.write(lines)
        if len(lines) > inside.height:
            area.inset(2).right(area.height - 1, [Span(" ?", "key"), Span(" reads on ")])

    def _ask_level(self) -> None:
        items = [
            Item(
                "x" if level == "expert" else level[0],
                level,
                partial(self.visit.send, AddBot(level)),
                forms.LEVEL_HELP[level].split(".")[0],
            )
            for level in LEVELS
        ]
        self.open(partial(Question, f"Add a bot to play {GAMES[self.lobby.settings.game].title}", [], items))

    def _ask_who(self) -> None:
        items = [
            Item(digit(number), member.name, partial(self.visit.send, TurnAway(member.key)))
            for number, member in enumerate(self.lobby.members, 1)
            if not member.me
        ]
        self.open(partial(Question, "Who should leave the table?", [], items))
