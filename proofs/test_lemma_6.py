"""Lemmas 6 and 14: Bernstein's inequality for each weighted residual, and a union over them."""

import pytest

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import SYMBOLS, RefutedError, chain, identity, prove, reals
from olive_verified.schedules.deviations import elimination_deviation, elimination_episodes

from .change_of_measure import INDICATOR, SUMMAND, K, matches, moment_is, own
from .tails import BOUNDED, RESIDUAL, confidence, n, spends_delta

phi, mean = reals("phi mean")
VARIANCE, REACH = 4 * K, 3 * K


def bernstein_spends_delta(variance):
    t = elimination_deviation(n, K, confidence, SYMBOLS)
    spends_delta(n * t**2 / (2 * variance + 2 * REACH * t / 3), K >= 1)


def suffices(largest_phi):
    given = [K >= 1, confidence > 0, chain(0, "<", phi, "<=", largest_phi)]
    enough = n >= elimination_episodes(phi, K, confidence)
    prove(elimination_deviation(n, K, confidence, SYMBOLS) <= phi, given=[given, enough])


@evidence("lemma-6/unbiased", "lemma-14", "lemma-16/unbiased", kind="proved", tools=["sympy", "z3"])
def test_the_weight_undoes_the_uniform_action():
    moment_is(1, own)


@evidence("lemma-6/variance", "lemma-14", kind="proved", tools=["z3"])
def test_the_second_moment():
    prove(RESIDUAL**2 <= 4, given=BOUNDED)
    prove(moment_is(2, K * own) <= VARIANCE, given=[K >= 1, own <= 4])


@evidence("lemma-6/range", "lemma-14", kind="proved", tools=["z3"])
def test_the_reach_of_a_summand():
    prove(chain(-2, "<=", RESIDUAL, "<=", 1), given=BOUNDED)
    given = [K >= 1, BOUNDED, INDICATOR, chain(-2, "<=", mean, "<=", 1)]
    prove(chain(-REACH, "<=", SUMMAND - mean, "<=", REACH), given=given)


@evidence("lemma-6/tail", "lemma-14", kind="proved", tools=["sympy", "z3"])
def test_the_tails_sum_to_at_most_delta():
    bernstein_spends_delta(VARIANCE)


@evidence("lemma-6/size", "lemma-14", kind="proved", tools=["sympy", "z3"])
def test_the_sample_size_gives_the_accuracy():
    suffices(largest_phi=4)
    printed = 32 * K / phi**2 * confidence
    identity(elimination_episodes(phi, K, confidence), printed, given=[phi > 0])


@false_neighbour("lemma-6", "lemma-14", tools=["z3"])
def test_no_weight_a_larger_variance_or_a_large_phi_is_rejected():
    with pytest.raises(RefutedError, match=r"^Eq\(total"):
        moment_is(1, own, weight=matches)
    with pytest.raises(RefutedError, match=">= confidence is false"):
        bernstein_spends_delta(5 * K)
    with pytest.raises(RefutedError, match="<= phi is false"):
        suffices(largest_phi=9)
