"""Lemma 1 for every horizon, and the slides' form of it.

On one trajectory of π_f, let v_h = f(x_h, π_f(x_h)). After h levels the residuals sum to v_1, less
the rewards so far, less v_{h+1}. The residual is the package's own, and the numbers are any reals.
"""

from types import SimpleNamespace

import pytest
from sympy import Max

from olive_verified.functions.estimators import residuals
from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals

first, earned, value, reward, next_value = reals("first earned value reward next_value")
taken, best_other = reals("taken best_other")
STEP = SimpleNamespace(reward=reward)


def partial_sum(rewards, reached):
    return first - rewards - reached


def extends(residual, *given):
    longer = partial_sum(earned + reward, next_value)
    identity(partial_sum(earned, value) + residual, longer, given=given)


def closes(residual):
    identity(partial_sum(earned, value) + residual, first - (earned + reward))


@evidence("lemma-1/step", kind="proved", tools=["sympy"])
def test_each_level_extends_the_sum():
    identity(residuals(STEP, first, next_value), partial_sum(reward, next_value))
    extends(residuals(STEP, value, next_value))


@evidence("lemma-1/last-level", kind="proved", tools=["sympy"])
def test_the_last_level_leaves_the_prediction_less_the_return():
    identity(residuals(STEP, first, None), first - reward)  # H = 1.
    closes(residuals(STEP, value, None))


@false_neighbour("lemma-1/step", tools=["sympy", "z3"])
def test_a_discounted_residual_does_not_telescope():
    with pytest.raises(RefutedError, match=r"^Eq.*99\*next_value/100"):
        extends(residuals(STEP, value, next_value * 99 / 100))


@false_neighbour("lemma-1/last-level", tools=["sympy", "z3"])
def test_a_value_after_the_last_level_would_remain():
    with pytest.raises(RefutedError, match=r"^Eq.*next_value"):
        closes(residuals(STEP, value, next_value))


def q_residual_extends(*given):
    """`taken` is Q at the action taken, and `best_other` is its largest value at any other."""
    extends(residuals(STEP, taken, next_value), chain(value, "==", Max(taken, best_other)), *given)


@evidence("slides-telescoping/greedy", kind="proved", tools=["sympy", "z3"])
def test_a_greedy_action_makes_the_two_residuals_agree():
    q_residual_extends(taken >= best_other)
    prove(
        chain(residuals(STEP, taken, None), "==", residuals(STEP, Max(taken, best_other), None)),
        given=[taken >= best_other],
    )


@false_neighbour("slides-telescoping/greedy", tools=["sympy", "z3"])
def test_another_action_does_not():
    with pytest.raises(RefutedError, match=r"^Eq.*taken - value"):
        q_residual_extends()
