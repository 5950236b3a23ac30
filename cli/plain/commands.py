"""What can be typed at a table, besides moves."""

from dataclasses import replace

from cli.plain.game_commands import GAME_COMMANDS, tell_seats
from cli.plain.practice import play_guide
from cli.plain.proposal_commands import PROPOSAL_COMMANDS
from cli.plain.typed import NotNow, TypedCommand, by_name, choice, lobby_of, status_of
from cli.plain.variant_commands import VARIANT_COMMANDS
from cli.plain.visit import LiveVisit, PlainVisit
from cli.present import alerts, evening, fairness
from cli.present.lessons import LESSONS
from cli.present.lobby import may_start, own_member
from engine import bots
from engine.games import GAMES, signed_form
from engine.phrases import either
from p2p.client import commands
from p2p.text import as_typed, find_name


def _review(visit: PlainVisit, _: str) -> None:
    from cli.plain.review import review_log

    status = status_of(visit)
    # Piped input waits until all hands are opened. A person need not, since a player may have gone.
    if not (status.closed or (status.result and visit.console.typed)) or visit.snapshot.log is None:
        raise NotNow("A game can be reviewed once it is over.")
    review_log(visit.snapshot.log, visit.console, visit.narrator.preferences, retries=lobby_of(visit).offline)


def _guide(visit: PlainVisit, _: str) -> None:
    status = choice(visit)
    if not lobby_of(visit).offline:
        raise ValueError("That would keep the others waiting. The guided games are on the home screen.")
    if status.view.game.name not in LESSONS:
        raise ValueError("This game has no guided game.")
    play_guide(visit.console, visit.narrator.preferences, status.view.game.name)
    visit.write("Back at your own game.")
    visit.narrator.tell_table(status)
    visit.narrator.tell_moves(status)


def _fair(visit: PlainVisit, _: str) -> None:
    status = status_of(visit)
    visit.write(*fairness.summary(status, visit.narrator.scene(status).names))


def _web(visit: PlainVisit, text: str) -> None:
    assert isinstance(visit, LiveVisit)
    word = as_typed(text)
    if word not in ("", "link", "off"):
        raise ValueError(
            "Type `web` for the link and its QR code, `web link` for the link alone, or `web off`."
        )
    if word == "off":
        visit.session.stop_showing()
        visit.write("This computer does not show the table.")
    else:
        visit.session.announce(visit.console.look, with_code=not word)


def _say(visit: PlainVisit, text: str) -> None:
    lobby_of(visit)
    if not text:
        raise ValueError("Say what? For example: `say good game`.")
    visit.session.send(commands.Say(text))


def _drop(visit: PlainVisit, _: str) -> None:
    status = status_of(visit)
    if alerts.backing(status):
        visit.session.send(commands.Drop(()))
    elif seats := alerts.to_drop(status, stalling=True):
        visit.write(alerts.DROP_EFFECT)
        visit.session.send(commands.Drop(seats))
    else:
        raise ValueError(
            "There is nobody whom the others could go on without. "
            "It takes a majority, and bots vote only against a lost player."
        )


def _start(visit: PlainVisit, _: str) -> None:
    lobby = lobby_of(visit, as_opener=True)
    if visit.snapshot.game and not visit.snapshot.game.result:
        raise ValueError("The game has begun.")
    if not may_start(lobby):
        raise NotNow(evening.awaited(lobby))
    visit.started = True
    visit.session.send(commands.Start())


def _bot(visit: PlainVisit, level: str) -> None:
    lobby_of(visit, as_opener=True)
    if (level := as_typed(level) or "normal") not in bots.LEVELS:
        raise ValueError(f"A bot is {either(bots.LEVELS)}.")
    visit.session.send(commands.AddBot(level))


def _remove(visit: PlainVisit, name: str) -> None:
    others = [member for member in lobby_of(visit, as_opener=True).members if not member.me]
    names = [member.name for member in others]
    if (at := find_name(name, names)) is None:
        raise ValueError(
            f"Name someone who has a seat: {either(names)}." if others else "Nobody else sits here."
        )
    visit.session.send(commands.TurnAway(others[at].key))


def _game(visit: PlainVisit, text: str) -> None:
    lobby = lobby_of(visit, as_opener=True)
    game, *extras = as_typed(text).replace(",", " ").split() or [""]
    if game not in GAMES:
        raise ValueError(f"The game is {either(list(GAMES))}.")
    rules = sorted({word for word in extras if not word.isdecimal()})
    if not set(rules) <= set(GAMES[game].house_rules):
        raise ValueError(f"A house rule of that game is {either(list(GAMES[game].house_rules))}.")
    first_to = next((int(word[:3]) or None for word in extras if word.isdecimal()), lobby.settings.first_to)
    variant = lobby.variant_for(game)
    signed = signed_form(replace(variant, house_rules=tuple(rules)))
    settings = lobby.settings._replace(game=game, house_rules=signed, first_to=first_to)
    visit.session.send(commands.Configure(settings))


def _clock(visit: PlainVisit, text: str) -> None:
    lobby = lobby_of(visit, as_opener=True)
    seconds = as_typed(text).removesuffix("s").strip()
    if not (seconds.isdecimal() or seconds in ("off", "none")):
        raise ValueError("Give the seconds for each choice, like `clock 30`, or `clock off`.")
    clock_s = int(seconds[:9]) if seconds.isdecimal() else 0
    visit.session.send(commands.Configure(lobby.settings._replace(clock_s=clock_s or None)))


def _hints(visit: PlainVisit, text: str) -> None:
    lobby = lobby_of(visit, as_opener=True)
    if (wanted := as_typed(text)) not in ("on", "off"):
        raise ValueError("Type `hints on` or `hints off`. For a hint, type `hint`.")
    visit.session.send(commands.Configure(lobby.settings._replace(hints=wanted == "on")))


def _pause(visit: PlainVisit, _: str) -> None:
    lobby = lobby_of(visit)
    if not lobby.settings.clock_s:
        raise ValueError("This table has no clock.")
    visit.session.send(commands.Pause(not lobby.paused))


def _sit_out(visit: PlainVisit, _: str) -> None:
    if lobby_of(visit).offline:
        raise ValueError("The bots do not play without you.")
    visit.session.send(commands.SitOut())
    if visit.snapshot.game and not visit.snapshot.game.result:
        visit.write("You will sit out the next game. `back` undoes that.")


def _away(visit: PlainVisit, _: str) -> None:
    if (me := own_member(lobby_of(visit))) and me.stand_in:
        raise ValueError("A bot plays for you already. Type `back` to take your seat back.")
    visit.session.send(commands.StandIn())


def _back(visit: PlainVisit, _: str) -> None:
    me = own_member(lobby_of(visit))
    visit.session.send(commands.StandIn(wanted=False))
    if me and me.sitting_out:
        visit.session.send(commands.SitOut(wanted=False))
    if me:
        visit.write("Your seat is yours.")


def _rematch(visit: PlainVisit, _: str) -> None:
    status, me = visit.snapshot.game, own_member(visit.snapshot.lobby)
    if status and not status.result:
        raise NotNow("This game is not over.")
    if not (status or lobby_of(visit).games_played or (me and me.sitting_out)):
        raise NotNow("No game has begun.")
    visit.rematch_of = status.game_id if status else None
    visit.session.send(commands.Rematch())


def _resign(visit: PlainVisit, _: str) -> None:
    if not status_of(visit).position[1]:
        raise NotNow("The game has not begun.")
    visit.leave(resign=True)


TYPED_COMMANDS = (
    GAME_COMMANDS
    | VARIANT_COMMANDS
    | PROPOSAL_COMMANDS
    | by_name(
        TypedCommand("seats", "show who sits here, their fingerprints, and the score", tell_seats),
        TypedCommand("review", "find the mistakes and the luck in the game just played", _review),
        TypedCommand("guide", "play a guided game, while your game against bots waits", _guide),
        TypedCommand("fair", "what has been proved", _fair),
        TypedCommand("web [link|off]", "show the table to browsers on this network", _web),
        TypedCommand("say TEXT", "chat", _say),
        TypedCommand(
            "nudge",
            "ring for whoever is being waited for",
            lambda visit, _: visit.session.send(commands.Nudge()),
        ),
        TypedCommand("drop", "propose or agree to go on without someone; again, take that back", _drop),
        TypedCommand("start", "begin the game, if you run the table", _start),
        TypedCommand("bot [LEVEL]", "add a bot", _bot),
        TypedCommand("kick NAME", "turn someone away", _remove),
        TypedCommand(
            "game GAME [HOUSE-RULE] [WINS]", "choose the next game, and how many wins take a new match", _game
        ),
        TypedCommand("clock SECONDS|off", "set the time for each choice", _clock),
        TypedCommand("hints on|off", "allow hints, or not", _hints),
        TypedCommand("pause", "stop the clock for a break; again, start it", _pause),
        TypedCommand("away", "let a bot on this computer play for you", _away),
        TypedCommand("sitout", "sit out the next game", _sit_out),
        TypedCommand("back", "undo `away` and `sitout`", _back),
        TypedCommand("rematch", "be ready for the next game", _rematch),
        TypedCommand(
            "newmatch",
            "start a new match, if you run the table or this one cannot go on",
            lambda visit, _: visit.session.send(commands.NewMatch()),
        ),
        TypedCommand("resign", "give up this game, and leave", _resign),
        TypedCommand("quit", "leave; an unfinished game or match is saved", lambda visit, _: visit.leave()),
    )
)
