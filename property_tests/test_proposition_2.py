"""Proposition 2: in an MDP the errors factor through the state, with M = |S| and ζ = 2√M."""

from fractions import Fraction

import pytest
from hypothesis import given, settings

from olive_verified import load
from olive_verified.bellman import factorizations
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.strategies import decoy_problems, problems, processes

from .harness import oracle_of, refute

MDPS = processes(contexts="states", min_horizon=2, min_actions=2, min_states=2)
PROBLEMS = problems(MDPS, min_functions=4, max_functions=6) | decoy_problems(max_horizon=3)


def factors_give_the_errors(problem, oracle, *, type="v"):
    for h, factors in enumerate(factorizations(problem)):
        states = problem.process.levels[h].states
        assert factors.nu.shape == factors.xi.shape == (len(problem.table), len(states))
        for roll_in, nu in enumerate(factors.nu):
            law = oracle.state_law(roll_in, h)
            assert list(nu) == [law[state] for state in states]
            assert [nu @ xi for xi in factors.xi] == oracle.errors(type)[h][roll_in], (
                "the factors miss the errors"
            )


def norms_are_bounded(problem, *, factor=2):
    """‖ν‖‖ξ‖ ≤ factor·√M, compared in squares. Returns the largest squared product."""
    products = []
    for factors in factorizations(problem):
        products.append(max(nu @ nu for nu in factors.nu) * max(xi @ xi for xi in factors.xi))
        assert products[-1] <= factor**2 * factors.nu.shape[1], "the norms are larger"
    return max(products)


def ranks_are_bounded(problem, oracle, *, less=0):
    """Returns each level's rank with its number of states."""
    sizes = [len(level.states) for level in problem.process.levels]
    pairs = list(zip(oracle.ranks(), sizes, strict=True))
    assert all(rank <= max(1, states - less) for rank, states in pairs), "a rank is larger"
    return pairs


@evidence(
    "proposition-2/inner-products",
    "proposition-2/norms",
    "proposition-2/rank",
    kind="tested",
    tools=["hypothesis", "exact"],
)
@settings(max_examples=cases(50))
@given(PROBLEMS)
def test_the_errors_factor_through_the_state(problem):
    oracle = oracle_of(problem)
    factors_give_the_errors(problem, oracle)
    nontrivial("a product of norms is above 1", norms_are_bounded(problem) > 1)
    pairs = ranks_are_bounded(problem, oracle)
    reached = any(1 < rank == states < len(problem.table) for rank, states in pairs)
    nontrivial("a matrix larger than |S| has rank |S| > 1", reached)


@false_neighbour("proposition-2/inner-products", tools=["hypothesis", "exact"])
def test_these_factors_do_not_give_q_type_errors():
    refute(
        lambda problem: factors_give_the_errors(problem, oracle_of(problem), type="q"),
        PROBLEMS,
        match="the factors miss the errors",
    )


@false_neighbour("proposition-2/norms", tools=["exact"])
def test_a_smaller_norm_parameter_is_rejected():
    # The function predicts 0, earns 1 and then predicts 1, so ξ is -2 in each of three states.
    first = {f"s{i}": {"step": {"go": [{"p": 1, "r": 1, "next": "end"}]}} for i in range(3)}
    document = {
        "format": "olive.problem/1",
        "actions": ["go"],
        "start": {"s0": 1},
        "levels": [first, {"end": {"step": {"go": [{"p": 1}]}}}],
        "functions": [{"q": [{state: [0] for state in first}, {"end": [1]}]}],
    }
    problem = load(document, exact=True)
    assert norms_are_bounded(problem) == 4 * 3
    with pytest.raises(AssertionError, match="the norms are larger"):
        norms_are_bounded(problem, factor=Fraction(199, 100))


@false_neighbour("proposition-2/rank", tools=["hypothesis", "exact"])
def test_one_dimension_fewer_is_rejected():
    refute(
        lambda problem: ranks_are_bounded(problem, oracle_of(problem), less=1),
        PROBLEMS,
        match="a rank is larger",
    )
