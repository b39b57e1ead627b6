"""Linear and mixed-integer programs over named variables in [0, 1], solved by HiGHS."""

import ctypes
import math
import os
import threading
import time
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any, NamedTuple

import highspy
import numpy as np

from olive_verified import rational
from olive_verified.arrays import NEGLIGIBLE, Array
from olive_verified.errors import UndecidedError

_Status = highspy.HighsModelStatus
_DUAL_SIMPLEX, _PRIMAL_SIMPLEX = 1, 4
_TOLERANCE = 1e-10
_ACTIVE = 1e-7
"""A row this close to one of its ends may be among those that define a vertex."""

Terms = Mapping[Any, Any]
"""A sum of coefficient times variable, by the variables' names."""


class Solution(NamedTuple):
    """What the solver claims. Nothing here has been checked."""

    point: dict[Hashable, Any]
    bound: float
    """No point has a larger objective."""


class Program:
    """Linear constraints. A variable exists once it has been mentioned.

    `TimeoutError` ends both writing and solving it at `deadline`, a time of `time.monotonic`.
    """

    def __init__(self, deadline: float) -> None:
        self.binary: set[Hashable] = set()
        self._deadline = deadline
        self._columns: dict[Hashable, int] = {}
        self._rows: list[tuple[dict[int, Any], Any, Any]] = []

    def require(self, terms: Terms, low: Any = -math.inf, high: Any = math.inf) -> None:
        """Ask that the sum lies in [low, high]."""
        _seconds_to(self._deadline)
        self._rows.append(({self._column(name): c for name, c in terms.items() if c}, low, high))

    def maximise(self, objective: Terms) -> Solution | None:
        """The best point, or None if there is none."""
        weights = {self._column(name): float(weight) for name, weight in objective.items()}
        cost = np.zeros(len(self._columns))
        cost[list(weights)] = list(weights.values())
        rows = [row for row, _, _ in self._rows]
        entries = np.array([c for row in rows for c in row.values()], dtype=float)
        columns = np.array([i for row in rows for i in row], dtype=np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)[:-1]
        low, high = np.array([ends for _, *ends in self._rows], dtype=float).reshape(-1, 2).T

        solver = _solver(len(cost))
        solver.addRows(len(rows), low, high, len(entries), starts, columns, entries)
        for name in self.binary:
            solver.changeColIntegrality(self._columns[name], highspy.HighsVarType.kInteger)
        if not self.binary:
            solver.setOptionValue("primal_feasibility_tolerance", _TOLERANCE)
        # Presolve's own rounding can find a thin program infeasible, so that is asked twice.
        for presolve in ("on", "off") if self.binary else ("off",):
            solver.setOptionValue("presolve", presolve)
            solver.setOptionValue("time_limit", _seconds_to(self._deadline))
            if (optimum := _maximum(solver, cost)) is not None:
                values = np.clip(solver.getSolution().col_value, 0, 1) + 0.0
                point = dict(zip(self._columns, values.tolist(), strict=True))
                return Solution(point, solver.getInfo().mip_dual_bound if self.binary else optimum)
            solver.clearSolver()
        return None

    def vertex(self, point: Mapping[Hashable, float]) -> dict[Hashable, Fraction]:
        """The rational vertex that `point` approximates: its tightest rows, solved as equations."""
        floats = [point[name] for name in self._columns]
        values = [Fraction(value).limit_denominator(10**8) for value in floats]
        inside = [i for i, value in enumerate(floats) if NEGLIGIBLE < value < 1 - NEGLIGIBLE]
        equations = []
        for row, *ends in self._rows:
            total = sum(c * values[i] for i, c in row.items())
            miss = min((end - total for end in ends if math.isfinite(end)), key=abs)
            if abs(miss) < _ACTIVE:
                equations.append([*(row.get(i, 0) for i in inside), miss])
        if inside and equations:
            system = np.array(sorted(equations, key=lambda row: abs(row[-1])), dtype=object)
            independent = rational.pivots(rational.echelon(system[:, :-1].T))
            solved = rational.echelon(system[independent])
            for pivot, equation in zip(rational.pivots(solved), solved, strict=True):
                values[inside[pivot]] += equation[-1]
        return dict(zip(self._columns, values, strict=True))

    def _column(self, name: Hashable) -> int:
        return self._columns.setdefault(name, len(self._columns))


class Polytope:
    """The points with `rows @ x ≥ 0` and `x[ones] = 1`, for many small programs in turn.

    Each starts from the last one's answer.
    """

    def __init__(self, rows: Array, ones: list[int], deadline: float) -> None:
        self._solver, self._deadline = _solver(rows.shape[1]), deadline
        for column in ones:
            self._solver.changeColBounds(column, 1, 1)
        self._add(rows)

    @contextmanager
    def cut(self, rows: Array) -> Iterator[None]:
        """With these rows too, for a while."""
        first = self._solver.getNumRow()
        self._add(rows)
        yield
        self._solver.deleteRows(len(rows), np.arange(first, first + len(rows), dtype=np.int32))

    def maximum(self, cost: Array) -> float | None:
        """The largest `cost @ x`, or None if there is no point."""
        _seconds_to(self._deadline)
        return _maximum(self._solver, cost)

    def _add(self, rows: Array) -> None:
        row, column = np.nonzero(rows)
        starts, ends = np.searchsorted(row, np.arange(len(rows))), np.zeros(len(rows))
        places = starts.astype(np.int32), column.astype(np.int32)
        self._solver.addRows(len(rows), ends, ends + np.inf, len(row), *places, rows[row, column])


def _solver(variables: int) -> Any:
    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in {"output_flag": False, "presolve": "off", "mip_rel_gap": 0.0}.items():
        solver.setOptionValue(option, value)
    solver.addVars(variables, np.zeros(variables), np.ones(variables))
    solver.changeObjectiveSense(highspy.ObjSense.kMaximize)
    return solver


def _maximum(solver: Any, cost: Array) -> float | None:
    solver.changeColsCost(len(cost), np.arange(len(cost), dtype=np.int32), cost)
    # A start from the last answer can fail where a fresh one does not, and so can one method.
    for method in (_DUAL_SIMPLEX, _DUAL_SIMPLEX, _PRIMAL_SIMPLEX):
        solver.setOptionValue("simplex_strategy", method)
        solver.run()
        match status := solver.getModelStatus():
            case _Status.kOptimal:
                return float(solver.getObjectiveValue())
            case _Status.kInfeasible | _Status.kUnboundedOrInfeasible:
                return None
            case _Status.kTimeLimit:
                raise TimeoutError
        solver.clearSolver()
    raise UndecidedError(f"HiGHS gave up: {solver.modelStatusToString(status)}")


def _seconds_to(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """HiGHS prints some remarks whatever its options say, and below Python's `sys.stdout`.

    Descriptors belong to the whole process, so the main thread moves them only if all others are
    daemons, such as the one that watches over a sweep's worker.
    """
    saved = None
    workers = [thread for thread in threading.enumerate() if not thread.daemon]
    if workers == [threading.current_thread()] == [threading.main_thread()]:
        _flush_c_streams()
        with suppress(OSError):  # There may be no stdout to protect.
            saved = os.dup(1)
    if saved is None:
        yield
        return
    try:
        with suppress(OSError):
            os.dup2(2, 1)
        yield
    finally:
        _flush_c_streams()
        os.dup2(saved, 1)
        os.close(saved)


def _flush_c_streams() -> None:
    with suppress(OSError, TypeError, AttributeError):
        ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
