"""Propositions 6 and 11: the linear quadratic regulator, which is continuous and in closed form."""

import numpy as np

from olive_verified.models.building import Dice, size
from olive_verified.models.lqr.regulator import LQR, Controller
from olive_verified.models.registry import ZooEntry
from olive_verified.numbers import parse_integer

__all__ = ["LQR", "Controller", "random_lqr"]

MAX_VARIABLES = 100
"""The most state variables, or inputs, of a random system."""


def random_lqr(
    *, states: int = 2, inputs: int = 2, horizon: int = 4, seed: int = 0, exact: bool = False
) -> LQR:
    """A random linear quadratic regulator. M = `states`² + 1.

    `controllers(N)` gives a class, which `errors`, `factorizations`, `ranks` and `zeta` take.
    olive_verified.models.LQR makes the same from matrices of your own.
    """
    states = parse_integer(states, "states", most=MAX_VARIABLES)
    inputs = parse_integer(inputs, "inputs", most=MAX_VARIABLES)
    dice = Dice(seed, exact=exact)
    a, cost, spread = dice.fractions(3, states, states, least=-7, denominator=7)
    identity = np.eye(states, dtype=int)
    return LQR(
        a=a,
        b=dice.fractions(states, inputs, least=-7, denominator=7),
        q=identity + cost @ cost.T,
        noise=identity + spread @ spread.T,
        horizon=size(horizon, "horizon"),
        exact=exact,
    )


ENTRY = ZooEntry(
    name="lqr",
    summary="A linear quadratic regulator: continuous, so only from Python",
    source="Propositions 6, 11",
    rank="states² + 1",
    constructor=random_lqr,
    finite=False,
)
