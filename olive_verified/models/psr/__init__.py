"""Propositions 5 and 10: predictive state representations, with reactive functions."""

import itertools
from fractions import Fraction

import numpy as np

from olive_verified.arrays import Array
from olive_verified.errors import InputError
from olive_verified.models.building import Dice, check_room, ratios, size
from olive_verified.models.classes import perturbed_class
from olive_verified.models.psr.representation import (
    MAX_PARAMETERS,
    PSR,
    PSRModel,
    through_core_tests,
)
from olive_verified.models.psr.unrolling import through_hidden_states
from olive_verified.models.registry import ZooEntry
from olive_verified.numbers import parse_integer
from olive_verified.problem import Problem

__all__ = ["PSR", "PSRModel", "reactive_psr"]

MAX_DIMENSION = 6


def reactive_psr(
    *,
    dimension: int = 3,
    observations: int = 4,
    actions: int = 2,
    horizon: int = 4,
    functions: int = 30,
    seed: int = 0,
    exact: bool = False,
) -> PSRModel:
    """A system of linear dimension L ≤ `dimension`, seen one observation at a time. M = LK.

    It has 2^(L-1) hidden states, and as a rule its core tests give it signed parameters.
    Observation 0 pays. One action is the best in every state, so the class can hold Q*'s policy
    and values. olive_verified.models.PSR makes a model from operators of your own.
    """
    dimension = parse_integer(dimension, "dimension", most=MAX_DIMENSION)
    observations, actions = size(observations, "observations", least=2), size(actions, "actions")
    horizon, functions = size(horizon, "horizon"), size(functions, "functions")
    states = 2 ** (dimension - 1)
    if (parameters := actions * observations * states**2) > MAX_PARAMETERS:
        raise InputError(
            "operators",
            f"they would hold {parameters:,} numbers, and the limit is {MAX_PARAMETERS:,}",
            "Lower the sizes (`env_args=`).",
        )
    check_room(
        dynamics=observations * parameters,
        repeats=horizon,
        functions=functions * horizon * observations * actions,
        exact=exact,
    )
    # Core tests are found exactly, whatever the arithmetic of the model.
    dice = Dice(seed, exact=True)
    best = int(dice.rng.integers(actions))
    start = dice.distributions(states)
    laws = [_laws(dimension, observations, action == best, dice) for action in range(actions)]
    kernel = np.stack(laws, axis=1)
    rewards = ratios(np.arange(observations) == 0, horizon, exact=True)
    process = through_hidden_states(start, kernel, rewards, horizon, exact=exact)

    # The best action pays half the time in every state, and the others at most as often.
    quarters = np.arange(horizon, 0, -1)[:, None] * 2 - (np.arange(actions) != best)
    valid = [
        np.tile(q, (len(level.contexts), 1))
        for q, level in zip(ratios(quarters, 4 * horizon, exact=exact), process.levels, strict=True)
    ]
    problem = Problem(process, perturbed_class(valid, functions, Dice(seed, exact=exact)))
    psr = PSR(start=start, operators=kernel.transpose(1, 2, 3, 0), stop=np.ones(states, dtype=int))
    return through_core_tests(psr, rewards, problem)


def _laws(dimension: int, observations: int, best: bool, dice: Dice) -> Array:
    """One action's Pr[o, s′ | s]. It is affine in s ∈ {-1, 1}^(L-1), whence the dimension L."""
    signs = np.array(list(itertools.product([-1, 1], repeat=dimension - 1)), dtype=int)
    states = len(signs)
    chance = Fraction(1, 2 if best else 4)
    paying, others = dice.distributions(states), dice.distributions((observations - 1) * states)
    mean = np.concatenate([chance * paying, (1 - chance) * others])
    varying = slice(states if best else 0, None)
    law = np.tile(mean, (states, 1))
    for sign in signs.T:
        tilt = dice.fractions(len(mean[varying]))
        centred = tilt - tilt @ mean[varying] / mean[varying].sum()
        law[:, varying] += sign[:, None] * mean[varying] * centred / (dimension - 1)
    return law.reshape(states, observations, states)


ENTRY = ZooEntry(
    name="psr",
    summary="A predictive state representation with signed parameters",
    source="Propositions 5, 10",
    rank="dimension · actions",
    constructor=reactive_psr,
)
