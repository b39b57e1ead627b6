"""The inside of a worker: a pytest session that runs the checks that it is sent, one at a time.

It answers each request with a line of JSON: first with the checks that it collected.
"""

import json
import os
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Generator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TextIO

import pytest
from hypothesis.internal.conjecture import engine

from olive_verified.errors import InputError, UndecidedError
from olive_verified.ledger.records import NOT_ASKED_FOR, CheckOutcome
from olive_verified.ledger.rules import RULES, declared

_CONFIGURATION = """\
[pytest]
addopts = --import-mode=importlib --tb=short
    -p no:cacheprovider -p olive_verified.ledger.plugin
python_files = test_*.py
norecursedirs = .* *.egg build node_modules site-packages
"""
_PLUGINS = {Path(__file__).with_name(name) for name in ("plugin.py", "rules.py", "tools.py")}


class _Session:
    """A pytest plugin that takes over the main loop."""

    def __init__(self, root: Path, requests: "queue.SimpleQueue[str]", replies: TextIO) -> None:
        self.root = root
        self.requests = requests
        self.replies = replies
        self.items: dict[str, pytest.Item] = {}
        self.uncollected: dict[str, str] = {}
        self.result: dict[str, Any] = {}

    def enter(self, folder: Path) -> None:
        """Let `import helper` find the one in `folder`, even if another folder has its namesake."""
        if sys.path[0] == str(folder) or not folder.is_relative_to(self.root):
            return
        sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
        for helper in folder.glob("*.py"):
            loaded = Path(getattr(sys.modules.get(helper.stem), "__file__", None) or helper)
            if loaded != helper and self._is_the_suites(loaded):
                del sys.modules[helper.stem]

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """A suite within a suite has claims of its own."""
        return (collection_path != self.root and (collection_path / "suite.toml").is_file()) or None

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self.enter(collector.path if collector.path.is_dir() else collector.path.parent)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.items[item.nodeid] = item

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.uncollected[report.nodeid.partition("::")[0]] = _reason(report)

    def pytest_runtestloop(self, session: pytest.Session) -> None:
        selected = set(session.items)
        deselected = {"outcome": CheckOutcome.SKIPPED, "details": "it was deselected"}
        checks = [
            asdict(declared(item)) | ({} if item in selected else deselected)
            for item in self.items.values()
        ]
        self.requests.get()
        print(json.dumps([checks, self.uncollected]), file=self.replies, flush=True)
        while True:
            name, following = json.loads(self.requests.get())
            item, self.result = self.items[name], {}
            os.chdir(self.root)
            self.enter(item.path.parent)
            item.ihook.pytest_runtest_protocol(item=item, nextitem=self.items.get(following))
            check = replace(declared(item), outcome=CheckOutcome.SKIPPED)
            shown = {"counts": RULES.counts, "seen": sorted(RULES.observed.ran)}
            print(json.dumps(asdict(check) | shown | self.result), file=self.replies, flush=True)

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # Outermost, to see what xfail made of it.
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self.result.get("outcome", CheckOutcome.PASSED) is CheckOutcome.PASSED:
            self.result |= self._result(item, report, call.excinfo.value if call.excinfo else None)
        return report

    def _result(
        self, item: pytest.Item, report: pytest.TestReport, error: BaseException | None
    ) -> dict[str, Any]:
        """What one phase of a check (set-up, call or teardown) says of its outcome."""
        if hasattr(report, "wasxfail"):
            return {"outcome": CheckOutcome.SKIPPED, "details": "it is marked as expected to fail"}
        if report.passed:
            return {"outcome": CheckOutcome.PASSED} if report.when == "call" else {}
        if report.skipped:
            excused = declared(item).optional and str(error).startswith(NOT_ASKED_FOR)
            outcome = CheckOutcome.NOT_RUN if excused else CheckOutcome.SKIPPED
            return {"outcome": outcome, "details": _reason(report)}
        if error is None:
            return {"outcome": CheckOutcome.FAILED, "details": _reason(report)}
        gave_up = isinstance(error, UndecidedError | MemoryError) or self._is_our_crash(error)
        return {
            "outcome": CheckOutcome.UNDECIDED if gave_up else CheckOutcome.FAILED,
            "details": "\n".join([self._traceback(error), report.capstdout]).strip(),
            "notes": getattr(error, "__notes__", []),
        }

    def _is_our_crash(self, error: BaseException) -> bool:
        """Whether it arose in our plugins and not in the check, and so says nothing of a claim."""
        if isinstance(error, AssertionError | InputError | pytest.fail.Exception):
            return False
        paths = [Path(frame.filename) for frame in traceback.extract_tb(error.__traceback__)]
        known = [path for path in paths if path in _PLUGINS or self._is_the_suites(path)]
        return bool(known) and known[-1] in _PLUGINS

    def _traceback(self, error: BaseException) -> str:
        """In Python's format, from the check's frame on: pytest's would prefix a note's lines."""
        frames = error.__traceback__
        while frames and not self._is_the_suites(Path(frames.tb_frame.f_code.co_filename)):
            frames = frames.tb_next
        if frames is None and self._is_our_crash(error):
            frames = error.__traceback__
        return "".join(traceback.format_exception(type(error), error, frames))

    def _is_the_suites(self, path: Path) -> bool:
        """A suite's folder may also hold a virtual environment, or this package."""
        inside = path.is_relative_to(self.root) and path.parent != Path(__file__).parent
        return inside and "site-packages" not in path.relative_to(self.root).parts


def _reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    return report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext


def _listen(source: TextIO, requests: "queue.SimpleQueue[str]") -> None:
    for line in source:
        requests.put(line)
    # The pipe closes only when the parent has died, and then nobody else would end us.
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def serve(home: str, root: str, folders: list[str], options: list[str], time_limit: float) -> None:
    """Run pytest on the `folders` of `root`, taking requests on stdin and replying on stdout."""
    source, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # Whatever else is printed goes to the log.
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()
    # A counterexample that is still shrinking at the time limit would be lost.
    engine.MAX_SHRINKING_SECONDS = time_limit / 4  # type: ignore[assignment,unused-ignore]
    configuration = Path(home, "pytest.ini")
    configuration.write_text(_CONFIGURATION)
    session = _Session(Path(root), requests, replies)
    # pytest loads the conftest.py of these folders before it collects anything.
    for folder in (*Path(root).glob("test*/"), *(Path(root, name) for name in (*folders, ""))):
        session.enter(folder)
    os.chdir(root)  # pytest misreads "[" and "$" in a path, so it is given relative ones.
    arguments = ["-c", str(configuration), "--rootdir=.", "--confcutdir=.", *options, *folders]
    status = pytest.main(arguments, plugins=[session])
    sys.stdout.flush()
    os._exit(status)  # An orderly exit could wait for the listener.
