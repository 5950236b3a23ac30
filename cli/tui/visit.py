"""What the pages of one visit to a table share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cli.present.drafting import Draft
from cli.present.preferences import Preferences
from cli.present.text import Span, Spans
from cli.tui.kit.canvas import Action
from cli.tui.kit.field import Field
from cli.tui.kit.screen import Stage
from engine.variants.model import Variant
from p2p.client.commands import Command, Configure, Leave, Shown
from p2p.client.model import Line, Snapshot, TableSettings
from p2p.client.plans import Plan


@dataclass
class Visit:
    stage: Stage
    preferences: Preferences
    plan: Plan
    send: Callable[[Command], None]
    show_table: Action
    show_lobby: Action
    snapshot: Snapshot = field(default_factory=lambda: Snapshot("connecting"))
    lines: list[Line] = field(default_factory=list)
    flash: Spans = field(default_factory=list)
    """A message that stays until the next key."""
    chat_draft: Field = field(default_factory=Field)
    """Chat that has been typed and not sent. It is still there when the line is opened again."""
    show_guide: Action | None = None
    show_review: Action | None = None
    show_link: Action | None = None
    show_proposal: Action | None = None
    drafts: dict[str, Draft] = field(default_factory=dict)
    """By game: the card that the user is inventing, until it goes in."""
    shown: set[Variant] = field(default_factory=set)
    """The variants that the user has been shown whole."""

    @property
    def has_company(self) -> bool:
        lobby = self.snapshot.lobby
        return lobby is not None and not lobby.offline

    def note_shown(self, variant: Variant) -> None:
        if variant.rewritten and variant not in self.shown:
            self.shown.add(variant)
            self.send(Shown(variant))

    def reconfigure(self, before: TableSettings, command: Configure) -> None:
        """A form that leaves the rules as it found them must not undo a card that has gone in meanwhile."""
        settings, lobby = command.settings, self.snapshot.lobby
        if lobby and settings.variant == before.variant and lobby.settings.game == before.game:
            settings = settings._replace(house_rules=lobby.settings.house_rules)
        self.send(Configure(settings))

    def ring(self) -> None:
        if self.preferences.now.bell:
            self.stage.bell()

    def leave(self, *, resign: bool = False) -> None:
        self.flash = [Span("Leaving the table…", "quiet")]
        self.send(Leave(resign))
