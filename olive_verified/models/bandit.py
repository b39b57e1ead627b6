"""A contextual bandit: one level, so no policy can change what it meets (Section 4.2)."""

from collections.abc import Iterator

import numpy as np

from olive_verified.bellman.factorization import Factorization, factorizations
from olive_verified.functions.optimal import optimal_q
from olive_verified.models.building import Dice, check_room, level_of, ratios, size
from olive_verified.models.classes import perturbed_class
from olive_verified.models.model import Model
from olive_verified.models.registry import ZooEntry
from olive_verified.problem import Problem
from olive_verified.processes.markov import numbered
from olive_verified.processes.process import Process


def contextual_bandit(
    *, contexts: int = 5, actions: int = 3, functions: int = 30, seed: int = 0, exact: bool = False
) -> Model:
    """A random bandit with rewards of 0 or 1, whose means are among the functions.

    H = M = 1. No next value enters the residual, so ζ = 1.
    """
    contexts, actions = size(contexts, "contexts"), size(actions, "actions")
    functions = size(functions, "functions")
    check_room(
        dynamics=2 * contexts * actions, functions=functions * contexts * actions, exact=exact
    )
    dice = Dice(seed, exact=exact)
    chance = dice.fractions(contexts, actions)
    level = level_of(
        numbered(contexts),
        probability=np.dstack([1 - chance, chance]),
        reward=ratios([0, 1], exact=exact),
        next_state=np.zeros(1, dtype=int),
        next_states=1,
    )
    process = Process(numbered(actions), dice.distributions(contexts), (level,))
    problem = Problem(process, perturbed_class(optimal_q(process), functions, dice))
    return Model(problem=problem, rank=1, zeta_squared=1, factorize=_factors)


def _factors(problem: Problem) -> Iterator[Factorization]:
    """ν = 1, and ξ is what the function predicts less what its policy earns."""
    (by_context,) = factorizations(problem)
    xi = by_context.xi @ problem.process.start[:, None]
    yield Factorization(ratios(np.ones(xi.shape), exact=problem.exact), xi)


ENTRY = ZooEntry(
    name="bandit",
    summary="A contextual bandit",
    source="Section 4.2",
    rank="1",
    constructor=contextual_bandit,
)
