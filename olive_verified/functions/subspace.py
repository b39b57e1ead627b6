"""The Q functions φ·w of one level, in coordinates that suit a solver.

The coordinates are Q's own values at a few (context, action) pairs, whose features span those of
all. So they lie in [0, 1], however the features are scaled, and even if they are dependent.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from olive_verified import rational
from olive_verified.arrays import NEGLIGIBLE, TIE, Array, Indices, is_exact, slack, zeros
from olive_verified.errors import warn


class Group(NamedTuple):
    """Contexts whose features are positive multiples of each other's, so that they act alike."""

    columns: list[int]
    """The coordinates that they depend on."""
    q: Array
    """Q at the largest of them is `q @ coordinates[columns]`, by action."""
    actions: list[int]
    """Those that a policy may take. Among equal features, the lowest-numbered wins."""

    @property
    def always_ties(self) -> bool:
        """Whether the value is the same whichever action is taken."""
        return bool((self.q == self.q[0]).all())


@dataclass(frozen=True, eq=False, kw_only=True)
class Subspace:
    """Q(x, ·) is `scale[x]` times that of `groups[group[x]]`."""

    dimension: int
    groups: Sequence[Group]
    group: Indices
    scale: Array
    to_weights: Array | None = None
    """w is `to_weights @ coordinates`. The tabular class has no use for weights."""

    @classmethod
    def one_hot(cls, contexts: int, actions: int, *, exact: bool) -> "Subspace":
        """One feature for each context. All actions tie, and a policy may take any."""
        q, every = zeros((actions, 1), exact=exact) + 1, list(range(actions))
        groups = [Group([x], q, every) for x in range(contexts)]
        scale = zeros(contexts, exact=exact) + 1
        return cls(dimension=contexts, groups=groups, group=np.arange(contexts), scale=scale)

    @classmethod
    def of(cls, features: Array) -> "Subspace":
        """The span of `features[context, action, :]`."""
        rows = features.reshape(-1, features.shape[-1])
        to_weights = _to_weights(rows)
        if is_exact(rows):
            q = rational.inner_products(rows, to_weights.T)
        else:
            q = rows @ to_weights
            q[np.abs(q) < TIE] = 0
        q = q.reshape(*features.shape[:2], to_weights.shape[1])
        sizes = np.abs(q).max(axis=(1, 2), initial=0)
        groups: list[Group] = []
        numbers: dict[object, tuple[int, int]] = {}
        group, scale = np.zeros(len(q), dtype=np.intp), zeros(len(q), exact=is_exact(q)) + 1
        for x in np.argsort(-sizes, kind="stable"):
            direction = _key(q[x] / (sizes[x] or 1))
            group[x], largest = numbers.setdefault(direction, (len(groups), x))
            if x == largest:
                columns, keys = np.flatnonzero(q[x].astype(bool).any(axis=0)), [*map(_key, q[x])]
                actions = [a for a, key in enumerate(keys) if keys.index(key) == a]
                groups.append(Group(columns.tolist(), q[x][:, columns], actions))
            elif sizes[x]:
                scale[x] = sizes[x] / sizes[largest]
        return cls(
            dimension=q.shape[-1], groups=groups, group=group, scale=scale, to_weights=to_weights
        )

    @property
    def has_free_ties(self) -> bool:
        """Whether a policy may take any of the best actions."""
        return self.to_weights is None

    @cached_property
    def q(self) -> Array:
        """The groups' `q` in floats, indexed [group, action, coordinate]."""
        q = np.zeros((len(self.groups), len(self.groups[0].q), self.dimension))
        for rows, group in zip(q, self.groups, strict=True):
            rows[:, group.columns] = group.q
        return q

    @cached_property
    def ranges(self) -> list[dict[int, Any]]:
        """The values, by coordinate, that must be kept in [0, 1] as the coordinates are."""
        return [
            dict(zip(columns, row, strict=True))
            for columns, q, actions in self.groups
            for row in q[actions]
            if (row < 0).any() or row.sum() > 1
        ]

    def greedy(self, coordinates: Array, tie_breaker: Array) -> Indices:
        """By context, the best action for `coordinates`, then for `tie_breaker`, then the first."""
        actions = []
        for columns, q, _ in self.groups:
            first, second = q @ coordinates[columns], q.astype(float) @ tie_breaker[columns]
            second[first < first.max() - slack(q)] = -np.inf
            actions.append(np.argmax(second >= second.max() - NEGLIGIBLE))
        return np.array(actions)[self.group]


def _key(values: Array) -> tuple[object, ...]:
    """Equal for equal values, and mostly for floats that only rounding parts."""
    return tuple((values if is_exact(values) else values.round(12)).flat)


def _to_weights(rows: Array) -> Array:
    """A right inverse of some rows that span the others, chosen to be far from dependent."""
    from scipy import linalg

    units = np.array([size or 1 for size in np.abs(rows).max(axis=0)], dtype=rows.dtype)
    scaled = (rows / units).astype(float)
    _, triangle, order = linalg.qr(scaled.T, mode="economic", pivoting=True)
    if not is_exact(rows):
        reach = np.abs(triangle.diagonal()) / len(rows) ** 0.5
        basis = order[: np.count_nonzero(reach > TIE)]
        if (reach[len(basis) :] > 8 * np.finfo(float).eps).any():
            warn(
                "some features are dependent to 12 digits, and are taken as dependent, which "
                "may lose the best function. Use `exact=True`, or better separated features"
            )
        return np.asarray(np.linalg.pinv(scaled[basis], rcond=0) / units[:, None])
    basis = order[rational.pivots(rational.echelon(rows[order].T))]
    columns = rational.pivots(rational.echelon(rows[basis]))
    inverse = zeros((rows.shape[1], len(basis)), exact=True)
    inverse[columns] = rational.inverse(rows[np.ix_(basis, columns)])
    return inverse
