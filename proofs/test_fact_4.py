"""Fact 4: a cut at β ≤ 1/(3√d) leaves less than e^(4/9)/3 of the volume, and no less will do.

At β = 1/(3√d) the ratio is (1 + u)^((d-1)/2)/3 with u = 8/(9(d - 1)).
Everything follows from u/(1 + u) < ln(1 + u) < u.
"""

from fractions import Fraction
from functools import cache

import pytest
from sympy import Rational, exp, log, sqrt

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
from olive_verified.todd import log_volume_ratio

from .obligations import VOLUME_FACTOR

d, larger, beta, eta, t, v = reals("d larger beta eta t v")
u = Rational(8, 9) / (d - 1)
WIDEST = 1 / (3 * sqrt(d))
AT_WIDEST = log_volume_ratio(d, WIDEST, SYMBOLS)
CLOSED_FORM = (d - 1) / 2 * log(1 + u) - log(3)
SUPREMUM = exp(Rational(4, 9)) / 3
LOG_SUPREMUM = Rational(4, 9) - log(3)


@cache
def lemmas():
    below = increasing(t - log(1 + t), t, 0, v, strictly=True, given=[v > 0])
    above = increasing(log(1 + t) - t / (1 + t), t, 0, v, strictly=True, given=[v > 0])
    return identity(AT_WIDEST, CLOSED_FORM, given=[d > 1]), below.at({v: u}), above.at({v: u})


def is_below(limit):
    prove(chain(AT_WIDEST, "<", limit), given=[d > 1], using=lemmas(), examples=[{d: 10**6}])


@evidence("fact-4/bound", kind="proved", tools=["sympy", "z3", "arb"])
def test_the_ratio_is_below_the_supremum():
    identity(log(SUPREMUM), LOG_SUPREMUM)
    is_below(LOG_SUPREMUM)
    narrower = chain(0, "<", beta, "<=", WIDEST)
    increasing(log_volume_ratio(d, t, SYMBOLS), t, beta, WIDEST, given=[d > 1, narrower])


@evidence("fact-4/one-dimension", kind="proved", tools=["z3", "arb"])
def test_so_it_is_in_one_dimension():
    ratio = log_volume_ratio(1, beta, SYMBOLS)
    third = log(Rational(1, 3), evaluate=False)
    prove(chain(ratio, "<=", third, "<", LOG_SUPREMUM), given=[beta > 0, 3 * beta <= 1])


@evidence("fact-4/constant", kind="proved", tools=["arb"])
def test_the_supremum_is_below_the_factor_that_the_schedule_needs():
    prove(chain(SUPREMUM, "<", VOLUME_FACTOR, "<=", Fraction("0.52"), "<", Fraction("0.6")))


@evidence("fact-4/rises", kind="proved", tools=["sympy", "z3", "arb"])
def test_the_ratio_rises_with_the_dimension():
    closed_form, _, above = lemmas()
    (smaller,) = reals("smaller")
    given = chain(1, "<", smaller, "<", larger)
    increasing(CLOSED_FORM, d, smaller, larger, strictly=True, given=given, using=[above])
    at_one = log_volume_ratio(1, Rational(1, 3), SYMBOLS)
    prove(chain(at_one, "<", AT_WIDEST), given=[d > 1], using=[closed_form, above])


@evidence("fact-4/supremum", kind="proved", tools=["sympy", "z3", "arb"])
def test_the_ratio_comes_as_close_as_one_likes():
    closed_form, _, above = lemmas()
    given = [eta > 0, d >= 1 + 1 / eta]
    prove(chain(AT_WIDEST, ">", LOG_SUPREMUM - eta), given=given, using=[closed_form, above])


@false_neighbour("fact-4", tools=["arb"])
def test_a_smaller_bound_is_rejected():
    with pytest.raises(RefutedError, match=r"< log\(2599/5000\) is false"):
        is_below(log(Rational(5198, 10000)))
    with pytest.raises(RefutedError, match="< 2599/5000 is false"):
        prove(chain(SUPREMUM, "<", Fraction("0.5198")))


@witness("fact-4/one-dimension", tools=["z3"])
def test_the_printed_expression_is_undefined_in_one_dimension():
    with pytest.raises(RefutedError, match="undefined") as caught:
        prove(1 + u > 0, given=[d >= 1])
    assert caught.value.point == {"d": 1}
