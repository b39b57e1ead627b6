"""Corollary 2: Haussler's covering number in Pollard's bound, compared by logarithms."""

from fractions import Fraction
from math import comb

import pytest
from sympy import E, Rational, exp, log

from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals

from .infinite_classes import uniform_size

CLAIM = "corollary-2"
PROOF = {"kind": "proved", "tools": ["sympy", "z3"]}
n, d, alpha, b, delta = reals("n d alpha b delta")
SETTING = [n >= 1, d >= 0, alpha > 0, b > 0, delta > 0]
POINTS = [{n: 1, d: 1, alpha: Fraction(1, 2), b: 2, delta: Fraction(1, 2)}]


def log_haussler(radius, dimension):
    return log(E * (dimension + 1)) + dimension * log(2 * E / radius)


def log_tail(n, scale=b):
    """The logarithm of the corollary's bound. The paper has 1 for `scale`."""
    return log(8 * E * (d + 1)) + d * log(16 * E * scale / alpha) - n * alpha**2 / (128 * b**2)


def follows_from_the_cited_bounds(scale):
    pollard = log(8) + log_haussler(alpha / (8 * b), d) - n * alpha**2 / (128 * b**2)
    identity(pollard, log_tail(n, scale), given=SETTING, examples=POINTS)


@evidence(f"{CLAIM}/tail", **PROOF)
def test_the_cited_bounds_combine():
    follows_from_the_cited_bounds(b)


@evidence(f"{CLAIM}/larger-dimension", **PROOF)
def test_an_upper_bound_on_the_dimension_will_do():
    radius, true = reals("radius true")
    prove(
        log_haussler(radius, true) <= log_haussler(radius, d),
        given=[chain(0, "<", radius, "<=", 1), chain(0, "<=", true, "<=", d)],
    )


@evidence(f"{CLAIM}/large-deviation", **PROOF)
def test_no_deviation_exceeds_the_range():
    mean, expectation = reals("mean expectation")
    bounded = [chain(0, "<=", value, "<=", b) for value in (mean, expectation)]
    prove(abs(mean - expectation) <= alpha, given=[b > 0, alpha / (8 * b) > 1, bounded])


@evidence(f"{CLAIM}/size", **PROOF)
def test_the_sample_size_brings_the_bound_to_delta():
    size = uniform_size(alpha, d, delta, b)
    identity(log_tail(size), log(delta), given=SETTING, examples=POINTS)
    (fewer,) = reals("fewer")
    prove(log_tail(n) <= log_tail(fewer), given=[SETTING, fewer <= n])


@false_neighbour(CLAIM, tools=["sympy", "arb"])
def test_the_range_cannot_be_left_out():
    with pytest.raises(RefutedError, match=r"^Eq.*log\(16\*E/alpha\)"):
        follows_from_the_cited_bounds(1)
    with pytest.raises(RefutedError, match=r"^Eq.*, log\(delta\)\) is false"):
        identity(
            log_tail(uniform_size(alpha, d, delta)), log(delta), given=SETTING, examples=POINTS
        )


def coin_misses(n, prize, accuracy):
    """The chance that the mean of n tosses, each worth `prize` or 0, is off by over `accuracy`."""
    close = (k for k in range(n + 1) if prize * abs(2 * k - n) <= 2 * n * accuracy)
    return 1 - Fraction(sum(comb(n, k) for k in close), 2**n)


@witness(f"{CLAIM}/range", tools=["exact", "arb"])
def test_a_coin_worth_1000_breaks_both_displays():
    prove(chain(5751, "<", uniform_size(Rational(1, 2), 1, Rational(1, 20)), "<=", 5752))
    assert round(coin_misses(5752, 1000, Fraction(1, 2)), 3) == Fraction("0.947")

    assert coin_misses(1, 1000, 400) == 1
    there = {d: 3, alpha: 400, b: 1000}
    prove(chain(exp(log_tail(1, scale=1).subs(there), evaluate=False), "<", Fraction("0.12")))
    prove(chain(log_tail(1).subs(there), ">", 0))
