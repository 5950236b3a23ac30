"""Starting a program so that it can be ended together with all that it starts, even after it has exited.

On Windows the program and its descendants are in a job object. Elsewhere they share a session. A process
group would not do, since wrappers such as `timeout` make a new one.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from p2p.workers import NO_CTRL_C

CREATE_SUSPENDED = 0x4 if sys.platform == "win32" else 0
_starting = threading.Lock()


class ProcessTree:
    def __init__(self, command: Sequence[str], *, capture_errors: bool) -> None:
        """Raises OSError. The terminal's Ctrl-C does not reach the program."""
        with _environment_for(command[0]) as env:
            self.root = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if capture_errors else None,
                env=env,
                start_new_session=True,
                creationflags=NO_CTRL_C | CREATE_SUSPENDED,
            )
        self._sessions = {self.root.pid}
        if sys.platform == "win32":
            self._job = _run_in_a_job(self.root.pid)

    def note_descendants(self) -> None:
        """Record the descendants' sessions, which cannot be traced once their parents have exited."""
        if sys.platform != "win32" and self.root.returncode is None:
            import psutil

            with suppress(psutil.Error):
                for process in psutil.Process(self.root.pid).children(recursive=True):
                    with suppress(OSError):
                        self._sessions.add(os.getsid(process.pid))

    def wait(self) -> None:
        """Waits for the program's own end, and then kills what it left. Call it once."""
        self.root.wait()
        if sys.platform == "win32":
            _kill_job(self._job)
        else:
            _kill_sessions(self._sessions)


@contextmanager
def _environment_for(program: str) -> Iterator[dict[str, str]]:
    """The single file points the loader at its own libraries, which would break another program."""
    env = dict(os.environ)
    if not getattr(sys, "frozen", False) or program == sys.executable:
        yield env
        return
    env.pop("LD_LIBRARY_PATH", None)
    if original := env.pop("LD_LIBRARY_PATH_ORIG", None):
        env["LD_LIBRARY_PATH"] = original
    with _starting:
        _set_dll_folder(None)
        try:
            yield env
        finally:
            _set_dll_folder(getattr(sys, "_MEIPASS", None))


def _set_dll_folder(folder: str | None) -> None:
    """On Windows this is a setting of the process, which its children inherit."""
    if sys.platform == "win32":
        from ctypes import windll

        windll.kernel32.SetDllDirectoryW(folder)


if sys.platform == "win32":

    def _run_in_a_job(pid: int) -> int:
        """The process was started suspended, so that it cannot start another before it is in the job."""
        import _winapi
        from ctypes import c_void_p, windll

        windll.kernel32.CreateJobObjectW.restype = c_void_p
        job: int = windll.kernel32.CreateJobObjectW(None, None)
        process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
        windll.kernel32.AssignProcessToJobObject(c_void_p(job), c_void_p(process))
        windll.ntdll.NtResumeProcess(c_void_p(process))
        _winapi.CloseHandle(process)
        return job

    def _kill_job(job: int) -> None:
        from ctypes import c_void_p, windll

        windll.kernel32.TerminateJobObject(c_void_p(job), 1)
        windll.kernel32.CloseHandle(c_void_p(job))

else:

    def _kill_sessions(sessions: set[int]) -> None:
        from psutil import pids

        for pid in pids():
            with suppress(OSError):
                if os.getsid(pid) in sessions:
                    # A group lies within one session. Killing all of it also catches a fork made just now.
                    os.killpg(os.getpgid(pid), signal.SIGKILL)
