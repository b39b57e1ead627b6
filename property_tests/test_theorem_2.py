"""Theorem 2 on real runs, some of whose early guesses are cut off."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified import Problem, Status, mdp, run
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, run_seed
from olive_verified.strategies import decoy_problems, problems, processes

from .harness import in_floats, noted_run, oracle_of, refute

TOOLS = ["hypothesis", "exact"]
SEEDS = st.integers(0, 2**32)
SOLVABLE = problems(
    processes(contexts="markov", min_horizon=2, min_actions=2, min_states=2),
    min_functions=5,
    max_functions=5,
)


def learns(problem, seed, **options):
    oracle = oracle_of(problem)
    result = noted_run(in_floats(problem), algorithm="guess-m", seed=seed, **options)
    floor = oracle.best_valid_value() - Fraction(1, 10)
    assert result.status is Status.RETURNED
    assert oracle.policy_value(result.function) >= floor, "a poor policy"
    assert result.sizes.rank <= 2 * max(1, *oracle.ranks())
    return result, oracle.policy_value(result.rounds[0].function) < floor


@evidence("theorem-2/optimal", kind="tested", tools=TOOLS)
@settings(max_examples=cases(25))
@given(SOLVABLE | decoy_problems(min_horizon=3, min_states=3), SEEDS)
def test_the_result_is_epsilon_optimal(problem, seed):
    result, began_poorly = learns(problem, seed)
    nontrivial("the first choice had a poor policy", began_poorly)
    nontrivial("seven or more learning rounds", len(result.rounds) > 7)


@false_neighbour("theorem-2/optimal", tools=TOOLS)
def test_it_is_not_without_the_stopping_test():
    refute(
        lambda problem, seed: learns(problem, seed, stop_threshold=1),
        SOLVABLE,
        SEEDS,
        match="a poor policy",
    )


def doors(count):
    """Each door leads to a room of its own, and only room 0 pays. The rank is `count` - 1.

    Function i > 0 expects 1 in room i, and only a visit refutes it. Function 0 is Q*.
    """
    transition = np.zeros((count + 1, count, count + 1))
    transition[:, np.arange(count), np.arange(count)] = 1
    reward = np.zeros((count + 1, count))
    reward[0] = 0.95
    q = np.zeros((count, 2, count + 1, count))
    q[:, 1, 0] = q[:, 0, :, 0] = 0.95
    for door in range(1, count):
        q[door, 0, :, door] = q[door, 1, door] = 1
    return Problem(mdp(np.eye(count + 1)[count], transition, reward, horizon=2), q)


def printed_call(i, actions, functions, epsilon, delta, horizon=2):
    """Call i's guess, cut-off and n, from Algorithm 2, footnote 9 and Theorem 1."""
    rank, share = 2**i, delta / (i * (i + 1))
    log = math.log(6 * horizon * math.sqrt(rank) * 2 * math.sqrt(rank) / epsilon)
    scale = 4608 * horizon**2 * rank * actions / epsilon**2
    n = scale * math.log(12 * functions * horizon * rank * log / share)
    return rank, math.floor(horizon * rank * log / math.log(5 / 3)), math.ceil(n)


@evidence("theorem-2/calls", "theorem-2/optimal", kind="tested", tools=["exact"])
@pytest.mark.parametrize(("count", "calls"), [(31, 1), (32, 2), (80, 3)])
def test_early_guesses_are_cut_off(count, calls):
    result = run(doors(count), algorithm="guess-m", epsilon=0.9, seed=run_seed() or 0)
    assert (result.status, result.function) == (Status.RETURNED, 0)
    expected = [printed_call(i + 1, count, count, 0.9, 0.05) for i in range(calls)]
    assert [(g.sizes.rank, g.cut_off, g.schedule.n) for g in result.guesses] == expected
    # Each call starts again from the whole class, and needs a round for each door.
    assert [g.rounds for g in result.guesses] == [*(cut for _, cut, _ in expected[:-1]), count]
    assert len(result.rounds) == sum(g.rounds for g in result.guesses)
    assert sum(g.sizes.delta for g in result.guesses) < Fraction(1, 20)
    assert result.episodes == sum(
        g.schedule.n_est + g.rounds * g.schedule.n_eval + (g.rounds - 1) * g.schedule.n
        for g in result.guesses
    )


@false_neighbour("theorem-2/calls", tools=["exact"])
def test_the_first_guess_alone_does_not_suffice():
    assert run(doors(40), rank=2, epsilon=0.9).status is Status.ROUND_LIMIT
