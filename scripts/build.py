"""Build the game as one file that needs no Python, and try it: `python scripts/build.py [FOLDER]`.

It needs `pip install '.[build]'`. The file suits the system and processor that it was built on.
"""

import os
import pkgutil
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import PyInstaller.__main__

ROOT = Path(__file__).resolve().parents[1]
SYSTEM = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
NAME = f"dealerless-{SYSTEM}-{platform.machine().lower()}"

# Commands are imported by name, and zeroconf's compiled modules import each other out of PyInstaller's sight.
WHOLE_PACKAGES = ("cli", "engine", "p2p", "zeroconf")
# A user's .py bot runs on the Python inside the file, so it gets the standard library, but for these.
LEFT_OUT = {"antigravity", "ensurepip", "idlelib", "lib2to3", "distutils", "pydoc_data", "test", "this"}
LEFT_OUT |= {"_tkinter", "tkinter", "turtle", "turtledemo", "venv", "readline", "setuptools"}


def build(folder: Path) -> Path:
    os.environ["PYTHONPATH"] = str(ROOT)  # PyInstaller looks into packages from processes of its own.
    sys.path.insert(0, str(ROOT))
    with tempfile.TemporaryDirectory() as work:
        # As a script, cli/__main__.py would make its neighbours importable under their bare names.
        entry = Path(work, "dealerless.py")
        entry.write_bytes((ROOT / "cli/__main__.py").read_bytes())
        PyInstaller.__main__.run(
            [
                str(entry),
                *("--onefile", "--noconfirm", "--log-level=WARN", f"--name={NAME}", f"--paths={ROOT}"),
                *(f"--distpath={folder}", f"--workpath={work}", f"--specpath={work}"),
                *(f"--collect-{part}={it}" for it in WHOLE_PACKAGES for part in ("submodules", "data")),
                *(f"--hidden-import={name}" for name in ("_cffi_backend", *standard_library())),
                *(f"--exclude-module={name}" for name in LEFT_OUT),
                "--copy-metadata=dealerless",
                *["--strip"] * (sys.platform == "linux"),
            ]
        )
    return folder / (NAME + ".exe" * (sys.platform == "win32"))


def standard_library() -> list[str]:
    """Every module of it that this system has, with the submodules that a package does not import itself."""

    def within(package: str, folders: list[str]) -> Iterator[str]:
        yield package
        for finder, name, is_package in pkgutil.iter_modules(folders):
            if name not in ("__main__", "test", "tests"):
                yield from within(f"{package}.{name}", [os.path.join(finder.path, name)] * is_package)

    names = (it for it in sorted(sys.stdlib_module_names - LEFT_OUT) if not it.startswith("_test"))
    found = filter(None, map(find_spec, names))
    return [name for spec in found for name in within(spec.name, spec.submodule_search_locations or [])]


def try_out(program: Path) -> None:
    """Each of these needs a part that a build can lose: a module, a data file or a worker process."""
    sample = str(ROOT / "tests/samples/dvorak-1.log")
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "DEALERLESS_HOME": home, "DEALERLESS_INTERFACE": "127.0.0.1", "PYTHONPATH": ""}
        example = (ROOT / "docs/example_bot.py").read_text()
        Path(home, "bot.py").write_text(f"import logging.handlers, xml.dom.minidom\n{example}\nexit()")
        for args in (
            ["--version"],
            *([command, "--help"] for command in import_module("cli.main").COMMANDS),
            ["rules", "dvorak"],
            ["verify", sample],
            ["verify", sample, str(ROOT / "tests/samples/pokeruno-1.log")],
            ["replay", sample, "--html", "game.html"],
            ["tables", "--wait", "0"],
            ["simulate", "pokeruno", "--bots", "bot.py,easy", "--games", "100"],
            ["playtest", "party", "--games", "20", "--html", "playtest.html"],
            ["play", "pokeruno", "--auto", "expert", "--web"],
            ["simulate", "dvorak", "--bots", "expert,easy", "--games", "1"],
        ):
            done = subprocess.run([program, *args], cwd=home, env=env, capture_output=True, timeout=600)
            if done.returncode:
                sys.exit(f"`{program.name} {' '.join(args)}` failed:\n{done.stderr.decode(errors='replace')}")


if __name__ == "__main__":
    built = build(Path(sys.argv[1] if sys.argv[1:] else ROOT / "dist").resolve())
    try_out(built)
    print(f"{built}: {built.stat().st_size / 1e6:.0f} MB")
