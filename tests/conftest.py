import os

import pytest

# Set on import, so that no test and no child process can ever reach a real network.
os.environ["DEALERLESS_INTERFACE"] = "127.0.0.1"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a home folder of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("DEALERLESS_HOME", str(folder))
    return folder


@pytest.fixture
def toy():
    """The test runs on a fast stand-in for the curve."""
    from tests.support.toy import toy_group

    with toy_group():
        yield
