from contextlib import ExitStack

import pytest

from tests.support.terminal import HAS_PTY, Program


@pytest.fixture
def run():
    """Starts programs in pseudo-terminals, and ends them after the test."""
    if not HAS_PTY:
        pytest.skip("this system has no pseudo-terminals")
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(Program(*args, **options))
