"""Lemmas 15 and 16: Corollary 2 at the right accuracy, dimension and failure probability."""

from fractions import Fraction

import pytest
from sympy import Abs

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, identity, prove, reals

from .change_of_measure import SUMMAND, matches
from .infinite_classes import D_G, DIMENSIONS, FORMULAS, POINTS, uniform_size
from .obligations import DELTA, EPSILON, K
from .tails import next_value, reward, value

PROOF = {"kind": "proved", "tools": ["sympy", "z3"]}
(phi,) = reals("phi")
SETTING = [DIMENSIONS, K >= 1, EPSILON > 0, phi > 0, DELTA > 0]
EXAMPLES = [point | {phi: Fraction(1, 10)} for point in POINTS]


def equation_33_gives(accuracy):
    episodes = FORMULAS.value_episodes(EPSILON, 1 / DELTA)
    identity(episodes, uniform_size(accuracy, D_G, DELTA), given=SETTING, examples=EXAMPLES)


@evidence("lemma-15", **PROOF)
def test_equation_33_is_corollary_2s_size():
    equation_33_gives(EPSILON / 8)


@false_neighbour("lemma-15", tools=["sympy", "arb"])
def test_it_gives_no_finer_accuracy():
    with pytest.raises(RefutedError, match=r"^Eq.*144\*E/epsilon"):
        equation_33_gives(EPSILON / 9)


def equation_34_gives(accuracy, share):
    dimension = FORMULAS.product_dimension
    episodes = FORMULAS.elimination_episodes(phi, 3 / DELTA, leading=dimension)
    identity(episodes, uniform_size(accuracy, dimension, share), given=SETTING, examples=EXAMPLES)


@evidence("lemma-16/size", **PROOF)
def test_equation_34_is_corollary_2s_size():
    equation_34_gives(phi / (3 * K), DELTA / 3)


def three_averages_within(accuracy):
    """The summand is linear in three products, so the estimate's deviation is in theirs."""

    def combined(first, second, third):
        return K * (first - second - third)

    identity(SUMMAND, combined(matches * value, matches * reward, matches * next_value))
    deviations = reals("of_value of_reward of_next_value")
    close = [Abs(deviation) <= accuracy for deviation in deviations]
    prove(Abs(combined(*deviations)) <= phi, given=[K >= 1, phi > 0, close])


@evidence("lemma-16/three-terms", **PROOF)
def test_three_accurate_averages_make_an_accurate_estimate():
    three_averages_within(phi / (3 * K))


@false_neighbour("lemma-16", tools=["sympy", "z3", "arb"])
def test_no_term_has_accuracy_or_probability_to_spare():
    with pytest.raises(RefutedError, match=r"^Abs.* <= phi is false"):
        three_averages_within(phi / (Fraction(29, 10) * K))
    with pytest.raises(RefutedError, match=r"^Eq.*log\(4/delta\)"):
        equation_34_gives(phi / (3 * K), DELTA / 4)
