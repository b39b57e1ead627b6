"""The scalar steps of Lemma 10's proof, and Lemma 3 as its case θ = η = 0.

The induction over rounds that joins them is followed on runs, in `test_volumetric_argument.py`.
"""

from fractions import Fraction

import pytest
from sympy import Abs, log, sqrt

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import SYMBOLS, RefutedError, chain, identity, prove, reals

M, phi, theta, eta, zeta = reals("M phi theta eta zeta")
error, estimate, product = reals("error estimate product")  # E, Ê and ⟨ν, ξ⟩.
Psi, Phi, length, count, shrunk = reals("Psi Phi length count shrunk")

SIGNS = [chain(1, "<=", M), chain(0, "<", phi), chain(0, "<=", theta), chain(0, "<=", eta)]
ACCURATE = chain(-phi, "<=", estimate - error, "<=", phi)
FACTORED = chain(-eta, "<=", product - error, "<=", eta)

THRESHOLD = phi + theta
WIDTH = 2 * phi + theta + eta
PREMISE = 3 * sqrt(M) * WIDTH + eta
SLIGHTLY = SYMBOLS.number(Fraction(99, 100))


def keeps(tolerance, threshold):
    given = [SIGNS, ACCURATE, chain(Abs(error), "<=", tolerance)]
    prove(chain(Abs(estimate), "<=", threshold), given=given)


def survivors_are_within(width):
    given = [SIGNS, ACCURATE, FACTORED, chain(Abs(estimate), "<=", THRESHOLD)]
    prove(chain(Abs(product), "<=", width), given=given)


def chosen_is_far_outside(premise):
    given = [SIGNS, FACTORED, chain(premise, "<=", Abs(error))]
    prove(chain(3 * sqrt(M) * WIDTH, "<=", Abs(product)), given=given)


def floor_fits(*, after_a_cut):
    """A point of this `length` is in the first ball, and by Cauchy-Schwarz in every slab."""
    given = [
        SIGNS,
        chain(0, "<", Psi),
        chain(0, "<", Phi),
        chain(0, "<=", length * Psi, "<=", 2 * phi),
    ]
    if after_a_cut:
        given.append(chain(3 * sqrt(M) * WIDTH, "<=", Psi * Phi))
    prove(chain(length, "<=", Phi), chain(Psi * length, "<=", WIDTH), given=given)


def count_is_bounded(factor):
    """`shrunk` is ln(vol B_T / vol B_0), and `product` is ΨΦ."""
    given = [chain(1, "<=", M), chain(0, "<", phi), chain(0, "<", product, "<=", zeta)]
    floor = M * log(2 * phi / product)
    step = log(SYMBOLS.number(Fraction(3, 5)))
    gain = log(SYMBOLS.number(factor))
    laws = [
        identity(floor, -M * log(product / (2 * phi)), given=given),
        identity(step, -log(SYMBOLS.number(Fraction(5, 3)))),
    ]
    prove(
        chain(count, "<=", M * log(zeta / (2 * phi)) / gain),
        given=[given, chain(floor, "<=", shrunk, "<=", count * step)],
        using=laws,
        examples=[
            {M: 1, phi: 1, product: 4, zeta: 4, count: 0, shrunk: 0},
            {M: 1, phi: 1, product: 4, zeta: 4, count: Fraction("1.35"), shrunk: Fraction("-0.69")},
        ],
    )


@evidence("lemma-10/keeps-valid", kind="proved", tools=["z3"])
def test_a_nearly_valid_function_passes():
    keeps(theta, THRESHOLD)


@evidence("lemma-3/keeps-valid", kind="proved", tools=["z3"])
def test_a_valid_function_passes():
    keeps(0, phi)


@evidence("lemma-10/slab", kind="proved", tools=["z3"])
def test_the_slab_holds_the_survivors_and_is_thin():
    survivors_are_within(WIDTH)
    chosen_is_far_outside(PREMISE)


@evidence("lemma-10/floor", kind="proved", tools=["z3"])
def test_a_small_ball_is_never_cut():
    floor_fits(after_a_cut=True)


@evidence("lemma-10/arithmetic", kind="proved", tools=["sympy", "z3", "arb"])
def test_the_volumes_bound_the_count():
    count_is_bounded(Fraction(5, 3))


@evidence("lemma-3/special-case", kind="proved", tools=["sympy"])
def test_lemma_3_is_the_exact_case():
    exact = {theta: 0, eta: 0}
    identity(PREMISE.subs(exact), 6 * sqrt(M) * phi, given=SIGNS)
    identity(THRESHOLD.subs(exact), phi)


@false_neighbour("lemma-3/keeps-valid", tools=["z3"])
def test_a_lower_threshold_can_lose_a_valid_function():
    with pytest.raises(RefutedError, match=r"^Abs\(estimate\) <="):
        keeps(0, SLIGHTLY * phi)


@false_neighbour("lemma-10", tools=["sympy", "z3", "arb"])
@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (lambda: keeps(theta, phi + SLIGHTLY * theta), r"^Abs\(estimate\) <="),
        (lambda: survivors_are_within(SLIGHTLY * WIDTH), r"^Abs\(product\) <="),
        (lambda: chosen_is_far_outside(PREMISE - eta), r"<= Abs\(product\) is false"),
        (lambda: floor_fits(after_a_cut=False), r"^length <= Phi"),
        (lambda: count_is_bounded(Fraction(17, 10)), r"^count <="),
    ],
)
def test_a_weakened_step_is_refuted(step, reason):
    with pytest.raises(RefutedError, match=reason):
        step()
