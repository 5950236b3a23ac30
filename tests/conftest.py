import compileall
import os
import subprocess

import pytest

from tests.support.releases import unpack_release

# Set on import, so that no test and no child process can ever reach a real network.
os.environ["DEALERLESS_INTERFACE"] = "127.0.0.1"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a home folder of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("DEALERLESS_HOME", str(folder))
    return folder


@pytest.fixture
def start(home):
    """Starts the real program: `start("join", address)`. `tree=release1` or `release2` starts that one."""
    from tests.support.processes import Process

    started = []

    def start(*args, home=home, **more):
        started.append(Process(args, home, **more))
        return started[-1]

    yield start
    for process in started:
        process.kill()


def _release(number, tmp_path_factory):
    try:
        folder = unpack_release(number, tmp_path_factory.mktemp(f"release{number}"))
    except FileNotFoundError:
        pytest.skip(f"release {number} comes from git's history, and git is not installed")
    except subprocess.CalledProcessError as error:
        cause = error.stderr.decode(errors="replace").strip()
        pytest.skip(f"this copy's history lacks release {number}: {cause}")
    compileall.compile_dir(folder, quiet=1)  # Once, and not in each process that is started.
    return folder


@pytest.fixture(scope="session")
def release1(tmp_path_factory):
    """A folder with the source of release 1, taken from git's history."""
    return _release(1, tmp_path_factory)


@pytest.fixture(scope="session")
def release2(tmp_path_factory):
    """A folder with the source of release 2, taken from git's history."""
    return _release(2, tmp_path_factory)


@pytest.fixture
def toy():
    """The test runs on a fast stand-in for the curve."""
    from tests.support.toy import toy_group

    with toy_group():
        yield


@pytest.fixture
def short_games(toy):
    """High card, on the stand-in for the curve."""
    from tests.support.high_card import high_card

    with high_card():
        yield
