"""Section 5.3's kind of class: all policies with all value functions in [0, 1]."""

from collections.abc import Sequence

import numpy as np

from olive_verified.arrays import Array
from olive_verified.functions.continuum import Continuum
from olive_verified.functions.interface import Tabulated
from olive_verified.functions.optimiser import Optimum
from olive_verified.functions.subspace import Subspace
from olive_verified.schedules import Dimensions


class Tabular(Continuum):
    """The linear class of one-hot features, with every way of breaking ties."""

    name = "tabular"
    has_q_values = False

    @property
    def size(self) -> Dimensions:
        """Both sides shatter every context, but one action shatters nothing."""
        cells = sum(self.contexts)
        return Dimensions(natarajan=cells if self.actions > 1 else 0, pseudo_dimension=cells)

    def subspaces(self, part: int) -> list[Subspace]:
        """See `Continuum`."""
        return [Subspace.one_hot(n, self.actions, exact=self.exact) for n in self.contexts]

    def function(
        self, part: int, levels: Sequence[Subspace], found: Optimum
    ) -> tuple[Tabulated, list[Array]]:
        """See `Continuum`. The coordinates are the values."""
        label = " | ".join(" ".join(map(str, actions)) for actions in found.policy)
        q = [np.repeat(values[:, None], self.actions, axis=1) for values in found.coordinates]
        return Tabulated(f"actions {label}", found.policy, found.coordinates), q
