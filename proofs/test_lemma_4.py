"""Lemmas 4 and 12: Hoeffding's inequality for each predicted value, and a union over the class."""

import pytest

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import SYMBOLS, RefutedError, identity, prove, reals
from olive_verified.schedules.deviations import value_deviation, value_episodes

from .tails import hoeffding_spends_delta

n, confidence, accuracy, epsilon = reals("n confidence accuracy epsilon")


def suffices(episodes):
    given = [confidence > 0, accuracy > 0, n >= episodes]
    prove(value_deviation(n, confidence, SYMBOLS) <= accuracy, given=given)


@evidence("lemma-4/tail", "lemma-12", kind="proved", tools=["sympy", "z3"])
def test_the_tails_sum_to_delta():
    hoeffding_spends_delta(value_deviation, width=1)


@evidence("lemma-4/size", "lemma-12", kind="proved", tools=["sympy", "z3"])
def test_the_sample_size_gives_the_accuracy():
    suffices(value_episodes(accuracy, confidence))
    printed = 32 / epsilon**2 * confidence
    identity(value_episodes(epsilon / 8, confidence), printed, given=[epsilon > 0])


@false_neighbour("lemma-4", "lemma-12", tools=["z3", "arb"])
def test_a_wider_range_or_fewer_episodes_is_rejected():
    with pytest.raises(RefutedError, match=">= confidence is false"):
        hoeffding_spends_delta(value_deviation, width=2)
    with pytest.raises(RefutedError, match="<= accuracy is false"):
        suffices(value_episodes(accuracy, confidence) * 31 / 32)
