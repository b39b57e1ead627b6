"""A learned policy as its user meets it: on the problem's own contexts, and checked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from olive_verified.arrays import Array, Indices
from olive_verified.errors import InputError, short_repr
from olive_verified.functions.interface import Tabulated
from olive_verified.numbers import parse_integer
from olive_verified.processes.process import Process


@dataclass(frozen=True, eq=False)
class Policy:
    """What a run returns, and `load_policy`. Other attributes are those of its `candidate`."""

    candidate: Any
    """The algorithm's own object, with `act` and `label`."""
    horizon: int
    actions: Sequence[object] = field(repr=False)
    """Their names."""
    contexts: Sequence[Sequence[object]] | None = field(repr=False)
    """Each level's names, if they can be listed."""
    first_context: int = field(default=0, repr=False)
    """The number of the first context: the `start` of a Discrete space."""
    takes_indices: bool = field(default=True, repr=False)
    """Whether the candidate numbers contexts from 0, whatever the first is."""
    process: Process | None = field(default=None, repr=False)
    observation_type: type | None = field(default=None, repr=False)
    """That of one of an environment's observations, unless it is a number or an array."""

    def __repr__(self) -> str:
        return f"<Policy {self.candidate.label!r}: {self.horizon} levels>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "candidate":
            raise AttributeError(name)
        return getattr(self.candidate, name)

    def act(self, level: int, contexts: ArrayLike) -> Indices:
        """The action, numbered from 0, at each of `contexts`."""
        level, own = self._checked(level, contexts)
        actions: Indices = self.candidate.act(level, own)
        if self.process is None:
            return actions
        return self.process.levels[level].allowed(actions, own)

    def value(self, level: int, contexts: ArrayLike) -> Array:
        """The value that its function predicts at each of `contexts`."""
        if isinstance(self.candidate, Tabulated) and not len(self.candidate.values):
            raise InputError("the policy", "its file holds actions, and no values", "Use `act`.")
        values: Array = self.candidate.value(*self._checked(level, contexts))
        return values

    def _checked(self, level: int, contexts: Any) -> tuple[int, Any]:
        level = parse_integer(level, "level", least=0, most=self.horizon - 1)
        if self.observation_type is not None:
            return level, _whole_observations(contexts, self.observation_type)
        if self.contexts is None:
            return level, contexts
        given, first = np.asarray(contexts), self.first_context
        last = first + len(self.contexts[level]) - 1
        hint = f"Give the numbers of level {level}'s contexts, from {first} to {last}."
        if given.size and given.dtype.kind not in "iu":
            raise InputError("contexts", f"{short_repr(contexts)} are not whole numbers", hint)
        for number in given[(given < first) | (given > last)][:1]:
            raise InputError("contexts", f"there is no context {number}", hint)
        return level, given.astype(np.intp) - (first if self.takes_indices else 0)


def _whole_observations(given: Any, observation_type: type) -> Array:
    """An array of them, as in the run. A vector environment groups them by part instead."""
    if not isinstance(given, Iterable) or (
        isinstance(given, observation_type)
        and not (observation_type is tuple and all(isinstance(one, tuple) for one in given))
    ):
        raise InputError(
            "contexts",
            f"{short_repr(given)} is not a list of observations",
            "Give one. For a vector environment's, use "
            "list(gymnasium.vector.utils.iterate(env.observation_space, observations)).",
        )
    return np.fromiter(given, dtype=object)
