"""The slides' classes: every Q_h = φ·w_h with values in [0, 1], and their sparse union."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from olive_verified.arrays import Array, picked, zeros
from olive_verified.errors import InputError
from olive_verified.functions.continuum import Continuum
from olive_verified.functions.interface import Tabulated
from olive_verified.functions.optimiser import Optimum
from olive_verified.functions.subspace import Subspace
from olive_verified.numbers import approximately
from olive_verified.schedules import Dimensions
from olive_verified.schedules.linear import covering_number, linear_dimensions

MAX_SUPPORTS = 100_000
"""The most sets of `sparsity` features."""


@dataclass(frozen=True, eq=False)
class LinearFunction(Tabulated):
    """A member of a linear class."""

    weights: Array
    """w, indexed [level, feature]."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Linear(Continuum):
    """Each part has the functions that use one set of features, the same at all levels."""

    name = "linear"

    features: Sequence[Array]
    """φ, indexed [level][context, action, feature]."""
    sparsity: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.parts > MAX_SUPPORTS:
            raise InputError(
                "sparsity",
                f"{approximately(self.parts)} sets of {self._used} among {self._offered:,} "
                f"features are beyond the limit of {MAX_SUPPORTS:,}",
                "Lower it, or give fewer features.",
            )

    @property
    def _offered(self) -> int:
        return int(self.features[0].shape[-1])

    @property
    def _used(self) -> int:
        return min(self.sparsity or self._offered, self._offered)

    @property
    def _weights(self) -> int:
        """The dimension of one part is at most this."""
        return sum(min(self._used, count * self.actions) for count in self.contexts)

    @cached_property
    def _supports(self) -> list[list[int]]:
        return [*map(list, combinations(range(self._offered), self._used))]

    @property
    def parts(self) -> int:
        """See `Continuum`."""
        return math.comb(self._offered, self._used)

    @cached_property
    def size(self) -> Dimensions:
        """Bounds on the two dimensions of Theorem 3."""
        return linear_dimensions(self._weights, self.parts, self.actions, sum(self.contexts))

    def covering_number(self, radius: Fraction) -> int:
        """See `Coverable`."""
        return covering_number(self._weights, self.parts, radius)

    def subspaces(self, part: int) -> list[Subspace]:
        """See `Continuum`. Levels that share their features share the work."""
        distinct = {id(level): level for level in self.features}
        spans = {i: Subspace.of(level[..., self._supports[part]]) for i, level in distinct.items()}
        return [spans[id(level)] for level in self.features]

    def function(
        self, part: int, levels: Sequence[Subspace], found: Optimum
    ) -> tuple[LinearFunction, list[Array]]:
        """See `Continuum`. The values come from the features as they were given."""
        support = self._supports[part]
        weights = zeros((len(levels), self._offered), exact=self.exact)
        for h, level in enumerate(levels):
            weights[h, support] += level.to_weights @ found.coordinates[h]
        q = [level @ w for level, w in zip(self.features, weights, strict=True)]
        chosen = zip(q, found.policy, strict=True)
        values = [np.clip(picked(level, a[:, None])[:, 0], 0, 1) for level, a in chosen]
        label = " | ".join(" ".join(f"{float(w):.3g}" for w in row) for row in weights[:, support])
        if self.parts > 1:
            label += f" on features {' '.join(map(str, support))}"
        return LinearFunction(f"weights {label}", found.policy, values, weights), q
