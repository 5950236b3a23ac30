"""Release 2's rules for the score, put into today's program, to show that the tests would catch them."""

import contextlib
from dataclasses import replace
from unittest import mock

from p2p.audit.ledger import Ledger
from p2p.lobby.scorekeeper import Scorekeeper


def _counts_any_witnessed_game(keeper, result):
    """It counted a game that the opener listed, or that two people at the table had signed."""
    listed = keeper._opener and any(result.game_id.startswith(it.short_id) for it in keeper._opener.held)
    witnessed = len(result.people & {keeper._key, *keeper._others}) > 1
    return bool(listed or witnessed) and keeper.ledger.with_result(result) != keeper.ledger


def _takes_the_later_result(ledger, result):
    held = ledger.results.get(result.game_id)
    if held == result or (held and not result.disputed and held.final > result.final):
        return ledger
    return replace(ledger, results={**ledger.results, result.game_id: result})


RULES = {
    "witnessed": (Scorekeeper, "accepts", _counts_any_witnessed_game),
    "later": (Ledger, "with_result", _takes_the_later_result),
    "any group": (Ledger, "allows", lambda *_: True),
}


@contextlib.contextmanager
def rules(*names):
    with contextlib.ExitStack() as stack:
        for name in names or RULES:
            stack.enter_context(mock.patch.object(*RULES[name]))
        yield
