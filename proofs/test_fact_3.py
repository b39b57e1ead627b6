"""Fact 3: the volume of Todd's ellipsoid, for every dimension. It is an equality.

Ratios are compared by their logarithms, since the exponent (d - 1)/2 is a variable.
"""

from fractions import Fraction

import pytest
from sympy import And, Implies, log, sqrt

from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.ledger.proving import (
    SYMBOLS,
    RefutedError,
    chain,
    identity,
    increasing,
    prove,
    reals,
)
from olive_verified.todd import log_volume_ratio, rho, sigma

d, beta, wider, t, w = reals("d beta wider t w")
CUT = [d > 1, beta > 0, d * beta**2 <= 1]
EXAMPLES = [{d: 4, beta: Fraction(1, 4), wider: 1, t: Fraction(3, 4)}]


def equation_31(exponent):
    return sqrt(d) * beta * (d / (d - 1)) ** exponent * (1 - beta**2) ** exponent


@evidence("fact-3/formula", kind="proved", tools=["sympy", "z3"])
def test_the_semi_axes_multiply_to_the_formula():
    first, others = rho(d, beta) * (1 - sigma(d, beta)), rho(d, beta)  # ρ(I - σe₁e₁ᵀ)'s diagonal.
    prove(first > 0, others > 0, given=CUT)
    ratio = log_volume_ratio(d, beta, SYMBOLS)
    identity(ratio, (log(first) + (d - 1) * log(others)) / 2, given=CUT)
    identity(ratio, log(equation_31((d - 1) / 2)), given=CUT)


@evidence("fact-3/one-dimension", kind="proved", tools=["sympy", "z3"])
def test_in_one_dimension_the_ratio_is_beta():
    given = chain(0, "<", beta, "<=", 1)
    in_cut, in_ellipsoid = And(w**2 <= 1, -beta <= w, w <= beta), (w / beta) ** 2 <= 1
    prove(Implies(in_cut, in_ellipsoid), Implies(in_ellipsoid, in_cut), given=given)
    identity(log_volume_ratio(1, beta, SYMBOLS), log(beta), given=given)


def rises(dim, *given):
    ratio = log_volume_ratio(dim, t, SYMBOLS)
    given = [given, chain(0, "<", beta, "<", wider)]
    increasing(ratio, t, beta, wider, strictly=True, given=given, examples=EXAMPLES)


@evidence("fact-3/monotone", kind="proved", tools=["sympy", "z3"])
def test_the_ratio_rises_with_beta():
    rises(d, d > 1, d * wider**2 <= 1)
    rises(1, wider <= 1)
    identity(log_volume_ratio(d, 1 / sqrt(d), SYMBOLS), 0, given=[d > 1])
    identity(log_volume_ratio(1, 1, SYMBOLS), 0)


@false_neighbour("fact-3", tools=["sympy", "arb"])
def test_another_exponent_is_rejected():
    with pytest.raises(RefutedError, match=r"^Eq.*\*\*\(d/2\)"):
        identity(
            log_volume_ratio(d, beta, SYMBOLS),
            log(equation_31(d / 2)),
            given=CUT,
            examples=EXAMPLES,
        )


@false_neighbour("fact-3/monotone", tools=["sympy", "z3"])
def test_the_formula_falls_for_a_wider_slab():
    with pytest.raises(RefutedError, match=r"^0 < .*1/t is false"):
        rises(d, d > 1, wider < 1)


@witness("fact-3/one-dimension", tools=["z3"])
def test_the_printed_formula_is_undefined_in_one_dimension():
    with pytest.raises(RefutedError, match="undefined") as caught:
        prove(rho(d, beta) > 0, given=[d >= 1, beta > 0, d * beta**2 < 1])
    assert caught.value.point["d"] == 1
