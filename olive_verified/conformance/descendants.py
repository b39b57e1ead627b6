"""Ending a command together with the processes that it started."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterable
from pathlib import Path

import psutil

_GONE = (OSError, psutil.Error)


class Descendants:
    """A process that leads its own session, and its offspring.

    Those that have left the session are found through their parents, so `note` them while the
    parents live, or on Linux by the `pipes` that they inherited as standard streams.
    """

    def __init__(self, leader: int, pipes: Iterable[int]) -> None:
        self._leader = psutil.Process(leader)
        self._pipes = {f"pipe:[{os.fstat(descriptor).st_ino}]" for descriptor in pipes}
        self._since = self._leader.create_time()
        self._known = {self._leader}

    def _belongs(self, process: psutil.Process) -> bool:
        if sys.platform == "win32" or process.pid == os.getpid():
            return False
        with contextlib.suppress(*_GONE):
            if os.getsid(process.pid) == self._leader.pid:
                return True
            streams = (Path(f"/proc/{process.pid}/fd/{number}") for number in range(3))
            return process.create_time() >= self._since and any(
                stream.is_symlink() and str(stream.readlink()) in self._pipes for stream in streams
            )
        return False

    def note(self) -> None:
        """Remember those that exist now."""
        self._known.update(filter(self._belongs, psutil.process_iter()))
        for process in list(self._known):
            with contextlib.suppress(*_GONE):
                self._known.update(process.children(recursive=True))

    def kill(self) -> None:
        """End all of them. psutil spares a later process that has the id of one."""
        self.note()
        if sys.platform != "win32":
            with contextlib.suppress(*_GONE):  # At once, so that none can fork meanwhile.
                os.killpg(self._leader.pid, signal.SIGKILL)
        for process in self._known:
            with contextlib.suppress(*_GONE):
                process.kill()
