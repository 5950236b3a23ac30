"""Every host reads the same records and checks the same proofs, so the answers are worked out once.

Only pure functions are shared, each under a key that covers all of its input. A failure is never cached.
"""

from contextlib import ExitStack, contextmanager
from unittest import mock

from p2p.lockstep import heartbeats
from p2p.log import records, signing
from p2p.log.steps import Step


def _once(function, key):
    answers = {}

    def cached(*args):
        if (known := key(*args)) not in answers:
            answers[known] = function(*args)
        return answers[known]

    return cached


@contextmanager
def shared_work():
    """For one game. A signature that was made here is known to hold; any other is checked."""
    made, sign, first = set(), signing.Signer.sign, Step.first

    def sign_and_note(signer, label, *parts):
        signature = sign(signer, label, *parts)
        made.add((signer.key, signature, label, *parts))
        return signature

    def check_signature(*signed):
        if signed not in made:
            signing.check_signature(*signed)

    replacements = [
        (signing.Signer, "sign", sign_and_note),
        (records, "check_signature", check_signature),
        (heartbeats, "check_signature", check_signature),
        (records, "read", _once(records.read, lambda raw, terms: raw)),
        (Step, "first", _once(first, lambda terms: terms.id)),
        (Step, "judge", _once(Step.judge, lambda step, entry: (step, entry.id))),
        (Step, "after_entries", _once(Step.after_entries, lambda step, filed: (step, _ids(filed)))),
        (Step, "after_drop", _once(Step.after_drop, lambda step, votes: (step, *(v.id for v in votes)))),
    ]
    with ExitStack() as patches:
        for replacement in replacements:
            patches.enter_context(mock.patch.object(*replacement))
        yield


def _ids(filed):
    return frozenset(entry.id for entry, _ in filed.values())
