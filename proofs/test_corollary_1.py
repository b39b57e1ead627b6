"""Corollary 1 in every dimension. The printed proof's bound on the gain is false, so this is
another: the optimal gain does no worse than the gain 0.
"""

import pytest
from sympy import Rational

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, prove, reals
from olive_verified.models.lqr.formulas import backup, gain_equation

from .lqr_symbols import LATER, SYSTEM, A, B, P, x
from .matrix_algebra import form, identity_matrix, zero

d, theta, kappa, later, power, steps, gain = reals("d theta kappa later power steps gain")
IDENTITY = identity_matrix("K")
LEFT, RIGHT = gain_equation(SYSTEM, LATER, IDENTITY)
UNSOLVED = form(P.T @ (LEFT @ P - RIGHT), x)
"""0 for the optimal gain."""
IDLE = backup(SYSTEM, zero("K", "d"), LATER).curvature
# κ ≤ λ_min(BᵀB) ≤ ‖B‖² ≤ Θ². `power` stands for (6Θ⁶/κ²)^steps, with `steps` = H - h - 1.
GIVEN = [chain(1, "<=", theta), chain(0, "<", kappa, "<=", theta**2), chain(1, "<=", power)]
GROWTH = 6 * theta**6 / kappa**2


def gain_is_bounded(factor):
    """4‖Px‖² is at most (Ax)ᵀΛ(Ax), as the two differ by a form in Λ."""
    square = form(LATER.curvature, (A + 2 * B @ P) @ x)
    uncontrolled = A.T @ LATER.curvature @ A
    assert 4 * form(IDENTITY, P @ x) + square == form(uncontrolled, x) + 4 * UNSOLVED
    known = 4 * gain**2 <= uncontrolled.norm_bound(A=theta, later=later)
    prove(gain**2 <= (factor * theta) ** 2 * later, given=[known, later >= 0])


def curvature_is_bounded(growth):
    """Λ_h is at most what the gain 0 gives, as the two differ by a form in I + BᵀΛB."""
    best = backup(SYSTEM, P, LATER).curvature
    assert form(best, x) + form(LEFT, P @ x) == form(IDLE, x) + 2 * UNSOLVED
    norm = IDLE.norm_bound(Q=theta, A=theta, later=power * theta)
    prove(chain(norm, "<=", growth * power * theta), chain(1, "<=", growth), given=GIVEN)


def offset_is_bounded(count):
    """O_h = tr(ΛΣ) + O_{h+1}, where 0 ≤ tr(ΛΣ) ≤ d‖Λ‖‖Σ‖."""
    product = LATER.curvature @ SYSTEM.noise
    assert backup(SYSTEM, P, LATER).offset == product.trace() + LATER.offset
    offset = d * product.norm_bound(later=power * theta, Sigma=theta) + steps * power * d * theta**2
    bound = count * GROWTH * power * d * theta**2
    prove(offset <= bound, given=[GIVEN, d >= 1, steps >= 0])


@evidence("corollary-1/gain", kind="proved", tools=["exact", "z3"])
def test_the_gain_is_bounded_by_the_next_curvature():
    gain_is_bounded(Rational(1, 2))


@evidence("corollary-1/curvature", kind="proved", tools=["exact", "z3"])
def test_the_curvature_grows_by_the_printed_factor_at_most():
    curvature_is_bounded(GROWTH)


@evidence("corollary-1/sharper", kind="proved", tools=["exact", "z3"])
def test_it_grows_by_twice_theta_squared_at_most():
    curvature_is_bounded(2 * theta**2)
    prove(3 * 2 * theta**2 <= GROWTH, given=GIVEN)


@evidence("corollary-1/offset", kind="proved", tools=["exact", "z3"])
def test_the_offset_is_bounded():
    offset_is_bounded(steps + 1)


@false_neighbour("corollary-1/gain", "corollary-1/curvature", "corollary-1/offset", tools=["z3"])
def test_smaller_bounds_are_rejected():
    with pytest.raises(RefutedError, match=r"^gain\*\*2 <="):
        gain_is_bounded(Rational(49, 100))
    with pytest.raises(RefutedError, match=r"^power\*theta\*\*3 \+ theta <="):
        curvature_is_bounded(GROWTH / 4)
    with pytest.raises(RefutedError, match=r"^d\*power\*steps.* <="):
        offset_is_bounded(steps)
