"""Line 5 for the functions φ·w, as a mixed-integer program.

Equation 6 is bilinear: it multiplies the choice π(x) = a by values at x and at x′. Each variable
that is so multiplied is split into one part for each action of x, and only the chosen action's
part may be above 0. With the policy fixed the program is linear, and solving that again gives
precise values. Only contexts that a batch has seen get a choice.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from olive_verified.arrays import Array, Indices, in_arithmetic_of, is_exact, zeros
from olive_verified.functions.constraints import Constraint
from olive_verified.functions.estimators import importance_weights
from olive_verified.functions.highs import Program, Terms
from olive_verified.functions.subspace import Group, Subspace
from olive_verified.functions.ties import conflict, tie_breaker

GAP = 1e-5
"""How far below the solver's own bound the prediction of its answer may be."""

LevelGroup = tuple[int, int]
"""A level and one of its groups of contexts."""

Choice = tuple[LevelGroup, int]
"""π takes this action there."""

Sum = dict[tuple[Choice | None, Any], Any]
"""Coefficients of 1[choice]·variable. A variable is `_ONE`, a coordinate or a group's value."""

_ONE = ("one",)


class Optimum(NamedTuple):
    """The solver's answer, by level."""

    coordinates: list[Array]
    policy: list[Indices]
    prediction: float


class Optimiser:
    """The most optimistic function of some subspaces, one a level, under ever more constraints."""

    def __init__(self, levels: Sequence[Subspace], share: Array) -> None:
        self.levels = levels
        self.bound = 1.0
        """No function that meets the constraints so far predicts more."""
        self._share = share
        self._objective: Sum = defaultdict(int)
        for x in np.flatnonzero(share):
            self._add_value(self._objective, None, 0, x, share[x])
        self._errors: list[tuple[Sum, Any]] = []
        self._conflicts: list[list[Choice]] = []

    def solve(self, constraints: Sequence[Constraint], deadline: float) -> Optimum | None:
        """A function within `GAP` of `bound`, or None if the solver finds none at all."""
        for constraint in constraints[len(self._errors) :]:
            threshold = in_arithmetic_of(self._share, constraint.threshold)
            self._errors.append((self._error(constraint), threshold))
        program = _AnyPolicy(self.levels, deadline)
        objective = program.pose(self._objective, self._errors)
        program.require(objective, high=self.bound + GAP / 100)
        for choices in self._conflicts:
            program.exclude(choices)
        best = None
        while (found := program.maximise(objective)) is not None:
            actions = program.actions(found.point)
            breakers = [tie_breaker(*pair, deadline) for pair in self._by_level(actions)]
            if any(breaker is None for breaker in breakers):
                program.exclude(self._conflict(actions, breakers, deadline))
                continue
            answer = self._with_policy(actions, breakers, deadline)
            if answer and (best is None or answer.prediction > best.prediction):
                best = answer
            if best and best.prediction >= found.bound - GAP:
                self.bound = max(found.bound, best.prediction)
                return best
            # Only the solver's tolerance made this policy look so good.
            program.exclude(actions.items())
        self.bound = best.prediction if best else -np.inf
        return best

    def _add_value(self, total: Sum, choice: Choice | None, h: int, x: int, factor: Any) -> None:
        level = self.levels[h]
        total[choice, ("value", h, int(level.group[x]))] += factor * level.scale[x]

    def _error(self, constraint: Constraint) -> Sum:
        h, level = constraint.level, self.levels[constraint.level]
        total: Sum = defaultdict(int)
        for steps in constraint.steps:
            uniform = importance_weights(steps, steps.action, len(level.groups[0].q))
            for i, weight in enumerate(steps.weight if constraint.q_type else uniform):
                x, action = steps.context[i], int(steps.action[i])
                group = level.groups[level.group[x]]
                choice = None if constraint.q_type else ((h, int(level.group[x])), action)
                if choice and action not in group.actions:
                    continue
                for name, c in _terms(h, group, group.q[action]).items():
                    total[choice, name] += weight * level.scale[x] * c
                total[choice, _ONE] -= weight * steps.reward[i]
                if steps.next_context is not None:
                    self._add_value(total, choice, h + 1, steps.next_context[i], -weight)
        return total

    def _by_level(self, actions: dict[LevelGroup, int]) -> list[tuple[Subspace, dict[int, int]]]:
        chosen: list[dict[int, int]] = [{} for _ in self.levels]
        for (h, g), action in actions.items():
            chosen[h][g] = action
        return list(zip(self.levels, chosen, strict=True))

    def _conflict(
        self, actions: dict[LevelGroup, int], breakers: list[Any], deadline: float
    ) -> list[Choice]:
        h = next(h for h, breaker in enumerate(breakers) if breaker is None)
        found = conflict(*self._by_level(actions)[h], deadline)
        self._conflicts.append([((h, g), action) for g, action in found.items()])
        return self._conflicts[-1]

    def _with_policy(
        self, actions: dict[LevelGroup, int], breakers: list[Any], deadline: float
    ) -> Optimum | None:
        program = _OnePolicy(self.levels, deadline, actions)
        found = program.maximise(program.pose(self._objective, self._errors))
        if found is None:
            return None
        exact = is_exact(self._share)
        point = program.vertex(found.point) if exact else found.point
        coordinates, policy = [], []
        for h, (level, chosen) in enumerate(self._by_level(actions)):
            values = [point.get(("coordinate", h, j), 0) for j in range(level.dimension)]
            coordinates.append(zeros(level.dimension, exact=exact) + values)
            policy.append(level.greedy(coordinates[h], breakers[h]))
            if level.to_weights is None:
                policy[h][list(chosen)] = list(chosen.values())
        return Optimum(coordinates, policy, found.bound)


def _terms(h: int, group: Group, row: Array) -> Terms:
    return {("coordinate", h, j): c for j, c in zip(group.columns, row, strict=True) if c}


def _may_leave_range(row: Array) -> bool:
    """Whether coordinates in [0, 1] can give it a value outside."""
    return bool((row < 0).any() or row.sum() > 1)


class _Posed(Program):
    """What the two programs share. They differ in how they write a product."""

    def __init__(self, levels: Sequence[Subspace], deadline: float) -> None:
        super().__init__(deadline)
        self._levels = levels

    def pose(self, objective: Sum, errors: Sequence[tuple[Sum, Any]]) -> Terms:
        """Require values in [0, 1] and small errors, and give the objective."""
        self.require({_ONE: 1}, 1, 1)
        for h, level in enumerate(self._levels):
            for group in level.groups:
                for row in filter(_may_leave_range, group.q[group.actions]):
                    self.require(_terms(h, group, row), 0, 1)
        for error, threshold in errors:
            self.require(self._linear(error), -threshold, threshold)
        return self._linear(objective)

    def _linear(self, total: Sum) -> Terms:
        terms: dict[Hashable, Any] = defaultdict(int)
        for (choice, variable), coefficient in total.items():
            for name, c in self._product(choice, variable).items():
                terms[name] += coefficient * c
        return terms

    def _product(self, choice: Choice | None, variable: Any) -> Terms:
        raise NotImplementedError

    def _group(self, place: LevelGroup) -> Group:
        return self._levels[place[0]].groups[place[1]]

    def _advantages(self, choice: Choice) -> Iterator[Terms]:
        """Q at the chosen action minus Q at each other, which must not be negative."""
        place, action = choice
        group = self._group(place)
        rows = (group.q[action] - group.q[other] for other in group.actions)
        return filter(None, (_terms(place[0], group, row) for row in rows))


class _OnePolicy(_Posed):
    """The linear program of one policy."""

    def __init__(
        self, levels: Sequence[Subspace], deadline: float, actions: dict[LevelGroup, int]
    ) -> None:
        super().__init__(levels, deadline)
        self._actions = actions
        for choice in actions.items():
            for advantage in self._advantages(choice):
                self.require(advantage, low=0)

    def _product(self, choice: Choice | None, variable: Any) -> Terms:
        if choice and self._actions[choice[0]] != choice[1]:
            return {}
        if variable[0] != "value":
            return {variable: 1}
        group = self._group(place := variable[1:])
        return _terms(place[0], group, group.q[self._actions.get(place, 0)])


class _AnyPolicy(_Posed):
    """The program in which each choice is a binary variable."""

    def __init__(self, levels: Sequence[Subspace], deadline: float) -> None:
        super().__init__(levels, deadline)
        # Dicts keep their order, so that a seed gives the same program, and so the same answer.
        self._splits: dict[LevelGroup, set[Hashable]] = {}
        self._valued: set[Hashable] = set()

    def actions(self, point: Terms) -> dict[LevelGroup, int]:
        """The choices that `point` makes."""
        return {
            place: max(self._group(place).actions, key=lambda a: point[(place, a), _ONE])
            for place in self._splits
        }

    def exclude(self, choices: Iterable[Choice]) -> None:
        """Forbid making all of `choices`."""
        made = [self._part(choice, _ONE) for choice in choices]
        self.require(dict.fromkeys(made, 1), high=len(made) - 1)

    def _product(self, choice: Choice | None, variable: Any) -> Terms:
        if variable[0] == "value" and variable not in self._valued:
            self._define(variable)
        return {self._part(choice, variable) if choice else variable: 1}

    def _define(self, value: Any) -> None:
        """A group's value is Q at its chosen action."""
        self._valued.add(value)
        group = self._group(place := value[1:])
        ties = (group.q == group.q[0]).all()
        choices = {None: 0} if ties else {(place, a): a for a in group.actions}
        total = {
            (choice, name): c
            for choice, action in choices.items()
            for name, c in _terms(place[0], group, group.q[action]).items()
        }
        self.require({**self._linear(total), value: -1}, 0, 0)

    def _part(self, choice: Choice, variable: Any) -> Hashable:
        """The variable that equals 1[choice]·variable."""
        place = choice[0]
        if place not in self._splits:
            self._choose(place)
        if variable not in self._splits[place]:
            self._splits[place].add(variable)
            choices = [(place, action) for action in self._group(place).actions]
            self.require({**{(one, variable): 1 for one in choices}, variable: -1}, 0, 0)
            for one in choices:
                self.require({(one, variable): 1, (one, _ONE): -1}, high=0)
        return choice, variable

    def _choose(self, place: LevelGroup) -> None:
        """One action is chosen, and it is greedy."""
        self._splits[place] = {_ONE}
        choices = [(place, action) for action in self._group(place).actions]
        self.binary.update((choice, _ONE) for choice in choices)
        self.require({(choice, _ONE): 1 for choice in choices}, 1, 1)
        for choice in choices:
            for advantage in self._advantages(choice):
                self.require({self._part(choice, n): c for n, c in advantage.items()}, low=0)
