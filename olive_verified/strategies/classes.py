"""Random function classes, in which some functions are valid and others promise too much."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from olive_verified.arrays import Array, zeros
from olive_verified.functions.table import Table
from olive_verified.processes.process import Process
from olive_verified.strategies.rationals import check_bounds

Function = list[Array]
"""`f[h][context, action]`."""

MAX_FUNCTIONS = 12
"""The default. No rank is above the number of functions, so few of them would hide large ranks."""

_Pick = Callable[[Sequence[Any]], Any]
_VALUES = [Fraction(quarters, 4) for quarters in range(5)]
_BONUSES = [Fraction(1), Fraction(1, 2), Fraction(1, 8), Fraction(0)]


def function_classes(
    process: Process, *, min_functions: int = 1, max_functions: int = MAX_FUNCTIONS
) -> st.SearchStrategy[Table]:
    """Classes for an exact `process`: policies' true values, inflated ones, and arbitrary tables.

    If the contexts are Markovian, every class has a valid function, and often valid ones that are
    not optimal. Classes then shrink to Q* alone.
    """
    if not isinstance(process, Process) or not process.exact:
        raise InvalidArgument(f"process={process!r} must be a Process in exact arithmetic")
    check_bounds("functions", min_functions, max_functions)
    return _function_classes(process, min_functions, max_functions)


@st.composite
def _function_classes(draw: st.DrawFn, process: Process, least: int, most: int) -> Table:
    first = draw(_functions(process, _policy_values))
    kinds = (_inflated_function, _arbitrary_function, _policy_values)
    any_kind = st.one_of([_functions(process, kind) for kind in kinds])
    # Left to itself, a list is nearly always short.
    fewest = draw(st.integers(least, most))
    others = draw(st.lists(any_kind, min_size=fewest - 1, max_size=most - 1))
    position = draw(st.integers(0, len(others)))
    return table_of([*others[:position], first, *others[position:]])


@st.composite
def _functions(
    draw: st.DrawFn, process: Process, kind: Callable[[Process, _Pick], Function]
) -> Function:
    """Drawn entry by entry, which shrinks well, or from a seed, which gives larger ranks."""
    rng = draw(st.none() | st.integers(0, 2**32).map(Random))
    return kind(process, rng.choice if rng else lambda options: draw(st.sampled_from(options)))


def table_of(functions: list[Function]) -> Table:
    """The class of `functions`."""
    return Table([np.stack(level) for level in zip(*functions, strict=True)])


def policy_function(
    process: Process,
    choice: Callable[[int, int], int | None],
    bonus: Callable[[int, int], Fraction],
) -> Function:
    """The values of taking `choice(level, context)`, or the best action where that is None.

    `bonus(level, context)` is added to the reward that it expects. Without any, the function is
    valid if the contexts are Markovian.
    """
    function = []
    later = process.terminal_values()
    for h, level in reversed(list(enumerate(process.levels))):
        backed_up = level.backup(later)
        q = zeros((len(level.contexts), level.actions), exact=True)
        for context, view in zip(*np.unique(level.context, return_index=True), strict=True):
            # Assumption 1 does not bound the values of unreachable states.
            values = [min(value, Fraction(1)) for value in backed_up[level.law[view]]]
            q[context] = _favouring(values, choice(h, context), bonus(h, context))
        later = level.average(q.max(axis=1))
        function.append(q)
    return function[::-1]


def _favouring(values: list[Fraction], action: int | None, bonus: Fraction) -> list[Fraction]:
    """`values` with `action` made the greedy one, by lowering those that would beat it."""
    if action is None:
        action = values.index(max(values))
    elif values[action] + bonus == 0:
        action = 0  # No value is below 0, so the tie cannot be avoided.
    top = min(values[action] + bonus, Fraction(1))
    before = [value if value < top else top / 2 for value in values[:action]]
    return [*before, top, *(min(value, top) for value in values[action + 1 :])]


def _policy_values(process: Process, pick: _Pick, inflated_level: int | None = None) -> Function:
    actions = [None, *range(len(process.actions))]
    return policy_function(
        process,
        lambda h, context: pick(actions),
        lambda h, context: pick(_BONUSES) if h == inflated_level else Fraction(0),
    )


def _inflated_function(process: Process, pick: _Pick) -> Function:
    return _policy_values(process, pick, pick(range(process.horizon)))


def _arbitrary_function(process: Process, pick: _Pick) -> Function:
    return [
        np.array([[pick(_VALUES) for _ in process.actions] for _ in level.contexts], dtype=object)
        for level in process.levels
    ]
