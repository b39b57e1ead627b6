"""Table 1: each column's bound on the Bellman rank, in exact arithmetic."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from olive_verified import analyze
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, witness
from olive_verified.models import (
    low_rank_mdp,
    random_lqr,
    reactive_pomdp,
    reactive_psr,
    tabular_mdp,
)

from .harness import oracle_of

SIZES = {"actions": 2, "horizon": 3, "functions": 8, "exact": True}


def rank_of(model):
    return max(analyze(model.problem).ranks)


def lqr_rank(d, seed):
    lqr = random_lqr(states=d, inputs=d, horizon=3, seed=seed, exact=True)
    return max(lqr.ranks(lqr.controllers(d * d + 3, seed=seed)))


# For each model: its rank when the table's parameter is n, and the bound on that.
COLUMNS = {
    "tabular": (lambda n, seed: rank_of(tabular_mdp(states=n, seed=seed, **SIZES)), lambda n: n),
    "low-rank": (lambda n, seed: rank_of(low_rank_mdp(rank=n, seed=seed, **SIZES)), lambda n: n),
    "pomdp": (lambda n, seed: rank_of(reactive_pomdp(states=n, seed=seed, **SIZES)), lambda n: n),
    "psr": (
        lambda n, seed: rank_of(reactive_psr(dimension=n, observations=3, seed=seed, **SIZES)),
        lambda n: n * SIZES["actions"],
    ),
    "lqr": (lqr_rank, lambda n: n * n + 1),
}


@evidence(
    "table-1/finite-actions",
    "table-1/linear-quadratic",
    kind="tested",
    tools=["hypothesis", "exact"],
)
@pytest.mark.parametrize("column", COLUMNS)
@settings(max_examples=cases(4))
@given(parameter=st.integers(1, 3), seed=st.integers(0, 2**32))
@example(parameter=2, seed=0)
def test_each_column_bounds_the_rank(column, parameter, seed):
    rank_at, bound = COLUMNS[column]
    rank = rank_at(parameter, seed)
    assert rank <= bound(parameter)
    nontrivial("the rank is at least the parameter, and above 1", rank >= max(parameter, 2))


@false_neighbour("table-1", tools=["exact"])
@pytest.mark.parametrize("column", COLUMNS)
def test_the_bound_of_the_next_smaller_model_fails(column):
    rank_at, bound = COLUMNS[column]
    assert rank_at(2, 0) > bound(1)


@witness("table-1/psr", tools=["exact"])
@pytest.mark.parametrize("actions", [2, 3, 4])
def test_a_psr_of_rank_one_has_a_bellman_rank_of_k(actions):
    model = reactive_psr(
        dimension=1, observations=4, actions=actions, horizon=2, functions=10, seed=0, exact=True
    )
    assert model.psr.dimension == 1
    assert max(oracle_of(model.problem).ranks()) == actions


@witness("table-1/lqr", tools=["exact"])
def test_an_lqr_has_more_rank_than_state_variables():
    assert [lqr_rank(d, 0) for d in (1, 2, 3)] == [2, 4, 7]
