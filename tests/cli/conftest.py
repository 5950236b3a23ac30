import pytest

from tests.cli.processes import Process


@pytest.fixture
def start(home):
    started = []

    def start(*args, home=home, **more):
        started.append(Process(args, home, **more))
        return started[-1]

    yield start
    for process in started:
        process.kill()
