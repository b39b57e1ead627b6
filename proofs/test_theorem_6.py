"""Theorem 6: Todd's ellipsoid holds the cut ball, and meets John's condition for being smallest.

The ball, the slab and the ellipsoid all depend on a point only through its first coordinate
(`along`) and the squared length of the others (`rest`), so d may be any real number from 2 up.
"""

from fractions import Fraction

import pytest
from sympy import Matrix, diag, sqrt, zeros

from olive_verified import todd
from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals

d, beta, along, rest = reals("d beta along rest")

RANGE = [chain(2, "<=", d), chain(0, "<", beta), chain(d * beta**2, "<=", 1)]
IN_CUT_BALL = [chain(0, "<=", rest, "<=", 1 - along**2), chain(-beta, "<=", along, "<=", beta)]

# G = ρ(I - σe₁e₁ᵀ) is diagonal, with these entries.
OTHER = todd.rho(d, beta)
FIRST = OTHER * (1 - todd.sigma(d, beta))


def contains(first, other, given=RANGE):
    prove(chain(0, "<", first), chain(0, "<", other), given=given)
    prove(chain(along**2 / first + rest / other, "<=", 1), given=[given, IN_CUT_BALL])


def meets_johns_condition(first, other):
    """For the points ±βe₁ ± √(1 - β²)eⱼ, j = 2…d, with equal weights."""
    across = 1 - beta**2
    prove(chain(0, "<", across), chain(beta**2 + across, "<=", 1), given=RANGE)
    identity(beta**2 / first + across / other, 1, given=RANGE)
    # The four points of each plane (e₁, eⱼ). Each of the d - 1 planes has an equal share.
    points = [Matrix([a * beta, b * sqrt(across)]) for a in (1, -1) for b in (1, -1)]
    plane = sum((point * point.T for point in points), zeros(2)) / (4 * (d - 1))
    identity(d * plane, diag(first / (d - 1), other), given=RANGE)


@evidence("theorem-6/containment", kind="proved", tools=["sympy", "z3"])
def test_the_ellipsoid_holds_the_cut_ball():
    contains(FIRST, OTHER)


@evidence("theorem-6/john-condition", kind="proved", tools=["sympy", "z3"])
def test_the_contact_points_meet_johns_condition():
    meets_johns_condition(FIRST, OTHER)


@evidence("theorem-6/one-dimension", kind="proved", tools=["z3"])
def test_in_one_dimension_the_cut_ball_is_the_slab():
    prove(
        chain(along**2, "<=", 1),
        given=[chain(0, "<", beta, "<=", 1), chain(-beta, "<=", along, "<=", beta)],
    )


@false_neighbour("theorem-6/containment", tools=["sympy", "z3"])
def test_a_smaller_ellipsoid_or_a_wider_slab_is_refuted():
    with pytest.raises(RefutedError, match=r"^1000\*along.* <= 1 is false"):
        contains(FIRST * 999 / 1000, OTHER)
    with pytest.raises(RefutedError, match=r"^along.* <= 1 is false"):
        contains(FIRST, OTHER, given=[RANGE[:2], chain(d * beta**2, "<=", Fraction(101, 100))])


@false_neighbour("theorem-6/john-condition", tools=["sympy", "z3"])
def test_the_ball_itself_encloses_and_touches_but_is_not_smallest():
    contains(1, 1)
    with pytest.raises(RefutedError, match=r"^Eq.*, 1/\(d - 1\)\) is false"):
        meets_johns_condition(1, 1)


@witness("theorem-6/one-dimension", tools=["exact"])
def test_rho_is_undefined_in_one_dimension():
    with pytest.raises(ZeroDivisionError):
        todd.rho(1, Fraction(1, 2))
