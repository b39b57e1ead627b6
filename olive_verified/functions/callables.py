"""A class of Q functions given as code, for contexts that cannot be listed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, ValuesView
from typing import Any

import numpy as np

from olive_verified.arrays import Array, Indices
from olive_verified.errors import InputError
from olive_verified.functions.calls import Call
from olive_verified.functions.estimators import estimated_errors, mean_residuals
from olive_verified.functions.listed import (
    Spliced,
    next_values,
    pieces,
    pieces_at,
    predicted_values,
)
from olive_verified.functions.survivors import TableSurvivors
from olive_verified.functions.table import Table, greedy, warn_if_axes_may_be_swapped
from olive_verified.sampling.batch import Batch, Steps


class Callables:
    """N functions `f(contexts, actions)`, each of which answers a whole batch at once.

    The first axis of `contexts` runs over the batch, and `actions` has an integer for each. The
    answer is one value in [0, 1] for each. A function with a parameter `level` is given that too.
    """

    def __init__(self, functions: Iterable[Callable[..., Any]]) -> None:
        if not isinstance(functions, Iterable):
            raise InputError("functions", "they are not a list", "Give a list of callables.")
        self._calls = [Call(f, "function", index) for index, f in enumerate(functions)]
        if not self._calls:
            raise InputError("functions", "there are none", "Give at least one.")

    def __len__(self) -> int:
        return len(self._calls)

    def __repr__(self) -> str:
        return f"<Callables: {len(self):,} functions>"


def given_one_by_one(functions: Any, *, exact: bool) -> Callables | Table:
    """A user's Q functions as `Callables` if they are code, and otherwise as a table."""
    if isinstance(functions, Table):
        return functions
    if isinstance(functions, str | Mapping) or hasattr(functions, "version_space"):
        raise InputError(
            "functions",
            f"they are given as a {type(functions).__name__}",
            "Give a list of callables, a Table or a Product.",
        )
    if isinstance(functions, Iterator | ValuesView):
        functions = list(functions)
    if callable(functions) or (isinstance(functions, Sequence) and any(map(callable, functions))):
        return Callables(functions)
    table = Table.of(functions, exact=exact)
    warn_if_axes_may_be_swapped(table.q, "[function, level]")
    return table


def tabulated(functions: Callables, contexts: Sequence[int], actions: int, *, exact: bool) -> Table:
    """The same class as a table, where level h has the contexts 0 to `contexts[h]` - 1."""
    return Table(
        [
            np.stack([_q(call, h, np.arange(count), actions, exact) for call in functions._calls])
            for h, count in enumerate(contexts)
        ]
    )


def _q(call: Call, level: int, contexts: Array, actions: int, exact: bool = False) -> Array:
    """f(x, a), indexed [context, action]."""
    each = (np.full(len(contexts), action) for action in range(actions))
    return np.stack([call.values(level, contexts, a, exact=exact) for a in each], axis=-1)


class CalledClass:
    """`Callables` as a function class, called on the contexts that episodes bring."""

    name = "table"

    def __init__(self, functions: Callables, horizon: int, actions: int) -> None:
        self._calls = functions._calls
        self.size = len(functions)
        self.horizon = horizon
        self.actions = actions

    def __len__(self) -> int:
        return len(self._calls)

    def __getitem__(self, index: int) -> Spliced:
        return Spliced(index, self, (index,) * self.horizon)

    def greedy_at(self, level: int, contexts: Array, functions: Indices) -> tuple[Indices, Array]:
        """See `Listed`."""
        shape = (len(functions), len(contexts))
        actions, values = np.zeros(shape, dtype=np.intp), np.zeros(shape)
        if len(contexts):  # The user's code is never called on nothing.
            for row, f in enumerate(functions):
                actions[row], values[row] = greedy(
                    _q(self._calls[f], level, contexts, self.actions)
                )
        return actions, values

    def values_at(self, level: int, contexts: Array, functions: Indices) -> Array:
        """See `ValueFunctions`."""
        return self.greedy_at(level, contexts, functions)[1]

    def q_at(self, level: int, contexts: Array, actions: Indices, functions: Indices) -> Array:
        """See `Listed`."""
        return np.stack([self._calls[f].values(level, contexts, actions) for f in functions])

    def estimated_errors(self, batch: Batch, level: int, functions: Indices) -> Array:
        """Line 13."""
        errors = np.zeros(len(functions))
        for steps in pieces_at(batch, level, len(functions)):
            chosen, value = self.greedy_at(level, steps.context, functions)
            following = next_values(self, steps, functions)
            errors += estimated_errors(steps, chosen, value, following, self.actions)
        return errors

    def q_errors(self, steps: Steps) -> Array:
        """What `steps` add to every function's Q-type error at their level."""
        errors, everyone = np.zeros(len(self)), np.arange(len(self))
        for piece in pieces(steps, len(self)):
            value = self.q_at(piece.level, piece.context, piece.action, everyone)
            errors += mean_residuals(piece, value, next_values(self, piece, everyone))
        return errors

    def version_space(self, batch: Batch) -> TableSurvivors:
        """Lines 2-3."""
        return TableSurvivors(self, predicted_values(self, batch))
