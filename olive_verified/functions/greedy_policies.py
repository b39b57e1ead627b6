"""Which policies of a level belong to a linear class.

They are the greedy ones, where the lowest-numbered of the best actions wins. The pairs of a
function and its policy are not closed under limits, so none might be the most optimistic. But if
ties were free, w = 0 would bring in every policy. So a function may break its ties as any other
member, the tie-breaker, would choose. That adds exactly the limits, and no new policy.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from olive_verified.arrays import NEGLIGIBLE, Array
from olive_verified.functions.highs import Program
from olive_verified.functions.subspace import Subspace

GroupActions = Mapping[int, int]
"""The actions at some of a level's groups."""


def tie_breaker(level: Subspace, actions: GroupActions, deadline: float) -> Array | None:
    """The coordinates of a member whose policy takes `actions`, if there is one."""
    if level.has_free_ties or not any(actions.values()):
        return np.zeros(level.dimension)
    program = Program(deadline)
    for terms in level.ranges:
        program.require(terms, 0, 1)
    for g, action in actions.items():
        columns, q, others = level.groups[g]
        for other in others:
            advantage = dict(zip(columns, q[action] - q[other], strict=True))
            program.require({**advantage, "margin": -(other < action)}, low=0)
    found = program.maximise({"margin": 1})
    if found is None or found.bound < 10 * NEGLIGIBLE:
        return None
    return np.array([found.point.get(j, 0.0) for j in range(level.dimension)])


def conflict(level: Subspace, actions: GroupActions, deadline: float) -> GroupActions:
    """Some of `actions` that no policy takes together, and no more. Empty if one takes all."""
    if tie_breaker(level, actions, deadline) is not None:
        return {}
    for g in list(actions):
        others = {other: action for other, action in actions.items() if other != g}
        if tie_breaker(level, others, deadline) is None:
            actions = others
    return actions


def policies(
    level: Subspace, groups: Sequence[int], most: int, deadline: float
) -> list[GroupActions] | None:
    """All that the policies do at `groups`, or None if that is more than `most` things."""
    found: list[GroupActions] = [{}]
    for g in groups:
        longer = ({**begun, g: action} for begun in found for action in level.groups[g].actions)
        found = [one for one in longer if tie_breaker(level, one, deadline) is not None]
        if len(found) > most:
            return None
    return found
