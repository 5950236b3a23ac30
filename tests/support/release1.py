"""The source of release 1, from git's history."""

import io
import subprocess
import zipfile
from pathlib import Path

RELEASE_1 = "d359545d237996ff7032ae8c4337984e352632a2"


def unpack_release1(folder):
    command = ["git", "archive", "--format=zip", RELEASE_1, "cli", "engine", "p2p"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=True)
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder
