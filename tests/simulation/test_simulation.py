import pytest

from tests.simulation.run import simulate


@pytest.mark.parametrize("seed", range(16))
def test_a_game_comes_through_its_faults(seed):
    outcome, faults = simulate(seed)
    if not faults & {"vanish", "two_faced", "resign"}:
        assert outcome.startswith("finished")


def test_on_the_real_curve():
    assert simulate(2, curve=True)[0].startswith("finished")


def test_sending_before_saving_is_caught():
    with pytest.raises(AssertionError, match="before saving"):
        simulate(0, bug="send-before-saving")
