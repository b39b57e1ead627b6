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

import numpy as np

from olive_verified import rational
from olive_verified.arrays import NEGLIGIBLE
from olive_verified.errors import UndecidedError

_OPTIMAL, _LIMIT, _INFEASIBLE = 0, 1, 2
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
        self._seconds_left()
        self._rows.append(({self._column(name): c for name, c in terms.items() if c}, low, high))

    def maximise(self, objective: Terms) -> Solution | None:
        """The best point, or None if there is none."""
        weights = {self._column(name): float(weight) for name, weight in objective.items()}
        cost = np.zeros(len(self._columns))
        cost[list(weights)] = [-weight for weight in weights.values()]
        # Presolve's own rounding can find a thin program infeasible, so that is asked twice.
        for presolve in (True, False):
            options = {"presolve": presolve, "time_limit": self._seconds_left()}
            with _stdout_to_stderr():
                result = self._solve(cost, options)
            if result.status in (_OPTIMAL, _LIMIT):
                break
        if result.status == _LIMIT:
            raise TimeoutError
        if result.status == _INFEASIBLE:
            return None
        if result.status != _OPTIMAL:
            raise UndecidedError(f"HiGHS gave up: {result.message}")
        point = dict(zip(self._columns, (result.x.clip(0, 1) + 0.0).tolist(), strict=True))
        return Solution(point, -(result.mip_dual_bound if self.binary else result.fun))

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

    def _seconds_left(self) -> float:
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return seconds

    def _solve(self, cost: Any, options: Any) -> Any:
        from scipy import optimize, sparse

        rows = [row for row, _, _ in self._rows]
        entries = np.array([c for row in rows for c in row.values()], dtype=float)
        columns = np.array([i for row in rows for i in row], dtype=np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        matrix = sparse.csr_array((entries, columns, starts), shape=(len(rows), len(cost)))
        low, high = np.array([ends for _, *ends in self._rows], dtype=float).reshape(-1, 2).T
        if self.binary:
            return optimize.milp(
                cost,
                integrality=np.array([name in self.binary for name in self._columns], dtype=int),
                bounds=optimize.Bounds(0, 1),
                constraints=optimize.LinearConstraint(matrix, low, high),
                options=options | {"mip_rel_gap": 0},
            )
        both_sides: Any = sparse.vstack([matrix, -matrix], format="csr")
        ends = np.concatenate([high, -low])
        return optimize.linprog(
            cost,
            A_ub=both_sides[np.isfinite(ends)],
            b_ub=ends[np.isfinite(ends)],
            bounds=(0, 1),
            method="highs-ds",
            options=options | {"primal_feasibility_tolerance": _TOLERANCE},
        )


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """HiGHS prints some remarks whatever its options say, and below Python's `sys.stdout`.

    Descriptors belong to the whole process, so only its main thread moves them.
    """
    saved = None
    if threading.current_thread() is threading.main_thread():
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
