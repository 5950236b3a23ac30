"""Who is at this table, and what they say: the lobby's face to the network."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from p2p import wire
from p2p.audit.match import Stamp
from p2p.errors import Unreadable, UserError
from p2p.lobby import formats, older
from p2p.lobby.formats import MAX_CHAT_CHARS, Note
from p2p.lobby.gossip import RATES, LobbyGossip
from p2p.lobby.model import RELEASE, LineKind
from p2p.lobby.notes import Here, Present, Roster
from p2p.lobby.succession import CLAIM_LASTS_S, Claim
from p2p.lockstep.status import SeatStatus
from p2p.log.signing import Signer
from p2p.log.terms import Terms
from p2p.ratelimit import TokenBucket
from p2p.text import tidy_chat

Tell = Callable[[LineKind, str, str | None], None]
"""Shows the user a line: its kind, its text, and who said it."""


class Company:
    """It stores what arrives, and decides nothing."""

    def __init__(self, signer: Signer, played_as: Callable[[bytes], str | None], tell: Tell) -> None:
        """`played_as` gives the name of someone who has a game in the present match."""
        self.id = b""
        self.roster: Roster | None = None
        """The latest roster. After a move, it is the old table's until the new table's arrives."""
        self.opener: bytes | None = None
        self.present: Present = {}
        self.heard: Present = {}
        """The last word from everyone else, there or not."""
        self.known: set[bytes] = set()
        """Those who have had a seat at this evening. Only their claims are heard."""
        self.is_with_opener = False
        """Whether this process is the opener, or has been connected to it since stock was last taken."""
        self._broken: set[bytes] = set()
        self._is_restored = False
        """The evening was taken up from the disk, which keeps only those who played or are in the roster."""
        self._stampers: set[bytes] = set()
        """Those who have stamped a nonce, which release 1 never does."""
        self.unreadable: str | None = None
        """Why this program cannot play at the table."""
        self._signer, self._played_as, self._tell = signer, played_as, tell
        self._pauses = older.PauseCount()
        # Half of what peers allow, so that nothing is lost when a slow link delivers several at once.
        self._buckets = {kind: TokenBucket(per_s / 2, burst / 2) for kind, (per_s, burst) in RATES.items()}

    def move_to(self, table_id: bytes, here: Here, unix_s: float) -> None:
        self.id, self.opener, self.present, self.heard = table_id, None, {self._signer.key: here}, {}
        self._gossip = LobbyGossip(self._signer, table_id, self.is_player, int(unix_s * 1000))
        self._claims: dict[bytes, tuple[Claim, float]] = {}

    def restore(self, roster: Roster, last: Terms | None) -> None:
        self.roster, self._is_restored = roster, True
        self._stampers = {it.key for it in (last.players if last else ()) if Stamp.read(it.nonce)}

    # What arrives.

    def connect(self, key: bytes, now_s: float) -> None:
        self._gossip.connect(key, now_s)

    def disconnect(self, key: bytes, now_s: float) -> None:
        self._gossip.disconnect(key, now_s)
        self._broken.add(key)

    def receive(self, sender: bytes, sent: object, now_s: float) -> bool:
        """False if the note changes nothing, as most do. Raises ProtocolError."""
        note = Note.read(sent)
        try:
            content = self._gossip.receive(sender, note, now_s)
        except Unreadable as error:
            self.unreadable = str(error)
            return True
        if isinstance(content, Roster):
            self.roster, self.opener, self.unreadable = content, note.author, None
        elif isinstance(content, str) and content:
            self._tell("chat", content, self.name_of(note.author))
        elif isinstance(content, tuple) and self._signer.key in content and self.is_player(note.author):
            self._tell("nudge", f"{self.name_of(note.author)} is waiting for you.", None)
        return content is not None

    def meet(self, key: bytes, claim: object, now_s: float) -> None:
        """Someone at another table has said how it stands. Raises ProtocolError."""
        # A stranger is heard only while we are alone at a resumed table, which they could join anyway.
        is_alone = self.opener == self._signer.key and not self.other_players
        if key in self.known or (self._is_restored and is_alone):
            self._claims[key] = Claim.read(claim), now_s

    def take_stock(self, here: Here, now_s: float) -> None:
        self.present, self.heard = (
            {self._signer.key: here, **self._gossip.present(now_s)},
            self._gossip.heard(),
        )
        self.is_with_opener = self.opener in {None, self._signer.key, *self._gossip.connected - self._broken}
        self._broken.clear()
        if self.roster and (opener := self.openers_word) and opener.settings:
            settings = self.roster.settings._replace(**dict(opener.settings))
            if settings != self.roster.settings:
                self.roster = replace(self.roster, settings=settings)
        for key, said in self.other_players.items():
            self._pauses.hear(key, said.pauses, said.facts.release)
            if key not in self._stampers and Stamp.read(said.nonce):
                self._stampers.add(key)

    # What is sent.

    def outbox(self) -> list[tuple[bytes, Note]]:
        return self._gossip.outbox()

    def post(self, here: Here, roster: Roster | None, now_s: float) -> None:
        """Keep our notes posted. Only the opener passes a roster."""
        self._pauses.set(paused=bool(self.pausers))
        here = here._replace(
            linked=tuple(sorted(filter(self.is_player, self._gossip.connected)))[: formats.MAX_LISTED],
            settings=formats.further_settings(roster.settings) if roster else (),
            pauses=self._pauses.value,
        )
        self._gossip.keep_posted("attendance", here, formats.write_attendance, now_s)
        if roster:
            self._gossip.keep_posted("roster", roster, formats.write_roster, now_s)
        self._gossip.keep_posted("here", here, formats.write_here, now_s)
        self._posted = here

    def say(self, text: str, now_s: float) -> None:
        if text := tidy_chat(text, MAX_CHAT_CHARS):
            if not self._buckets["chat"].allows(now_s):
                raise UserError("That was not sent: too many lines at once. Wait a moment.")
            self._gossip.post("chat", text, now_s)
            self._tell("chat", text, self.name_of(self._signer.key))

    def nudge(self, awaited: Iterable[SeatStatus], now_s: float) -> None:
        if not (slow := [seat for seat in awaited if not seat.local]):
            raise UserError("There is nobody to nudge.")
        if not self._buckets["nudge"].allows(now_s):
            raise UserError("You have only just nudged. Give them a moment.")
        self._gossip.post("nudge", tuple(seat.key for seat in slow), now_s)
        self._tell("notice", f"You nudged {', '.join(seat.name for seat in slow)}.", None)

    # How things stand.

    def is_player(self, key: bytes) -> bool:
        return bool(self.roster and self.roster.member(key)) or self._played_as(key) is not None

    def is_spectator(self, key: bytes) -> bool:
        return (here := self.last_word(key)) is not None and here.purpose == "watch"

    def last_word(self, key: bytes) -> Here | None:
        """Someone's latest note, even if it arrived after stock was last taken."""
        return self._gossip.heard().get(key) or self.present.get(key)

    def name_of(self, key: bytes) -> str:
        member, here = self.roster and self.roster.member(key), self.last_word(key)
        return (
            member.name
            if member
            else self._played_as(key) or f"(watching) {here.name if here else 'Someone'}"
        )

    def claims(self, now_s: float) -> list[Claim]:
        return [claim for claim, at_s in self._claims.values() if now_s - at_s < CLAIM_LASTS_S]

    @property
    def other_players(self) -> Present:
        """Those who are present."""
        others = ((key, here) for key, here in self.present.items() if key != self._signer.key)
        return {key: here for key, here in others if here.purpose != "watch" and self.is_player(key)}

    @property
    def addresses(self) -> list[str]:
        """Where the other players were last heard to listen."""
        return [it for key, here in self.heard.items() if self.is_player(key) for it in here.addresses]

    @property
    def pausers(self) -> list[bytes]:
        pausing = (
            key for key, it in self.present.items() if it.facts.pausing or key == self._pauses.began_by
        )
        return list(filter(self.is_player, pausing))

    @property
    def openers_word(self) -> Here | None:
        return self.heard.get(self.opener or b"")

    @property
    def has_opener(self) -> bool:
        return self.opener in self.present and self.present[self.opener].purpose == "open"

    def openers_release(self, origin: bytes) -> int:
        """The opener's release. One that has stamped a nonce or taken over cannot claim to be release 1."""
        is_later = self.opener in self._stampers or self.id != origin
        return max(here.facts.release, 1 + is_later) if (here := self.openers_word) else RELEASE

    @property
    def has_twin(self) -> bool:
        """Another process keeps writing notes with this key, as one with a copy of the home folder would.

        The one whose note sorts lower notices sooner, so that as a rule only one of the two gives way.
        """
        others = self._gossip.overtaken_by
        is_lower = len(others) > 1 and wire.pack(formats.write_here(self._posted)) < others[-1]
        return is_lower or len(others) == others.maxlen
