"""A product listed out, for analysis. Pair (i, j) is function i·|G| + j."""

from functools import cached_property

import numpy as np

from olive_verified.arrays import Array, Indices
from olive_verified.errors import InputError
from olive_verified.functions.optimal import check_class_size
from olive_verified.functions.product import Product, ProductClass
from olive_verified.functions.table import Table


class PairTable(Table):
    """A table that has greedy policies and their values, and no other value."""

    def __init__(self, product: Product, contexts: list[int], actions: int, *, exact: bool) -> None:
        self.product, self.names, self._greedy = product, None, {}
        self._pairs = ProductClass(product, contexts, actions, exact=exact)
        self._contexts, self._exact = contexts, exact

    def __len__(self) -> int:
        return len(self.product)

    def __repr__(self) -> str:
        return repr(self.product)

    @cached_property
    def q(self) -> tuple[Array, ...]:  # type: ignore[override]
        """Q-type errors, chains and problem files would need it."""
        cause = "a pair (π, g) has no value for the actions that π does not take"
        raise InputError("functions", cause, "Give Q functions, as a table or as callables.")

    @property
    def exact(self) -> bool:
        """See `Table`."""
        return self._exact

    def _greedy_at(self, level: int) -> tuple[Indices, Array]:
        if level not in self._greedy:
            check_class_size(len(self), sum(self._contexts), exact=self.exact)
            contexts, pairs = np.arange(self._contexts[level]), self._pairs
            policy, values = np.divmod(np.arange(len(self)), len(pairs.values))
            self._greedy[level] = (
                pairs.policies.values_at(level, contexts, policy),
                pairs.values.values_at(level, contexts, values),
            )
        return self._greedy[level]
