import pytest

from tests.simulation.run import simulate


@pytest.mark.parametrize("seed", range(24))
def test_a_game_comes_through_its_faults(seed):
    outcome, faults = simulate(seed)
    if not faults & {"vanish", "second_loss", "two_faced", "resign"}:
        assert outcome.startswith("finished")


def test_on_the_real_curve():
    assert simulate(2, curve=True)[0].startswith("finished")


@pytest.mark.parametrize(
    ("bug", "seed", "symptom"),
    [
        ("send-before-saving", 2, "before saving"),
        ("recovered-record-not-synced", 19, "before saving"),
        ("vote-does-not-bind", 166, "undid a step"),
        ("half-is-a-majority", 31, "split in two"),
        ("no-refusals-enclosed", 17, "would contradict"),
        ("no-superseding", 110, "stands still"),
        ("results-can-be-undone", 230, "gave up a result"),
        ("no-catching-up", 218, "honest seat"),
    ],
)
def test_a_planted_bug_is_caught(bug, seed, symptom):
    simulate(seed)
    with pytest.raises(AssertionError, match=symptom):
        simulate(seed, bug=bug)
