"""What this home folder knows of a game, beyond its log."""

import os
from contextlib import suppress

from engine.game import Seat
from p2p.errors import UserError
from p2p.lockstep.keyring import read_secrets
from p2p.log.terms import Terms
from p2p.store import home
from p2p.store.games import PastGame, seat_path
from p2p.store.index import read_game


def own_seat(terms: Terms) -> Seat | None:
    return min(_played(terms), default=None)


def own_seeds(terms: Terms) -> dict[Seat, bytes]:
    """The seed of the user's seat, if it is still kept."""
    return {seat: seed for seat, game in _played(terms).items() if (seed := _seed(game))}


def keep_seed(game: PastGame) -> None:
    """Before its keys go, save what lets a seat that never opened its cards review its own play."""
    unopened = game.keep_secret or game.outcome != "finished"
    if unopened and not os.path.exists(game.seed) and (seed := _seed(game)):
        with suppress(UserError):
            home.write(game.seed, {"seed": seed.hex()})


def _played(terms: Terms) -> dict[Seat, PastGame]:
    """The seats that were played here. `luck` asks for every log, so the whole index is not read."""
    found = {}
    for seat, player in enumerate(terms.players):
        with suppress(UserError):
            if game := read_game(seat_path(terms.id, player.key)):
                found[seat] = game
    return found


def _seed(game: PastGame) -> bytes | None:
    """The seed of the user's own seat. The key file also holds bots' seeds, which are never returned."""
    with suppress(OSError, UserError):
        seats = read_secrets(game.keys.read_bytes(), game.keys.name)[1]
        return next((local.seed for local in seats if local.signer.key == game.key), None)
    with suppress(UserError, KeyError, TypeError, ValueError):
        return bytes.fromhex((home.read(game.seed) or {})["seed"])
    return None
