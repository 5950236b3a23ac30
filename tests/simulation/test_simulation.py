import pytest

from tests.simulation.run import simulate


@pytest.mark.parametrize("seed", range(16))
def test_a_game_comes_through_its_faults(seed):
    outcome, faults = simulate(seed)
    if not faults & {"vanish", "two_faced", "resign"}:
        assert outcome.startswith("finished")


def test_a_record_recovered_from_the_keys_is_synced_to_the_log_before_it_is_sent():
    outcome, faults = simulate(566)
    assert outcome.startswith("finished") and "older_log" in faults


def test_on_the_real_curve():
    assert simulate(2, curve=True)[0].startswith("finished")


@pytest.mark.parametrize(
    ("bug", "seed", "symptom"),
    [
        ("send-before-saving", 0, "before saving"),
        ("vote-does-not-bind", 20, "undid a step"),
        ("half-is-a-majority", 206, "split in two"),
        ("no-refusals-enclosed", 13, "would contradict"),
    ],
)
def test_a_planted_bug_is_caught(bug, seed, symptom):
    with pytest.raises(AssertionError, match=symptom):
        simulate(seed, bug=bug)
