"""The cited tail bounds, spent on a union of events, and the variable that they are applied to."""

from fractions import Fraction

import numpy as np
from sympy import exp, log

from olive_verified.functions.estimators import residuals
from olive_verified.ledger.proving import SYMBOLS, chain, identity, prove, reals
from olive_verified.sampling.batch import Steps

n, events, delta, confidence, exponent = reals("n events delta confidence exponent")
value, reward, next_value = reals("value reward next_value")

CONFIDENCE = log(2 * events / delta)
SETTING = [n >= 1, events >= 1, chain(0, "<", delta, "<", 1)]
_FIRST = np.array([0])
STEP = Steps(
    level=0,
    context=_FIRST,
    action=_FIRST,
    reward=np.array([reward]),
    next_context=_FIRST,
    count=np.array([1]),
    episodes=1,
)
"""A batch of one episode, with any reward."""
RESIDUAL = residuals(STEP, np.array([value]), np.array([next_value])).item()
BOUNDED = [chain(0, "<=", part, "<=", 1) for part in (value, reward, next_value)]


def spends_delta(tail_exponent, *given):
    """A union of events, each of probability 2·exp(-tail_exponent), is at most δ likely.

    The exponent is a term in `n` and `confidence`, which stands for ln(2·events/δ).
    """
    prove(tail_exponent >= confidence, given=[n >= 1, confidence > 0, given])
    prove(CONFIDENCE > 0, given=SETTING)
    inverse = identity(log(delta / (2 * events)), -CONFIDENCE, given=SETTING)
    prove(
        events * 2 * exp(-exponent) <= delta,
        given=[SETTING, exponent >= CONFIDENCE],
        using=[inverse],
        examples=[{n: 1, events: 1, delta: Fraction(1, 2), exponent: 2}],
    )


def hoeffding_spends_delta(deviation, *, width):
    spends_delta(2 * n * deviation(n, confidence, SYMBOLS) ** 2 / width**2)
