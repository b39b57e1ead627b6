"""Theorem 4 on problems that really are misspecified, and footnote 11's η."""

import math
from collections import defaultdict
from fractions import Fraction

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified import Oliver, Status, run
from olive_verified.algorithms import Elimination
from olive_verified.bellman import factorizations
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.strategies import problems, processes

from .harness import in_floats, noted_run, oracle_of, refute
from .misspecified import misspecified_problems
from .oracle import exploring

TOOLS = ["hypothesis", "exact"]
SEEDS = st.integers(0, 2**32)
EPSILON = Fraction(1, 1000)


def worst_errors(oracle):
    """Each function's smallest θ."""
    rows = [row for matrix in oracle.errors() for row in matrix]
    return [max(abs(row[f]) for row in rows) for f in oracle.functions]


def eta_of(case, oracle):
    """Definition 10's η for the factors that keep only the main states."""
    return max(
        np.abs(np.array(errors) - factors.nu[:, : case.rank] @ factors.xi[:, : case.rank].T).max()
        for errors, factors in zip(oracle.errors(), factorizations(case.problem), strict=True)
    )


def loss_of_oliver(case, seed, exact):
    oracle = oracle_of(case.problem)
    theta, eta = min(worst_errors(oracle)), eta_of(case, oracle)
    assert not oracle.valid()
    assert eta > 0
    options = {"rank": case.rank, "epsilon": str(EPSILON), "seed": seed}
    problem = case.problem if exact else in_floats(case.problem)
    result = noted_run(problem, algorithm="oliver", theta=str(theta), eta=str(eta), **options)
    assert result.status is Status.RETURNED
    best = max(oracle.policy_value(f) for f, e in enumerate(worst_errors(oracle)) if e <= theta)
    bound = EPSILON + 8 * oracle.horizon * math.sqrt(case.rank) * (theta + eta)
    assert math.isclose(result.loss_bound, bound)
    losses = [best - oracle.policy_value(step.function) for step in result.rounds]
    return result, losses, bound, oracle, noted_run(problem, **options)


@evidence("theorem-4/loss", kind="tested", tools=TOOLS)
@settings(max_examples=cases(15))
@given(misspecified_problems(), SEEDS, st.booleans())
def test_oliver_succeeds_where_olive_empties_its_class(case, seed, exact):
    result, losses, bound, oracle, plain = loss_of_oliver(case, seed, exact)
    assert losses[-1] <= bound
    nontrivial("an earlier choice lost more than the bound", max(losses) > bound)
    nontrivial("the true rank is above M", max(oracle.ranks()) > case.rank)
    nontrivial("four or more learning rounds", len(result.rounds) > 4)
    nontrivial("OLIVE emptied the class", plain.status is Status.NO_FUNCTION_LEFT)


@false_neighbour("theorem-4/loss", tools=TOOLS)
def test_not_every_optimistic_choice_is_within_the_bound():
    def chooses_well(case, seed):
        _, losses, bound, *_ = loss_of_oliver(case, seed, exact=False)
        assert max(losses) <= bound, "the loss is larger"

    refute(chooses_well, misspecified_problems(), SEEDS, match="the loss is larger")


def keeps_theta_valid(case, seed, exact, share=1):
    problem, oracle = case.problem, oracle_of(case.problem)
    theta = min(worst_errors(oracle))
    events = []
    run(
        problem,
        sampler="expectations" if exact else "counts",
        algorithm=Oliver(theta=theta * share, eta=eta_of(case, oracle), rank=case.rank),
        epsilon=EPSILON,
        seed=seed,
        observers=[events.append],
    )
    kept = [event.after for event in events if isinstance(event, Elimination)]
    alive = set(kept[-1].tolist() if kept else range(len(oracle.functions)))
    assert {f for f, error in enumerate(worst_errors(oracle)) if error <= theta} <= alive, (
        "a θ-valid function was lost"
    )
    return len(alive) < len(oracle.functions)


@evidence("theorem-4/keeps-valid", kind="tested", tools=TOOLS)
@settings(max_examples=cases(12))
@given(misspecified_problems(), SEEDS, st.booleans())
def test_theta_valid_functions_survive(case, seed, exact):
    nontrivial("others were eliminated", keeps_theta_valid(case, seed, exact))


@false_neighbour("theorem-4/keeps-valid", tools=TOOLS)
def test_half_of_theta_does_not_keep_them():
    def keeps(case):
        keeps_theta_valid(case, 0, exact=True, share=Fraction(1, 2))

    refute(keeps, misspecified_problems(), match="a θ-valid function was lost")


def binned_error(oracle, f, roll_in, h, bins):
    """⟨ν, ξ⟩ of Proposition 8, over (o, a, bin of r, o′)."""
    nu = defaultdict(Fraction)
    for episode, p in oracle.episodes(exploring(oracle.greedy(roll_in), h)).items():
        seen, action, reward = episode[h]
        following = episode[h + 1][0] if h + 1 < oracle.horizon else None
        nu[seen, action, min(math.floor(reward * bins), bins - 1), following] += oracle.actions * p

    def xi(seen, action, index, following):
        middle = Fraction(2 * index + 1, 2 * bins)
        residual = oracle.value(f, h, seen) - middle - oracle.value(f, h + 1, following)
        return residual * (action == oracle.greedy(f)(h, seen))

    return sum(mass * xi(*cell) for cell, mass in nu.items())


def binning_gap(problem, bins):
    oracle = oracle_of(problem)
    return max(
        abs(binned_error(oracle, f, roll_in, h, bins) - oracle.errors()[h][roll_in][f])
        for h in range(oracle.horizon)
        for roll_in in oracle.functions
        for f in oracle.functions
    )


SMALL = problems(processes(max_horizon=2), max_functions=2)


@evidence("discretised-rewards", kind="tested", tools=TOOLS)
@settings(max_examples=cases(25))
@given(SMALL, st.integers(1, 12))
def test_binned_rewards_cost_half_a_bin(problem, bins):
    gap = binning_gap(problem, bins)
    assert gap <= Fraction(1, 2 * bins)
    nontrivial("the bound is reached", gap == Fraction(1, 2 * bins))
    nontrivial("rewards lie inside their bins", 0 < gap < Fraction(1, 2 * bins))


@false_neighbour("discretised-rewards", tools=TOOLS)
def test_they_cost_more_than_a_third_of_a_bin():
    def costs_a_third(problem, bins):
        assert binning_gap(problem, bins) <= Fraction(1, 3 * bins), "the gap is larger"

    refute(costs_a_third, SMALL, st.integers(1, 12), match="the gap is larger")
