"""Tasks on a Dask cluster, whose workers need not see the user's files."""

import itertools
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from olive_verified.errors import InputError, UndecidedError, short_repr, warn
from olive_verified.extras import required
from olive_verified.sweeps.sources import Origin
from olive_verified.sweeps.work import WorkItem, WorkResult, described, perform

CONNECT_SECONDS = 10

_TASKS_PER_THREAD = 3


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client of the scheduler at `address`."""
    distributed = required("distributed")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        hint = "Write it as tcp://HOST:PORT."
        raise InputError(
            "scheduler", f"{short_repr(address)} is no address ({error})", hint
        ) from None
    except OSError:
        raise UndecidedError(f"no Dask scheduler answers at {short_repr(address)}") from None
    try:
        yield client
    finally:
        client.close()


def on_cluster(tasks: Iterator[WorkItem], client: Any) -> Generator[WorkResult, None, None]:
    """The answers as they come. The scheduler gives a lost worker's tasks to the others."""
    try:
        yield from _answers(tasks, client)
    except (CancelledError, OSError) as error:
        raise UndecidedError(
            f"the scheduler was lost ({described(error)}). Repeat the sweep to go on."
        ) from None


def _answers(tasks: Iterator[WorkItem], client: Any) -> Iterator[WorkResult]:
    finished = required("distributed").as_completed(loop=client.loop)
    underway: dict[Any, WorkItem] = {}
    files: dict[Origin, Any] = {}

    def start_more() -> None:
        # Asked each time, since workers come and go.
        room = _TASKS_PER_THREAD * max(1, sum(client.nthreads().values())) - len(underway)
        for task in itertools.islice(tasks, max(0, room)):
            origin = task.cell.variant.origin
            if origin not in files:
                files.clear()  # Tasks come in the order of their problems.
                files[origin] = _shipped(origin, client)
            future = client.submit(perform, task, files[origin], pure=False)
            underway[future] = task
            finished.add(future)

    if not client.nthreads():
        warn("the cluster has no workers yet; the sweep waits for one")
    start_more()
    for future in finished:
        task = underway.pop(future)
        try:
            answer = future.result()
        except CancelledError:
            raise
        except Exception as error:  # It killed several workers, or one lacks this package.
            answer = WorkResult(task, trouble=described(error))
        yield answer
        start_more()


def _shipped(origin: Origin, client: Any) -> Any:
    """The file as a task's result: unlike scattered data, that outlives the worker that has it."""
    if origin.path is None:
        return None
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(bytes, origin.read(), pure=False)
