"""Replacing a file is all or nothing, and leaves links and permissions as they were."""

import errno
import json
import os
import sys

import pytest

from p2p.store import settings
from p2p.store.files import replace_file

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs symbolic links and mode bits")


@pytest.mark.parametrize("failing", ["os.fsync", "os.replace"])
def test_a_failure_leaves_the_earlier_file_and_nothing_else(tmp_path, monkeypatch, failing):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (page := tmp_path / "game.html").write_bytes(b"before")
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(failing, full)
        patch.setattr(sys, "platform", "linux")  # macOS syncs by another call.
        replace_file(page, b"after")
    assert page.read_bytes() == b"before" and list(tmp_path.iterdir()) == [page]
    replace_file(page, b"after")
    assert page.read_bytes() == b"after"


@posix
def test_settings_that_are_a_link_stay_a_link(home, tmp_path):
    home.mkdir()
    (dotfile := tmp_path / "dotfile.json").write_text('{"format": 1, "name": "Ann"}')
    (home / "settings.json").symlink_to(dotfile)
    settings.save(settings.Settings(name="Bob"))
    assert (home / "settings.json").is_symlink() and json.loads(dotfile.read_text())["name"] == "Bob"


@posix
@pytest.mark.parametrize(("secret", "mode"), [(False, 0o640), (True, 0o600)])
def test_a_file_keeps_its_permissions_unless_it_is_secret(tmp_path, secret, mode):
    (path := tmp_path / "file").touch()
    path.chmod(0o640)
    replace_file(path, b"new", secret=secret)
    assert path.stat().st_mode & 0o777 == mode


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        replace_file(pipe, b"page")
        assert reader.read() == b"page" and pipe.is_fifo()
