"""Line 5 for the functions φ·w, as a program: maximise one `Sum`, and keep others small.

Equation 6 is bilinear: it multiplies the choice π(x) = a by values at x and at x′. So the program
is linear once the policy is fixed. Only contexts that a batch has seen get a choice.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from olive_verified.arrays import Array, in_arithmetic_of
from olive_verified.functions.constraints import Constraint
from olive_verified.functions.estimators import importance_weights
from olive_verified.functions.highs import Program, Terms
from olive_verified.functions.subspace import Group, Subspace

LevelGroup = tuple[int, int]
"""A level and one of its groups of contexts."""

Choice = tuple[LevelGroup, int]
"""π takes this action there."""

Actions = dict[LevelGroup, int]

Sum = dict[tuple[Choice | None, Any], Any]
"""Coefficients of 1[choice]·variable, or of the variable alone.

A variable is `ONE`, ("coordinate", level, index) or ("value", level, group).
"""

ONE = ("one",)


class ErrorBound(NamedTuple):
    """An estimated error at `level`, which must be within `threshold`."""

    level: int
    error: Sum
    threshold: Any


@dataclass
class OptimismProgram:
    """On one subspace for each level, where `share[x]` of the episodes begin at x."""

    levels: Sequence[Subspace]
    share: Array
    bounds: list[ErrorBound] = field(default_factory=list)

    @property
    def prediction(self) -> Sum:
        """Line 2's estimate, which is the objective."""
        total: Sum = defaultdict(int)
        for x in np.flatnonzero(self.share).tolist():
            self._add_value(total, None, 0, x, self.share[x])
        return total

    def add(self, constraint: Constraint) -> None:
        """Write out the constraint's estimate."""
        h, level = constraint.level, self.levels[constraint.level]
        total: Sum = defaultdict(int)
        for steps in constraint.steps:
            uniform = importance_weights(steps, steps.action, len(level.groups[0].q))
            for i, weight in enumerate(steps.weight if constraint.q_type else uniform):
                x, action = steps.context[i], int(steps.action[i])
                place = h, int(level.group[x])
                choice = None if constraint.q_type else (place, action)
                if choice and action not in self.group(place).actions:
                    continue
                for name, c in self.q((place, action)).items():
                    total[choice, name] += weight * level.scale[x] * c
                total[choice, ONE] -= weight * steps.reward[i]
                if steps.next_context is not None:
                    self._add_value(total, choice, h + 1, steps.next_context[i], -weight)
        self.bounds.append(ErrorBound(h, total, in_arithmetic_of(self.share, constraint.threshold)))

    def open_choices(self) -> list[tuple[int, ...]]:
        """By level, the groups at which the policy matters."""
        places: list[set[int]] = [set() for _ in self.levels]
        for total in (self.prediction, *(bound.error for bound in self.bounds)):
            for choice, variable in total:
                if choice:
                    places[choice[0][0]].add(choice[0][1])
                if variable[0] == "value" and not self.group(variable[1:]).always_ties:
                    places[variable[1]].add(variable[2])
        return [tuple(sorted(groups)) for groups in places]

    def group(self, place: LevelGroup) -> Group:
        """The group at `place`."""
        return self.levels[place[0]].groups[place[1]]

    def q(self, choice: Choice) -> Terms:
        """Q there, in coordinates."""
        return self._terms(choice[0], self.group(choice[0]).q[choice[1]])

    def advantages(self, choice: Choice) -> list[Terms]:
        """Q at the chosen action minus Q at each other, which must not be negative."""
        place, action = choice
        group = self.group(place)
        rows = (group.q[action] - group.q[other] for other in group.actions)
        return [self._terms(place, row) for row in rows if row.any()]

    def _terms(self, place: LevelGroup, row: Array) -> Terms:
        columns = zip(self.group(place).columns, row, strict=True)
        return {("coordinate", place[0], j): c for j, c in columns if c}

    def _add_value(self, total: Sum, choice: Choice | None, h: int, x: int, factor: Any) -> None:
        level = self.levels[h]
        total[choice, ("value", h, int(level.group[x]))] += factor * level.scale[x]


class Linearised(Program):
    """An `OptimismProgram` for the solver. Subclasses say how to write a product."""

    def __init__(self, source: OptimismProgram, deadline: float) -> None:
        super().__init__(deadline)
        self.source = source
        self.require({ONE: 1}, 1, 1)
        for h, level in enumerate(source.levels):
            for row in level.ranges:
                self.require({("coordinate", h, j): c for j, c in row.items()}, 0, 1)
        for _, error, threshold in source.bounds:
            self.require(self.linear(error), -threshold, threshold)
        self.objective = self.linear(source.prediction)

    def linear(self, total: Sum) -> Terms:
        """`total`, in the solver's variables."""
        terms: dict[Hashable, Any] = defaultdict(int)
        for (choice, variable), coefficient in total.items():
            for name, c in self.product(choice, variable).items():
                terms[name] += coefficient * c
        return terms

    def product(self, choice: Choice | None, variable: Any) -> Terms:
        """1[choice]·variable."""
        raise NotImplementedError


class OnePolicy(Linearised):
    """The linear program of the functions for which `actions` are greedy."""

    def __init__(self, source: OptimismProgram, actions: Actions, deadline: float) -> None:
        self._actions = actions
        super().__init__(source, deadline)
        for choice in actions.items():
            for advantage in source.advantages(choice):
                self.require(advantage, low=0)

    def product(self, choice: Choice | None, variable: Any) -> Terms:
        """See `Linearised`."""
        if choice and self._actions[choice[0]] != choice[1]:
            return {}
        if variable[0] != "value":
            return {variable: 1}
        return self.source.q((variable[1:], self._actions.get(variable[1:], 0)))
