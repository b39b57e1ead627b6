"""A model: a problem together with the Bellman factorization that the paper gives it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from olive_verified.bellman.factorization import ErrorType, Factorization, factorizations
from olive_verified.numbers import Number
from olive_verified.problem import Problem


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """A problem, and a certificate that it meets Definition 5."""

    problem: Problem
    """The process, with its class of functions."""
    rank: int
    """M. No level's ν or ξ has more coordinates."""
    zeta_squared: Number
    """ζ², which is rational where ζ is not."""
    factorize: Callable[[Problem], Iterable[Factorization]] = field(repr=False)
    """Works out each level's ν and ξ. Read them from `factors`."""
    type: ErrorType = "v"
    """The errors that the factors give."""

    @property
    def zeta(self) -> float:
        """ζ, a bound on ‖ν‖·‖ξ‖."""
        return math.sqrt(self.zeta_squared)

    @cached_property
    def factors(self) -> tuple[Factorization, ...]:
        """ν and ξ for each level, computed on first use."""
        return tuple(self.factorize(self.problem))

    def with_class(self, functions: Any) -> "Model":
        """The same model with other `functions`, given as `Problem` takes them.

        Most factorizations hold for every class. One that needs its own refuses when it is read.
        """
        return replace(self, problem=self.problem.with_class(functions))


def through_states(problem: Problem) -> Model:
    """Propositions 2, 4 and 9: ν is the law of the hidden state, and ξ its expected residual."""
    states = max(len(level.states) for level in problem.process.levels)
    return Model(problem=problem, rank=states, zeta_squared=4 * states, factorize=factorizations)
