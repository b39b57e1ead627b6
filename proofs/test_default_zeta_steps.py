"""The default ζ, and two steps of the argument for it, by John's condition on the vectors ±ν."""

from fractions import Fraction

import pytest
from sympy import sqrt

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import SYMBOLS, RefutedError, chain, identity, prove, reals
from olive_verified.schedules.formulas import default_zeta

from .matrix_algebra import form, matrix
from .tails import BOUNDED, RESIDUAL

CLAIM = "default-zeta"
NU, XI = matrix("nu", "r"), matrix("xi", "r")
total, weights, weight, error = reals("total weights weight error")
nu_norm, xi_norm, rank, M = reals("nu_norm xi_norm rank M")
DEFAULT = default_zeta(M, SYMBOLS)


def mean_square_is_within(bound):
    """By induction on the contact points, whose weights sum to 1 in the end."""
    prove(
        total + weight * error**2 <= bound * (weights + weight),
        given=[total <= bound * weights, weight >= 0, chain(-2, "<=", error, "<=", 1)],
    )


def product_is_within(bound):
    lengths = [chain(0, "<=", nu_norm, "<=", 1), xi_norm >= 0, xi_norm**2 <= 4 * rank]
    prove(nu_norm * xi_norm <= bound, given=[lengths, chain(0, "<=", rank, "<=", M)])


@evidence(f"{CLAIM}/formula", kind="proved", tools=["sympy"])
def test_the_default_is_twice_the_root_of_the_rank():
    identity(DEFAULT, 2 * sqrt(M), given=[M >= 1])


@evidence(f"{CLAIM}/contact", kind="proved", tools=["exact", "z3"])
def test_each_contact_point_adds_a_weighted_squared_error():
    earlier, share = matrix("S", "r", "r", symmetric=True), matrix("c", "1", symmetric=True)
    added = form(share, NU.T @ XI)
    assert form(earlier + NU @ share @ NU.T, XI) == form(earlier, XI) + added
    prove(chain(-2, "<=", RESIDUAL, "<=", 1), given=BOUNDED)
    mean_square_is_within(4)


@evidence(f"{CLAIM}/product", kind="proved", tools=["z3"])
def test_the_norms_multiply_to_the_default():
    product_is_within(DEFAULT)


@false_neighbour(f"{CLAIM}/contact", f"{CLAIM}/product", tools=["z3"])
def test_a_smaller_bound_is_rejected():
    with pytest.raises(RefutedError, match=r"^error\*\*2\*weight.* <="):
        mean_square_is_within(Fraction(399, 100))
    with pytest.raises(RefutedError, match=r"^nu_norm\*xi_norm <="):
        product_is_within(Fraction(199, 200) * DEFAULT)
