"""OLIVER's ε′, threshold and loss fit Lemmas 9 and 10, for all sizes and all θ, η ≥ 0.

The package rounds √M up in these formulas, so `root` is any number from √M upwards.
"""

from fractions import Fraction

import pytest
from sympy import sqrt

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals
from olive_verified.schedules import Constants
from olive_verified.schedules.robust import robust_epsilon, robust_loss, robust_threshold

from .obligations import EPSILON, H, M, symbolic_schedule

root, theta, eta = reals("root theta eta")
GIVEN = [H >= 1, M >= 1, EPSILON > 0, theta >= 0, eta >= 0, root >= sqrt(M)]
SCHEDULE = symbolic_schedule(Constants())
WIDENED = robust_epsilon(EPSILON, H, root, theta, eta)
LOSS = robust_loss(EPSILON, H, root, theta, eta)
SLIGHTLY = Fraction(99, 100)
TOOLS = ["sympy", "z3"]


def meets_lemma_10(widened):
    premise = 3 * sqrt(M) * (2 * SCHEDULE.phi + theta + eta) + eta
    prove(chain(widened / (2 * H), ">=", premise), given=GIVEN)


def covers_lemma_9(loss):
    prove(chain(WIDENED + H * theta, "<=", loss), given=GIVEN)


@evidence("theorem-4/constants", kind="proved", tools=TOOLS)
def test_the_formulas_are_the_papers():
    identity(WIDENED, EPSILON + 6 * H * root * (theta + eta) + 2 * H * eta)
    identity(LOSS, EPSILON + 8 * H * root * (theta + eta))
    threshold = robust_threshold(SCHEDULE.stop_threshold, EPSILON, WIDENED)
    identity(threshold, 5 * WIDENED / 8, given=GIVEN)


@evidence("theorem-4/constants", kind="proved", tools=TOOLS)
def test_they_join_lemma_9_to_lemma_10():
    prove(WIDENED >= EPSILON, given=GIVEN)  # So Theorem 1's accuracies are enough for Lemma 9.
    meets_lemma_10(WIDENED)
    covers_lemma_9(LOSS)


@false_neighbour("theorem-4/constants", tools=TOOLS)
@pytest.mark.parametrize("smaller", [EPSILON, theta, eta], ids=str)
def test_a_smaller_widening_misses_the_premise(smaller):
    with pytest.raises(RefutedError, match=r">= 3\*sqrt\(M\)"):
        meets_lemma_10(WIDENED.subs(smaller, SLIGHTLY * smaller))


@false_neighbour("theorem-4/constants", tools=TOOLS)
def test_the_factor_eight_is_the_least_that_follows():
    with pytest.raises(RefutedError, match=r"<= 198\*H"):
        covers_lemma_9(EPSILON + SLIGHTLY * (LOSS - EPSILON))
