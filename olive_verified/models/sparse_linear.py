"""The slides' second example: a linear MDP that few of its features drive."""

from functools import partial

from olive_verified.arrays import zeros
from olive_verified.errors import InputError
from olive_verified.models.building import Dice, check_room, size
from olive_verified.models.linear import LinearModel, linear_class, numbers_per_level
from olive_verified.models.low_rank import low_rank_factors
from olive_verified.models.registry import ZooEntry
from olive_verified.numbers import parse_integer
from olive_verified.problem import Problem
from olive_verified.processes.markov import mdp


def sparse_linear_mdp(
    *,
    dimension: int = 8,
    sparsity: int = 2,
    states: int = 6,
    actions: int = 3,
    horizon: int = 4,
    functions: int = 40,
    seed: int = 0,
    exact: bool = False,
) -> LinearModel:
    """A linear MDP that s = `sparsity` of D = `dimension` features drive. V-type, M = s.

    Each function uses at most s features, and Q* is one of them. The Q-type rank can be D.
    """
    dimension, states = size(dimension, "dimension"), size(states, "states")
    sparsity, actions = parse_integer(sparsity, "sparsity"), size(actions, "actions")
    horizon, functions = size(horizon, "horizon"), size(functions, "functions")
    if sparsity > dimension:
        raise InputError("sparsity", f"there are only {dimension} features", "Lower it.")
    check_room(
        dynamics=states * actions * (states * (sparsity if exact else 1) + dimension),
        repeats=horizon,
        functions=functions * horizon * numbers_per_level(states * actions, dimension, exact=exact),
        exact=exact,
    )
    dice = Dice(seed, exact=exact)
    active = dice.rng.choice(dimension, sparsity, replace=False)
    features = dice.fractions(states, actions, dimension)
    features[..., active] = driving = dice.distributions(states, actions, sparsity)
    arrivals, pay = dice.distributions(sparsity, states), dice.fractions(sparsity) / (2 * horizon)
    start = dice.distributions(states)
    process = mdp(start, driving @ arrivals, driving @ pay, horizon=horizon, exact=exact)

    weights = zeros((horizon, functions, dimension), exact=exact)
    optimal = dice.rng.integers(functions)
    for f in range(functions):
        if f != optimal:
            support = dice.rng.choice(dimension, sparsity, replace=False)
            drawn = dice.fractions(horizon, sparsity, denominator=64)
            weights[:, f, support] = drawn / sparsity
    values = zeros(states, exact=exact)
    for h in reversed(range(horizon)):
        weights[h, optimal, active] = backed_up = pay + arrivals @ values
        values = (driving @ backed_up).max(axis=-1)

    return LinearModel(
        problem=Problem(process, linear_class(features, weights), features=features),
        rank=sparsity,
        zeta_squared=4 * sparsity,
        factorize=partial(low_rank_factors, driving, arrivals),
        features=features,
        weights=weights,
    )


ENTRY = ZooEntry(
    name="sparse-linear",
    summary="A linear MDP that a few of many features drive",
    source="Slides, example 2",
    rank="sparsity",
    constructor=sparse_linear_mdp,
)
