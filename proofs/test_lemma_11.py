"""Lemma 11, in coordinates where B is the unit ball and p is αe₁. The bound is tight at α = κ."""

from fractions import Fraction

import pytest
from flint import arb

from olive_verified import todd
from olive_verified.algebra import BALLS
from olive_verified.geometry import mvee_of_points, mvee_of_slab
from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.ledger.proving import SYMBOLS, RefutedError, chain, increasing, prove, reals

d, alpha, kappa, gamma, beta, along, rest = reals("d alpha kappa gamma beta along rest")
narrow, wide = reals("narrow wide")


def reduces_to_todds_cut(centre):
    """With B centred at centre·e₁, and v = (along, …) its point with |p·v| ≥ κ."""
    given = [
        chain(1, "<=", d),
        chain(0, "<", alpha),
        chain(0, "<", gamma),
        chain(0, "<", kappa),
        chain(d * gamma**2, "<=", kappa**2),
        chain(0, "<=", rest, "<=", 1 - (along - centre) ** 2),
        chain(kappa**2, "<=", (alpha * along) ** 2),
    ]
    prove(
        chain(0, "<", gamma / alpha, "<=", gamma / kappa),
        chain(d * (gamma / kappa) ** 2, "<=", 1),
        given=given,
    )


def ratio_rises(dim, given):
    ratio = todd.log_volume_ratio(dim, beta, SYMBOLS)
    increasing(ratio, beta, narrow, wide, given=[given, chain(0, "<", narrow, "<=", wide)])


@evidence("lemma-11/reduction", kind="proved", tools=["z3"])
def test_the_slab_is_no_wider_than_gamma_over_kappa():
    reduces_to_todds_cut(centre=0)


@evidence("lemma-11/monotone", kind="proved", tools=["sympy", "z3"])
def test_the_ratio_rises_with_the_width():
    ratio_rises(d, [chain(2, "<=", d), chain(d * wide**2, "<=", 1)])
    ratio_rises(1, chain(wide, "<=", 1))


@false_neighbour("lemma-11/reduction", tools=["z3"])
def test_the_reduction_fails_off_centre():
    with pytest.raises(RefutedError, match=r"^gamma/alpha <= gamma/kappa"):
        reduces_to_todds_cut(centre=SYMBOLS.number(Fraction(1, 100)))


@false_neighbour("lemma-11/monotone", tools=["sympy", "z3"])
def test_the_formula_falls_again_for_wider_slabs():
    with pytest.raises(RefutedError, match=r"^0 <= .*1/beta is false"):
        ratio_rises(d, [chain(2, "<=", d), chain(d * wide**2, "<=", Fraction(101, 100))])


@witness("lemma-11/off-centre", tools=["cvxpy", "arb", "exact"])
def test_an_off_centre_disc_breaks_the_printed_bound():
    centre, reach = Fraction(1, 4), Fraction(5, 4)  # v = (5/4, 0) is on the disc.
    half_width, half_height = Fraction("0.29462"), Fraction("0.83868")
    assert 18 * half_width**2 <= reach**2  # Within the slab of γ = κ/(3√2).
    corners = [(x, y) for x in (half_width, -half_width) for y in (half_height, -half_height)]
    assert all((x - centre) ** 2 + y**2 <= 1 for x, y in corners)
    # The rectangle is symmetric, so no ellipsoid around it beats the best centred one.
    at_least = mvee_of_points(corners).ratio_lower
    printed = todd.log_volume_ratio(arb(2), 1 / (3 * arb(2).sqrt()), BALLS).exp()
    assert printed < arb("0.459") < arb("0.494") < at_least


@witness("lemma-11/mixed-widths", tools=["cvxpy", "arb", "exact"])
def test_the_proofs_mixed_formula_is_not_the_ratio():
    over_alpha, over_kappa = Fraction(1, 4), Fraction(1, 2)
    mixed = 2 * BALLS.number(over_alpha) * BALLS.number(1 - over_kappa**2).sqrt()  # At d = 2.
    assert mixed < arb("0.434") < arb("0.484") < mvee_of_slab(2, over_alpha).ratio_lower
