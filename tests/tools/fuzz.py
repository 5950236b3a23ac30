"""Fuzz one parser with atheris: `python -m tests.tools.fuzz frames|entries|logs [SECONDS]`."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["p2p", "engine"]):
    from tests.support import parsers
    from tests.support.toy import toy_group


def main(name, seconds="600"):
    target = {"frames": parsers.frames, "entries": parsers.entries, "logs": parsers.logs}[name]
    with toy_group(), tempfile.TemporaryDirectory() as corpus:
        for index, data in enumerate(parsers.examples(target)):
            Path(corpus, str(index)).write_bytes(data)
        atheris.Setup([sys.argv[0], corpus, f"-max_total_time={seconds}", "-timeout=30"], target)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
