"""The tails of the certificate's δ budget. `mean` is μ, a function's average Bellman error."""

from fractions import Fraction

import pytest
from sympy import Abs, Implies, exp

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals

from .change_of_measure import INDICATOR, SUMMAND, moment_is, own
from .tails import BOUNDED, RESIDUAL, next_value, reward, value
from .tight_symbols import (
    ARGUMENTS,
    CLASS,
    NORM,
    VOLUME,
    H,
    K,
    N,
    a,
    delta,
    gamma,
    holds,
    n,
    n_est,
    n_eval,
    phi,
    s,
)

CLAIM = "tight-deviations"
first, earned, mean, size, estimate = reals("first earned mean size estimate")
REACH = 2 * K + 1


def variance(size):
    return K * (2 + size)


def is_hoeffding(exponent, episodes, *, deviation, width):
    identity(exponent, 2 * episodes * deviation**2 / width**2)


def moments_are_within(variance, reach):
    """Y² ≤ 2 - Y passes to the expectations."""
    prove(RESIDUAL**2 <= 2 - RESIDUAL, given=BOUNDED)
    prove(moment_is(2, K * own) <= variance(Abs(mean)), given=[K >= 1, own <= 2 - mean])
    given = [K >= 1, BOUNDED, INDICATOR, chain(-2, "<=", mean, "<=", 1)]
    prove(chain(-reach, "<=", SUMMAND - mean, "<=", reach), given=given)


def is_within_bernstein(argument, least_size):
    def bernstein(size, deviation):
        return n * deviation**2 / (2 * variance(size) + 2 * REACH * deviation / 3)

    exponents = argument.exponents
    given = [K >= 1, n >= 1, phi >= 0, holds(argument, "separation")]
    prove(chain(exponents["best-eliminated"], "<=", bernstein(0, phi)), given=given)
    prove(
        exponents["wrong-survives"] <= bernstein(size, size - phi),
        given=[given, size >= least_size],
    )


def budget_counts(argument, evaluations):
    rounds = argument.rounds
    counts = {"values": N + 1, "evaluations": evaluations * (1 + H)}
    if argument is not NORM:
        counts |= {"best-eliminated": 2 * rounds, "wrong-survives": N}
    spent = sum(count * exp(-argument.exponents[kind]) for kind, count in counts.items())
    point = dict.fromkeys((delta + spent + rounds).free_symbols, 1) | {gamma: 2}
    given = [K >= 1, chain(0, "<=", phi, "<", gamma)]
    identity(argument.slacks["delta-budget"], delta - spent, given=given, examples=[point])


@evidence(f"{CLAIM}/ranges", kind="proved", tools=["sympy", "z3"])
def test_the_residuals_telescope():
    def so_far(earned, value):  # The sum before a level with this value. It starts at 0.
        return first - earned - value

    identity(so_far(0, first), 0)
    identity(so_far(earned, value) + RESIDUAL, so_far(earned + reward, next_value))
    given = [chain(0, "<=", part, "<=", 1) for part in (first, earned)]
    prove(chain(-1, "<=", so_far(earned, 0), "<=", 1), given=given)
    prove(chain(-2, "<=", RESIDUAL, "<=", 1), given=BOUNDED)


@evidence(f"{CLAIM}/hoeffding", kind="proved", tools=["sympy"])
def test_the_exponents_of_values_and_evaluations():
    for exponents in (argument.exponents for argument in ARGUMENTS):
        is_hoeffding(exponents["values"], n_est, deviation=a, width=1)
        is_hoeffding(exponents["evaluations"], n_eval, deviation=2 * s, width=2)
        is_hoeffding(exponents["evaluations"], n_eval, deviation=3 * s, width=3)


@evidence(f"{CLAIM}/moments", kind="proved", tools=["z3"])
def test_the_moments_of_a_weighted_residual():
    moments_are_within(variance, REACH)


@evidence(f"{CLAIM}/bernstein", kind="proved", tools=["sympy", "z3"])
def test_the_exponents_of_eliminations():
    prove(
        Implies(mean > 0, mean - estimate >= Abs(mean) - phi),
        Implies(mean < 0, estimate - mean >= Abs(mean) - phi),
        given=[Abs(estimate) <= phi],
    )
    for argument in (VOLUME, CLASS):
        is_within_bernstein(argument, least_size=gamma)


@evidence(f"{CLAIM}/budget", kind="proved", tools=["sympy", "z3"])
def test_the_budget_counts_every_tail():
    for argument in ARGUMENTS:
        budget_counts(argument, evaluations=argument.rounds + 1)


@false_neighbour(CLAIM, tools=["sympy", "z3", "arb"])
@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (
            lambda: is_hoeffding(CLASS.exponents["evaluations"], n_eval, deviation=2 * s, width=3),
            r"^Eq\(2\*n_eval",
        ),
        (lambda: moments_are_within(lambda _: 2 * K, REACH), r"^K\*own <="),
        (lambda: moments_are_within(variance, 2 * K), r"(^-2\*K <= .*mean|mean <= 2\*K) is false"),
        (
            lambda: is_within_bernstein(CLASS, phi + (gamma - phi) * Fraction(99, 100)),
            r"<= n\*\(-phi \+ size\)",
        ),
        (lambda: budget_counts(CLASS, CLASS.rounds), r"^Eq.*delta"),
    ],
)
def test_a_stronger_step_is_refuted(step, reason):
    with pytest.raises(RefutedError, match=reason):
        step()
