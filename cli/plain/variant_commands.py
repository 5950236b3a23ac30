"""Reading, choosing and saving the table's variant, line by line."""

from cli.plain.typed import TypedCommand, by_name, lobby_of
from cli.plain.visit import PlainVisit
from cli.present.lobby import own_member
from cli.present.variants import saved, variant_page
from engine.games import signed_form
from engine.phrases import listed
from engine.variants.model import Variant
from p2p.client.card_news import took_a_card
from p2p.client.changes import Changes
from p2p.client.commands import Configure, Shown
from p2p.store import variants
from p2p.text import as_typed


def tell_new_variant(visit: PlainVisit, changes: Changes) -> None:
    """The whole of it is printed, and only then may a game of it be signed.

    A proposed card has been printed already, which is enough if the user accepted it.
    """
    before, lobby = changes.before.lobby, changes.after.lobby
    if lobby is None or not (variant := lobby.settings.variant).rewritten:
        return
    me = own_member(lobby)
    is_new = before is None or (before.settings.variant != variant and not took_a_card(before, lobby))
    if is_new or (me and me.facts.reading and variant != visit.printed):
        visit.write(*variant_page(variant), "`variant` shows this again, and `save` keeps it.")
        visit.printed = variant
        visit.session.send(Shown(variant))


def _variant(visit: PlainVisit, name: str) -> None:
    settings = lobby_of(visit, as_opener=bool(name)).settings
    if not name:
        known = [it.name for it in variants.listed() if it.variant.game == settings.game]
        visit.write(*variant_page(settings.variant))
        if known:
            visit.write(f"This computer has the variant{'s' * (len(known) > 1)} {listed(known)}.")
        return
    chosen = Variant(settings.game) if as_typed(name) in ("none", "off") else variants.find(name.strip("\"'"))
    visit.session.send(Configure(settings._replace(game=chosen.game, house_rules=signed_form(chosen))))


def _save(visit: PlainVisit, name: str) -> None:
    if not (variant := lobby_of(visit).settings.variant).rewritten:
        raise ValueError("This table has no variant to save. The game itself is saved after every move.")
    visit.write(saved(variants.save(variant, name)[0]))


VARIANT_COMMANDS = by_name(
    TypedCommand("variant [NAME|FILE|none]", "show the table's variant, or choose the next game's", _variant),
    TypedCommand("save [NAME]", "keep the table's variant on this computer", _save),
)
