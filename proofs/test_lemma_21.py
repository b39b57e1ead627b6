"""Lemma 21: on m points, the product class has fewer than 2^m patterns once m is large.

The count uses Sauer's (em/d)^d where the paper has (m + 1)^d. That removes the dimension from the
logarithm, which Theorem 3's n needs, and the printed bound follows.
"""

from fractions import Fraction

import pytest
from sympy import And, E, Eq, Implies, Not, Or, log

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals

from .infinite_classes import D_G, D_PI, DIMENSIONS, FORMULAS
from .obligations import K

CLAIM = "lemma-21"
PROOF = {"kind": "proved", "tools": ["sympy", "z3", "arb"]}
(m,) = reals("m")
SETTING = [DIMENSIONS, K >= 1]
SHARPER = FORMULAS.sharper_product_dimension
LOG_PATTERNS = D_PI * log(E * m * (K + 1) ** 2 / (2 * D_PI)) + D_G * log(E * m / D_G)


def label_is_decided(with_negative_thresholds):
    matches, value, threshold = reals("matches value threshold")
    above = matches * value > threshold
    label = And(Eq(matches, 1), value > threshold)
    if with_negative_thresholds:
        label = Or(threshold < 0, label)
    prove(
        Implies(above, label),
        Implies(Not(above), Not(label)),
        given=[Or(Eq(matches, 0), Eq(matches, 1)), chain(0, "<=", value, "<=", 1)],
    )


@evidence(f"{CLAIM}/labels", kind="proved", tools=["z3"])
def test_the_two_patterns_decide_the_label():
    label_is_decided(with_negative_thresholds=True)


@false_neighbour(f"{CLAIM}/labels", tools=["z3"])
def test_negative_thresholds_need_their_own_case():
    with pytest.raises(RefutedError, match=r"^Implies.*threshold = -"):
        label_is_decided(with_negative_thresholds=False)


@evidence(f"{CLAIM}/enough-points", **PROOF)
def test_the_cited_counts_apply():
    prove(m >= D_PI, m >= D_G, given=[SETTING, m >= SHARPER])


def too_few_patterns(least):
    """By the tangent of ln at 8, the logarithm of the count is at most 7m/12."""
    x, policies, values, labels, unit, bit = reals("x policies values labels unit bit")
    offset = Fraction(11, 10)
    tangent = prove(log(x) <= x / 8 + offset, given=[x > 0])
    heart = prove(
        D_PI * (1 + policies + labels) + D_G * (1 + values) < m * bit,
        given=[
            DIMENSIONS,
            policies <= m / (8 * D_PI) + offset,
            values <= m / (8 * D_G) + offset,
            labels <= 2 * unit - 1 - offset,
            unit >= Fraction(3, 2),
            bit >= Fraction(2, 3),
            m >= 6 * (D_PI + D_G) * unit,
        ],
    )
    terms = {
        policies: log(m / D_PI),
        values: log(m / D_G),
        labels: log((K + 1) ** 2 / 2),
        unit: log(2 * E * K),
        bit: log(2),
    }
    (count,) = heart.at(terms).conclusions
    square = identity(log(2 * K**2), 2 * terms[unit] - log(2) - 2, given=[K >= 1])
    few_labels = prove(
        terms[labels] <= 2 * terms[unit] - 1 - offset,
        terms[unit] >= Fraction(3, 2),
        given=[K >= 1],
        using=[square],
    )
    prove(
        count,
        given=[SETTING, m > 0, m >= least],
        using=[heart.at(terms), few_labels, *(tangent.at({x: m / d}) for d in (D_PI, D_G))],
        examples=[{D_PI: 6, D_G: 6, K: 1, m: points} for points in (200, 50)],
    )
    identity(count.lhs, LOG_PATTERNS, given=[SETTING, m > 0])


@evidence(f"{CLAIM}/counting", **PROOF)
def test_too_few_patterns_to_shatter():
    too_few_patterns(SHARPER)


@false_neighbour(f"{CLAIM}/counting", tools=["arb"])
def test_a_third_of_the_points_is_not_enough():
    with pytest.raises(RefutedError, match=r"< m\*log\(2\) is false"):
        too_few_patterns(SHARPER / 3)


@evidence(f"{CLAIM}/as-printed", **PROOF)
def test_the_printed_bound_is_larger():
    d = D_PI + D_G
    identity(FORMULAS.product_dimension, 6 * d * log(2 * E * K * d), given=SETTING)
    identity(SHARPER, 6 * d * log(2 * E * K), given=SETTING)
    prove(FORMULAS.product_dimension > SHARPER, given=SETTING)
