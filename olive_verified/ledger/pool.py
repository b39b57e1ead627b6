"""Sharing a suite's checks among workers that nothing in the user's shell can steer.

pytest-xdist with pytest-timeout would not do: it reports a hang inside z3 as a crash, and never
ends one inside FLINT, which holds the interpreter's lock.
"""

import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from olive_verified.errors import UndecidedError
from olive_verified.ledger.catalogue import PACKAGE, Suite
from olive_verified.ledger.records import Check, CheckOutcome

_LEAST_START_SECONDS = 300
"""The first import of sympy and cvxpy may have to compile them."""

# The worker must check this very copy of the package, whichever one its own path would find.
# The caller's path comes last, so that it can supply a library but never shadow one.
_BOOTSTRAP = """\
import importlib.util, json, sys
package, path, *job = json.loads(sys.argv[1])
sys.path += [entry for entry in path if entry not in sys.path]
spec = importlib.util.spec_from_file_location("olive_verified", package)
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])
from olive_verified.ledger.worker import serve
serve(*job)
"""

_DROPPED = ("PYTHON", "PYTEST", "PY_", "HYPOTHESIS", "SYMPY", "MPMATH", "COVERAGE", "COV_CORE")
_KEPT = ("PYTHONHOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE", "PYTHONDONTWRITEBYTECODE")
_SETTINGS = {
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "HYPOTHESIS_NO_PLUGINS": "1",
    "PYTHONHASHSEED": "0",  # sympy's order of work follows hashes.
    "PYTHONUTF8": "1",
    # The workers already fill the cores.
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "RAYON")},
}


class _Worker:
    """A process that runs `worker.serve(*job)`, with `home` for its temporary files."""

    def __init__(self, home: str, job: Sequence[object]) -> None:
        self.listing: Any = None
        self._log = Path(home, "log")
        path = [str(Path(entry).absolute()) for entry in sys.path if entry]
        message = json.dumps([str(PACKAGE / "__init__.py"), path, home, *job])
        kept = {k: v for k, v in os.environ.items() if k in _KEPT or not k.startswith(_DROPPED)}
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOTSTRAP, message],
                cwd=home,
                env=kept | _SETTINGS | {"TMPDIR": home, "HYPOTHESIS_STORAGE_DIRECTORY": home},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,  # So that `kill` reaches whatever a check has started.
            )

    def ask(self, request: object, seconds: float) -> Any:
        """The reply, or None if the process died or was killed for taking longer than `seconds`."""
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self.kill)
        timer.daemon = True
        timer.start()
        try:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            for line in self._process.stdout:
                with contextlib.suppress(ValueError):  # A start-up banner, or a line cut short.
                    return json.loads(line)
        except (OSError, ValueError):  # The pipes are closed.
            pass
        finally:
            timer.cancel()
        return None

    def kill(self) -> None:
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def close(self) -> None:
        if self._process.returncode is None:
            self.kill()
        with contextlib.suppress(OSError), self._process:  # It closes the pipes, and waits.
            pass

    def stderr_tail(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")[-4000:].strip()


class Pool(contextlib.ExitStack):
    """Workers for a suite, given pytest's `options`. Leaving the `with` block ends them all."""

    def __init__(self, suite: Suite, options: Sequence[str], jobs: int, time_limit: float) -> None:
        super().__init__()
        self._job = [str(suite.root), suite.checks, options, time_limit]
        self._start_seconds = max(time_limit, _LEAST_START_SECONDS)
        self._lock = threading.Lock()
        self._closed = False
        self._unstarted: deque[deque[Check]] = deque()
        self._started: list[deque[Check]] = []
        self._workers = [self._spawn() for _ in range(jobs)]

    def __exit__(self, *details: Any) -> None:
        with self._lock:
            self._closed = True
        super().__exit__(*details)

    def collect(self) -> tuple[list[Check], dict[str, str]]:
        """The checks, and why some files could not be collected."""
        checks, uncollected = self._listing(self._workers[0])
        return [Check.from_json(check) for check in checks], uncollected

    def run(self, checks: Sequence[Check], limit: Callable[[Check], float]) -> Iterator[Check]:
        """The checks with their outcomes, as they finish. `limit` gives each one's seconds."""
        # A file stays with one worker if it can, since its checks share fixtures and caches.
        files = [deque(batch) for _, batch in groupby(checks, lambda check: check.file)]
        # Optional checks share a long build, so they start first and are never split up.
        self._unstarted.extend(sorted(files, key=lambda batch: not batch[0].optional))
        results: queue.SimpleQueue[Check | Exception] = queue.SimpleQueue()

        def work(worker: _Worker) -> None:
            batch: deque[Check] = deque()
            try:
                while self._listing(worker) and (step := self._next(batch)):
                    check, following, batch = step
                    result, alive = _attempt(worker, check, following, limit(check))
                    results.put(result)
                    worker = worker if alive else self._spawn()
            except Exception as error:
                results.put(error)

        for worker in self._workers:
            threading.Thread(target=work, args=(worker,), daemon=True).start()
        for _ in checks:
            if isinstance(result := results.get(), Exception):
                raise result
            yield result

    def _spawn(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise UndecidedError("the run has ended")
            home = tempfile.TemporaryDirectory(prefix="olive-", ignore_cleanup_errors=True)
            worker = _Worker(self.enter_context(home), self._job)
            self.callback(worker.close)
            return worker

    def _listing(self, worker: _Worker) -> Any:
        worker.listing = worker.listing or worker.ask(None, self._start_seconds)
        if worker.listing is None:
            raise UndecidedError(f"pytest could not run the checks.\n{worker.stderr_tail()}")
        return worker.listing

    def _next(self, batch: deque[Check]) -> tuple[Check, str | None, deque[Check]] | None:
        """A check, the id of the one that the same worker runs next, and the batch of both."""
        with self._lock:
            if not batch:
                batch = self._unstarted.popleft() if self._unstarted else self._steal()
                self._started.append(batch)
            return (batch.popleft(), batch[0].id if batch else None, batch) if batch else None

    def _steal(self) -> deque[Check]:
        """The back half of the longest batch. Never its head, which pytest has been promised."""
        batches = (batch for batch in self._started if not any(c.optional for c in batch))
        longest = max(batches, key=len, default=deque[Check]())
        return deque(reversed([longest.pop() for _ in range(len(longest) // 2)]))


def _attempt(
    worker: _Worker, check: Check, following: str | None, limit: float
) -> tuple[Check, bool]:
    """The check with its outcome, and whether the worker survived it."""
    start = time.monotonic()
    reply = worker.ask([check.id, following], limit)
    seconds = time.monotonic() - start
    if reply is not None:
        check = Check.from_json(reply)
    elif seconds >= limit:
        details = f"it was stopped after {limit:g} s. Raise the time limit."
        check = replace(check, outcome=CheckOutcome.TIMED_OUT, details=details)
    else:
        details = f"its process died.\n{worker.stderr_tail()}"
        check = replace(check, outcome=CheckOutcome.UNDECIDED, details=details)
    alive = reply is not None and seconds < limit
    if not alive:
        worker.close()
    return replace(check, seconds=round(seconds, 3)), alive
