"""Lemmas 5 and 13: Hoeffding's inequality for each level's residual, and a union over levels."""

import pytest

from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.ledger.proving import SYMBOLS, RefutedError, chain, identity, prove, reals
from olive_verified.schedules.deviations import evaluation_deviation, evaluation_episodes

from .tails import BOUNDED, RESIDUAL, hoeffding_spends_delta

n, H, confidence, accuracy, epsilon = reals("n H confidence accuracy epsilon")
LOWEST, HIGHEST = -2, 1


def suffices(episodes):
    given = [confidence > 0, accuracy > 0, n >= episodes]
    prove(evaluation_deviation(n, confidence, SYMBOLS) <= accuracy, given=given)


@evidence("lemma-5/range", "lemma-13", kind="proved", tools=["z3"])
def test_the_range_of_a_residual():
    prove(chain(LOWEST, "<=", RESIDUAL, "<=", HIGHEST), given=BOUNDED)


@evidence("lemma-5/tail", "lemma-13", kind="proved", tools=["sympy", "z3"])
def test_the_tails_sum_to_delta():
    hoeffding_spends_delta(evaluation_deviation, width=HIGHEST - LOWEST)


@evidence("lemma-5/size", "lemma-13", kind="proved", tools=["sympy", "z3"])
def test_the_sample_size_gives_the_accuracy():
    suffices(evaluation_episodes(accuracy, confidence))
    printed = 288 * H**2 / epsilon**2 * confidence
    needed = evaluation_episodes(epsilon / (8 * H), confidence)
    identity(needed, printed, given=[epsilon > 0, H >= 1])


@false_neighbour("lemma-5", "lemma-13", tools=["z3"])
def test_a_wider_range_or_fewer_episodes_is_rejected():
    with pytest.raises(RefutedError, match=">= confidence is false"):
        hoeffding_spends_delta(evaluation_deviation, width=4)
    with pytest.raises(RefutedError, match="<= accuracy is false"):
        suffices(evaluation_episodes(accuracy, confidence) * 287 / 288)


@witness("lemma-13/range", tools=["z3"])
def test_the_printed_range_is_too_high():
    with pytest.raises(RefutedError, match=r"^-1 <="):
        prove(chain(-1, "<=", RESIDUAL, "<=", 2), given=BOUNDED)
