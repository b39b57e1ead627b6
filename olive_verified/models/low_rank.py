"""Proposition 3: an MDP whose transition matrix is a product Γ₁Γ₂ of two stochastic ones."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from olive_verified.arrays import Array
from olive_verified.bellman.factorization import Factorization, factorizations
from olive_verified.functions.optimal import optimal_q
from olive_verified.models.building import Dice, check_room, ratios, size
from olive_verified.models.classes import perturbed_class
from olive_verified.models.model import Model
from olive_verified.models.registry import ZooEntry
from olive_verified.problem import Problem
from olive_verified.processes.markov import mdp


def low_rank_mdp(
    *,
    states: int = 8,
    rank: int = 3,
    actions: int = 3,
    horizon: int = 4,
    functions: int = 30,
    seed: int = 0,
    exact: bool = False,
) -> Model:
    """A random MDP in which each step passes through one of `rank` hidden factors.

    Q* is among its functions. M = `rank` and ζ = 2√M, however many states there are.
    """
    states, rank, actions = size(states, "states"), size(rank, "rank"), size(actions, "actions")
    horizon, functions = size(horizon, "horizon"), size(functions, "functions")
    check_room(
        # Exact products are formed term by term, so there each term counts.
        dynamics=states * actions * (states * rank if exact else max(states, rank)),
        repeats=horizon,
        functions=functions * horizon * states * actions,
        exact=exact,
    )
    dice = Dice(seed, exact=exact)
    to_factor = dice.distributions(states, actions, rank)
    to_state = dice.distributions(rank, states)
    process = mdp(
        dice.distributions(states),
        to_factor @ to_state,
        dice.fractions(states, actions) / horizon,
        horizon=horizon,
        exact=exact,
    )
    return Model(
        problem=Problem(process, perturbed_class(optimal_q(process), functions, dice)),
        rank=rank,
        zeta_squared=4 * rank,
        factorize=partial(low_rank_factors, to_factor, to_state),
    )


def low_rank_factors(
    to_factor: Array, to_state: Array, problem: Problem
) -> Iterator[Factorization]:
    """ν is the law of the hidden factor that leads into the level, and ξ its expected residual.

    `to_factor[s, a, factor]` is Γ₁, and `to_state[factor, s]` is Γ₂.
    """
    process, table = problem.process, problem.table
    # No factor leads into level 0, so there the start stands in for the only one.
    nu, leads_to = ratios(np.ones((len(table), 1)), exact=problem.exact), process.start[None]
    for h, by_state in enumerate(factorizations(problem)):
        yield Factorization(nu, by_state.xi @ leads_to.T)
        choices = process.levels[h].choice_mass(by_state.nu, table.policies(h))
        nu, leads_to = np.tensordot(choices, to_factor), to_state


ENTRY = ZooEntry(
    name="low-rank",
    summary="An MDP with a transition matrix of low rank",
    source="Proposition 3",
    rank="rank",
    constructor=low_rank_mdp,
)
