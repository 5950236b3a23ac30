"""Carrying out the user's commands at a table. One that cannot be met raises UserError, which says why."""

from engine.phrases import listed
from p2p.errors import UserError
from p2p.lobby import commands, older
from p2p.lobby.attendee import Attendee
from p2p.lobby.model import RELEASE

_FOR_SPECTATORS = commands.Say | commands.Nudge | commands.Declare | commands.Shown


def handle(me: Attendee, command: commands.TableCommand, now_s: float) -> None:
    if me.player.watches and not isinstance(command, _FOR_SPECTATORS):
        raise UserError("You are watching. To play, join the table.")
    match command:
        case commands.Say(text):
            me.company.say(text, now_s)
        case commands.Nudge():
            me.company.nudge(me.game.awaited, now_s)
        case commands.Declare(fact, value):
            me.declare(**{fact: value})
        case commands.Shown(variant):
            me.consent.known.add(variant)
        case commands.Propose(section):
            me.proposals.propose(section, me.company.roster, now_s)
        case commands.Answer(proposal, agrees):
            me.proposals.answer(proposal, agrees=agrees)
        case commands.Withdraw():
            me.proposals.withdraw()
        case commands.StandIn(wanted):
            me.declare(stand_in=wanted)
        case commands.Pause(wanted):
            if not (wanted or me.facts.pausing) and (others := me.company.pausers):
                raise UserError(f"Only {listed([*map(me.company.name_of, others)])} can end their break.")
            me.declare(pausing=wanted)
        case commands.SitOut(wanted):
            me.declare(sitting_out=wanted)
            me.here = me.here._replace(ready=not (wanted or me.game.is_busy))
        case commands.Rematch():
            me.keeper.consent(by_a_person=not me.player.unattended)
            me.get_ready()
            me.proposals.give_up()
        case commands.NewMatch():
            _ask_for_new_match(me)
        case _ if me.host is None:
            raise UserError("Only the player who runs the table can do that.")
        case commands.Start():
            me.host.ask_to_start(me.keeper)
            if not me.facts.sitting_out:
                me.get_ready()
        case commands.AddBot(level):
            me.host.add_bot(level)
        case commands.TurnAway(key):
            me.host.turn_away(key)
        case commands.Configure(settings):
            me.host.configure(settings, me.company.present)
            me.consent.known.add(settings.variant)


def _ask_for_new_match(me: Attendee) -> None:
    if me.host:
        me.host.between_games()
        older.check_new_match(me.company.present.values())
        me.get_ready()
        me.keeper.start_new_match()
    elif me.keeper.wait or me.openers_release < RELEASE:
        me.get_ready()
        me.declare(wants_new_match=True)
    else:
        raise UserError("While this match can go on, only the player who runs the table can start another.")
