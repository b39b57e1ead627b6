"""Theorem 3 on real runs: the tabular class, which is infinite, with sampled batches."""

import math
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from olive_verified import Status, load, run
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.schedules import Dimensions, dimension_schedule
from olive_verified.strategies import problems, processes

from .harness import in_floats, noted_run, oracle_of, refute, step_law

TOOLS = ["hypothesis", "exact"]
MDPS = problems(
    processes(
        contexts="states", min_horizon=2, max_horizon=3, min_actions=2, max_actions=2, max_states=2
    ),
    max_functions=5,
)
SEEDS = st.integers(0, 2**32)


def fork():
    """Only left and then right is optimal, and its reward is a coin."""

    def pays(reward, chance="1/2"):
        return [{"p": chance, "r": reward}, {"p": str(1 - Fraction(chance))}]

    first = {"left": [{"p": 1, "next": "a"}], "right": [{"p": 1, "next": "b"}]}
    second = {
        "a": {"step": {"left": pays("1/4"), "right": pays(1)}},
        "b": {"step": {"left": pays(1, "1/4"), "right": pays("1/2")}},
    }
    document = {
        "format": "olive.problem/1",
        "actions": ["left", "right"],
        "start": {"x": 1},
        "levels": [{"x": {"step": first}}, second],
    }
    return load(document, exact=True)


def tabular_run(problem, **options):
    return noted_run(in_floats(problem), function_class="tabular", sampler="counts", **options)


def optimum(problem):
    oracle = oracle_of(problem)
    best, law = oracle.optimal_q(), step_law(oracle, lambda level, context: 0)
    return sum(p * max(best[x,]) for (h, x, *_), p in law.items() if h == 0)


def learning_rounds(result):
    return Counter(round_.level for round_ in result.rounds if round_.level is not None)


@evidence("theorem-3/optimal", "theorem-3/episodes", kind="tested", tools=TOOLS)
@settings(max_examples=cases(8))
@given(MDPS, st.sampled_from(["1/10", "1/50"]), SEEDS)
@example(fork(), "1/10", 0)
def test_a_run_is_epsilon_optimal_within_the_bound(problem, epsilon, seed):
    counts = [len(level.contexts) for level in problem.process.levels]
    horizon, rank = len(counts), max(counts)
    limit = math.floor(rank * math.log(12 * horizon * rank / Fraction(epsilon)) / math.log(5 / 3))
    # The default limit on rounds would enforce the very bound that is under test.
    options = {"epsilon": epsilon, "seed": seed, "max_rounds": horizon * (limit + 1) + 1}
    result = tabular_run(problem, rank=rank, **options)
    assert result.status is Status.RETURNED
    assert result.policy_value >= optimum(problem) - Fraction(epsilon)

    dimensions = Dimensions(natarajan=sum(counts), pseudo_dimension=sum(counts))
    schedule, by_level = dimension_schedule(result.sizes, dimensions), learning_rounds(result)
    rounds = by_level.total()
    assert max(by_level.values(), default=0) <= limit
    spent = schedule.n_est + (rounds + 1) * schedule.n_eval + rounds * schedule.n
    assert result.episodes == spent <= schedule.max_episodes
    nontrivial("three learning rounds or more", rounds >= 3)


@false_neighbour("theorem-3/optimal", tools=TOOLS)
@pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")
def test_batches_of_one_episode_can_return_a_poor_policy():
    def is_good_if_returned(seed):
        result = tabular_run(fork(), seed=seed, n_est=1, n_eval=1, n=1, max_rounds=10)
        if result.status is Status.RETURNED:
            assert result.policy_value >= optimum(fork()) - Fraction(1, 10), "a poor policy"

    refute(is_good_if_returned, SEEDS, match="a poor policy")


@false_neighbour("theorem-3/episodes", tools=["exact"])
def test_one_round_a_level_is_not_enough():
    assert max(learning_rounds(run(fork(), function_class="tabular")).values()) > 1
