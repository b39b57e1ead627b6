"""The estimates of lines 2, 7 and 13 are unbiased: exactly, by averaging over every batch."""

import math
from itertools import product

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from olive_verified import Problem, mdp
from olive_verified.functions.estimators import estimated_self_errors
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.strategies import problems, processes

from .harness import batch_of, oracle_of, refute
from .oracle import exploring

CLAIM = "reference-estimators"
TOOLS = ["hypothesis", "exact"]
MOST_EPISODES_TO_PAIR = 10

TWO_DOORS = Problem(
    mdp(["1/3", "2/3"], np.full((2, 2, 2), "1/2"), [[0, 1], ["1/2", 0]], horizon=1, exact=True),
    [[[[1, 0], [0, "1/4"]]], [[[0, "1/2"], ["3/4", 0]]]],
)
"""Few generated problems have a random start and yet so few episodes that pairs can be listed."""


@st.composite
def requests(draw):
    """A problem, the function that rolls in, and a level."""
    problem = draw(problems(processes(min_actions=2), min_functions=2, max_functions=3))
    roll_in = draw(st.integers(0, len(problem.table) - 1))
    return problem, roll_in, draw(st.integers(0, problem.process.horizon - 1))


def is_unbiased(problem, law, estimator, truth):
    """Over all batches of one episode, and of two if there are few enough."""
    sizes = (1, 2) if len(law) <= MOST_EPISODES_TO_PAIR else (1,)
    seen = set()
    for size in sizes:
        mean = 0
        for episodes in product(law, repeat=size):
            estimate = estimator(batch_of(problem, episodes))
            mean += math.prod(law[episode] for episode in episodes) * estimate
            seen.add(tuple(estimate))
        assert list(mean) == truth, "it is biased"
    return 2 in sizes and len(seen) > 1 and any(truth)


def predictions_are_unbiased(request, *, target="predicted_value"):
    problem, roll_in, _ = request
    oracle = oracle_of(problem)
    truth = [getattr(oracle, target)(f) for f in oracle.functions]
    law = oracle.episodes(oracle.greedy(roll_in))
    return is_unbiased(problem, law, problem.table.predicted_values, truth)


def self_errors_are_unbiased(request, *, explore=False):
    problem, f, level = request
    oracle, candidate = oracle_of(problem), problem.table[f]
    truth = [oracle.error(f, f, h) for h in range(oracle.horizon)]
    law = oracle.episodes(exploring(oracle.greedy(f), level if explore else None))
    return is_unbiased(problem, law, lambda batch: estimated_self_errors(candidate, batch), truth)


def weighted_errors_are_unbiased(request, *, weighted=True):
    problem, roll_in, level = request
    oracle = oracle_of(problem)

    def estimator(batch):
        errors = problem.table.estimated_errors(batch, level, np.array(oracle.functions))
        return errors if weighted else errors / oracle.actions

    truth = [oracle.error(f, roll_in, level) for f in oracle.functions]
    law = oracle.episodes(exploring(oracle.greedy(roll_in), level))
    return is_unbiased(problem, law, estimator, truth)


@evidence("theorem-1/estimators", "theorem-4/estimators", kind="tested", tools=TOOLS)
@evidence(
    f"{CLAIM}/predictions", f"{CLAIM}/self-errors", f"{CLAIM}/errors", kind="tested", tools=TOOLS
)
@settings(max_examples=cases(40))
@given(requests())
@example((TWO_DOORS, 0, 0))
def test_the_three_estimates_are_unbiased(case):
    nontrivial("line 2 varies over pairs of episodes", predictions_are_unbiased(case))
    nontrivial("line 7 varies over pairs of episodes", self_errors_are_unbiased(case))
    nontrivial("line 13 varies over pairs of episodes", weighted_errors_are_unbiased(case))


@false_neighbour(f"{CLAIM}/predictions", tools=TOOLS)
def test_line_2_does_not_estimate_the_policys_value():
    refute(
        lambda case: predictions_are_unbiased(case, target="policy_value"),
        requests(),
        match="it is biased",
    )


@false_neighbour(f"{CLAIM}/self-errors", tools=TOOLS)
def test_line_7_is_biased_on_exploring_episodes():
    refute(
        lambda case: self_errors_are_unbiased(case, explore=True), requests(), match="it is biased"
    )


@false_neighbour(f"{CLAIM}/errors", tools=TOOLS)
def test_line_13_is_biased_without_its_importance_weight():
    refute(
        lambda case: weighted_errors_are_unbiased(case, weighted=False),
        requests(),
        match="it is biased",
    )
