"""F_t for the tabular and the linear class: one constraint for each test so far.

A solver proposes the optimistic function, and the estimators then test it on the stored steps.
"""

import heapq
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from olive_verified.arrays import Array, slack
from olive_verified.errors import InputError, UndecidedError
from olive_verified.functions.constraints import Constraint, merged
from olive_verified.functions.estimators import first_context_shares
from olive_verified.functions.highs import stdout_to_stderr
from olive_verified.functions.interface import Tabulated
from olive_verified.functions.optimiser import GAP, Optimiser, Optimum
from olive_verified.functions.subspace import Subspace
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Batch, Steps

MAX_CHOICES = 10_000
"""The most (level, context, action) triples."""

_IF_FLOATS = "Rounding does that where features are nearly dependent: try `exact=True`."
_IF_EXACT = (
    "The solver itself works in floating point, and misses differences below about 1e-9. Shrink "
    "any large penalty (in an MDP, a reward of -inf forbids an action), or use a table or a chain."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Continuum(ABC):
    """A union of `parts`, each of which has a subspace of Q functions for every level."""

    name = "continuum"
    uses_context_indices = True

    contexts: Sequence[int]
    """How many each level has."""
    actions: int
    exact: bool
    time_limit: float
    """Seconds that one version space may spend on its programs."""

    def __post_init__(self) -> None:
        choices = sum(self.contexts) * self.actions
        if choices > MAX_CHOICES:
            raise InputError(
                f"the {self.name} class",
                f"{choices:,} (level, context, action) triples are beyond its limit of "
                f"{MAX_CHOICES:,}",
                "It is meant for small problems. Lower the horizon, or use a chain.",
            )

    @property
    def parts(self) -> int:
        """How many there are."""
        return 1

    @abstractmethod
    def subspaces(self, part: int) -> list[Subspace]:
        """By level."""

    @abstractmethod
    def function(
        self, part: int, levels: Sequence[Subspace], found: Optimum
    ) -> tuple[Tabulated, list[Array]]:
        """The function that `found` stands for, and its `q[level][context, action]`."""

    def version_space(self, batch: Batch) -> "ConstrainedSurvivors":
        """Lines 2-3. The share of each first context gives every prediction."""
        shares = first_context_shares(batch, self.contexts[0], exact=self.exact)
        return ConstrainedSurvivors(self, shares)


class ConstrainedSurvivors:
    """A part's optimum only falls, so it is solved again only while it could be the best."""

    size = None

    def __init__(self, functions: Continuum, share: Array) -> None:
        self._functions, self._share = functions, share
        self._constraints: list[Constraint] = []
        self._optimisers: dict[int, Optimiser] = {}
        self._latest: dict[int, tuple[Tabulated, list[Array]]] = {}
        self._queue = [(-1.0, part) for part in range(functions.parts)]
        """A heap of minus a bound on each part's predictions."""
        self._seconds_left = functions.time_limit
        self._rounds = 0

    def most_optimistic(self) -> Tabulated | None:
        """Line 5. The solver decides among equal predictions."""
        functions, deadline = self._functions, time.monotonic() + self._seconds_left
        try:
            with stdout_to_stderr():
                f = self._search(deadline)
        except TimeoutError:
            raise UndecidedError(
                f"the {functions.name} class's solver reached its time limit of "
                f"{functions.time_limit:g} s after {self._rounds} learning rounds. Raise "
                "`time_limit=`, or use a smaller problem or a chain."
            ) from None
        self._seconds_left = deadline - time.monotonic()
        return f

    def eliminate(self, batch: Batch, level: int, threshold: Number) -> None:
        """Lines 13-14."""
        steps = merged(steps for steps in batch if steps.level == level)
        self._constraints.append(Constraint(level, steps, threshold))
        self._rounds += 1

    def bound_q_errors(self, batch: Sequence[Steps], threshold: Number) -> None:
        """See `ConstrainedQVersionSpace`."""
        for h in range(len(self._functions.contexts)):
            steps = [steps for steps in batch if steps.level == h]
            self._constraints.append(Constraint(h, steps, threshold, q_type=True))
        self._rounds += 1

    def _search(self, deadline: float) -> Tabulated | None:
        best, most = None, -2 * GAP
        while self._queue and most < -self._queue[0][0] - GAP:
            part = self._queue[0][1]
            if (f := self._best_of(part, deadline)) is None:
                heapq.heappop(self._queue)
                continue
            bound, prediction = self._optimisers[part].bound, float(self._share @ f.values[0])
            if prediction < bound - GAP:
                raise UndecidedError("the solver's answer predicts less than it reported")
            heapq.heapreplace(self._queue, (-bound, part))
            if prediction > most:
                best, most = f, prediction
        return best

    def _best_of(self, part: int, deadline: float) -> Tabulated | None:
        if part in self._latest and self._survives(*self._latest[part]):
            return self._latest[part][0]
        functions = self._functions
        if part not in self._optimisers:
            self._optimisers[part] = Optimiser(functions.subspaces(part), self._share)
        optimiser = self._optimisers[part]
        if (found := optimiser.solve(self._constraints, deadline)) is None:
            return None
        self._latest[part] = functions.function(part, optimiser.levels, found)
        if not self._survives(*self._latest[part]):
            cause = f"the solver's answer breaks a constraint of the {functions.name} class"
            raise UndecidedError(f"{cause}. {_IF_EXACT if functions.exact else _IF_FLOATS}")
        return self._latest[part][0]

    def _survives(self, f: Tabulated, q: Sequence[Array]) -> bool:
        """Whether `f` is greedy for `q`, is in range and has survived: exactly, or to 1e-9."""
        error = slack(self._share)
        return all(
            -error <= level.min()
            and level.max() <= 1 + error
            and (level.max(axis=1) <= values + error).all()
            for level, values in zip(q, f.values, strict=True)
        ) and all(one.admits(f, q[one.level]) for one in self._constraints)
