"""Q functions that can be gone through one by one, whether a table or code holds them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from olive_verified.arrays import Array, Indices, blocks
from olive_verified.functions.table import Table
from olive_verified.sampling.batch import Batch, Steps


class ValueFunctions(Protocol):
    """Value functions. Results are indexed [function, context]."""

    def __len__(self) -> int: ...

    def values_at(self, level: int, contexts: Array, functions: Indices) -> Array:
        """g(x), which for a Q function is f(x, π_f(x))."""


class Listed(ValueFunctions, Protocol):
    """Q functions. Results are indexed [function, context]."""

    @property
    def actions(self) -> int:
        """K."""

    def greedy_at(self, level: int, contexts: Array, functions: Indices) -> tuple[Indices, Array]:
        """π_f(x) and f(x, π_f(x))."""

    def q_at(self, level: int, contexts: Array, actions: Indices, functions: Indices) -> Array:
        """f(x, a), with one action for each context."""


@dataclass(frozen=True)
class TableRows:
    """A table, as `Listed`."""

    table: Table

    def __len__(self) -> int:
        return len(self.table)

    @property
    def actions(self) -> int:
        """K."""
        return int(self.table.q[0].shape[-1])

    def values_at(self, level: int, contexts: Array, functions: Indices) -> Array:
        """See `ValueFunctions`."""
        return self.table.values(level)[functions[:, None], contexts]

    def greedy_at(self, level: int, contexts: Array, functions: Indices) -> tuple[Indices, Array]:
        """See `Listed`."""
        actions = self.table.policies(level)[functions[:, None], contexts]
        return actions, self.values_at(level, contexts, functions)

    def q_at(self, level: int, contexts: Array, actions: Indices, functions: Indices) -> Array:
        """See `Listed`."""
        return self.table.q[level][functions[:, None], contexts, actions]


@dataclass(frozen=True, eq=False)
class Spliced:
    """The candidate that is listed function `parts[h]` at each level h."""

    label: int | str
    functions: Listed
    parts: tuple[int, ...]

    def act(self, level: int, contexts: Array) -> Indices:
        """π_f(x) at each of `contexts`."""
        actions, _ = self.functions.greedy_at(level, np.asarray(contexts), self._part(level))
        return np.asarray(actions[0])

    def value(self, level: int, contexts: Array) -> Array:
        """f(x, π_f(x)) at each of `contexts`."""
        values = self.functions.values_at(level, np.asarray(contexts), self._part(level))
        return np.asarray(values[0])

    def _part(self, level: int) -> Indices:
        return np.array([self.parts[level]])


def pieces(steps: Steps, functions: int) -> Iterator[Steps]:
    """`steps` in pieces so short that a number for each step and function takes little memory."""
    return (steps.piece(block) for block in blocks(len(steps.count), functions // 8))


def pieces_at(batch: Batch, level: int, functions: int) -> Iterator[Steps]:
    """The `pieces` of one level of `batch`."""
    return (piece for steps in batch if steps.level == level for piece in pieces(steps, functions))


def next_values(functions: ValueFunctions, steps: Steps, chosen: Indices) -> Array | None:
    """The value of each step's next context, or None if nothing follows the steps."""
    if steps.next_context is None:
        return None
    return functions.values_at(steps.level + 1, steps.next_context, chosen)


def predicted_values(functions: ValueFunctions, batch: Batch) -> Array:
    """Line 2: V̂ for every function, from the first contexts of `batch`."""
    everyone = np.arange(len(functions))
    first = pieces_at(batch, 0, len(functions))
    return np.asarray(sum(functions.values_at(0, s.context, everyone) @ s.weight for s in first))
