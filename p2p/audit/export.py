"""Verdicts and events as plain data, for `--json` and the API. What is offered here is offered for good."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine import cards
from engine.game import DECK, AnyGame, Event
from engine.notation import describe
from p2p.audit import facts
from p2p.audit.caveats import Caveat, caveats
from p2p.audit.report import Report
from p2p.log.proposal import RESIGNED


@dataclass(frozen=True, kw_only=True, slots=True)
class SeatRecord:
    name: str
    key: str
    bot: bool
    run_by: str
    left: str | None


@dataclass(frozen=True, kw_only=True, slots=True)
class Verification:
    status: str
    game: str | None = None
    players: tuple[str, ...] = ()
    winners: tuple[str, ...] = ()
    head: str | None = None
    opened: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    culprit: str | None = None
    reason: str | None = None
    final: bool = False
    disputed: bool = False
    confirmed_by: tuple[str, ...] = ()
    unconfirmed: tuple[str, ...] = ()
    warnings: tuple[Caveat, ...] = ()
    seats: tuple[SeatRecord, ...] = ()
    variant: str | None = None


def verification(report: Report) -> Verification:
    if report.machine is None:
        return Verification(status=report.status, reason=report.reason)
    terms, names, gone = report.machine.terms, report.machine.terms.names, dict(report.machine.tip.gone)
    seats = (
        SeatRecord(
            name=names[seat],
            key=player.key.hex(),
            bot=player.bot,
            run_by=names[facts.run_by(terms, seat)],
            left=gone.get(seat, RESIGNED if seat in report.machine.resigned else None),
        )
        for seat, player in enumerate(terms.players)
    )
    return Verification(
        status=report.status,
        game=terms.game,
        players=names,
        winners=tuple(names[seat] for seat in report.winners),
        head=report.head.hex() if report.head else None,
        opened=tuple(names[seat] for seat in report.opened),
        dropped=tuple(names[drop.seat] for drop in facts.drops(report.machine)),
        culprit=None if report.culprit is None else names[report.culprit],
        reason=report.reason,
        final=report.final,
        disputed=report.disputed,
        confirmed_by=tuple(names[seat] for seat in report.confirmed),
        unconfirmed=tuple(names[seat] for seat in report.unconfirmed),
        warnings=tuple(caveats(report)),
        seats=tuple(seats),
        variant=terms.variant.label,
    )


def event_data(game: AnyGame, event: Event, names: Sequence[str]) -> dict[str, object]:
    """Keys that do not apply to an event are left out."""

    def owner(pile: int | None) -> str | None:
        return None if pile is None or pile == DECK else names[pile]

    fields: dict[str, object] = {
        "event": event.kind,
        "player": owner(event.seat),
        "cards": [cards.name(card) for card in event.cards],
        "replaced": [cards.name(card) for card in event.replaced],
        "piles": list(event.piles),
        "players": [names[seat] for seat in event.seats],
        "other": owner(event.other),
        "word": event.word,
        "title": event.title if event.action else None,
        "action": event.action or None,
        "text": words.plain(names) if (words := describe(game, event)) else None,
    }
    match event.kind:
        case "passed":
            fields["to"] = owner(event.number)
        case "turn":
            fields["turn"] = event.number
        case _:
            fields["number"] = event.number
    return {key: value for key, value in fields.items() if value is not None and value != []}
