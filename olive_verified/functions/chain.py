"""Chains: every way of taking each level from any listed function.

An estimate at level h depends only on a function's parts at h and h + 1. So the survivors are the
paths through the pairs of parts that are still allowed, and dynamic programs count and search them.
"""

from collections.abc import Sequence

import numpy as np

from olive_verified.arrays import Array, Indices, Mask, first_largest, is_exact, zeros
from olive_verified.errors import InputError
from olive_verified.functions.estimators import (
    estimated_errors,
    importance_weights,
    mean_residuals,
    within,
)
from olive_verified.functions.listed import (
    Listed,
    Spliced,
    TableRows,
    next_values,
    pieces,
    pieces_at,
    predicted_values,
)
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Batch, Steps

MAX_PAIRS = 2**26
"""The most pairs of parts, H·N², in floating point."""

MAX_EXACT_PAIRS = 2**20

_LIMB = 32


class Chain:
    """The N^H functions whose level h is that of one of N listed functions."""

    name = "chain"

    def __init__(self, parts: Listed, horizon: int, *, exact: bool) -> None:
        limit = MAX_EXACT_PAIRS if exact else MAX_PAIRS
        if horizon * len(parts) ** 2 > limit:
            raise InputError(
                "the chain",
                f"{horizon} levels of {len(parts):,}² pairs are beyond the limit of {limit:,}",
                f"List at most {int((limit / horizon) ** 0.5):,} functions, or lower the horizon.",
            )
        self.parts = parts
        self.horizon = horizon
        self.size: int = len(parts) ** horizon
        self.uses_context_indices = isinstance(parts, TableRows)

    def version_space(self, batch: Batch) -> "ChainSurvivors":
        """Lines 2-3. A prediction depends on the first part alone."""
        return ChainSurvivors(self.parts, self.horizon, predicted_values(self.parts, batch))


class ChainSurvivors:
    """F_t for a chain."""

    def __init__(self, parts: Listed, horizon: int, predictions: Array) -> None:
        self.parts = parts
        self.predictions = predictions
        self._everyone: Indices = np.arange(len(parts))
        # allowed[h][i, j]: part i at level h may go with part j at h + 1. One column ends the last.
        widths = [len(parts)] * (horizon - 1) + [1]
        self.allowed: list[Mask] = [np.ones((len(parts), width), dtype=bool) for width in widths]
        # endings[h][i]: in how many ways part i at level h can be continued to the end.
        self._endings: list[Array] = [np.ones(1, dtype=object)] * (horizon + 1)
        self._recount(horizon - 1)

    @property
    def size(self) -> int:
        """|F_t|, exactly."""
        return int(self._endings[0].sum())

    def most_optimistic(self) -> Spliced | None:
        """Line 5. Among equal predictions, the first in lexicographic order."""
        starts = np.flatnonzero(self._endings[0])
        if not len(starts):
            return None
        path = [int(starts[first_largest(self.predictions[starts])])]
        for allowed, endings in zip(self.allowed[:-1], self._endings[1:], strict=False):
            path.append(int(np.argmax(allowed[path[-1]] & endings.astype(bool))))
        return Spliced(f"parts {', '.join(map(str, path))}", self.parts, tuple(path))

    def eliminate(self, batch: Batch, level: int, threshold: Number) -> None:
        """Lines 13-14. Equation 6 is linear in the next value, so that term stands apart."""
        errors, actions = self._no_errors(level), self.parts.actions
        for steps in pieces_at(batch, level, len(self.parts)):
            greedy, value = self.parts.greedy_at(level, steps.context, self._everyone)
            errors += estimated_errors(steps, greedy, value, None, actions)[:, None]
            if (following := next_values(self.parts, steps, self._everyone)) is not None:
                errors -= importance_weights(steps, greedy, actions) @ following.T
        self.allowed[level] &= within(errors, threshold)
        self._recount(level)

    def q_errors(self, steps: Steps) -> Array:
        """See `QVersionSpace`. They are indexed like `allowed[steps.level]`."""
        errors = self._no_errors(steps.level)
        for piece in pieces(steps, len(self.parts)):
            value = self.parts.q_at(piece.level, piece.context, piece.action, self._everyone)
            errors += mean_residuals(piece, value, None)[:, None]
            if (following := next_values(self.parts, piece, self._everyone)) is not None:
                errors -= following @ piece.weight
        return errors

    def restrict(self, allowed: Sequence[Mask]) -> None:
        """See `QVersionSpace`."""
        self.allowed = list(allowed)
        self._recount(len(allowed) - 1)

    def _no_errors(self, level: int) -> Array:
        rows, columns = self.allowed[level].shape
        return zeros((rows, columns), exact=is_exact(self.predictions))

    def _recount(self, level: int) -> None:
        for h in range(level, -1, -1):
            self._endings[h] = _sums(self.allowed[h], self._endings[h + 1])


def _sums(allowed: Mask, counts: Array) -> Array:
    """`allowed @ counts` for Python integers of any size.

    They are cut into limbs so short that floating point adds them exactly, and far faster.
    """
    if allowed.all():
        return np.full(len(allowed), counts.sum(), dtype=object)
    shifts = np.arange(0, max(1, counts.max().bit_length()), _LIMB).astype(object)
    limbs = (counts[:, None] >> shifts) & (2**_LIMB - 1)
    totals = (allowed @ limbs.astype(float)).astype(np.int64).astype(object)
    sums: Array = (totals << shifts).sum(axis=1)
    return sums
