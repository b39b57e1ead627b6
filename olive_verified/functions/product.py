"""Section 5.2: every pair of a policy and a value function, with no Q table for any pair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from olive_verified.arrays import Array, Indices, first_largest, is_exact, numeric, zeros
from olive_verified.errors import InputError
from olive_verified.functions.calls import Call, checked_actions
from olive_verified.functions.estimators import importance_weights, residuals, within
from olive_verified.functions.listed import next_values, pieces_at, predicted_values
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Batch

MAX_PAIRS = 2**26
"""The most pairs, |Π|·|G|, in floating point."""

MAX_EXACT_PAIRS = 2**20


class Product:
    """Π x G. Each policy and each value function is a callable or is indexed [level][context].

    A callable takes a batch of contexts, and `level` if it has such a parameter. A policy gives an
    action for each context, and a value function a number in [0, 1].
    """

    def __init__(self, *, policies: Iterable[Any], values: Iterable[Any]) -> None:
        self.policies, self.values = _listed(policies, "policies"), _listed(values, "values")

    def __len__(self) -> int:
        return len(self.policies) * len(self.values)

    def __repr__(self) -> str:
        return f"<Product: {len(self.policies):,} policies x {len(self.values):,} value functions>"


def _listed(members: Iterable[Any], place: str) -> tuple[Any, ...]:
    listed = tuple(members) if isinstance(members, Iterable) else ()
    if not listed:
        raise InputError(place, "they are not a list of at least one", "Give such a list.")
    return listed


class _Side:
    """Π or G. Where the contexts can be listed, every member is worked out once."""

    def __init__(
        self,
        members: Sequence[Any],
        contexts: Sequence[int] | None,
        *,
        actions: int | None,
        exact: bool,
    ) -> None:
        self._actions, self._exact = actions, exact
        kind = "value function" if actions is None else "policy"
        self._calls = [
            Call(m if callable(m) else self._lookup(m, contexts or [], f"{kind} {i}"), kind, i)
            for i, m in enumerate(members)
        ]
        self._tables: list[Array] | None = None
        if contexts is not None:
            everyone = np.arange(len(self))
            self._tables = [
                self.values_at(h, np.arange(count), everyone) for h, count in enumerate(contexts)
            ]

    def __len__(self) -> int:
        return len(self._calls)

    def values_at(self, level: int, contexts: Array, functions: Indices) -> Array:
        """What each of `functions` answers at each of `contexts`."""
        if self._tables is not None:
            return self._tables[level][functions[:, None], contexts]
        if not len(contexts):
            return np.zeros((len(functions), 0), dtype=np.intp)
        calls = [self._calls[index] for index in functions]
        if self._actions is None:
            return np.stack([call.values(level, contexts, exact=self._exact) for call in calls])
        return np.stack([call.actions(level, contexts, self._actions) for call in calls])

    def _lookup(self, member: Any, contexts: Sequence[int], place: str) -> Any:
        given = member if isinstance(member, Iterable) else []
        exact = self._exact and self._actions is None
        rows = [numeric(row, f"{place}, level {h}", exact=exact) for h, row in enumerate(given)]
        if [row.shape for row in rows] != [(count,) for count in contexts]:
            raise InputError(
                place,
                "it is not indexed [level][context]",
                f"Give {len(contexts)} rows, each with one entry for each of its level's contexts.",
            )
        if self._actions is not None:
            rows = [checked_actions(row, self._actions, place) for row in rows]
        return lambda contexts, level: rows[level][contexts]


@dataclass(frozen=True, eq=False)
class Pair:
    """The candidate (π, g)."""

    product: "ProductClass"
    policy: int
    values: int

    @property
    def label(self) -> str:
        """Which two members it is made of."""
        return f"policy {self.policy}, value function {self.values}"

    def act(self, level: int, contexts: Array) -> Indices:
        """π(x) at each of `contexts`."""
        side, member = self.product.policies, np.array([self.policy])
        return np.asarray(side.values_at(level, np.asarray(contexts), member)[0])

    def value(self, level: int, contexts: Array) -> Array:
        """g(x) at each of `contexts`."""
        side, member = self.product.values, np.array([self.values])
        return np.asarray(side.values_at(level, np.asarray(contexts), member)[0])


class ProductClass:
    """A `Product` as a function class. `contexts` counts each level's, if they can be listed."""

    name = "product"
    has_q_values = False

    def __init__(
        self, product: Product, contexts: Sequence[int] | None, actions: int, *, exact: bool
    ) -> None:
        limit = MAX_EXACT_PAIRS if exact else MAX_PAIRS
        if len(product) > limit:
            raise InputError(
                "the product",
                f"its {len(product):,} pairs are beyond the limit of {limit:,}",
                "Give fewer policies or value functions.",
            )
        self.size = len(product)
        self.uses_context_indices = contexts is not None
        self.actions = actions
        self.policies = _Side(product.policies, contexts, actions=actions, exact=exact)
        self.values = _Side(product.values, contexts, actions=None, exact=exact)

    def version_space(self, batch: Batch) -> "ProductSurvivors":
        """Lines 2-3. A prediction depends on g alone."""
        return ProductSurvivors(self, predicted_values(self.values, batch))


class ProductSurvivors:
    """F_t for a product: one flag for each pair."""

    def __init__(self, product: ProductClass, predictions: Array) -> None:
        self.product = product
        self.predictions = predictions
        self.alive = np.ones((len(product.policies), len(product.values)), dtype=bool)

    @property
    def size(self) -> int:
        """|F_t|."""
        return int(np.count_nonzero(self.alive))

    def most_optimistic(self) -> Pair | None:
        """Line 5. Among equal predictions, the lowest policy, then the lowest value function."""
        values = np.flatnonzero(self.alive.any(axis=0))
        if not len(values):
            return None
        # Each g stands for its first surviving pair, and these are put in lexicographic order.
        policies = self.alive.argmax(axis=0)[values]
        order = np.lexsort((values, policies))
        best = order[first_largest(self.predictions[values[order]])]
        return Pair(self.product, int(policies[best]), int(values[best]))

    def eliminate(self, batch: Batch, level: int, threshold: Number) -> None:
        """Lines 13-14. Equation 6's weight depends on π alone, and its residual on g alone."""
        product = self.product
        policies, values = (np.flatnonzero(self.alive.any(axis=axis)) for axis in (1, 0))
        errors = zeros((len(policies), len(values)), exact=is_exact(self.predictions))
        for steps in pieces_at(batch, level, len(policies) + len(values)):
            chosen = product.policies.values_at(level, steps.context, policies)
            value = product.values.values_at(level, steps.context, values)
            residual = residuals(steps, value, next_values(product.values, steps, values))
            errors += importance_weights(steps, chosen, product.actions) @ residual.T
        self.alive[np.ix_(policies, values)] &= within(errors, threshold)
