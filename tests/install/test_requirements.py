"""What pyproject.toml lets pip choose. scripts/wheels.sh asks the package index about every package."""

import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.paths import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


@pytest.mark.parametrize(
    ("package", "version", "system", "machine", "allowed"),
    [
        ("cryptography", "49.0.0", "darwin", "x86_64", False),
        ("cryptography", "48.0.1", "darwin", "x86_64", True),
        ("cryptography", "49.0.0", "win32", "x86", False),
        ("cryptography", "49.0.0", "darwin", "arm64", True),
        ("cryptography", "49.0.0", "linux", "x86_64", True),
        ("zeroconf", "0.149.0", "darwin", "x86_64", False),
        ("prompt_toolkit", "3.0.51", "win32", "AMD64", False),
    ],
)
def test_only_versions_that_work_and_have_wheels_are_allowed(package, version, system, machine, allowed):
    laptop = {"sys_platform": system, "platform_machine": machine}
    named = [it for it in map(Requirement, PROJECT["dependencies"]) if it.name == package]
    assert (
        all(version in it.specifier for it in named if not it.marker or it.marker.evaluate(laptop)) == allowed
    )
