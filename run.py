"""Start the game, or its tests with `test`, from a virtual environment that is made on first use."""

import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(extra: str) -> None:
    stamp, wanted = VENV / f"installed{extra}", (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV} (once) ...", file=sys.stderr)
    try:
        venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")  # As `python -m venv` does.
        pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "--editable", f"{ROOT}{extra}"], check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not install: {error}\nWith no internet, see docs/install.md.")
    stamp.write_bytes(wanted)


def main(args: list[str]) -> int:
    if sys.hexversion < 0x030B0000:
        sys.exit("Dealerless needs Python 3.11 or later.")
    testing = args[:1] == ["test"]
    install("[test]" if testing else "")
    command = [str(PYTHON), "-m", *(["pytest", "-n", "auto", *args[1:]] if testing else ["cli", *args])]
    with subprocess.Popen(command, cwd=ROOT if testing else None) as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The terminal sends Ctrl-C to the child too.
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
