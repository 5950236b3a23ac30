"""The source of each published release, from git's history."""

import io
import subprocess
import zipfile

from tests.support.paths import ROOT

COMMITS = {1: "d359545d237996ff7032ae8c4337984e352632a2", 2: "bfeca6a755ce29e44ea5950ea043f7909f707055"}


def unpack_release(number, folder):
    command = ["git", "archive", "--format=zip", COMMITS[number], "cli", "engine", "p2p"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder
