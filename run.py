"""Start the game, or its tests with `test`, from a virtual environment that is made on first use.

An old Python must get as far as the version check, so this file keeps to the syntax of 3.6.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

if sys.hexversion < 0x030B0000:
    sys.exit(
        f"Dealerless needs Python 3.11 or later, and this is {sys.version.split()[0]}. "
        "docs/install.md has two ways that need no Python."
    )

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
RUN_MODULE = [str(PYTHON), "-P", "-m"]  # Without -P, a cli.py in the current folder would be run instead.


def install(extra: str) -> None:
    stamp, wanted = VENV / f"installed{extra}", (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV} (once) ...", file=sys.stderr)
    point_at_clone()  # An earlier install may have left a Python that cannot start.
    # In an ASCII locale, venv and pip could not spell a path such as José/.
    env = {**os.environ, "PYTHONUTF8": "1"} if sys.getfilesystemencoding() == "ascii" else None
    if subprocess.call([sys.executable, "-P", "-m", "venv", VENV], env=env, stdout=sys.stderr):
        sys.exit(f"Could not make {VENV}. docs/install.md has other ways to install.")
    # An older wheel is better than a newer source, which would need a compiler.
    pip = [*RUN_MODULE, "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary"]
    if subprocess.call([*pip, "--editable", f".{extra}"], cwd=ROOT, env=env, stdout=sys.stderr):
        sys.exit("pip could not install, and says why above. docs/install.md has other ways, one offline.")
    point_at_clone()
    stamp.write_bytes(wanted)


def point_at_clone() -> None:
    """The install writes the clone's path in UTF-8, but Python 3.11 reads it in the locale's encoding.

    A relative path is plain ASCII, whatever the clone is called.
    """
    for pointer in VENV.glob("**/site-packages/*dealerless*.pth"):
        pointer.write_bytes(os.fsencode(os.path.relpath(ROOT, pointer.parent.resolve())))


def main(args: list[str]) -> int:
    testing = args[:1] == ["test"]
    install("[test]" if testing else "")
    command = [*RUN_MODULE, *(["pytest", "-n", "auto", *args[1:]] if testing else ["cli", *args])]
    with subprocess.Popen(command, cwd=ROOT if testing else None) as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The terminal sends Ctrl-C to the child too.
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
