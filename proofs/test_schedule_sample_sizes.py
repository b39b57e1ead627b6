"""Theorem 1's φ, τ, n_est, n_eval and n meet Lemmas 2-6, for all problem sizes.

The obligations are stated in obligations.py, on the formulas that
`params` evaluates. Each is tight: the paper's constants meet it with equality.
"""

from fractions import Fraction

import pytest
from sympy import log, sqrt

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import identity
from olive_verified.schedules import Constants

from .constants import is_refuted, require
from .obligations import (
    DELTA,
    EPSILON,
    EXAMPLES,
    SIZES,
    ZETA,
    H,
    K,
    M,
    N,
    symbolic_schedule,
)

CLAIM = "schedule-sample-sizes"


@evidence(f"{CLAIM}/as-printed", kind="proved", tools=["sympy", "z3", "arb"])
def test_the_formulas_are_the_papers():
    schedule = symbolic_schedule(Constants())
    L = log(6 * H * sqrt(M) * ZETA / EPSILON)
    printed = {
        "phi": EPSILON / (12 * H * sqrt(M)),
        "stop_threshold": 5 * EPSILON / 8,
        "n_est": 32 / EPSILON**2 * log(6 * N / DELTA),
        "n_eval": 288 * H**2 / EPSILON**2 * log(12 * H**2 * M * L / DELTA),
        "n": 4608 * H**2 * M * K / EPSILON**2 * log(12 * N * H * M * L / DELTA),
        "rounds_per_level": M * L / log(Fraction(5, 3)),
    }
    for name, formula in printed.items():
        identity(getattr(schedule, name), formula, given=SIZES, examples=EXAMPLES)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=evidence(f"{CLAIM}/{name}", kind="proved", tools=["sympy", "z3"]))
        for name in ("n-est", "n-eval", "n", "stopping", "progress")
    ],
)
def test_the_constants_suffice(name):
    require(name)


@false_neighbour(CLAIM, tools=["arb"])
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("n-est", {"est_factor": 31}),
        ("n-eval", {"eval_factor": 287}),
        ("n", {"learn_factor": 4607}),
        ("n", {"phi_divisor": 13}),
        ("stopping", {"stop_fraction": Fraction(63, 100)}),
        ("progress", {"stop_fraction": Fraction(62, 100)}),
        ("progress", {"phi_divisor": 11}),
    ],
    ids=str,
)
def test_nearby_constants_do_not(name, change):
    assert is_refuted(name, Constants(**change))
