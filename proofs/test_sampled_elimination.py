"""The scalar steps behind `schedules/elimination.py`, on its own formulas and for all sizes.

The package rounds √(dℓ) up, so `root` is any number from √(dℓ) upwards.
"""

from fractions import Fraction

import pytest
from sympy import Abs, E, exp, log, sqrt

from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.ledger.proving import SYMBOLS, RefutedError, chain, identity, prove, reals
from olive_verified.schedules.elimination import (
    EliminationFormulas,
    largest_deviation,
    stop_threshold,
)

from .sums import sums_keep

CLAIM = "slides-sample-based"
TOOLS = ["sympy", "z3", "arb"]
H, d, N, ell, epsilon, delta, zeta = reals("H d N ell epsilon delta zeta")
alpha, root, T, error, estimate = reals("alpha root T error estimate")
x, y, a, b, confidence = reals("x y a b confidence")

SIZES = [
    H >= 1,
    d >= 1,
    N >= 1,
    ell >= 1,
    chain(0, "<", epsilon, "<", 1),
    chain(0, "<", delta, "<", 1),
]
ACCURATE = chain(Abs(estimate - error), "<=", alpha)
FORMULAS = EliminationFormulas(
    algebra=SYMBOLS,
    horizon=H,
    rank=d,
    functions=N,
    delta=delta,
    zeta_squared=zeta**2,
    alpha=alpha,
    rounds=T,
)
ALPHA = largest_deviation(epsilon, H, root)
SLIGHTLY = Fraction(99, 100)


def proves(part):
    return evidence(f"{CLAIM}/{part}", kind="proved", tools=TOOLS)


def survivors_are_within(factor):
    """x and y sum the squared true and estimated errors of the `a` batches so far."""
    prove(
        x + error**2 <= 2 * (y + estimate**2) + 2 * (a + 1) * alpha**2,
        given=[x <= 2 * y + 2 * a * alpha**2, ACCURATE],
    )
    prove(
        x <= factor * T * alpha**2,
        given=[x <= 2 * y + 2 * a * alpha**2, y <= a * alpha**2, chain(0, "<=", a, "<=", T)],
    )


@proves("squares")
def test_q_star_survives_and_survivors_have_small_true_errors():
    prove(estimate**2 <= alpha**2, given=[ACCURATE, chain(error, "==", 0)])
    sums_keep("<=")  # So what passes batch by batch also passes the sum of squares.
    survivors_are_within(4)


def norms_sum_to_at_most(most):
    """x sums the squared norms of the levels so far, and `a` sums the logarithms of 1 + each."""
    signs = [x >= 0, y >= 0]
    product = identity(log((1 + x) * (1 + y)), log(1 + x) + log(1 + y), given=signs)
    prove(log(1 + x + y) <= a + log(1 + y), given=[signs, log(1 + x) <= a], using=[product])
    prove(x <= most, given=[x >= 0, log(1 + x) <= 1], examples=[{x: Fraction("1.71")}])


@proves("good-round")
def test_some_round_has_short_features():
    # a and b bound the norms of the features X and of the weights W.
    ridge = T * alpha**2 / b**2
    given = [d >= 1, T >= 1, alpha > 0, a > 0, b > 0]
    gain = log(1 + T * a**2 / (d * ridge))
    identity(gain, FORMULAS.potential.subs(zeta, a * b), given=given)
    prove(
        FORMULAS.potential.subs(zeta, x) <= FORMULAS.potential,
        given=[given, chain(0, "<=", x, "<=", zeta)],
    )
    sums_keep("<=")  # The H levels gain at most Hdℓ = T in all,
    sums_keep(">")  # so not all T rounds gain more than 1.
    norms_sum_to_at_most(E - 1)
    identity(ridge * b**2 + 4 * T * alpha**2, 5 * T * alpha**2, given=given)


def errors_sum_to_at_most(factor):
    """By Cauchy-Schwarz, twice, the square of the sum is at most 5Tα² times H(e - 1)."""
    prove(
        error <= factor * alpha * H * root,
        given=[
            [H >= 1, d >= 1, ell >= 1, alpha > 0, root >= sqrt(d * ell)],
            error**2 <= 5 * (H * d * ell) * alpha**2 * H * (E - 1),
        ],
        examples=[{H: 1, d: 1, ell: 1, alpha: 1, root: 1, error: Fraction("2.93")}],
    )


def fires(deviation):
    given = [H >= 1, root >= 1, epsilon > 0, chain(alpha, "==", deviation)]
    prove(
        estimate <= stop_threshold(epsilon, alpha),
        given=[given, ACCURATE, error <= 3 * alpha * H * root],
    )


def loses_at_most_epsilon(threshold):
    """x and y are the predictions of the chosen function and of Q*; a and b estimate them."""
    accurate = [ACCURATE, chain(Abs(a - x), "<=", alpha), chain(Abs(b - y), "<=", alpha)]
    prove(x - error >= y - epsilon, given=[accurate, a >= b, estimate <= threshold])


@proves("stopping")
def test_the_test_fires_in_that_round_and_only_on_a_good_policy():
    errors_sum_to_at_most(3)
    fires(ALPHA)
    loses_at_most_epsilon(stop_threshold(epsilon, alpha))


def spends_half(episodes, events, width):
    """Hoeffding's bound for each of the means, in logarithms, against its share of δ/2."""
    identity(
        2 * episodes * alpha**2 / width**2,
        -log(delta / 2 / events / 2),
        given=[SIZES, T >= 1, alpha > 0],
        examples=[
            dict.fromkeys((H, d, N, ell, T, alpha), 1) | dict.fromkeys((epsilon, delta), SLIGHTLY)
        ],
    )


@proves("delta-budget")
def test_all_estimates_are_accurate_with_probability_one_less_delta():
    spends_half(FORMULAS.n_est, N, width=1)
    spends_half(FORMULAS.batch, T * (H * N + 1), width=3)
    prove(a * 2 * exp(-x) <= b, given=[a >= 1, b > 0, -x <= log(b / a / 2)])


def batch_in_sizes(accuracy):
    """The batch at this accuracy, with `confidence` for its logarithm."""
    (logarithm,) = FORMULAS.batch.atoms(log)
    return FORMULAS.batch.subs(logarithm, confidence).subs(alpha, ALPHA.subs(epsilon, accuracy))


def is_of_order(size, order):
    """`root` is at most 1% above √(dℓ)."""
    given = [H >= 1, d >= 1, ell >= 1, epsilon > 0, confidence > 0, root >= 1]
    given += chain(d * ell, "<=", root**2, "<=", Fraction(101, 100) * d * ell)
    point = {H: 10**4, d: 10**4, ell: 1, root: 100, epsilon: Fraction(1, 10**4), confidence: 1}
    bounds = chain(40, "<=", size / (order * confidence), "<=", 225)
    prove(bounds, given=given, examples=[point])


@proves("exponents")
def test_a_batch_is_of_order_d_h_squared_and_ell_is_a_logarithm():
    is_of_order(batch_in_sizes(epsilon), d * ell * H**2 / epsilon**2)
    # With y for 1 + 50H²ζ²/ε², the potential is at most ln(yℓ), and that is at most ℓ.
    (growth,) = FORMULAS.potential.subs(alpha, ALPHA).args
    given = [
        H >= 1,
        d >= 1,
        ell >= 1,
        epsilon > 0,
        root >= 1,
        root**2 <= Fraction(101, 100) * d * ell,
    ]
    prove(growth <= (1 + 50 * H**2 * zeta**2 / epsilon**2) * ell, given=given)
    product = identity(log(y * ell), log(y) + log(ell), given=[y >= 1, ell >= 1])
    half = prove(log(ell) <= ell / 2, given=[ell >= 1])
    prove(log(y * ell) <= ell, given=[y >= 1, ell >= 1, ell >= 2 * log(y)], using=[product, half])


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        pytest.param(step, reason, marks=false_neighbour(f"{CLAIM}/{part}", tools=TOOLS), id=part)
        for part, step, reason in [
            ("squares", lambda: survivors_are_within(4 * SLIGHTLY), r"^x <= 99\*T"),
            ("good-round", lambda: norms_sum_to_at_most(Fraction("1.7")), r"^x <= 17/10"),
            ("stopping", lambda: errors_sum_to_at_most(Fraction("2.9")), r"^error <="),
            ("stopping", lambda: fires(ALPHA / SLIGHTLY), r"^estimate <="),
            (
                "stopping",
                lambda: loses_at_most_epsilon(epsilon - 3 * SLIGHTLY * alpha),
                r"^-error \+ x >=",
            ),
            ("delta-budget", lambda: spends_half(FORMULAS.batch, T * H * N, width=3), r"^Eq\(log"),
        ]
    ],
)
def test_a_sharper_constant_is_refuted(step, reason):
    with pytest.raises(RefutedError, match=reason):
        step()


@false_neighbour(f"{CLAIM}/exponents", tools=TOOLS)
@pytest.mark.parametrize("size", [d, H, 1 / epsilon], ids=str)
def test_no_exponent_can_be_lowered_by_a_half(size):
    with pytest.raises(RefutedError, match="<= 225 is false"):
        is_of_order(batch_in_sizes(epsilon), d * ell * H**2 / epsilon**2 / sqrt(size))


@witness(f"{CLAIM}/batch-size", tools=TOOLS)
def test_the_printed_batch_is_the_order_of_all_rounds_together():
    """Rewards of up to 1 at every level make returns of up to H, which turns ε into ε/H."""
    batch, printed = batch_in_sizes(epsilon / H), d**2 * H**5 / epsilon**2
    is_of_order(batch, d * H**4 * ell / epsilon**2)
    is_of_order(H * d * ell * batch, printed * ell**2)
    with pytest.raises(RefutedError, match=r"^40 <="):
        is_of_order(batch, printed * ell)
