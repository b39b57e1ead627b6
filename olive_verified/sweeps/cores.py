"""Tasks on this machine's cores, through joblib."""

import os
import signal
import threading
import time
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing
from warnings import catch_warnings, filterwarnings

from olive_verified.extras import required
from olive_verified.sweeps.work import WorkItem, WorkResult, perform

MAX_JOBS = 1024


def on_cores(tasks: Iterator[WorkItem], jobs: int) -> Generator[WorkResult, None, None]:
    """The answers as they come. With one job, this process does the work."""
    if jobs == 1:
        yield from map(perform, tasks)
        return
    underway: dict[WorkItem, None] = {}

    def started() -> Iterator[WorkItem]:
        for task in tasks:
            underway[task] = None
            yield task

    while True:
        try:
            with closing(_in_processes(started(), jobs)) as answers:
                for answer in answers:
                    del underway[answer.task]
                    yield answer
            return
        except BrokenExecutor:
            # One death ends the whole pool, so only a task that runs alone can be blamed.
            for task in list(underway):
                del underway[task]
                try:
                    yield from _in_processes([task], jobs)
                except BrokenExecutor:
                    yield WorkResult(task, trouble="its process died, perhaps for want of memory")


def _in_processes(tasks: Iterable[WorkItem], jobs: int) -> Generator[WorkResult, None, None]:
    joblib = required("joblib")
    with joblib.parallel_config("loky", initializer=_serve, initargs=(os.getpid(),)):
        pool = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    answers = pool(joblib.delayed(perform)(task) for task in tasks)
    try:
        for answer in answers:  # noqa: UP028  `yield from` would close it before the filter is set.
            yield answer
    finally:
        with catch_warnings():
            filterwarnings("ignore", module="joblib")  # It warns of the tasks that Ctrl-C drops.
            answers.close()


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the sweep, and do not outlive it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # On Windows an orphan keeps the id of its parent.
        threading.Thread(target=watch, daemon=True).start()
