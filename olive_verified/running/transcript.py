"""Writing the transcript of one of the reference's own runs."""

import json
import os
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from olive_verified.algebra import BALLS, working_precision
from olive_verified.algorithms.interface import Algorithm, Task
from olive_verified.algorithms.olive import Olive, Oliver
from olive_verified.algorithms.record import BatchRequest, Event, Outcome, Plan, Status
from olive_verified.errors import InputError
from olive_verified.files import write_atomically
from olive_verified.functions.table import Table
from olive_verified.running.worlds import ModelWorld, World
from olive_verified.sampling.batch import Steps
from olive_verified.sampling.paths import weighted_paths
from olive_verified.schedules import paper_schedule
from olive_verified.schedules.paper import zeta_of

FORMAT = "olive.transcript/1"
MAX_BYTES = 256 * 2**20
MAX_VALUES = 10**7
MAX_STEPS = 200_000
"""Distinct steps in one batch."""

_Line = dict[str, Any]
_Tally = Counter[tuple[int, int, float, int]]
"""How often each (context, action, reward, next context) occurred at one level."""


class Recorder:
    """An observer that keeps the counts of each batch, and writes them when the run ends."""

    def __init__(
        self, path: str | os.PathLike[str], world: World, algorithm: Algorithm, task: Task
    ) -> None:
        self._table = _recordable(world, algorithm, task)
        _check_target(Path(path))
        self._path, self._algorithm, self._horizon = path, algorithm, task.horizon
        self._lines: list[str] = []
        self._levels: defaultdict[int, _Tally] = defaultdict(Counter)

    def __call__(self, event: Event) -> None:
        """A batch is whole once anything else follows it, except an interruption."""
        if isinstance(event, Steps):
            self._tally(event)
            return
        if self._levels and getattr(event, "status", None) is not Status.INTERRUPTED:
            self._write({"op": "episodes", "episodes": self._paths(self._levels)})
            self._levels.clear()
        match event:
            case Plan():
                self._write(_opening(self._table, self._algorithm, event))
            case BatchRequest(episodes, policy, uniform_level):
                function = getattr(policy, "label", None)
                asked = {"episodes": episodes, "function": function, "uniform_level": uniform_level}
                self._write({"op": "collect", **asked})
            case Outcome(status, policy):
                end: _Line = {"op": "stop", "reason": str(status)}
                if status in (Status.RETURNED, Status.NO_FUNCTION_LEFT):
                    end = {"op": "return", "function": policy and policy.label}
                self._write(end)
                write_atomically(self._path, "".join(self._lines))

    def _write(self, message: _Line) -> None:
        self._lines.append(json.dumps(message, separators=(",", ":")) + "\n")
        if sum(map(len, self._lines)) > MAX_BYTES:
            raise _too_large(f"it is beyond the limit of {MAX_BYTES / 2**20:g} MiB")

    def _tally(self, steps: Steps) -> None:
        following = 0 * steps.action if steps.next_context is None else steps.next_context
        columns = (steps.count, steps.context, steps.action, steps.reward, following)
        for count, x, a, r, end in zip(*(column.tolist() for column in columns), strict=True):
            self._levels[steps.level][x, a, float(r), end] += int(count)
        if sum(map(len, self._levels.values())) > MAX_STEPS:
            raise _too_large(f"a batch has more than the limit of {MAX_STEPS:,} distinct steps")

    def _paths(self, levels: dict[int, _Tally]) -> list[_Line]:
        """Episodes as far as they were played. A made-up last step carries the final context."""
        played = len(levels)
        ends: _Tally = Counter()
        for (*_, end), count in levels[played - 1].items():
            ends[end, 0, 0.0, 0] += count
        batch = []
        for h, tally in (levels | {played: ends}).items():
            x, a, r, following = map(np.array, zip(*tally, strict=True))
            counts = np.array(list(tally.values()), dtype=object)
            batch.append(Steps(h, x, a, r, following, counts, tally.total()))
        return [
            path | {"x": path["x"][: self._horizon], "a": path["a"][:-1], "r": path["r"][:-1]}
            for path in weighted_paths(batch)
        ]


def _too_large(cause: str) -> InputError:
    return InputError("transcript", cause, "Record a smaller problem, or smaller batches.")


def _recordable(world: World, algorithm: Algorithm, task: Task) -> Table:
    functions = task.function_class
    if algorithm.name not in (Olive.name, Oliver.name):
        cause, hint = f"the format has no {algorithm.name}", "Run olive or oliver."
    elif task.expectations:
        cause, hint = "exact expectations draw no episodes to record", "Use counts or episodes."
    elif not isinstance(world, ModelWorld):
        cause, hint = "a black box's episodes are not recorded", "Run on the model."
    elif not isinstance(functions, Table):
        cause, hint = "it lists every function, and this class is not listed", "Use a table."
    elif sum(q.size for q in functions.q) > MAX_VALUES:
        cause, hint = (
            f"the class is beyond its limit of {MAX_VALUES:,} values",
            "Use a smaller one.",
        )
    else:
        return functions
    raise InputError("transcript", cause, hint)


def _check_target(path: Path) -> None:
    """Refuse before the run what could not be written after it, or would destroy another file."""
    try:
        if not os.access(path.resolve().parent, os.W_OK):
            raise InputError(
                str(path), "its folder is missing or read-only", "Choose another path."
            )
        if not path.exists():
            return
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(200).replace(b"\0", b"")
            if not head or FORMAT.encode() in head:
                return
    except OSError as error:
        cause = f"cannot be written ({error.strerror})"
        raise InputError(str(path), cause, "Choose another path.") from None
    raise InputError(str(path), "it exists, and is not a transcript", "Choose another path.")


def _opening(table: Table, algorithm: Algorithm, plan: Plan) -> _Line:
    sizes, used, paper = plan.sizes, plan.schedule, paper_schedule(plan.sizes)
    counts = ("n_est", "n_eval", "n")
    opening: _Line = {
        "format": FORMAT,
        "op": algorithm.name,
        "epsilon": float(sizes.epsilon),
        "phi": float(used.phi),
        **{key: getattr(used, key) for key in counts},
    }
    if isinstance(algorithm, Oliver):
        slack = algorithm.misspecification
        paper = slack.widened(paper, sizes)
        opening |= {"rank": sizes.rank, "theta": float(slack.theta), "eta": float(slack.eta)}
    if used.stop_threshold != paper.stop_threshold:
        opening["stop_threshold"] = float(used.stop_threshold)
    elif all(getattr(used, key) == getattr(paper, key) for key in ("phi", *counts)):
        with working_precision(128):
            zeta = float(zeta_of(sizes, BALLS))
        opening["theorem_1"] = {"rank": sizes.rank, "zeta": zeta, "delta": float(sizes.delta)}
    levels = [q.astype(float).tolist() for q in table.q]
    return opening | {"q": list(zip(*levels, strict=True))}
