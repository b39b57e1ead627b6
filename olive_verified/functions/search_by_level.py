"""The policies of an `OptimismProgram`, best first, where each level has few of them.

With d features a level has about (SK²)^(d-1) greedy policies, not K^S, and errors tie a level only
to the next. A pass from the last level bounds each policy's coordinates, given the convex hull of
what the next level allows. A search from the first level then fixes one level at a time, and those
bounds stand in for the levels that are still open.

A level's vector is its coordinates and then a 1, and every row asks that `row @ vector ≥ 0`.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from olive_verified.arrays import Array
from olive_verified.functions.greedy_policies import GroupActions
from olive_verified.functions.highs import Polytope
from olive_verified.functions.optimism_program import ONE, Actions, OptimismProgram

_MARGIN = 1e-6
"""Bounds are widened by this, which is ten times the solver's tolerance."""


@dataclass(frozen=True)
class _LevelPolicy:
    actions: GroupActions
    region: Array
    """Rows that the level's vector must meet."""
    values: Array
    """`values @ vector` has each group's value."""
    own: Array
    following: Array
    """The errors are small where `own @ vector + following @ next_values ≥ 0`."""


def search_by_level(
    source: OptimismProgram,
    policies: Sequence[Sequence[GroupActions]],
    ceiling: float,
    deadline: float,
) -> Iterator[tuple[Actions, float]]:
    """Each choice among `policies`, with a bound on its predictions and on all that follow."""
    levels: list[list[_LevelPolicy]] = []
    for h in reversed(range(len(policies))):
        written = [_written(source, h, actions) for actions in policies[h]]
        levels.insert(0, _tightened(written, levels[0] if levels else [], deadline))
        if not levels[0]:
            return
    first = source.levels[0]
    shares = np.bincount(first.group, (source.share * first.scale).astype(float))

    # Among equal bounds the longest path comes first.
    queue: list[tuple[float, int, tuple[int, ...]]] = [(-ceiling, 0, ())]
    while queue:
        least, _, path = heapq.heappop(queue)
        fixed = [level[i] for level, i in zip(levels, path, strict=False)]
        if len(path) == len(levels):
            yield {(h, g): a for h, p in enumerate(fixed) for g, a in p.actions.items()}, -least
            continue
        for i, bound in _extensions(fixed, levels[len(path)], shares, deadline):
            heapq.heappush(queue, (max(least, -round(bound, 7)), -len(path) - 1, (*path, i)))


def _written(source: OptimismProgram, h: int, actions: GroupActions) -> _LevelPolicy:
    level = source.levels[h]
    q = np.pad(level.q, [(0, 0), (0, 0), (0, 1)])
    one = np.eye(level.dimension + 1)[-1]
    values = np.array([rows[actions.get(g, 0)] for g, rows in enumerate(q)])
    highest = [values[[g]] if g in actions else rows for g, rows in enumerate(q)]
    advantages = [values[g] - q[g] for g in actions]
    region = np.vstack([*q, one - np.vstack(highest), *advantages])
    region = np.unique(region[(region < 0).any(axis=1)], axis=0)

    groups = len(source.levels[h + 1].groups) if h + 1 < len(source.levels) else 0
    errors = []
    for _, error, threshold in (bound for bound in source.bounds if bound.level == h):
        row = np.zeros(len(one) + groups)
        for (choice, variable), c in error.items():
            if choice is None or actions[choice[0][1]] == choice[1]:
                offset = len(one) if variable[0] == "value" else 0
                row[level.dimension if variable == ONE else offset + variable[2]] += c
        allowed = np.append(float(threshold) * one, np.zeros(groups))
        errors += [allowed - row, allowed + row]
    own, following = np.hsplit(np.reshape(errors, (-1, len(one) + groups)), [len(one)])
    return _LevelPolicy(actions, region, values, own, following)


def _tightened(
    level: list[_LevelPolicy], later: list[_LevelPolicy], deadline: float
) -> list[_LevelPolicy]:
    """Those of a level's policies that may have a function, with bounds in their regions."""
    from scipy.linalg import block_diag

    if not len(level[0].own):
        return level
    width = level[0].region.shape[1]
    # The hull has a copy of the next vector for each policy there. Their last entries sum to 1.
    copies = block_diag(np.zeros((0, width)), *(policy.region for policy in later))
    ends = np.cumsum([width, *(policy.region.shape[1] for policy in later)]) - 1
    total = np.zeros((1, copies.shape[1]))
    total[0, ends[1:]], total[0, ends[0]] = 1, -bool(later)
    hull = Polytope(np.vstack([copies, total, -total]), [width - 1], deadline)
    values = np.hstack([policy.values for policy in later]) if later else np.zeros((0, 0))

    def padded(rows: Array) -> Array:
        return np.hstack([rows, np.zeros((len(rows), values.shape[1]))])

    kept = []
    for policy in level:
        errors = np.hstack([policy.own, policy.following @ values])
        with hull.cut(np.vstack([padded(policy.region), errors])):
            if hull.maximum(np.zeros(copies.shape[1])) is None:
                continue
            bounds = np.vstack([policy.own, np.eye(width)[:-1], -np.eye(width)[:-1]])
            for row, cost in zip(bounds, padded(bounds), strict=True):
                if (most := hull.maximum(-cost)) is None:
                    row[:] = 0  # The solver is in two minds, so it gives no bound.
                else:
                    row[-1] += most + _MARGIN
        kept.append(replace(policy, region=np.vstack([policy.region, bounds])))
    return kept


def _extensions(
    fixed: list[_LevelPolicy], level: list[_LevelPolicy], shares: Array, deadline: float
) -> Iterator[tuple[int, float]]:
    """Which of the next level's policies can follow `fixed`, with a bound on their predictions."""
    starts = np.cumsum([0, *(policy.region.shape[1] for policy in (*fixed, level[0]))])

    def rows(h: int, policy: _LevelPolicy) -> Array:
        """Its region, and the errors of the level before."""
        own = fixed[h - 1].own if h else np.zeros((0, 0))
        block = np.zeros((len(own) + len(policy.region), starts[-1]))
        block[len(own) :, starts[h] : starts[h + 1]] = policy.region
        if h:
            errors = np.hstack([own, fixed[h - 1].following @ policy.values])
            block[: len(own), starts[h - 1] : starts[h + 1]] = errors
        return block

    known = np.vstack([np.zeros((0, starts[-1])), *map(rows, range(len(fixed)), fixed)])
    polytope = Polytope(known, [*starts[1:] - 1], deadline)
    for i, policy in enumerate(level):
        cost = np.zeros(starts[-1])
        cost[: starts[1]] = shares @ (fixed[0] if fixed else policy).values
        with polytope.cut(rows(len(fixed), policy)):
            bound = polytope.maximum(cost)
        if bound is not None:
            yield i, bound
