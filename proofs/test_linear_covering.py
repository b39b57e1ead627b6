"""From a cover's members to the whole linear class, on the package's own two accuracies."""

from fractions import Fraction

import pytest
from sympy import Abs

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, prove, reals
from olive_verified.schedules.elimination import cover_accuracies

from .sums import sums_keep

PART, TOOLS = "linear-covering/transfer", ["sympy", "z3"]
alpha, reward = reals("alpha reward")
RADIUS, ACCURACY = cover_accuracies(alpha)


def near(x, y, distance):
    return Abs(x - y) <= distance


def neighbours_are_estimated(accuracy):
    """The names that end in 1 are those of the cover's member."""
    error, estimate, error1, estimate1 = reals("error estimate error1 estimate1")
    moved = [near(error, error1, 2 * RADIUS), near(estimate, estimate1, 2 * RADIUS)]
    prove(near(estimate, error, alpha), given=[*moved, near(estimate1, error1, accuracy)])


@evidence(PART, kind="proved", tools=TOOLS)
def test_a_members_accuracy_reaches_its_neighbours():
    q, v, other, q1, v1, other1 = reals("q v other q1 v1 other1")
    # Each value is Q at its own best action, and at least Q at the other function's.
    greedy = [v >= other, v1 >= other1, near(v, other1, RADIUS), near(v1, other, RADIUS)]
    prove(near(v, v1, RADIUS), given=greedy)
    prove(
        near(q - reward - v, q1 - reward - v1, 2 * RADIUS),
        given=[near(q, q1, RADIUS), near(v, v1, RADIUS)],
    )
    sums_keep("<=")  # So means move no further, whether true or estimated.
    neighbours_are_estimated(ACCURACY)
    prove(chain(0, "<", RADIUS), given=[alpha > 0])


@false_neighbour(PART, tools=TOOLS)
def test_a_coarser_accuracy_is_not_enough():
    with pytest.raises(RefutedError, match="estimate"):
        neighbours_are_estimated(ACCURACY * Fraction(101, 100))
