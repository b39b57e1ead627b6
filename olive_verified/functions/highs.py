"""Linear and mixed-integer programs over named variables in [0, 1], solved by HiGHS."""

import ctypes
import os
import threading
import time
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from olive_verified.errors import UndecidedError

_OPTIMAL, _LIMIT, _INFEASIBLE = 0, 1, 2
_TOLERANCE = 1e-10


class Solution(NamedTuple):
    """What the solver claims. Nothing here has been checked."""

    point: dict[Hashable, float]
    bound: float
    """No point has a larger objective."""


class Program:
    """Two-sided linear constraints. A variable exists once it has been mentioned."""

    def __init__(self) -> None:
        self.binary: set[Hashable] = set()
        self._columns: dict[Hashable, int] = {}
        self._entries: list[tuple[int, int, float]] = []
        self._ranges: list[tuple[float, float]] = []

    def require(self, terms: Mapping[Any, Any], low: Any, high: Any) -> None:
        """Ask that the sum of coefficient times variable lies in [low, high]."""
        row = len(self._ranges)
        self._entries += [(row, self._column(name), float(c)) for name, c in terms.items()]
        self._ranges.append((float(low), float(high)))

    def maximise(self, objective: Mapping[Any, Any], deadline: float) -> Solution | None:
        """The best point, or None if there is none. `TimeoutError` ends it at `deadline`."""
        weights = {self._column(name): float(weight) for name, weight in objective.items()}
        cost = np.zeros(len(self._columns))
        cost[list(weights)] = [-weight for weight in weights.values()]
        # Presolve's own rounding can find a thin program infeasible, so that is asked twice.
        for presolve in (True, False):
            seconds = deadline - time.monotonic()
            if seconds <= 0:
                raise TimeoutError
            with _stdout_to_stderr():
                result = self._solve(cost, {"presolve": presolve, "time_limit": seconds})
            if result.status in (_OPTIMAL, _LIMIT):
                break
        if result.status == _LIMIT:
            raise TimeoutError
        if result.status == _INFEASIBLE:
            return None
        if result.status != _OPTIMAL:
            raise UndecidedError(f"HiGHS gave up: {result.message}")
        point = dict(zip(self._columns, result.x.tolist(), strict=True))
        return Solution(point, -(result.mip_dual_bound if self.binary else result.fun))

    def _column(self, name: Hashable) -> int:
        return self._columns.setdefault(name, len(self._columns))

    def _solve(self, cost: Any, options: Any) -> Any:
        from scipy import optimize, sparse

        rows, columns, entries = np.array(self._entries).reshape(-1, 3).T
        shape = (len(self._ranges), len(cost))
        matrix = sparse.csr_array((entries, (rows.astype(int), columns.astype(int))), shape=shape)
        low, high = np.array(self._ranges).reshape(-1, 2).T
        both_sides: Any = sparse.vstack([matrix, -matrix])
        if self.binary:
            return optimize.milp(
                cost,
                integrality=np.array([name in self.binary for name in self._columns], dtype=int),
                bounds=optimize.Bounds(0, 1),
                constraints=optimize.LinearConstraint(matrix, low, high),
                options=options | {"mip_rel_gap": 0},
            )
        return optimize.linprog(
            cost,
            A_ub=both_sides,
            b_ub=np.concatenate([high, -low]),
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
