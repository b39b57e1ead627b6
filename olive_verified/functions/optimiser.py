"""The most optimistic function of some subspaces, one for each level, as constraints accumulate."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from olive_verified.arrays import Array, Indices, is_exact, zeros
from olive_verified.errors import UndecidedError
from olive_verified.functions.constraints import Constraint
from olive_verified.functions.greedy_policies import GroupActions, policies, tie_breaker
from olive_verified.functions.highs import Solution
from olive_verified.functions.optimism_program import Actions, OnePolicy, OptimismProgram
from olive_verified.functions.search_by_context import search_by_context
from olive_verified.functions.search_by_level import search_by_level
from olive_verified.functions.subspace import Subspace

GAP = 1e-5
"""How far below the solver's own bound the prediction of its answer may be."""

MAX_POLICIES, MAX_DIMENSION, MAX_LEVELS = 200, 4, 50
"""Up to these, of which the first two hold for each level, the search goes level by level."""


class Optimum(NamedTuple):
    """The solver's answer, by level."""

    coordinates: list[Array]
    policy: list[Indices]


class Optimiser:
    """A search proposes policies, and the linear program of each then gives precise values."""

    def __init__(self, levels: Sequence[Subspace], share: Array) -> None:
        self.levels = levels
        self.bound = 1.0
        """No function that meets the constraints so far predicts more."""
        self._program = OptimismProgram(levels, share)
        self._policies: dict[tuple[Subspace, tuple[int, ...]], list[GroupActions] | None] = {}

    def solve(self, constraints: Sequence[Constraint], deadline: float) -> Optimum | None:
        """A function within `GAP` of the new `bound`, or None if the solver finds none at all."""
        for constraint in constraints[len(self._program.bounds) :]:
            self._program.add(constraint)
        best, most = None, -np.inf
        for actions, bound in self._search(self.bound + GAP / 100, deadline):
            program = OnePolicy(self._program, actions, deadline)
            if (found := program.maximise(program.objective)) and found.bound > most:
                best, most = (actions, program, found), found.bound
            # Otherwise only the search's wider tolerance made this policy look so good.
            if most >= bound - GAP / 2:
                self.bound = max(bound, most)
                break
        else:
            self.bound = most
        return best and self._optimum(*best, deadline)

    def _search(self, ceiling: float, deadline: float) -> Iterator[tuple[Actions, float]]:
        # With free ties a policy says nothing of the values, so fixing it gives weak bounds.
        if len(self.levels) <= MAX_LEVELS and all(
            level.dimension <= MAX_DIMENSION and not level.has_free_ties for level in self.levels
        ):
            keys = list(zip(self.levels, self._program.open_choices(), strict=True))
            for key in keys:
                if key not in self._policies:
                    self._policies[key] = policies(*key, MAX_POLICIES, deadline)
            if len(listed := [*filter(None, map(self._policies.get, keys))]) == len(keys):
                return search_by_level(self._program, listed, ceiling, deadline)
        return search_by_context(self._program, ceiling, deadline)

    def _optimum(
        self, actions: Actions, program: OnePolicy, found: Solution, deadline: float
    ) -> Optimum:
        exact = is_exact(self._program.share)
        point = program.vertex(found.point) if exact else found.point
        optimum = Optimum([], [])
        for h, level in enumerate(self.levels):
            values = [point.get(("coordinate", h, j), 0) for j in range(level.dimension)]
            coordinates = zeros(level.dimension, exact=exact) + values
            chosen = {g: action for (at, g), action in actions.items() if at == h}
            if level.has_free_ties:
                policy = np.array([chosen.get(g, 0) for g in level.group])
            elif (breaker := tie_breaker(level, chosen, deadline)) is not None:
                policy = level.greedy(coordinates, breaker)
            else:
                raise UndecidedError("the solver's policy is greedy for no weights")
            optimum.coordinates.append(coordinates)
            optimum.policy.append(policy)
        return optimum
