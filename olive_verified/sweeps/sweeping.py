"""`sweep`: run what a grid asks for and its file lacks."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache

from olive_verified.errors import InputError, warn
from olive_verified.extras import required
from olive_verified.numbers import parse_integer
from olive_verified.options import parse_name
from olive_verified.sweeps.cluster import connected, on_cluster
from olive_verified.sweeps.cores import MAX_JOBS, on_cores
from olive_verified.sweeps.grid import GridCell, GridLike, cells_of
from olive_verified.sweeps.rows import run_id
from olive_verified.sweeps.sources import Origin, loaded, model_digest
from olive_verified.sweeps.store import Store, lock_store
from olive_verified.sweeps.work import REFUSED, WorkItem, WorkResult

_TASK_SECONDS = 0.5
_MOST_SEEDS = 200
_TRIAL_LOADS = 20
_MOST_WARNINGS = 5


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Where a grid stands after a sweep."""

    runs: int
    """In the grid."""
    resumed: int
    """Those that the file already had."""
    added: int
    unfinished: int
    """Those that have no row, and that another sweep will try again."""
    statuses: dict[str, int]
    """How many of the grid's rows have each status."""
    other_rows: int
    """The file's rows from other grids."""


def sweep(
    grid: GridLike,
    output: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Summary:
    """Append a row to the CSV file `output` for each run of `grid` that it does not have yet.

    `grid` is a block (a dict from options to their values), a list of blocks, or a grid file's
    path. The work goes to `jobs` processes (by default, one for each core), or to the Dask cluster
    whose `scheduler` has that address. `progress` is told the runs that are done, and the total.
    """
    if scheduler is not None and jobs is not None:
        raise InputError("jobs", "a cluster has its own workers", "Leave out `jobs=`.")
    required("threadpoolctl")
    cores = (
        required("joblib").cpu_count()
        if jobs is None
        else parse_integer(jobs, "jobs", most=MAX_JOBS)
    )
    cells = cells_of(grid)
    _check_problems(cells)
    ids = [run_id(cell.key, seed) for cell, seeds in cells.items() for seed in seeds]
    with ExitStack() as stack:
        if scheduler is not None:
            client = stack.enter_context(connected(parse_name(scheduler, "scheduler")))
        store = stack.enter_context(lock_store(output))
        _warn_of_changed_files(cells, store)
        resumed = done = sum(name in store.statuses for name in ids)
        tasks, notes = _Tasks(cells, store), _Notes()
        if scheduler is None:
            answers = on_cores(iter(tasks), min(cores, max(2, len(ids) - resumed)))
        else:
            answers = on_cluster(iter(tasks), client)
        if progress:
            progress(done, len(ids))
        for answer in stack.enter_context(closing(answers)):
            store.append(answer.rows)
            tasks.learn_pace(answer)
            notes.take(answer)
            done += len(answer.task.seeds)
            if progress:
                progress(done, len(ids))
    statuses = Counter(store.statuses[name] for name in ids if name in store.statuses)
    return Summary(
        runs=len(ids),
        resumed=resumed,
        added=statuses.total() - resumed,
        unfinished=len(ids) - statuses.total(),
        statuses=dict(sorted(statuses.items())),
        other_rows=len(store.statuses) - statuses.total(),
    )


def _check_problems(cells: dict[GridCell, list[int]]) -> None:
    """Refuse a problem that loads for none of its first few cells: that is a slip, not a result."""
    trials: dict[Origin, dict[object, GridCell]] = {}
    for cell in cells:
        kinds = trials.setdefault(cell.variant.origin, {})
        kinds.setdefault((cell.variant, _needs_functions(cell)), cell)
    for origin, kinds in trials.items():
        errors = []
        for cell in list(kinds.values())[:_TRIAL_LOADS]:
            try:
                problem = loaded(cell.variant)
                if _needs_functions(cell):
                    _ = problem.table
                break
            except InputError as error:
                errors.append(error)
        else:
            first = errors[0]
            raise first if first.place.startswith(origin.name) else first.within(origin.name)


def _needs_functions(cell: GridCell) -> bool:
    return cell.settings.get("class") in ("table", "chain")


def _warn_of_changed_files(cells: dict[GridCell, list[int]], store: Store) -> None:
    names = {name for name, _ in store.digests}
    for origin in dict.fromkeys(cell.variant.origin for cell in cells):
        if origin.name in names and (origin.name, origin.digest) not in store.digests:
            warn(f"{origin.name} has changed: its old rows stay, under their old `digest`")


class _Tasks:
    """The missing runs, in tasks that are short enough to lose and long enough to send."""

    def __init__(self, cells: dict[GridCell, list[int]], store: Store) -> None:
        self._cells, self._store = cells, store
        self._sizes: dict[str, int] = {}

    def learn_pace(self, answer: WorkResult) -> None:
        size = _TASK_SECONDS * len(answer.task.seeds) / max(answer.seconds, 1e-6)
        self._sizes[answer.task.cell.key] = max(1, min(int(size), _MOST_SEEDS))

    def __iter__(self) -> Iterator[WorkItem]:
        digest = cache(model_digest)
        for cell, seeds in self._cells.items():
            missing = [seed for seed in seeds if run_id(cell.key, seed) not in self._store.statuses]
            start = 0
            while start < len(missing):
                size = self._sizes.get(cell.key, 1)
                model = digest(cell.variant.origin.name, cell.variant.env_args)
                yield WorkItem(cell, tuple(missing[start : start + size]), model=model)
                start += size


class _Notes:
    """Warns of the first few distinct reasons for which runs are refused, or are unfinished."""

    def __init__(self) -> None:
        self._seen: dict[str, set[str]] = {REFUSED: set(), "unfinished": set()}

    def take(self, answer: WorkResult) -> None:
        reasons = [(REFUSED, row["message"]) for row in answer.rows if row["status"] == REFUSED]
        if answer.trouble:
            reasons.append(("unfinished", answer.trouble))
        for kind, reason in reasons:
            if reason not in self._seen[kind] and len(self._seen[kind]) < _MOST_WARNINGS:
                self._seen[kind].add(reason)
                warn(f"{answer.task.cell} is {kind}: {reason}")
