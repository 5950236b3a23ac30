"""Getting into each game and out of it: by signing its terms, by looking on, or by dropping it."""

import secrets

from p2p.lobby.attendee import Attendee
from p2p.lobby.following import Begin, CallOff, FollowedGame, Order
from p2p.lobby.notes import Roster
from p2p.lockstep.keyring import LocalSeat
from p2p.log.terms import Terms


class Signatory:
    def __init__(self, me: Attendee) -> None:
        self._me = me
        self._orders: list[Order] = []

    def take_orders(self) -> list[Order]:
        orders, self._orders = self._orders, []
        return orders

    def answer(self, terms: Terms, roster: Roster, now_s: float) -> None:
        """Sign or decline terms that hold our nonce, once the screen has had time to show them."""
        me = self._me
        too_soon = not me.host and now_s < me.consent.signs_from_s
        if me.is_ready and (too_soon or me.facts.reading):
            return
        me.consent.spend()
        objection = me.consent.objection(terms, roster, me.company.opener)
        if objection := objection or (None if me.goes_along else me.keeper.objection(terms)):
            me.notice_once(me.key, f"{objection}, so you did not sign.")
        elif me.is_ready:
            self._sign(terms, roster)

    def look_on(self, terms: Terms) -> None:
        me = self._me
        if terms != me.game.terms and terms.seat_of(me.key) is None and not me.keeper.has(terms.id):
            me.declare(sitting_out=False)  # This is the game that was sat out.
            self._begin(terms, ())

    def follow(self, roster: Roster) -> None:
        """Drop a game that was called off, and notice when our part in a resumed one is over."""
        me = self._me
        if me.company.opener and me.game.is_called_off(roster, me.company.present):
            self._discard_game()
        if me.game.is_resumed and not me.game.is_busy:
            me.game.is_resumed = False
            if news := me.game.news_of_being_dropped():
                me.notice(news)
                if not me.player.unattended:  # An unattended seat decides for itself whether to stay.
                    me.get_ready()

    def _sign(self, terms: Terms, roster: Roster) -> None:
        me = self._me
        signers = {me.key: me.player.signer, **(me.host.bots if me.host else {})}
        levels = {member.key: member.bot for member in roster.members if member.key != me.key}
        secret = {me.key: me.player.keep_secret}
        seats = tuple(
            LocalSeat(seat, signers[key], secrets.token_bytes(32), levels.get(key), secret.get(key, False))
            for seat, (key, *_) in enumerate(terms.players)
            if key in signers
        )
        me.here = me.here._replace(ready=False, game=terms.id)
        me.declare(wants_new_match=False)
        me.notice_once(me.key, None)
        self._begin(terms, seats)
        me.keeper.saw_all = True
        if roster.first and terms.first is None:
            me.notice(f"{roster.first} is not playing, so a coin decides who goes first.")

    def _begin(self, terms: Terms, seats: tuple[LocalSeat, ...]) -> None:
        roster = self._me.company.roster
        self._me.game = FollowedGame(self._me.key, terms, roster.settings.clock_s if roster else None)
        self._orders.append(Begin(terms, seats))

    def _discard_game(self) -> None:
        me = self._me
        assert me.game.terms
        ready = me.here.ready or (me.game.is_busy and not me.facts.sitting_out)
        me.here = me.here._replace(ready=ready, game=None)
        self._orders.append(CallOff(me.game.terms.id))
        me.game = FollowedGame(me.key)
        me.notice("Not everyone signed the terms, so the game did not start.")
