"""A finite class of Q functions, listed as a table."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from olive_verified.arrays import (
    Array,
    Indices,
    Mask,
    blocks,
    is_exact,
    numeric,
    picked,
    scalar,
    slack,
    zeros,
)
from olive_verified.errors import InputError, warn
from olive_verified.functions.estimators import (
    estimated_errors,
    first_context_shares,
    mean_residuals,
)
from olive_verified.functions.interface import Tabulated
from olive_verified.functions.survivors import TableSurvivors
from olive_verified.numbers import approximately
from olive_verified.sampling.batch import Batch, Steps

_FEW_ACTIONS = 8
_MANY_VALUES = 2**12

_SAY_THE_ORDER = (
    "Say which is meant: Table.of(q) for [function, level], or Table(q, level_first=True)"
)


def greedy(q: Array) -> tuple[Indices, Array]:
    """The lowest-numbered maximal action along the last axis, and its value."""
    index = np.min_scalar_type(-q.shape[-1])
    if q.shape[-1] > _FEW_ACTIONS or q.size < _MANY_VALUES:
        actions = q.argmax(axis=-1)
        return actions.astype(index), picked(q, actions[..., None])[..., 0]
    # NumPy is slow along a short axis, so the actions challenge the best so far in turn.
    actions, values = np.zeros_like(q[..., 0], dtype=index), q[..., 0].copy(order="K")
    for action in range(1, q.shape[-1]):
        np.maximum(actions, (q[..., action] > values) * index.type(action), out=actions)
        np.maximum(values, q[..., action], out=values)
    return actions, values


class Table:
    """N functions with values in [0, 1]: `q[h][f, context, action]`."""

    name = "table"
    uses_context_indices = True

    def __init__(
        self,
        q: Sequence[Array] | Array,
        names: Sequence[str] | None = None,
        *,
        level_first: bool = False,
    ) -> None:
        """`q` is indexed by level first. `level_first` confirms it, where the shape cannot."""
        if isinstance(q, np.ndarray) and not level_first:
            warn_if_axes_may_be_swapped(q, "[level, function]")
        # Levels that lie in one array are read faster together.
        tops = peaks(q.swapaxes(0, 1)) if isinstance(q, np.ndarray) else map(peaks, q)
        checked = list(map(_checked, range(len(q)), q, tops))
        self.q = tuple(values for values, _ in checked)
        self._peaks = tuple(top for _, top in checked)
        self.names = None if names is None else tuple(names)
        if self.names is not None and len(set(self.names)) != len(self):
            raise InputError("names", "they do not match the functions", "Give each its own.")
        self._greedy: dict[int, tuple[Indices, Array]] = {}

    @classmethod
    def of(
        cls, functions: Any, *, names: Sequence[str] | None = None, exact: bool = False
    ) -> "Table":
        """The class with `functions[f][h][context][action]`, an array or nested lists."""
        shape = InputError(
            "functions", "they are not indexed [function][level][context][action]", "Reshape them."
        )
        levels: Sequence[Array] | Array
        if isinstance(functions, np.ndarray) and functions.ndim == 4:
            levels = numeric(functions, "q", exact=exact).swapaxes(0, 1)
        else:
            try:
                by_level = list(zip(*functions, strict=True))
            except (TypeError, ValueError):
                raise shape from None
            levels = [numeric(q, f"level {h} of q", exact=exact) for h, q in enumerate(by_level)]
        if not len(levels) or any(q.ndim != 3 or not q.size for q in levels):
            raise shape
        return cls(levels, names, level_first=True)

    def __len__(self) -> int:
        return len(self.q[0])

    def __repr__(self) -> str:
        return f"<Table: {len(self):,} functions, {len(self.q)} levels>"

    def __getitem__(self, index: int) -> Tabulated:
        policy, values = zip(*(greedy(q[index]) for q in self.q), strict=True)
        return Tabulated(index, policy, values)

    @property
    def size(self) -> int:
        """N."""
        return len(self)

    @property
    def exact(self) -> bool:
        """Whether the numbers are rationals."""
        return is_exact(self.q[0])

    def converted(self, *, exact: bool) -> "Table":
        """The same class in the given arithmetic."""
        if exact == self.exact:
            return self
        levels = [numeric(q, f"level {h} of q", exact=exact) for h, q in enumerate(self.q)]
        return Table(levels, self.names)

    def policies(self, level: int) -> Indices:
        """π_f(x), indexed [f, context]."""
        return self._greedy_at(level)[0]

    def values(self, level: int) -> Array:
        """f(x, π_f(x)), indexed [f, context]."""
        return self._greedy_at(level)[1]

    def valued(self, level: int) -> Mask:
        """The contexts at which some function is not 0."""
        return np.asarray(self._peaks[level].astype(bool).any(axis=1))

    def _greedy_at(self, level: int) -> tuple[Indices, Array]:
        # A run learns at few levels, so each is worked out when it is first needed.
        if level not in self._greedy:
            q = self.q[level]
            actions, values = zip(*(greedy(q[b]) for b in blocks(len(q), q[0].size)), strict=True)
            self._greedy[level] = np.concatenate(actions), np.concatenate(values)
        return self._greedy[level]

    def predicted_values(self, batch: Batch) -> Array:
        """Line 2: V̂_f for every f, from the first contexts of `batch`."""
        shares = first_context_shares(batch, self.q[0].shape[1], exact=self.exact)
        predictions: Array = self.values(0) @ shares
        return predictions

    def estimated_errors(self, batch: Batch, level: int, functions: Indices) -> Array:
        """Line 13: Ê(f, π_t, level) for `functions`, from a batch with uniform actions there."""
        if 0 < len(functions) * len(self.q) < len(self) and level not in self._greedy:
            # Copying so few costs less than finding every function's policy.
            few = Table([q[functions] for q in self.q])
            return few.estimated_errors(batch, level, np.arange(len(few)))
        errors = zeros(len(functions), exact=self.exact)
        for steps in batch:
            if steps.level == level:
                for block in blocks(len(functions), 4 * len(steps.count)):
                    errors[block] += self._estimate(steps, functions[block])
        return errors

    def _estimate(self, steps: Steps, functions: Indices) -> Array:
        h = steps.level
        next_value = self._next_values(steps, functions)
        actions = self.policies(h)[functions].take(steps.context, axis=1)
        value = self.values(h)[functions].take(steps.context, axis=1)
        return estimated_errors(steps, actions, value, next_value, self.q[h].shape[-1])

    def q_errors(self, steps: Steps) -> Array:
        """What `steps` add to every function's Q-type error at their level."""
        parts = []
        for block in blocks(len(self), len(steps.count)):
            value = self.q[steps.level][block, steps.context, steps.action]
            parts.append(mean_residuals(steps, value, self._next_values(steps, block)))
        return np.concatenate(parts)

    def _next_values(self, steps: Steps, functions: Indices | slice) -> Array | None:
        if steps.next_context is None:
            return None
        return self.values(steps.level + 1)[functions].take(steps.next_context, axis=1)

    def version_space(self, batch: Batch) -> TableSurvivors:
        """Lines 2-3."""
        return TableSurvivors(self, self.predicted_values(batch))


def warn_if_axes_may_be_swapped(
    q: Sequence[Array] | Array, reading: str, advice: str = _SAY_THE_ORDER
) -> None:
    """With as many functions as levels, the other order would fit too."""
    if len(q) == len(q[0]) > 1 and len({level.shape for level in q}) == 1:
        pairs = itertools.combinations(range(len(q)), 2)
        if any((q[i][j] != q[j][i]).any() for i, j in pairs):
            warn(
                f"there are as many functions as levels, and the axes are read as {reading}. "
                + advice
            )


def _checked(level: int, q: Array, top: Array) -> tuple[Array, Array]:
    """A level's values and their peaks, with what rounding left outside [0, 1] moved into it."""
    if in_unit_interval(top):
        return q, top
    outside = np.argwhere(~((q >= -slack(q)) & (q <= 1 + slack(q))))
    if len(outside):
        f, context, action = outside[0]
        raise InputError(
            f"function {f}, level {level}, context {context}, action {action}",
            f"the value {approximately(scalar(q[f, context, action]))} is outside [0, 1]",
            "Scale the functions like the rewards.",
        )
    q = q.clip(0, 1) + 0
    return q, peaks(q)


def peaks(q: Array) -> Array:
    """Along the first axis, a NaN or a negative value if there is one, and otherwise the largest.

    A negative zero counts as negative.
    """
    if q.dtype in (np.float32, np.float64):
        # As unsigned integers, non-negative floats keep their order, and all the rest come after.
        return np.asarray(q.view(f"u{q.itemsize}").max(axis=0).view(q.dtype))
    least = q.min(axis=0)
    return np.asarray(np.where(least < 0, least, q.max(axis=0)))


def in_unit_interval(values: Array) -> bool:
    """Whether all of `values` are in [0, 1], and none is a negative zero."""
    negative = values < 0 if is_exact(values) else np.signbit(values)
    return bool(np.all(~negative & (values <= 1)))
