"""Which ways of breaking ties belong to a linear class.

Its policies are the greedy ones, where the lowest-numbered of the best actions wins. Those that go
with given weights are not closed under limits, so there may be no most optimistic function. And
if ties were free, w = 0 would bring in every policy. So a policy must be greedy for the weights,
and be the policy of some weights, the tie-breaker.
"""

from collections.abc import Mapping

import numpy as np

from olive_verified.arrays import NEGLIGIBLE, Array
from olive_verified.functions.highs import Program
from olive_verified.functions.subspace import Subspace


def tie_breaker(level: Subspace, actions: Mapping[int, int], deadline: float) -> Array | None:
    """Coordinates in [-1, 1] whose policy takes `actions` at those groups, if there are any."""
    if level.to_weights is None or not any(actions.values()):
        return np.zeros(level.dimension)
    program = Program(deadline)
    for g, action in actions.items():
        columns, q, others = level.groups[g]
        for other in others:
            row = (q[action] - q[other]).astype(float)
            # The program's variables y lie in [0, 1], and stand for 2y - 1.
            terms = {**dict(zip(columns, 2 * row, strict=True)), "margin": -(other < action)}
            program.require(terms, low=row.sum())
    found = program.maximise({"margin": 1})
    if found is None or found.bound < 10 * NEGLIGIBLE:
        return None
    return np.array([2 * found.point.get(j, 0.5) - 1 for j in range(level.dimension)])


def conflict(level: Subspace, actions: Mapping[int, int], deadline: float) -> Mapping[int, int]:
    """A part of `actions`, which have no tie-breaker, that has none either and cannot be cut."""
    for g in list(actions):
        others = {other: action for other, action in actions.items() if other != g}
        if tie_breaker(level, others, deadline) is None:
            actions = others
    return actions
