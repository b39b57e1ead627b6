"""One episode's term in the package's importance-weighted estimate, and its moments.

Given the context, each of the K actions is drawn with probability 1/K. So a moment of the term is
a sum over the actions, which is found here by induction over them.
"""

import numpy as np
from sympy import And, Eq, Or

from olive_verified.functions.estimators import estimated_errors, importance_weights
from olive_verified.ledger.proving import chain, identity, prove, reals

from .tails import RESIDUAL, STEP, next_value, value

K, matches, own = reals("K matches own")
INDICATOR = Or(Eq(matches, 0), Eq(matches, 1))


class _GreedyAction:
    """It equals the drawn action if `matches` is 1, and does not if that is 0."""

    def __eq__(self, drawn):
        return np.array([matches])


WEIGHT = importance_weights(STEP, _GreedyAction(), K).item()
SUMMAND = estimated_errors(
    STEP, _GreedyAction(), np.array([value]), np.array([next_value]), K
).item()


def moment_is(power, claimed, *, weight=WEIGHT):
    """E[SUMMAND^power | x] is `claimed`, if `own` is E[RESIDUAL^power | x, a = π_f(x)].

    The actions so far add up to `total`, and `found` of them are π_f(x): none at first, and one
    in the end. Under the next action the residual's moment is `moment`.
    """
    total, found, moment = reals("total found moment")
    identity(SUMMAND, WEIGHT * RESIDUAL)
    prove(
        chain(total + weight**power * moment / K, "==", (found + matches) * claimed),
        given=[
            K >= 1,
            chain(total, "==", found * claimed),
            Or(Eq(matches, 0), And(Eq(matches, 1), Eq(moment, own))),
        ],
    )
    return claimed
