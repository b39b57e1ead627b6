"""The ζ of a schedule that is given none: every problem of that rank factors with it."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings

from olive_verified import Problem, Sizes, mdp, paper_schedule
from olive_verified.algebra import BALLS
from olive_verified.bellman import factorizations, smallest_zeta
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.schedules import Dimensions, dimension_schedule
from olive_verified.schedules.elimination import elimination_schedule
from olive_verified.schedules.formulas import default_zeta
from olive_verified.schedules.guesses import cut_off
from olive_verified.schedules.tight import tight_schedule
from olive_verified.strategies import decoy_problems, problems

from .harness import oracle_of

CLAIM = "default-zeta"
SOLVER_GAP = 1e-3


def largest_error():
    """One function predicts 0, earns 1 and then predicts 1. Its error is -2, and the rank is 1."""
    process = mdp([1, 0], [[[0, 1]]] * 2, [[1], [0]], horizon=2, exact=True)
    return Problem(process, [[[[0], [0]], [[1], [1]]]])


def shares_of_the_default(problem):
    """For each level with an error: its rank, and a factorization's ‖ν‖·‖ξ‖ over the default."""
    oracle = oracle_of(problem)
    levels = zip(factorizations(problem), oracle.errors(), oracle.ranks(), strict=True)
    for factors, errors, rank in levels:
        if rank:
            found = smallest_zeta(factors).factors
            assert found.nu.shape[1] == rank
            assert np.abs(found.nu @ found.xi.T - np.array(errors, dtype=float)).max() < 1e-9
            nu, xi = (np.linalg.norm(side, axis=1).max() for side in (found.nu, found.xi))
            yield rank, nu * xi / float(default_zeta(BALLS.number(rank), BALLS))


@evidence(CLAIM, kind="tested", tools=["hypothesis", "cvxpy"])
@settings(max_examples=cases(15))
@given(
    problems(min_functions=3, max_functions=5)
    | decoy_problems(min_horizon=2, max_horizon=2, min_states=2)
)
@example(largest_error())
def test_some_factorization_meets_the_default(problem):
    for rank, share in shares_of_the_default(problem):
        assert share <= 1 + SOLVER_GAP
        nontrivial("the default is reached", share > 1 - SOLVER_GAP)
        nontrivial("the rank is above 1", rank > 1)


@false_neighbour(CLAIM, tools=["exact"])
def test_no_smaller_default_serves():
    # By Cauchy-Schwarz, ‖ν‖·‖ξ‖ is at least the size of each error.
    oracle = oracle_of(largest_error())
    assert (oracle.ranks()[0], oracle.error(0, 0, 0)) == (1, -2)
    assert BALLS.number(Fraction(999, 1000)) * default_zeta(BALLS.number(1), BALLS) < 2


SCHEDULES = {
    "theorem-1": paper_schedule,
    "theorem-3": lambda sizes: dimension_schedule(
        sizes, Dimensions(natarajan=6, pseudo_dimension=6)
    ),
    "guess-m": cut_off,
    "elimination": elimination_schedule,
    "tight": tight_schedule,
}


@evidence(f"{CLAIM}/schedules", kind="tested", tools=["arb"])
@pytest.mark.parametrize("name", SCHEDULES)
def test_each_schedule_takes_the_default(name):
    sizes = {"horizon": 20, "actions": 2, "functions": 10**9, "epsilon": "1/100", "delta": "1/20"}
    for root in (1, 3, 32):
        default, explicit, doubled = (
            SCHEDULES[name](Sizes(**sizes, rank=root**2, zeta=zeta))
            for zeta in (None, 2 * root, 4 * root)
        )
        assert default == explicit != doubled
