"""The slides' first example: linear Bellman completeness."""

from collections.abc import Iterator

import numpy as np

from olive_verified.arrays import Array, zeros
from olive_verified.bellman.factorization import Factorization, factorizations
from olive_verified.errors import InputError
from olive_verified.models.building import Dice, check_room, ratios, size
from olive_verified.models.linear import LinearModel, linear_class, numbers_per_level
from olive_verified.models.registry import ZooEntry
from olive_verified.problem import Problem
from olive_verified.processes.markov import mdp


def linear_complete_mdp(
    *,
    dimension: int = 3,
    kinds: int = 4,
    scales: int = 3,
    actions: int = 3,
    horizon: int = 4,
    functions: int = 30,
    seed: int = 0,
    exact: bool = False,
) -> LinearModel:
    """An MDP that is Bellman complete for d features without being linear in them. Q-type, M = d.

    A state has a kind z and a scale c, and φ = c·ψ(z, a). The dynamics are linear only in the
    expected scale with which each kind is entered; how that is spread over the scales is
    arbitrary. The remaining probability goes to a last state, where φ = 0. Q* is in the class.
    """
    d, kinds, scales = size(dimension, "dimension"), size(kinds, "kinds"), size(scales, "scales")
    actions, horizon = size(actions, "actions"), size(horizon, "horizon")
    functions, live = size(functions, "functions"), kinds * scales
    check_room(
        dynamics=(live + 1) * actions * (live + 1 + d * kinds),
        repeats=horizon,
        functions=functions * horizon * numbers_per_level((live + 1) * actions, d, exact=exact),
        exact=exact,
    )
    dice = Dice(seed, exact=exact)
    scale = ratios(2 * scales - np.arange(scales), 2 * scales, exact=exact)
    shapes = dice.distributions(kinds, actions, d)
    features = zeros((live + 1, actions, d), exact=exact)
    features[:live] = (shapes[:, None] * scale[:, None, None]).reshape(live, actions, d)
    # Scales are above 1/2, so entering with an expected scale of 1/2 takes a probability below 1.
    entering = dice.distributions(d, kinds) / 2
    spread = dice.fractions(live + 1, actions, kinds, scales, least=1, denominator=8)
    arrival = ((features @ entering) / (spread @ scale))[..., None] * spread
    arrival = arrival.reshape(live + 1, actions, live)
    transition = np.concatenate([arrival, 1 - arrival.sum(axis=-1, keepdims=True)], axis=-1)
    pay = dice.fractions(d) / horizon
    start = np.append(dice.distributions(live), zeros(1, exact=exact))
    process = mdp(start, transition, features @ pay, horizon=horizon, exact=exact)

    def backup(later: Array) -> Array:
        """The slides' T: the weights of r + E[max φ·later]."""
        return np.asarray(pay + np.tensordot(later, shapes, (-1, -1)).max(axis=-1) @ entering.T)

    weights = dice.fractions(horizon + 1, functions, d, denominator=64)
    weights[-1] = zeros(d, exact=exact)
    optimal = dice.rng.integers(functions)
    for h in reversed(range(horizon)):
        weights[h, optimal] = backup(weights[h + 1, optimal])
    table = linear_class(features, weights[:-1])

    def factorize(problem: Problem) -> Iterator[Factorization]:
        if not all(map(np.array_equal, problem.table.q, table.q)):
            raise InputError(
                "functions",
                "this model's factors are made from the weights of its own class",
                "Use olive_verified.bellman.factorizations for another class.",
            )
        for h, by_choice in enumerate(factorizations(problem, type="q")):
            yield Factorization(
                by_choice.nu @ features.reshape(-1, d), weights[h] - backup(weights[h + 1])
            )

    return LinearModel(
        problem=Problem(process, table, features=features),
        rank=d,
        zeta_squared=4 * d,
        factorize=factorize,
        type="q",
        features=features,
        weights=weights[:-1],
    )


ENTRY = ZooEntry(
    name="linear-complete",
    summary="Linear Bellman completeness, in an MDP that is not linear",
    source="Slides, example 1",
    rank="dimension (Q-type)",
    constructor=linear_complete_mdp,
)
