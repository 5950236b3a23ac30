"""What is worth a line in the chat when the lobby changes."""

from collections import Counter
from collections.abc import Iterator

from engine.changes import full_title
from engine.phrases import listed
from p2p.client.card_news import card_news, took_a_card
from p2p.client.changes import Changes
from p2p.client.model import Snapshot
from p2p.lobby.model import Difference, Lobby, TableSettings
from p2p.wordlist import fingerprint


def lobby_news(before: Lobby | None, after: Lobby) -> Iterator[str]:
    changes = Changes(Snapshot("lobby", lobby=before), Snapshot("lobby", lobby=after))
    for member in changes.arrived:
        if before:
            yield f"{member.name} sat down."
        if member.new_key:
            yield (
                f"{member.name} had another key when you last played. "
                f"Check that their fingerprint is {fingerprint(member.key)}."
            )
    shown, was_shown = Counter(after.shown_by), Counter(before.shown_by if before else ())
    yield from (
        f"{name} is showing this table in browsers, as a spectator sees it." for name in shown - was_shown
    )
    # Someone who is out of reach may still be showing it.
    stopped = (was_shown - shown) & Counter(name for name, _ in after.facts)
    yield from (f"{name} no longer shows this table." for name in stopped)
    told = {(it.name, it.rival) for it in before.differences} if before else set()
    for subject, it in {(it.name, it.rival): it for it in reversed(after.differences)}.items():
        if subject not in told:
            yield _difference(it)
    if before is None:
        return
    yield from (f"{member.name} left the table." for member in changes.departed if member.connected)
    yield from (f"{name} is watching." for name in Counter(after.spectators) - Counter(before.spectators))
    was, names = {it.key: it for it in before.members}, {it.name for it in before.members}
    for member in after.members:
        old = was.get(member.key, member)
        if member.bot and after.playing and member.name not in names:
            yield f"{member.name}, a bot, plays from the next game."
        if member.me or not member.connected:
            continue
        if member.stand_in and not old.stand_in and old.connected and not old.outdated:
            yield f"{member.name} stepped away. A bot on their computer plays for them."
        if old.stand_in and not member.stand_in and not member.outdated:
            yield f"{member.name} is playing again."
        if member.sitting_out and not old.sitting_out:
            yield f"{member.name} sits out the next game."
        # Sitting out also ends by itself, when the game that is sat out begins.
        if old.sitting_out and not member.sitting_out and (member.key in after.playing or not after.playing):
            yield f"{member.name} plays the next game after all."
    if after.paused_by != before.paused_by:
        if after.paused:
            yield f"{listed(after.paused_by)} stopped the clock for a break."
        else:
            yield "The clock runs again."
    yield from card_news(before, after)
    # A card that went in has had its own line.
    rules = (before if took_a_card(before, after) else after).settings.house_rules
    if after.settings._replace(house_rules=rules) != before.settings:
        yield f"From the next game: {_in_words(after.settings)}."


def _difference(it: Difference) -> str:
    if not it.rival:
        return f"{it.name}'s game {it.game} does not count: too few of the match's people back it."
    kept = f" It is kept as evidence, in {it.evidence}." if it.evidence else ""
    return f"{it.name}'s log of game {it.game} contradicts yours, which stands.{kept}"


def _in_words(settings: TableSettings) -> str:
    goal = f"first to {settings.first_to}" if settings.first_to else ""
    clock = f"{settings.clock_s} s for each choice" if settings.clock_s else ""
    hints = "" if settings.hints else "no hints"
    return ", ".join(filter(None, (full_title(settings.variant), goal, clock, hints)))
