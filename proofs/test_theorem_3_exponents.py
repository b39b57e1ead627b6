"""Theorem 3's Õ, as one explicit inequality: bound each logarithm, then multiply the bounds.

R is any number that is at least 3, H, K, M, ζ and 1/ε. Õ hides powers of ln R.
"""

from fractions import Fraction
from operator import add, mul
from typing import NamedTuple

import pytest
from sympy import E, Integer, log, sqrt

from olive_verified.algebra import Term
from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals

from .infinite_classes import D_G, D_PI, DIMENSIONS, FORMULAS, POINTS
from .obligations import DELTA, EPSILON, SIZES, ZETA, H, K, M

CLAIM = "theorem-3/exponents"
R, x = reals("R x")
FINITE, D = FORMULAS.finite, FORMULAS.dimension
GIVEN = [SIZES, DIMENSIONS, [size <= R for size in (3, H, K, M, ZETA, 1 / EPSILON)]]
SETTING = {"given": GIVEN, "examples": [POINTS[0] | {R: 3}]}

ROUNDS = H * FINITE.rounds_per_level
# Each sample size is rounded up, and T is rounded down.
EPISODES = FORMULAS.n_est + 1 + (ROUNDS + 1) * (FINITE.n_eval + 1) + ROUNDS * (FORMULAS.n + 1)

# Limits are written in plain variables, which keeps the logarithms away from z3's products.
LOG_R, CONFIDENCE, COMPLEXITY = reals("log_R confidence complexity")
MEANING = {LOG_R: log(R), CONFIDENCE: log(1 / DELTA), COMPLEXITY: D + log(1 / DELTA)}
PLAIN = [
    *DIMENSIONS,
    *(size >= 1 for size in (H, K, M, LOG_R, COMPLEXITY)),
    *(EPSILON > 0, EPSILON < 1, CONFIDENCE >= 0),
    *(COMPLEXITY >= CONFIDENCE, COMPLEXITY >= D + CONFIDENCE),
]
BOUND = 5 * 10**8 * LOG_R**3 * M**2 * H**3 * K**2 * COMPLEXITY / EPSILON**2


def facts_about(*terms):
    """The plain facts that mention only these terms' variables. The rest would slow z3 down."""
    variables = set().union(*(term.free_symbols for term in terms))
    return [fact for fact in PLAIN if fact.free_symbols <= variables]


class Bounded(NamedTuple):
    """A term that is proved to lie between 0 and `limit`."""

    term: Term
    limit: Term


def bounded(term, limit):
    prove(chain(0, "<=", term, "<=", limit.xreplace(MEANING)), **SETTING)
    return Bounded(term, limit)


def log_of(argument, *, power):
    """ln(argument) ≤ power·ln R, because the argument is at most R^power."""
    prove(chain(1, "<=", argument, "<=", R**power), **SETTING)
    law = identity(log(R**power), power * log(R), given=[R > 0])
    given = [R > 0, chain(1, "<=", x, "<=", R**power)]
    prove(chain(0, "<=", log(x), "<=", power * log(R)), given=given, using=[law])
    return Bounded(log(argument), power * LOG_R)


def log_below(part):
    """The logarithm of a part that is at least 1 is within the part's own limit."""
    prove(part.term >= 1, **SETTING)
    prove(chain(0, "<=", log(x), "<=", x), given=[x >= 1])
    return Bounded(log(part.term), part.limit)


def combined(term, formula, *parts, limit):
    """`term` is `formula` of the parts, and that is within `limit` whatever their values."""
    identity(term, formula(*(part.term for part in parts)), **SETTING)
    values = reals(" ".join(f"part_{i}" for i in range(len(parts))))
    ranges = [chain(0, "<=", v, "<=", part.limit) for v, part in zip(values, parts, strict=True)]
    known = facts_about(formula(*values), limit, *(part.limit for part in parts))
    prove(chain(0, "<=", formula(*values), "<=", limit), given=[known, ranges])
    return Bounded(term, limit)


@evidence(CLAIM, kind="proved", tools=["z3", "arb"])
def test_the_plain_facts_hold_of_the_logarithms():
    sides = [(f.lhs.xreplace(MEANING), f.rel_op, f.rhs.xreplace(MEANING)) for f in PLAIN]
    prove([chain(*fact) for fact in sides], **SETTING)


@evidence(CLAIM, kind="proved", tools=["sympy", "z3", "arb"])
def test_the_episodes_are_within_the_rate():
    confidence = bounded(log(1 / DELTA), CONFIDENCE)
    length = log_of(FINITE.radius_ratio, power=6)
    log_length = log_below(length)
    unit = log_of(2 * E * K, power=3)
    limit = 203 * COMPLEXITY * LOG_R**2

    est = combined(
        FORMULAS.n_est * EPSILON**2 / 8192,
        lambda cover, rest, confidence: D_G * cover + rest + confidence,
        log_of(128 * E / EPSILON, power=7),
        bounded(log(24 * E * (D_G + 1)), 2 * D),
        confidence,
        limit=limit,
    )
    evaluation = combined(
        log(FINITE.eval_odds),
        lambda *logs: sum(logs),
        log_of(12 * H**2 * M, power=6),
        log_length,
        confidence,
        limit=limit,
    )
    # ln(8e(6d·ln(2eKd) + 1)) is ln(d) + ln(ln(2eKd)) and a bounded remainder.
    log_d = bounded(log(D), D)
    inner = combined(log(2 * E * K * D), add, unit, log_d, limit=3 * LOG_R + D)
    remainder = bounded(log(8 * E * (6 + 1 / (D * inner.term))), Integer(6))
    learn = combined(
        FORMULAS.n * FINITE.phi**2 / (1152 * K**2),
        lambda unit, cover, *logs: 6 * D * unit * cover + sum(logs),
        unit,
        log_of(48 * E * K / FINITE.phi, power=11),
        *(log_d, log_below(inner), remainder),
        *(log_of(18 * H * M, power=5), log_length, confidence),
        limit=limit,
    )
    cuts = combined(
        ROUNDS / (H * M),
        mul,
        length,
        bounded(1 / log(Fraction(5, 3)), Integer(2)),
        limit=12 * LOG_R,
    )

    def episodes(est, evaluation, learn, cuts):
        n_est, n_eval = 8192 * est / EPSILON**2, 288 * H**2 * evaluation / EPSILON**2
        n, rounds = 1152 * 144 * H**2 * M * K**2 * learn / EPSILON**2, H * M * cuts
        return n_est + 1 + (rounds + 1) * (n_eval + 1) + rounds * (n + 1)

    combined(EPISODES, episodes, est, evaluation, learn, cuts, limit=BOUND)


@false_neighbour(CLAIM, tools=["arb"])
@pytest.mark.parametrize("size", [H, K, M, 1 / EPSILON, D], ids=str)
def test_no_exponent_can_be_lowered(size):
    huge = Fraction(10**40)
    change = {EPSILON: 1 / huge} if size == 1 / EPSILON else {D_PI if size == D else size: huge}
    point = POINTS[1] | {R: huge} | change
    lowered = BOUND.xreplace(MEANING) / sqrt(size)
    with pytest.raises(RefutedError, match=r"^H\*M\*.* <= .* is false"):
        prove(chain(EPISODES, "<=", lowered), given=GIVEN, examples=[point])
