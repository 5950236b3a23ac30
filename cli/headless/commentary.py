"""What a seat with no screen tells whoever is looking: where the table is, and who is waited for and why."""

from collections.abc import Callable, Iterator

from cli.present import evening
from cli.present.alerts import Alert, Trouble, problems
from cli.present.once import SaidOnce
from engine.changes import full_title
from engine.phrases import count_of
from p2p.client.changes import Changes
from p2p.client.model import GameStatus, Lobby, Snapshot
from p2p.wordlist import fingerprint


class Commentary:
    """Says each thing when it becomes true, and not again while it stays so."""

    def __init__(self, tell: Callable[[str], None], *, may_drop: bool) -> None:
        self._tell, self._may_drop = tell, may_drop
        self._said = SaidOnce()

    def __call__(self, changes: Changes) -> None:
        snapshot = changes.after
        for line in changes.lines:
            self._tell(f"<{line.name}> {line.text}" if line.kind == "chat" else line.text)
        if snapshot.phase == "ended":
            return
        for seat in changes.returned:
            self._tell(f"{seat.name} is back.")
        # An alert's wording changes as the seconds pass, so it is known by its subject.
        facts = {
            (fact.kind, fact.seats) if isinstance(fact, Alert) else fact: fact
            for fact in self._facts(snapshot)
        }
        for subject in self._said.news("all", facts):
            fact = facts[subject]
            self._tell(fact.what if isinstance(fact, Alert) else fact)

    def _facts(self, snapshot: Snapshot) -> Iterator[str | Alert]:
        if snapshot.phase == "searching":
            yield "Looking for a table."
        if snapshot.advice:
            yield snapshot.advice
        if snapshot.game:
            yield from self._of_game(snapshot.game)
        elif snapshot.lobby:
            yield from _of_lobby(snapshot.lobby)
        lobby, between = snapshot.lobby, snapshot.game is None or snapshot.game.closed
        if lobby and between and lobby.games_played and lobby.settings.first_to and not lobby.champions:
            # Seats with no screen are ready in a moment, and would fill the output between games.
            seated = [member for member in lobby.members if member.connected]
            all_ready = all(member.ready or member.stand_in for member in seated)
            if lobby.wait or len(seated) < 2 or not all_ready:
                yield evening.awaited(lobby)
        if lobby and lobby.other_match:
            yield "The table has gone on to a match that began without this seat. Only a person can join it."
        if lobby:
            yield from evening.cautions(lobby)

    def _of_game(self, status: GameStatus) -> Iterator[str | Alert]:
        yield f"{full_title(status.view.variant)}: {', '.join(seat.name for seat in status.seats)}."
        for seat in status.seats:
            if seat.out in ("cheated", "silent"):
                yield f"{seat.name} was dropped {'by vote' if seat.out == 'silent' else 'for cheating'}."
        for problem in problems(status, [seat.name for seat in status.seats]):
            may_vote = problem.kind is Trouble.LOST and status.may_drop(problem.seats)
            if may_vote and not (self._may_drop or status.result):
                hint = "With --drop-after, the rest can go on without them."
                yield problem._replace(what=f"{problem.what} {hint}")
            else:
                yield problem


def _of_lobby(lobby: Lobby) -> Iterator[str]:
    opener = lobby.opener
    free = lobby.seats - sum(member.connected for member in lobby.members)
    if opener and opener.me:
        if lobby.addresses:
            title = full_title(lobby.settings.variant)
            yield f"{lobby.table} is open for {title} at {', '.join(lobby.addresses)}."
        if lobby.code:
            yield f"Its code is: {lobby.code}"
    elif opener:
        yield f"At {lobby.table}, run by {opener.name} ({fingerprint(opener.key)})."
    if lobby.games_played and lobby.settings.first_to:
        return
    if free > 0 and opener and opener.me:
        yield f"Waiting for {count_of(free, 'more player')}."
    elif opener and not opener.me:
        yield f"Waiting for {opener.name}'s next game to start."
