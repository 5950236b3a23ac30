"""The table of a live game: what other people add to it, such as waiting, votes and the clock."""

from functools import partial

from cli.present import alerts, assistance, evening, fairness
from cli.present.score import match_headline, score_in_brief
from cli.present.text import Span, Spans, Text, cut, spans
from cli.tui.away import StandingQuestion, away_keys, bot_item
from cli.tui.editor import inventing_keys
from cli.tui.game_page import GamePage
from cli.tui.kit.canvas import Area
from cli.tui.kit.dialogs import Pager
from cli.tui.kit.keys import Final, Key, key
from cli.tui.kit.menu import Item
from cli.tui.table.layout import SideNote
from cli.tui.visit import Visit
from engine.phrases import listed
from p2p.client.commands import Drop, Nudge
from p2p.client.model import GameStatus
from p2p.store.settings import Settings

GUIDE_OFFER = "Press g for a guided game, which takes three minutes and needs no poker. This game will wait."
HURRY = "Then a bot moves for you. To stop the clock, press z and then p."


class TablePage(GamePage):
    def __init__(self, visit: Visit, status: GameStatus) -> None:
        super().__init__(visit, status)
        self.nudged_at: tuple[int, int] | None = None
        self.tipping = (
            status.view.seat is not None and status.view.game.name not in self._settings().tips_seen
        )
        lobby = visit.snapshot.lobby
        alone = lobby is not None and lobby.offline  # Nobody is kept waiting while the user learns.
        self.guide_on_offer = alone and visit.preferences.note_guide_offered(status.view.game.name)

    def refresh(self) -> None:
        before = self.status
        super().refresh()
        status = self.status
        if status.result and not before.result:
            if isinstance(self.dialog, StandingQuestion):
                self.close_dialog()
            self.visit.flash = []
            if self.tipping:
                self.visit.preferences.change(tips_seen=(*self._settings().tips_seen, status.view.game.name))

    def heading(self) -> Spans:
        return fairness.seal(self.status)

    def keys(self) -> list[Key]:
        if self.status.result:
            return self.ending.keys()
        keys = self.picker.all_keys()
        if self._offers_guide():
            keys.append(key("g", "", self._take_guide))
        if self.choosing_at is None and self._waiting_for_people():
            keys.append(key("n", "nudge", self._nudge))
        if alerts.backing(self.status):
            keys.append(key("x", "wait", partial(self.visit.send, Drop(()))))
        elif self._to_drop():
            keys.append(key("x", "drop", self._ask_drop))
        if self.choosing_at is None and self.status.view.seat is not None:
            keys.append(key("m", "mute the bell" if self._settings().bell else "bell on my turn", self._mute))
        # A picker's own keys fill the row, so the label waits until there is room for it.
        return keys + away_keys(self, labelled=self.choosing_at is None)

    def table_keys(self) -> list[Key]:
        return [
            *(inventing_keys(self) if self.status.result else []),
            *self.web_keys(labelled=self.choosing_at is None),
            key("f", "fairness", self._show_fairness),
            key("q", "leave" if self.status.result else "quit", self._ask_quit),
        ]

    def detail(self) -> list[str]:
        lobby = self.visit.snapshot.lobby
        return [
            evening.clock_face(self.visit.snapshot),
            "watching" if self.status.view.seat is None else "",
            "on show" if lobby and lobby.shown_by else "",
            *super().detail(),
        ]

    def in_force(self) -> list[Text]:
        """The score and rules, shown only during a game. Afterwards they may already be the next game's."""
        lobby = self.visit.snapshot.lobby
        return [] if self.status.result else [*(score_in_brief(lobby) if lobby else []), *super().in_force()]

    def draw(self, area: Area) -> None:
        super().draw(area)
        lobby = self.visit.snapshot.lobby
        if lobby and lobby.champions and self.status.result and self.status.rival_winners is None:
            banner = cut(f"★ ★ ★  {match_headline(lobby)}", area.width - 9) + "  ★ ★ ★"
            area.row(0).filled("badge").centre(0, banner)

    def waiting(self, flash: list[Text]) -> list[Text]:
        if alert := self._alert():
            return [[Span(f" {alert.title} ", "alarm"), Span(f" {alert.what}")], alert.remedy, *flash]
        awaited, *rest = super().waiting(flash)
        lines: list[Text] = [[*spans(awaited), Span(f" {evening.thinking(self.visit.snapshot)}", "quiet")]]
        if evening.is_away(self.visit.snapshot):
            lines.insert(0, [Span(" Away ", "badge"), Span(f" {evening.STAND_IN}")])
        if self.status.is_shuffling:
            lines.append(fairness.progress(self.status))
        return [*lines, *rest]

    def notes(self) -> list[SideNote]:
        note = self._note()
        helped = (
            assistance.summary(self.visit.snapshot) if self.status.result and self.visit.has_company else ""
        )
        warnings = " ".join(self.status.warnings)
        notes = (note, SideNote("Warning: press f", warnings, "bad"), SideNote("Help in this game", helped))
        return [it for it in notes if it and it.text]

    def _note(self) -> SideNote | None:
        snapshot = self.visit.snapshot
        if self.status.result:
            return self.ending.note()
        if not self.choosing_at:
            return None
        if evening.is_short_of_time(snapshot):
            return SideNote(f"{snapshot.clock_left_s} s left", HURRY, "bad")
        if on_break := evening.on_break(snapshot.lobby, "press z and then s"):
            return SideNote("On a break", on_break)
        if alert := self._alert():
            return SideNote(alert.title, f"{alert.what} {alert.remedy}", "bad")
        if self._offers_guide():
            return SideNote("New to this game?", GUIDE_OFFER)
        me, tips = self.status.view.seat, self.text.tips
        turns = sum(event.kind == "turn" and event.seat == me for event in self.status.view.history)
        if self.tipping and 0 < turns <= len(tips):
            return SideNote(f"Tip {turns} of {len(tips)}", tips[turns - 1])
        return None

    def _settings(self) -> Settings:
        return self.visit.preferences.now

    def _offers_guide(self) -> bool:
        return self.guide_on_offer and self.choosing_at is not None and self.sent_at is None

    def _take_guide(self) -> None:
        assert self.visit.show_guide
        self.guide_on_offer = False
        self.visit.show_guide()

    def _alert(self) -> alerts.Alert | None:
        return alerts.alert(self.status, self.scene.names, "press x", "press q")

    def _waiting_for_people(self) -> bool:
        remote = any(not self.status.seats[seat].local for seat in self.status.awaited)
        return remote and self.status.is_choosing and self.status.view.seat is not None

    def _to_drop(self) -> tuple[int, ...]:
        return alerts.to_drop(self.status, stalling=self.nudged_at == self.status.position)

    def _nudge(self) -> None:
        self.nudged_at = self.status.position
        self.visit.send(Nudge())

    def _mute(self) -> None:
        self.visit.preferences.change(bell=not self._settings().bell)

    def _show_fairness(self) -> None:
        self.open(partial(Pager, {"Why this game is fair": fairness.summary(self.status, self.scene.names)}))

    def _ask_drop(self) -> None:
        seats = self._to_drop()
        names = listed([self.scene.names[seat] for seat in seats])
        items = [
            Item("w", "Keep waiting", self.close_dialog),
            Item("y", "Yes, go on without them", Final(partial(self.visit.send, Drop(seats)), seats)),
        ]
        self.open(partial(StandingQuestion, f"Go on without {names}?", [alerts.DROP_EFFECT], items))

    def _ask_quit(self) -> None:
        me = self.status.view.seat
        if self.status.result or me is None or self.status.seats[me].out:
            self.visit.leave()
            return
        items = [
            Item("s", "Save and leave", self.visit.leave, "resume it later"),
            Item(
                "r", "Resign", Final(partial(self.visit.leave, resign=True), "resign"), "you lose this game"
            ),
            *bot_item(self.visit),
            Item("k", "Keep playing", self.close_dialog),
        ]
        wait = alerts.if_saved(self.status, self.scene.names)
        self.open(partial(StandingQuestion, "Leave this game?", wait, items))
