import contextlib

import pytest

from tests.support.browser import chromium
from tests.support.lan import Lan


@pytest.fixture(scope="package")
def lan():
    with contextlib.ExitStack() as stack:
        yield Lan(stack)


@pytest.fixture(scope="package")
def browser(lan, tmp_path_factory):
    """It runs on host 2."""
    with chromium(lan.host(2), tmp_path_factory.mktemp("profile")) as started:
        yield started
