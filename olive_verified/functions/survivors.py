"""The version space of a class whose functions are numbered: a list of those still alive."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from olive_verified.arrays import Array, Indices, Mask, first_largest
from olive_verified.functions.estimators import within
from olive_verified.functions.interface import Candidate, Elimination
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Batch, Steps


class Numbered(Protocol):
    """Functions 0 to N - 1, held in a table or as code."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int) -> Candidate: ...

    def estimated_errors(self, batch: Batch, level: int, functions: Indices) -> Array:
        """Line 13: Ê(f, π_t, level) for `functions`."""

    def q_errors(self, steps: Steps) -> Array:
        """What `steps` add to every function's Q-type error at their level."""


class TableSurvivors:
    """F_t for a table, or for any class whose functions are numbered."""

    def __init__(self, table: Numbered, predictions: Array) -> None:
        self.table = table
        self.predictions = predictions
        self.alive: Indices = np.arange(len(table))

    @property
    def size(self) -> int:
        """|F_t|."""
        return len(self.alive)

    def most_optimistic(self) -> Candidate | None:
        """Line 5. Among equal predictions, the lowest-numbered function."""
        if not self.size:
            return None
        return self.table[int(self.alive[first_largest(self.predictions[self.alive])])]

    def eliminate(self, batch: Batch, level: int, threshold: Number) -> Elimination:
        """Lines 13-14."""
        errors = self.table.estimated_errors(batch, level, self.alive)
        before, self.alive = self.alive, self.alive[within(errors, threshold)]
        return Elimination(level, before, errors, self.alive, threshold)

    def q_errors(self, steps: Steps) -> Array:
        """See `QVersionSpace`."""
        return self.table.q_errors(steps)

    def restrict(self, allowed: Sequence[Mask]) -> None:
        """See `QVersionSpace`."""
        self.alive = np.flatnonzero(np.logical_and.reduce(allowed))
