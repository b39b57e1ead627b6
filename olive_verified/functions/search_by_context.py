"""The policies of an `OptimismProgram`, best first, from a mixed-integer program.

Each choice is a binary variable. A variable that it multiplies is split into one part for each
action, and only the chosen action's part may be above 0.
"""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from olive_verified.functions.greedy_policies import conflict
from olive_verified.functions.highs import Terms
from olive_verified.functions.optimism_program import (
    ONE,
    Actions,
    Choice,
    LevelGroup,
    Linearised,
    OptimismProgram,
    Sum,
)


def search_by_context(
    source: OptimismProgram, ceiling: float, deadline: float
) -> Iterator[tuple[Actions, float]]:
    """Each policy, with a bound on its predictions and on those of all that follow."""
    program = _AnyPolicy(source, deadline)
    program.require(program.objective, high=ceiling)
    while (found := program.maximise(program.objective)) is not None:
        actions = program.actions(found.point)
        for h, level in enumerate(source.levels):
            own = {g: action for (at, g), action in actions.items() if at == h}
            if impossible := conflict(level, own, deadline):
                program.exclude(((h, g), action) for g, action in impossible.items())
                break
        else:
            yield actions, found.bound
            program.exclude(actions.items())


class _AnyPolicy(Linearised):
    def __init__(self, source: OptimismProgram, deadline: float) -> None:
        self._splits: dict[LevelGroup, set[Hashable]] = {}
        self._valued: set[Hashable] = set()
        super().__init__(source, deadline)

    def actions(self, point: Terms) -> Actions:
        """The choices that `point` makes."""
        return dict(max(self._choices(at), key=lambda c: point[c, ONE]) for at in self._splits)

    def exclude(self, choices: Iterable[Choice]) -> None:
        """Forbid making all of `choices`."""
        made = {(choice, ONE): 1 for choice in choices}
        self.require({**made, ONE: 1}, high=len(made))

    def product(self, choice: Choice | None, variable: Any) -> Terms:
        """See `Linearised`."""
        if variable[0] == "value" and variable not in self._valued:
            self._define(variable)
        return {self._part(choice, variable) if choice else variable: 1}

    def _choices(self, place: LevelGroup) -> list[Choice]:
        return [(place, action) for action in self.source.group(place).actions]

    def _define(self, value: Any) -> None:
        """A group's value is Q at its chosen action."""
        self._valued.add(value)
        choices, ties = self._choices(value[1:]), self.source.group(value[1:]).always_ties
        total: Sum = {
            (None if ties else choice, name): c
            for choice in choices
            for name, c in self.source.q(choice).items()
        }
        self.require({**self.linear(total), value: -1}, 0, 0)

    def _part(self, choice: Choice, variable: Any) -> Hashable:
        """The variable that equals 1[choice]·variable."""
        place = choice[0]
        if place not in self._splits:
            self._choose(place)
        if variable not in self._splits[place]:
            self._splits[place].add(variable)
            choices = self._choices(place)
            self.require({**{(one, variable): 1 for one in choices}, variable: -1}, 0, 0)
            for one in choices:
                self.require({(one, variable): 1, (one, ONE): -1}, high=0)
        return choice, variable

    def _choose(self, place: LevelGroup) -> None:
        """One action is chosen, and it is greedy."""
        self._splits[place] = {ONE}
        choices = self._choices(place)
        self.binary.update((choice, ONE) for choice in choices)
        self.require({(choice, ONE): 1 for choice in choices}, 1, 1)
        for choice in choices:
            for advantage in self.source.advantages(choice):
                self.require({self._part(choice, n): c for n, c in advantage.items()}, low=0)
