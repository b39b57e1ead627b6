"""The estimates of Algorithm 1, as sums over the steps of a batch.

The last axis of an array runs over the steps; leading axes hold several functions at once.
"""

import numpy as np

from olive_verified.arrays import (
    Array,
    Indices,
    Mask,
    in_arithmetic_of,
    scalar,
    zero_negligible,
    zeros,
)
from olive_verified.functions.interface import Candidate
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Batch, Steps


def first_context_shares(batch: Batch, contexts: int, *, exact: bool) -> Array:
    """Line 2: the share of the batch that begins at each of `contexts` numbered contexts."""
    shares = zeros(contexts, exact=exact)
    for steps in batch:
        if steps.level == 0:
            np.add.at(shares, steps.context, steps.weight)
    return shares


def residuals(steps: Steps, value: Array, next_value: Array | None) -> Array:
    """f(x, a) - r - f(x′, π_f(x′)) for each step. Nothing follows the last level."""
    residual: Array = value - steps.reward
    return residual if next_value is None else residual - next_value


def importance_weights(steps: Steps, greedy: Indices, actions: int) -> Array:
    """Equation 6's weight 1[a = π_f(x)] / (1/K), times each step's share of the batch."""
    weights: Array = (greedy == steps.action) * (actions * steps.weight)
    return weights


def estimated_errors(
    steps: Steps, greedy: Indices, value: Array, next_value: Array | None, actions: int
) -> Array:
    """Equation 6: what `steps`, whose actions are uniform, add to Ê(f, π_t, h_t)."""
    terms = importance_weights(steps, greedy, actions) * residuals(steps, value, next_value)
    return np.asarray(terms.sum(axis=-1))


def mean_residuals(steps: Steps, value: Array, next_value: Array | None) -> Array:
    """What `steps` add to an estimate that takes their actions as they come."""
    return np.asarray(residuals(steps, value, next_value) @ steps.weight)


def own_residuals(f: Candidate, steps: Steps) -> Array:
    """f's residual at each of `steps`, which followed π_f."""
    h = steps.level
    next_value = None if steps.next_context is None else f.value(h + 1, steps.next_context)
    return residuals(steps, f.value(h, steps.context), next_value)


def self_error(f: Candidate, steps: Steps) -> Number:
    """What `steps`, which followed π_f, add to Ẽ(f, π_f, h)."""
    return scalar(np.asarray(own_residuals(f, steps) @ steps.weight))


def estimated_self_errors(f: Candidate, batch: Batch) -> Array:
    """Equation 5: Ẽ(f, π_f, h) for every level h, from a batch that followed π_f."""
    errors: dict[int, Number] = {}
    for steps in batch:
        errors[steps.level] = errors.get(steps.level, 0) + self_error(f, steps)
    return np.array([errors[h] for h in range(len(errors))])


def within(errors: Array, threshold: Number) -> Mask:
    """Equation 7: which estimated errors let their functions survive."""
    return np.asarray(
        np.abs(zero_negligible(errors)) <= in_arithmetic_of(errors, threshold), dtype=bool
    )
