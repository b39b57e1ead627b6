"""The episodes of Theorems 1, 2 and 4 lie between two constant multiples of `ORDER`.

Its two logarithms are at least 1, so no smaller power of M, H, K or 1/ε bounds them.
"""

from fractions import Fraction

import pytest
from sympy import ceiling, floor, log, sqrt

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals
from olive_verified.schedules import Schedule
from olive_verified.schedules.guesses import round_limit

from .episodes import BATCH, CONFIDENCE, ORDER, ROUNDS, SCHEDULE, L
from .obligations import (
    DELTA,
    EPSILON,
    EXAMPLES,
    SIZES,
    ZETA,
    H,
    K,
    M,
    N,
)

PARTS = [f"theorem-{number}/exponents" for number in (1, 2, 4)]
TOOLS = ["sympy", "z3", "arb"]
LEAST, MOST = 4608, 11000
ell, confidence, other, batch, rounds = reals("ell confidence other batch rounds")
n_est, n_eval, n, T = reals("n_est n_eval n T")
LEAST_L = Fraction(109, 100)

# From here on `ell`, `confidence` and `other` stand for L, CONFIDENCE and another logarithm.
PLAIN = [SIZES, ell >= LEAST_L]


def episodes(n_est, n_eval, n, learning_rounds):
    sizes = {"n_est": n_est, "n_eval": n_eval, "n": n, "learning_rounds": learning_rounds}
    return Schedule(name="paper", phi=0, stop_threshold=0, **sizes).max_episodes


def in_ell(term):
    return term.subs(L, ell)


@evidence(*PARTS, kind="proved", tools=TOOLS)
def test_the_logarithms_are_comparable():
    prove(L >= LEAST_L, given=SIZES, examples=EXAMPLES)
    odds = in_ell(SCHEDULE.learn_odds)
    prove(odds >= 12, given=PLAIN)
    prove(chain(3, "<=", SCHEDULE.est_odds, "<=", odds), given=PLAIN)
    prove(chain(3, "<=", in_ell(SCHEDULE.eval_odds), "<=", odds**2), given=PLAIN)
    x, y = reals("x y")
    square = identity(log(y**2), 2 * log(y), given=[y > 0])
    prove(chain(1, "<=", log(x), "<=", log(y)), given=chain(3, "<=", x, "<=", y))
    prove(
        chain(1, "<=", log(x), "<=", 2 * log(y)),
        given=[y > 0, chain(3, "<=", x, "<=", y**2)],
        using=[square],
    )


@evidence(*PARTS, kind="proved", tools=TOOLS)
@pytest.mark.parametrize(
    ("name", "odds", "ratio", "least", "most"),
    [
        ("n_est", "est_odds", 1, 0, 33),
        ("n_eval", "eval_odds", 2, 0, 577),
        ("n", "learn_odds", 1, LEAST, LEAST + 1),
    ],
)
def test_each_rounded_batch_is_of_the_order_of_the_largest(name, odds, ratio, least, most):
    size = getattr(SCHEDULE, name).subs({CONFIDENCE: confidence})
    size = size.subs(log(getattr(SCHEDULE, odds)), other)
    unit = BATCH.subs(CONFIDENCE, confidence)
    given = [SIZES, confidence >= 1, chain(1, "<=", other, "<=", ratio * confidence)]
    prove(chain(least * unit, "<=", size, "<=", (most - 1) * unit), unit >= 1, given=given)
    prove(chain(n, "<=", ceiling(n), "<=", n + batch), given=[batch >= 1])


def rounds_are_of_order(learning_rounds, *given):
    bounds = chain(in_ell(ROUNDS), "<=", in_ell(learning_rounds), "<=", 49 * in_ell(ROUNDS) / 25)
    prove(bounds, given=[H >= 1, M >= 1, given])


@evidence(PARTS[0], PARTS[2], kind="proved", tools=TOOLS)
def test_the_rounded_rounds_are_of_order_hml():
    rounds_are_of_order(H * floor(SCHEDULE.rounds_per_level), ell >= LEAST_L)


@evidence(PARTS[1], kind="proved", tools=TOOLS)
@pytest.mark.parametrize("unused", [0, 1])
def test_so_are_those_of_a_call_that_is_cut_off(unused):
    """The package leaves out the last round's elimination, whose result nothing would use."""
    rounds_are_of_order(floor(round_limit(SCHEDULE)) - unused, M >= 2, ell >= LEAST_L)


@evidence(*PARTS, kind="proved", tools=TOOLS)
def test_the_batches_and_the_rounds_give_the_order():
    identity(BATCH * ROUNDS, ORDER, given=SIZES, examples=EXAMPLES)
    prove(in_ell(ROUNDS) >= LEAST_L, given=PLAIN)
    prove(
        chain(
            LEAST * batch * rounds, "<=", episodes(n_est, n_eval, n, T), "<=", MOST * batch * rounds
        ),
        given=[
            [batch >= 1, rounds >= LEAST_L],
            chain(0, "<=", n_est, "<=", 33 * batch),
            chain(0, "<=", n_eval, "<=", 577 * batch),
            chain(LEAST * batch, "<=", n, "<=", (LEAST + 1) * batch),
            chain(rounds, "<=", T, "<=", 49 * rounds / 25),
        ],
    )


@false_neighbour(*PARTS, tools=["arb"])
@pytest.mark.parametrize("size", [M, H, K, 1 / EPSILON], ids=str)
def test_no_exponent_can_be_lowered_or_raised_by_a_half(size):
    sizes = (ceiling(one) for one in (SCHEDULE.n_est, SCHEDULE.n_eval, SCHEDULE.n))
    spent = episodes(*sizes, H * floor(SCHEDULE.rounds_per_level))
    point = {H: 2, K: 2, M: 2, N: 2, EPSILON: Fraction(1, 2), DELTA: Fraction(1, 2), ZETA: 2}
    point |= {size: 100} if size.is_Symbol else {EPSILON: Fraction(1, 100)}
    for false in (spent <= MOST * ORDER / sqrt(size), spent >= LEAST * ORDER * sqrt(size)):
        with pytest.raises(RefutedError, match=r"^H\*ceiling.* is false"):
            prove(false, given=SIZES, examples=[point])
