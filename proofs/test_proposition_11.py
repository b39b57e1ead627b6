"""Propositions 6 and 11 in every dimension: the factors, their norms, and the optimal pair."""

import pytest

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals
from olive_verified.models.lqr import formulas
from olive_verified.models.lqr.formulas import Quadratic, Radii

from .lqr_symbols import NOTHING, SIGMA, SYSTEM, A, B, P, at, cost_to_go, noise, x
from .matrix_algebra import form, matrix, scalar

# The class does not ask for symmetric curvatures.
NOW, LATER = (Quadratic(matrix(name, "d", "d"), scalar(f"{name}_O")) for name in ("now", "later"))
MOMENT = matrix("moment", "d", "d", symmetric=True)

d, theta, b1, b2, b3, size, power = reals("d theta B1 B2 B3 size power")
RADII = Radii(b1, b2, b3)
NORMS = {"A": theta, "B": theta, "Q": theta, "Sigma": theta, "P": b1, "now": b2, "later": b2}
GIVEN = [d >= 1, theta >= 1, b1 >= 0, b2 >= 0, b3 >= 0]


def average_error(later):
    """By the definition, under a roll-in of which only E[xxᵀ] is known."""
    return (at(NOW, x) - cost_to_go(P @ x, later)).expected(x, MOMENT, centred=False)


def inner_product(xi):
    """⟨(vec M, 1), (vec R, o)⟩ = tr(MᵀR) + o."""
    return (MOMENT.T @ xi.curvature).trace() + xi.offset


@evidence("proposition-11/inner-products", kind="proved", tools=["exact"])
def test_the_error_is_an_inner_product():
    for later in (LATER, NOTHING):
        assert average_error(later) == inner_product(formulas.residual(SYSTEM, P, NOW, later))


@evidence("proposition-11/moments", kind="proved", tools=["exact"])
def test_the_second_moment_follows_its_recursion():
    # Two matrices are equal if their inner products with an arbitrary one are.
    probe = matrix("probe", "d", "d")
    seen = form(probe, A @ x + B @ P @ x + noise).expected(noise, SIGMA, centred=True)
    moment = formulas.next_moment(SYSTEM, P, MOMENT)
    assert seen.expected(x, MOMENT, centred=False) == (probe @ moment).trace()


@false_neighbour("proposition-11/inner-products", tools=["exact"])
def test_this_levels_curvature_does_not_meet_the_noise():
    xi = formulas.residual(SYSTEM, P, NOW, LATER)
    printed = NOW.offset - LATER.offset - (NOW.curvature @ SIGMA).trace()
    assert average_error(LATER) != inner_product(xi._replace(offset=printed))


def xi_is_within(bound):
    xi, product = formulas.residual(SYSTEM, P, NOW, LATER), LATER.curvature @ SIGMA
    assert xi.offset == NOW.offset - LATER.offset - product.trace()
    offset = b3 + b3 + d * product.norm_bound(**NORMS)
    derived = d * xi.curvature.norm_bound(**NORMS) ** 2 + offset**2
    prove(
        chain(derived, "<=", bound), given=GIVEN, examples=[{d: 1, theta: 1, b1: 2, b2: 1, b3: 0}]
    )


@evidence("proposition-11/xi-norm", kind="proved", tools=["exact", "z3"])
def test_the_norm_of_xi():
    xi_is_within(formulas.xi_norm_squared(d, theta, RADII))


@false_neighbour("proposition-11/xi-norm", tools=["exact", "z3"])
def test_mending_the_sign_alone_is_not_enough():
    unsquared = b2 + theta + b1**2 + (theta + theta * b1) ** 2 * b2
    with pytest.raises(RefutedError, match=r"^d\*\(B1.* <="):
        xi_is_within(d * unsquared + 4 * b3**2 + (d * theta * b2) ** 2)


@evidence("proposition-11/nu-norm", kind="proved", tools=["exact", "sympy"])
def test_the_norm_of_nu():
    derived = formulas.next_moment(SYSTEM, P, MOMENT).norm_bound(**NORMS, moment=size)
    identity(derived, formulas.next_moment_norm(theta, RADII, size))
    identity(formulas.nu_norm_squared(d, size), d * size**2 + 1)
    # So from Θ on, the bounds are Θ times the sums 1, 1 + r, 1 + r(1 + r), ...
    ratio = (theta + theta * b1) ** 2
    identity(formulas.next_moment_norm(theta, RADII, theta * size), theta * (1 + ratio * size))


def radii_hold_the_optimum(share):
    """Corollary 1 with `steps` = H - h and `power` = g^steps ≤ g^H = `full`, as g ≥ 1."""
    steps, horizon, full, gain, later = reals("steps H full gain later")
    given = [d >= 1, theta >= 1, chain(0, "<=", steps, "<=", horizon)]
    given += [chain(1, "<=", power, "<=", full), chain(0, "<=", later, "<=", power * theta)]
    prove(
        later <= full * theta,
        steps * power * d * theta**2 <= full * d * horizon * theta**2,
        given=given,
    )
    known = gain**2 <= theta**2 * later / 4
    prove(gain**2 <= theta**2 * (full * theta) / share**2, given=[given, known])


@evidence("proposition-11/realizable", kind="proved", tools=["z3"])
def test_the_classes_hold_the_optimal_pair():
    radii_hold_the_optimum(share=2)


@false_neighbour("proposition-11/realizable", tools=["z3"])
def test_a_smaller_radius_for_the_gains_does_not_follow():
    with pytest.raises(RefutedError, match=r"^gain\*\*2 <="):
        radii_hold_the_optimum(share=3)


@evidence(
    "proposition-6", "table-1/linear-quadratic", kind="proved", tools=["exact", "sympy", "z3"]
)
def test_only_the_symmetric_part_of_xi_counts():
    moment = formulas.next_moment(SYSTEM, P, MOMENT)
    assert moment == moment.T
    xi = formulas.residual(SYSTEM, P, NOW, LATER)
    assert 2 * average_error(LATER) == inner_product(
        Quadratic(xi.curvature + xi.curvature.T, 2 * xi.offset)
    )
    prove(d * (d + 1) / 2 + 1 <= d**2 + 1, given=[d >= 1])


@false_neighbour("proposition-6", tools=["exact"])
def test_the_last_coordinate_cannot_be_dropped():
    xi = formulas.residual(SYSTEM, P, NOW, LATER)
    assert average_error(LATER) != inner_product(xi._replace(offset=NOTHING.offset))
