"""run.py, in a clone of its own, with stand-ins for pip and for the game."""

import ast
import os
import shutil
import subprocess
import sys
import sysconfig
import types
import venv
from pathlib import Path

import pytest

from tests.support.paths import ROOT

# pip is replaced by the one thing that an editable install leaves for Python: the clone's path, in UTF-8.
FAKE_PIP = """
import os, pathlib, sys, sysconfig
assert "--prefer-binary" in sys.argv
if os.environ.get("OFFLINE"):
    sys.exit("pip: no route")
pathlib.Path(sysconfig.get_path("purelib"), "_editable_impl_dealerless.pth").write_bytes(os.getcwdb())
"""
LEGACY_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "José"
    (clone / "cli").mkdir(parents=True)
    (clone / "cli/__main__.py").write_text("import sys; print('the game', *sys.argv[1:]); sys.exit(3)")
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(ROOT / name, clone)
    venv.create(clone / ".venv", symlinks=os.name != "nt")
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": clone / ".venv"}))
    (packages / "pip.py").write_text(FAKE_PIP)
    (packages / "sitecustomize.py").write_text(
        "import sys; 'ensurepip' in sys.orig_argv and __import__('os')._exit(0)"
    )
    return clone


def run(clone, *args, **env):
    env = {**os.environ, "PYTHONPATH": "", **env}
    command = [sys.executable, clone / "run.py", *args]
    return subprocess.run(
        command, cwd=clone.parent, env=env, capture_output=True, text=True, errors="replace"
    )


def test_it_starts_its_own_game_from_any_folder_and_in_any_locale_and_installs_once(clone):
    (clone.parent / "cli.py").write_text("print('a stranger')")
    first, second = (run(clone, "play", **LEGACY_LOCALE) for _ in range(2))
    assert (first.returncode, first.stdout) == (3, "the game play\n"), first.stderr
    assert "Installing" in first.stderr and (second.stdout, second.stderr) == (first.stdout, "")


def test_an_environment_that_release_1_left_unable_to_start_is_mended(clone):
    packages = next(clone.glob(".venv/**/pip.py")).parent
    (packages / "_editable_impl_dealerless.pth").write_bytes(bytes(clone))
    assert run(clone, **LEGACY_LOCALE).stdout == "the game\n"


def test_a_failed_install_leaves_the_reason_to_pip_and_is_tried_again(clone):
    failed = run(clone, OFFLINE="1")
    assert failed.returncode == 1 and "pip: no route\npip could not install" in failed.stderr
    assert run(clone).stdout == "the game\n"


def test_an_old_python_is_told_so_before_anything_that_it_cannot_run():
    tree = ast.parse((ROOT / "run.py").read_text(encoding="utf-8"), feature_version=(3, 7))
    first = next(it for it in tree.body[1:] if not isinstance(it, ast.Import | ast.ImportFrom))
    old = types.SimpleNamespace(hexversion=0x030812F0, version="3.8.18 (default)", exit=sys.exit)
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 or later, and this is 3\.8\.18"):
        exec(ast.unparse(first), {"sys": old})
