"""Lemmas 2 and 9: a round either finds a large true error, or stops with a good policy.

Lemma 1 enters twice, as a hypothesis on the chosen function and on the best θ-valid one. The
thresholds are those that the package's schedules evaluate.
"""

from fractions import Fraction
from typing import NamedTuple

import pytest
from sympy import Abs

from olive_verified.algebra import Term
from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, prove, reals
from olive_verified.schedules import Constants
from olive_verified.schedules.robust import robust_threshold

from .obligations import EPSILON, H, symbolic_schedule
from .sums import sums_keep

widened, theta, error, estimate = reals("widened theta error estimate")
SIGNS = [H >= 1, EPSILON > 0, widened > 0, theta >= 0]
SLIGHTLY = Fraction(99, 100)
TOOLS = ["sympy", "z3"]


class Function(NamedTuple):
    prediction: Term
    estimated_prediction: Term
    policy_value: Term
    summed_errors: Term


CHOSEN = Function(*reals("V_t Vhat_t value_t errors_t"))
BEST = Function(*reals("V_best Vhat_best value_best errors_best"))


class Setting(NamedTuple):
    epsilon: Term
    threshold: Term
    theta: Term


STOP = symbolic_schedule(Constants()).stop_threshold
SETTINGS = {
    "lemma-2": Setting(EPSILON, STOP, 0),
    "lemma-9": Setting(widened, robust_threshold(STOP, EPSILON, widened), theta),
}


def for_both(mark):
    cases = [pytest.param(one, marks=mark(name), id=name) for name, one in SETTINGS.items()]
    return pytest.mark.parametrize("setting", cases)


def explores(setting, least):
    accurate = chain(Abs(estimate - error), "<=", setting.epsilon / (8 * H))
    prove(error >= least, given=[SIGNS, accurate, estimate >= setting.threshold / H])


def terminates(setting, loss, *, optimistic=True):
    """Here `estimate` is the sum over the levels of the chosen function's estimated errors."""
    given = [SIGNS, estimate <= setting.threshold]
    for f in (CHOSEN, BEST):
        given += chain(f.prediction - f.policy_value, "==", f.summed_errors)
        given += chain(Abs(f.estimated_prediction - f.prediction), "<=", setting.epsilon / 8)
    given += chain(CHOSEN.summed_errors - estimate, "<=", H * (setting.epsilon / (8 * H)))
    given += chain(BEST.summed_errors, ">=", -H * setting.theta)
    if optimistic:
        given.append(CHOSEN.estimated_prediction >= BEST.estimated_prediction)
    prove(CHOSEN.policy_value >= BEST.policy_value - loss, given=given)


@for_both(lambda name: evidence(f"{name}/explore", kind="proved", tools=TOOLS))
def test_a_round_that_goes_on_has_a_large_true_error(setting):
    sums_keep("<")  # So a sum above the threshold has a term of at least its H-th part.
    explores(setting, setting.epsilon / (2 * H))


@for_both(lambda name: evidence(f"{name}/terminate", kind="proved", tools=TOOLS))
def test_a_round_that_stops_has_a_good_policy(setting):
    sums_keep("<=")  # The H deviations of the chosen function's errors.
    sums_keep(">=")  # The H errors of the best function.
    terminates(setting, setting.epsilon + H * setting.theta)


@for_both(lambda name: false_neighbour(name, tools=TOOLS))
def test_neither_bound_can_be_improved_and_optimism_is_needed(setting):
    with pytest.raises(RefutedError, match=r"^error >="):
        explores(setting, setting.epsilon / (2 * H) / SLIGHTLY)
    with pytest.raises(RefutedError, match=r"^value_t >="):
        terminates(setting, SLIGHTLY * setting.epsilon + H * setting.theta)
    with pytest.raises(RefutedError, match=r"^value_t >="):
        terminates(setting, setting.epsilon + H * setting.theta, optimistic=False)


@false_neighbour("lemma-9/terminate", tools=TOOLS)
def test_theta_is_paid_at_every_level():
    with pytest.raises(RefutedError, match=r"^value_t >="):
        terminates(SETTINGS["lemma-9"], widened + (H - 1) * theta)
