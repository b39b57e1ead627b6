"""The union bound of Theorem 1's proof: short as printed, and repaired by the factor 0.52.

With T learning rounds the batches cost δ·(1/3 + (2T + 1)/(6HML)).
"""

from fractions import Fraction

import pytest

from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.ledger.proving import RefutedError, chain, prove
from olive_verified.schedules import Constants, Sizes, paper_schedule

from .constants import is_refuted, require
from .obligations import (
    DELTA,
    EPSILON,
    SIZES,
    ZETA,
    H,
    K,
    M,
    N,
    failure_probability,
    symbolic_schedule,
)

CLAIM = "schedule-delta-budget"


@evidence(CLAIM, "theorem-4/delta-budget", kind="proved", tools=["sympy", "z3", "arb"])
def test_the_budget_holds():
    require("delta-budget")


@false_neighbour(CLAIM, "theorem-4/delta-budget", tools=["arb"])
@pytest.mark.parametrize(
    "change", [{"est_union": 5}, {"eval_union": 11}, {"learn_union": 11}], ids=str
)
def test_a_smaller_share_overspends(change):
    assert is_refuted("delta-budget", Constants(**change))


@witness(f"{CLAIM}/last-evaluation", tools=["sympy", "z3", "arb"])
@witness("theorem-1/last-evaluation", tools=["sympy", "z3", "arb"])
@witness("theorem-4/last-evaluation", tools=["sympy", "z3", "arb"])
def test_the_printed_count_overspends_with_the_last_evaluation():
    schedule = symbolic_schedule(Constants())
    rounds = H * schedule.rounds_per_level
    as_printed = failure_probability(schedule, evaluations=rounds, eliminations=rounds)
    prove(as_printed <= DELTA, given=SIZES)

    epsilon, delta = Fraction(2, 5), Fraction(1, 20)
    sizes = Sizes(horizon=2, actions=2, rank=1, functions=2, epsilon=epsilon, delta=delta, zeta=2)
    rounds = paper_schedule(sizes).learning_rounds
    assert rounds == 16
    spent = failure_probability(schedule, evaluations=rounds + 1, eliminations=rounds)
    there = spent.subs({H: 2, K: 2, M: 1, N: 2, EPSILON: epsilon, DELTA: delta, ZETA: 2})
    prove(chain(Fraction("1.004"), "<", there / delta, "<", Fraction("1.006")))
    with pytest.raises(RefutedError, match="<= 1/20 is false"):
        prove(chain(there, "<=", delta))
