"""Version spaces that give each estimate's variance as well as its mean, in floating point.

Moments are sums over steps: row 0 of a variable, and row 1 of its square.
"""

from typing import Protocol

import numpy as np

from olive_verified.arrays import Array, Indices, Mask
from olive_verified.errors import InputError
from olive_verified.functions.callables import CalledClass
from olive_verified.functions.chain import Chain, ChainSurvivors
from olive_verified.functions.estimators import residuals
from olive_verified.functions.interface import FunctionClass, VersionSpace
from olive_verified.functions.listed import Listed, TableRows, ValueFunctions, next_values, pieces
from olive_verified.functions.product import ProductClass, ProductSurvivors
from olive_verified.functions.survivors import TableSurvivors
from olive_verified.functions.table import Table
from olive_verified.sampling.batch import Steps


class MomentSpace(VersionSpace, Protocol):
    """F_t, with an array of estimates at each level. Functions may share an estimate."""

    predictions: Array
    """One for each of `values`. The caller sets them, and `most_optimistic` goes by them."""
    values: ValueFunctions

    @property
    def size(self) -> int:
        """|F_t|."""

    def error_moments(self, steps: Steps) -> Array:
        """Of Equation 6's terms, for each estimate at the level of `steps`."""

    def highest(self, level: int) -> Array:
        """For each estimate, the largest prediction of a survivor that has it, or -∞."""

    def retain(self, level: int, passed: Mask) -> None:
        """Eliminate the functions whose estimate at `level` has not passed."""


def moment_space(functions: FunctionClass) -> MomentSpace:
    """All of `functions`, each of which predicts 1 for now."""
    match functions:
        case Table():
            return _ListMoments(functions, TableRows(functions))
        case CalledClass():
            return _ListMoments(functions, functions)
        case ProductClass():
            return _ProductMoments(functions)
        case Chain():
            return _ChainMoments(functions)
    raise InputError(
        "function_class",
        f"sequential tests each function on its own, which the {functions.name} class does not "
        "allow",
        'Use a table, a product, callables or a chain, or `algorithm="olive"`.',
    )


def moments(values: Array, counts: Array) -> Array:
    """The last axis of `values` runs over steps, which occurred `counts` times."""
    values, counts = _floats(values), _floats(counts)
    return np.stack([values @ counts, values**2 @ counts])


def value_moments(values: ValueFunctions, steps: Steps) -> Array:
    """Of each function's value at the contexts of `steps`."""
    everyone, total = np.arange(len(values)), np.zeros((2, len(values)))
    for piece in pieces(steps, len(values)):
        total += moments(values.values_at(piece.level, piece.context, everyone), piece.count)
    return total


def _floats(values: Array) -> Array:
    return np.asarray(values, dtype=float)


class _ListMoments(TableSurvivors):
    """An estimate for each function."""

    def __init__(self, table: Table | CalledClass, rows: Listed) -> None:
        super().__init__(table, np.ones(len(table)))
        self.values: ValueFunctions = rows
        self._rows = rows

    def error_moments(self, steps: Steps) -> Array:
        rows, alive, total = self._rows, self.alive, np.zeros((2, len(self.table)))
        for piece in pieces(steps, len(alive)):
            greedy, value = rows.greedy_at(piece.level, piece.context, alive)
            residual = residuals(piece, value, next_values(rows, piece, alive))
            terms = rows.actions * (greedy == piece.action) * residual
            total[:, alive] += moments(terms, piece.count)
        return total

    def highest(self, level: int) -> Array:
        highest = np.full(len(self.table), -np.inf)
        highest[self.alive] = self.predictions[self.alive]
        return highest

    def retain(self, level: int, passed: Mask) -> None:
        self.alive: Indices = self.alive[passed[self.alive]]


class _ProductMoments(ProductSurvivors):
    """An estimate for each pair of a policy and a value function."""

    def __init__(self, product: ProductClass) -> None:
        super().__init__(product, np.ones(len(product.values)))
        self.values: ValueFunctions = product.values

    def error_moments(self, steps: Steps) -> Array:
        product, total = self.product, np.zeros((2, *self.alive.shape))
        policies, values = (np.flatnonzero(self.alive.any(axis=axis)) for axis in (1, 0))
        pairs = np.ix_(policies, values)
        for piece in pieces(steps, len(policies) + len(values)):
            chosen = product.policies.values_at(piece.level, piece.context, policies)
            agreed = (chosen == piece.action) * _floats(piece.count)
            value = product.values.values_at(piece.level, piece.context, values)
            residual = residuals(piece, value, next_values(product.values, piece, values))
            terms = product.actions * _floats(residual).T
            total[0][pairs] += agreed @ terms
            total[1][pairs] += agreed @ terms**2
        return total

    def highest(self, level: int) -> Array:
        return np.where(self.alive, self.predictions, -np.inf)

    def retain(self, level: int, passed: Mask) -> None:
        self.alive &= passed


class _ChainMoments(ChainSurvivors):
    """An estimate for each pair of a part and the next level's part."""

    def __init__(self, chain: Chain) -> None:
        super().__init__(chain.parts, chain.horizon, np.ones(len(chain.parts)))
        self.values: ValueFunctions = chain.parts

    def error_moments(self, steps: Steps) -> Array:
        parts, total = self.parts, np.zeros((2, *self.allowed[steps.level].shape))
        for piece in pieces(steps, len(parts)):
            greedy, value = parts.greedy_at(piece.level, piece.context, self._everyone)
            agreed = (greedy == piece.action) * _floats(piece.count)
            # A term is `own` less `later`, and the square of that is multiplied out.
            own = parts.actions * _floats(residuals(piece, value, None))
            total[0] += (agreed * own).sum(axis=1, keepdims=True)
            total[1] += (agreed * own**2).sum(axis=1, keepdims=True)
            if (following := next_values(parts, piece, self._everyone)) is not None:
                later = parts.actions * _floats(following).T
                total[0] -= agreed @ later
                total[1] += agreed @ later**2 - 2 * (agreed * own) @ later
        return total

    def highest(self, level: int) -> Array:
        highest = self.predictions
        for allowed in self.allowed[:level]:
            highest = np.where(allowed, highest[:, None], -np.inf).max(axis=0)
        leads_on = self.allowed[level] & self._endings[level + 1].astype(bool)
        return np.where(leads_on, highest[:, None], -np.inf)

    def retain(self, level: int, passed: Mask) -> None:
        self.allowed[level] &= passed
        self._recount(level)
