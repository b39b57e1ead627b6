"""The tabular class's optimistic step, as a mixed-integer program.

Equation 6 is bilinear: it multiplies the choice π(x) = a by a value g(x) or g(x′). Each such value
is split into one share for each action of x, and only the chosen action's share may be above 0.
With the policy fixed, the program is linear in g, and solving that again gives precise values.
"""

import time
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from olive_verified import rational
from olive_verified.arrays import NEGLIGIBLE, Array, Indices, in_arithmetic_of, is_exact, zeros
from olive_verified.errors import UndecidedError
from olive_verified.functions import highs
from olive_verified.functions.estimators import importance_weights
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Steps

GAP = 1e-5
"""How far below the solver's own bound the prediction of its answer may be."""

LevelContext = tuple[int, int]
"""A level and one of its contexts."""


class Constraint(NamedTuple):
    """One learning round: Equation 6 on `steps` must be within `threshold`."""

    level: int
    steps: list[Steps]
    threshold: Number


def optimistic_pair(
    contexts: Sequence[int],
    actions: int,
    share: Array,
    constraints: Sequence[Constraint],
    seconds: float,
) -> tuple[list[Indices], list[Array]] | None:
    """The policy and values that maximise `share @ values[0]`, or None if the solver finds none.

    It raises `TimeoutError` after `seconds`.
    """
    deadline = time.monotonic() + seconds
    found = _best_policy(contexts, actions, share, constraints, deadline)
    if found is None:
        return None
    policy, bound = found
    values = _best_values(policy, actions, share, constraints, deadline)
    if share @ values[0] < bound - GAP:
        raise UndecidedError("the solver's answer predicts less than the optimum that it reported")
    return policy, values


def _terms(
    constraint: Constraint, actions: int
) -> Iterator[tuple[LevelContext, int, LevelContext | None, Any]]:
    """Equation 6 as a sum of 1[π(cell) = action] · coefficient · g(other cell, or 1 for None)."""
    h = constraint.level
    for steps in constraint.steps:
        weights = importance_weights(steps, steps.action, actions)
        for i, weight in enumerate(weights):
            cell, action = (h, int(steps.context[i])), int(steps.action[i])
            yield cell, action, cell, weight
            yield cell, action, None, -weight * steps.reward[i]
            if steps.next_context is not None:
                yield cell, action, (h + 1, int(steps.next_context[i])), -weight


def _best_policy(
    contexts: Sequence[int],
    actions: int,
    share: Array,
    constraints: Sequence[Constraint],
    deadline: float,
) -> tuple[list[Indices], float] | None:
    program = highs.Program()
    # Dicts keep their order, so that a seed gives the same program, and so the same answer.
    splits: dict[LevelContext, dict[LevelContext, None]] = defaultdict(dict)
    for constraint in constraints:
        row: dict[Hashable, float] = defaultdict(float)
        for cell, action, other, coefficient in _terms(constraint, actions):
            row[("choice", cell, action) if other is None else (cell, action, other)] += coefficient
            splits[cell].update({} if other is None else {other: None})
        program.require(row, -constraint.threshold, constraint.threshold)
    for cell, others in splits.items():
        choices = [("choice", cell, action) for action in range(actions)]
        program.require(dict.fromkeys(choices, 1), 1, 1)
        program.binary.update(choices)
        for other in others:
            shares = [(cell, action, other) for action in range(actions)]
            program.require({**dict.fromkeys(shares, 1), other: -1}, 0, 0)
            for part, choice in zip(shares, choices, strict=True):
                program.require({part: 1, choice: -1}, -1, 0)

    answer = program.maximise({(0, x): weight for x, weight in enumerate(share)}, deadline)
    if answer is None:
        return None
    policy: list[Indices] = [np.zeros(count, dtype=np.intp) for count in contexts]
    for h, x in splits:
        policy[h][x] = np.argmax([answer.point["choice", (h, x), a] for a in range(actions)])
    return policy, answer.bound


def _best_values(
    policy: list[Indices],
    actions: int,
    share: Array,
    constraints: Sequence[Constraint],
    deadline: float,
) -> list[Array]:
    exact = is_exact(share)
    starts = np.cumsum([0, *map(len, policy)])
    # Row t is round t's error as an affine function of all values; its last entry is the constant.
    rows = zeros((len(constraints), starts[-1] + 1), exact=exact)
    for row, constraint in zip(rows, constraints, strict=True):
        for (h, x), action, other, coefficient in _terms(constraint, actions):
            if policy[h][x] == action:
                row[-1 if other is None else starts[other[0]] + other[1]] += coefficient
    thresholds = np.array(
        [in_arithmetic_of(share, constraint.threshold) for constraint in constraints]
    )

    program = highs.Program()
    for row, threshold in zip(rows, thresholds, strict=True):
        terms: dict[Hashable, Any] = {int(i): row[i] for i in np.flatnonzero(row[:-1])}
        program.require(terms, -threshold - row[-1], threshold - row[-1])
    answer = program.maximise(dict(enumerate(share)), deadline)
    if answer is None:
        raise UndecidedError("the solver's policy has no values that meet the constraints")
    values = np.array([answer.point.get(i, 0.0) for i in range(starts[-1])]).clip(0, 1) + 0.0
    return np.split(_rational(values, rows, thresholds) if exact else values, starts[1:-1])


def _rational(point: Array, rows: Array, thresholds: Array) -> Array:
    """The vertex that `point` approximates: its active constraints, solved as equations."""
    values = np.array([Fraction(value).limit_denominator(10**8) for value in point], dtype=object)
    inside = np.flatnonzero((point > NEGLIGIBLE) & (point < 1 - NEGLIGIBLE))
    errors = rows[:, :-1] @ values + rows[:, -1]
    active = np.flatnonzero(np.abs(errors) > thresholds - Fraction(1, 10**7))
    if len(inside) and len(active):
        misses = np.where(errors < 0, -thresholds, thresholds) - errors
        system = np.column_stack([rows[np.ix_(active, inside)], misses[active]])
        for equation in rational.echelon(system):
            for pivot in np.flatnonzero(equation[:-1])[:1]:
                values[inside[pivot]] += equation[-1]
    return values
