"""This process at a table: who it is, what it says of itself, and what it knows of the others."""

from dataclasses import dataclass, replace
from typing import Any

from p2p.audit.ledger import Ledger
from p2p.errors import UserError
from p2p.lobby.company import Company, Tell
from p2p.lobby.consent import Consent
from p2p.lobby.following import FollowedGame
from p2p.lobby.host import LobbyHost
from p2p.lobby.model import Facts
from p2p.lobby.notes import Here, Roster
from p2p.lobby.proposals import Proposals
from p2p.lobby.scorekeeper import Scorekeeper
from p2p.log.signing import Signer


@dataclass(frozen=True, slots=True)
class LocalPlayer:
    signer: Signer
    name: str
    watches: bool = False
    unattended: bool = False
    keep_secret: bool = False
    offline: bool = False


class Attendee:
    """The state that `LobbyPeer` shares with its parts."""

    def __init__(self, player: LocalPlayer, ledger: Ledger, tell: Tell) -> None:
        self.player, self.key = player, player.signer.key
        facts = Facts(stand_in=player.unattended, unattended=player.unattended)
        self.here = Here(player.name, "watch", not player.watches, facts=facts)
        self.company = Company(player.signer, self._played_as, tell)
        self.keeper = Scorekeeper(player.signer, ledger)
        self.game = FollowedGame(self.key)
        self.consent = Consent(self.key, player.name, has_screen=not (player.unattended or player.offline))
        self.proposals = Proposals(self.key, self.consent)
        self.host: LobbyHost | None = None
        """Set while this process runs the table."""
        self.ended: str | None = None
        """Why there is no use in staying."""
        self._tell = tell
        self._told: dict[bytes, str] = {}

    # What it says of itself.

    @property
    def facts(self) -> Facts:
        return self.here.facts

    def declare(self, **facts: Any) -> None:
        self.here = self.here._replace(facts=self.facts._replace(**facts))

    def get_ready(self) -> None:
        if self.game.is_busy:
            raise UserError("Not until this game is over.")
        self.here = self.here._replace(ready=True)
        self.declare(sitting_out=False)

    @property
    def is_ready(self) -> bool:
        """Whether to say that we are ready. Not if release 2 would keep proposing a game that we decline."""
        declines = self.keeper.wait is not None and self.openers_release == 2 and not self.goes_along
        return self.here.ready and not (declines or self.keeper.asks_consent)

    def offer_nonce(self) -> None:
        """Work out the next game's stamp, and offer a nonce that carries it."""
        roster = self.roster
        self.keeper.look_ahead(roster.settings.first_to if roster else None)
        if self.player.unattended or self.player.watches or self.facts.wants_new_match:
            self.keeper.consent(by_a_person=False)
        # A new nonce would decline terms that are still being shown.
        if not (roster and roster.playing and self.consent.is_asked(roster.playing)):
            nonce = self.consent.nonce(self.keeper.stamp, roster and roster.called_off[-1:])
            self.company.present[self.key] = self.here = self.here._replace(nonce=nonce)

    # What it knows of the table.

    @property
    def roster(self) -> Roster | None:
        """The latest: an opener's own is ahead of the one that it has posted."""
        return self.host.roster if self.host else self.company.roster

    @property
    def openers_release(self) -> int:
        return self.company.openers_release(self.keeper.ledger.origin)

    @property
    def goes_along(self) -> bool:
        """Whether we accept an older opener's stamp, which is the only way to a new match at its table."""
        return self.openers_release == 1 or (self.openers_release == 2 and self.facts.wants_new_match)

    def with_our_goal(self, roster: Roster) -> Roster:
        """The roster with the goal of the user's unfinished match, in case the last opener changed it."""
        goal = self.keeper.ledger.score(self.keeper.ledger.match).first_to
        if not self.keeper.has_stake or goal == roster.settings.first_to:
            return roster
        return replace(roster, settings=roster.settings._replace(first_to=goal))

    def _played_as(self, key: bytes) -> str | None:
        terms, ledger = self.game.terms, self.keeper.ledger
        if terms and (seat := terms.seat_of(key)) is not None:
            return terms.names[seat]
        return ledger.names(ledger.match).get(key)

    # What it tells the user.

    def notice(self, news: str) -> None:
        self._tell("notice", news, None)

    def notice_once(self, about: bytes, news: str | None) -> None:
        """The same news of a key is not told again until there has been other news, or none."""
        if not news:
            self._told.pop(about, None)
        elif self._told.get(about) != news:
            self._told[about] = news
            self.notice(news)
