"""Theorem 3's sample sizes meet its lemmas and its δ, on the formulas that `params` evaluates."""

from dataclasses import replace
from fractions import Fraction

import pytest
from sympy import E, Max, log, sqrt

from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals
from olive_verified.schedules import Constants

from .constants import require
from .infinite_classes import D_G, D_PI, DIMENSIONS, FORMULAS, POINTS, uniform_size
from .obligations import (
    DELTA,
    EPSILON,
    SIZES,
    ZETA,
    H,
    K,
    M,
    most_cuts,
)

CLAIM = "theorem-3"
PROOF = {"kind": "proved", "tools": ["sympy", "z3", "arb"]}
SETTING = {"given": [SIZES, DIMENSIONS], "examples": POINTS}
FINITE = FORMULAS.finite
L = log(6 * H * sqrt(M) * ZETA / EPSILON)
ROUND_SHARE = DELTA / (6 * H * M * L)


@evidence(f"{CLAIM}/as-printed", **PROOF)
def test_the_formulas_are_the_papers():
    d, phi = D_PI + D_G, EPSILON / (12 * H * sqrt(M))
    nats = D_G * log(128 * E / EPSILON) + log(8 * E * (D_G + 1)) + log(3 / DELTA)
    identity(FORMULAS.n_est, 8192 / EPSILON**2 * nats, **SETTING)
    nats = (
        6 * d * log(2 * E * K) * log(48 * E * K / phi)
        + log(8 * E * (6 * d * log(2 * E * K * d) + 1))
        + log(18 * H * M * L / DELTA)
    )
    identity(FORMULAS.n, 1152 * K**2 / phi**2 * nats, **SETTING)


@evidence(f"{CLAIM}/n-est", **PROOF)
def test_n_est_is_lemma_15s():
    identity(FORMULAS.n_est, uniform_size(EPSILON / 8, D_G, DELTA / 3), **SETTING)
    identity(1 / FORMULAS.est_odds, DELTA / 3, **SETTING)


def n_covers(dimension):
    """n less Corollary 2's size is a positive multiple of a term that must not be negative."""
    needed = uniform_size(FINITE.phi / (3 * K), dimension, ROUND_SHARE / 3)
    spare = (FORMULAS.sharper_product_dimension - dimension) * log(48 * E * K / FINITE.phi)
    spare += log(FORMULAS.product_dimension + 1) - log(dimension + 1)
    identity(FORMULAS.n - needed, 1152 * K**2 / FINITE.phi**2 * spare, **SETTING)
    prove(spare >= 0, **SETTING)


@evidence(f"{CLAIM}/n", **PROOF)
def test_n_is_enough_for_the_sharper_dimension():
    n_covers(FORMULAS.sharper_product_dimension)
    identity(3 / FORMULAS.learn_odds, ROUND_SHARE, **SETTING)


@false_neighbour(f"{CLAIM}/n", tools=["sympy", "arb"])
def test_it_is_not_enough_for_a_tenth_more():
    with pytest.raises(RefutedError, match=">= 0"):
        n_covers(Fraction(11, 10) * FORMULAS.sharper_product_dimension)


@witness(f"{CLAIM}/leading-term", tools=["sympy", "z3"])
def test_n_is_always_less_than_lemma_16_asks_for():
    printed, phi = FORMULAS.product_dimension, FINITE.phi
    asked = FORMULAS.elimination_episodes(phi, FORMULAS.learn_odds, leading=printed)
    gap, cover = printed - FORMULAS.sharper_product_dimension, log(48 * E * K / phi)
    identity(asked - FORMULAS.n, 1152 * K**2 / phi**2 * gap * cover, **SETTING)
    prove(gap > 0, cover > 0, **SETTING)


@evidence(f"{CLAIM}/thresholds", **PROOF)
def test_the_rest_is_theorem_1s():
    assert FINITE.constants == Constants()
    for name in ("n-eval", "stopping", "progress"):
        require(name)


def spends_delta(formulas, *, learn_share=1):
    rounds = H * Max(0, most_cuts(M, ZETA, FINITE.phi))
    spent = (
        1 / formulas.est_odds
        + (rounds + 1) * 2 * H / formulas.finite.eval_odds
        + rounds * learn_share * 3 / formulas.learn_odds
    )
    prove(chain(spent, "<=", DELTA), **SETTING)


@evidence(f"{CLAIM}/delta-budget", **PROOF)
def test_the_budget_holds():
    spends_delta(FORMULAS)


@false_neighbour(f"{CLAIM}/delta-budget", tools=["arb"])
def test_larger_shares_overspend():
    with pytest.raises(RefutedError, match="<= delta is false"):
        spends_delta(FORMULAS, learn_share=Fraction(11, 10))
    with pytest.raises(RefutedError, match="<= delta is false"):
        spends_delta(replace(FORMULAS, finite=replace(FINITE, constants=Constants(eval_union=11))))


@witness(f"{CLAIM}/tiny-zeta", tools=["arb"])
def test_a_tiny_zeta_leaves_the_sizes_undefined():
    point = POINTS[0] | {H: 1, M: 1, EPSILON: Fraction(1, 2), ZETA: Fraction(1, 24)}
    there = [chain(variable, "==", value) for variable, value in point.items()]
    for size in (FINITE.n_eval, FORMULAS.n):
        with pytest.raises(RefutedError, match="undefined"):
            prove(chain(size, ">", 0), given=there, examples=[point])


@witness(f"{CLAIM}/no-maximum", tools=["z3"])
def test_no_constant_below_one_is_the_most_optimistic():
    (value,) = reals("value")
    prove(chain(value, "<", (value + 1) / 2, "<", 1), given=[chain(0, "<=", value, "<", 1)])
