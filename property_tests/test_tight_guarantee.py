"""The joins of the certificate's argument: OLIVE under the tight schedule, and long sequences."""

import math
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from olive_verified import Sizes, Status, load, run
from olive_verified.algebra import BALLS
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, run_seed
from olive_verified.schedules.guarantee import log_cut, log_room
from olive_verified.schedules.paper import PAPER, formulas_of
from olive_verified.strategies import decoy_problems

from .frequencies import FALSE_ALARM
from .hard_instances import BEST, EPSILON, fragile
from .harness import in_floats, noted_run, oracle_of, refute

CLAIM = "tight-guarantee"
TOOLS = ["hypothesis", "exact"]
SEEDS = st.integers(0, 2**32)
DELTA = Fraction(1, 20)


@evidence(CLAIM, f"{CLAIM}/runs", kind="tested", tools=TOOLS)
@settings(max_examples=cases(12))
@given(decoy_problems(min_horizon=3, min_states=2), st.sampled_from(["1/10", "1/100"]), SEEDS)
def test_runs_return_a_good_policy_in_time(problem, epsilon, seed):
    oracle = oracle_of(problem)
    # A δ this small keeps false alarms away, and the limit on rounds must not enforce the bound.
    options = {"epsilon": epsilon, "delta": "1e-9", "seed": seed, "max_rounds": 10**6}
    result = noted_run(in_floats(problem), schedule="tight", **options)
    assert (result.status, result.schedule.name) == (Status.RETURNED, "tight")
    assert oracle.policy_value(result.function) >= oracle.best_valid_value() - Fraction(epsilon)
    assert len(result.rounds) <= result.schedule.learning_rounds + 1
    assert result.episodes <= result.schedule.max_episodes
    nontrivial("five or more learning rounds", len(result.rounds) > 5)


def fails_too_often(problem, runs, **overrides):
    """Whether the failures are too many for a rate of δ; and the last run."""
    rng = np.random.default_rng(run_seed())
    options = {"epsilon": EPSILON, "delta": DELTA, "rank": 1, "schedule": "tight"} | overrides
    results = [run(problem, seed=seed, **options) for seed in rng.integers(2**32, size=runs)]
    failures = sum((result.policy_value or 0) < BEST - EPSILON for result in results)
    return stats.binom.sf(failures - 1, runs, float(DELTA)) < FALSE_ALARM, results[-1]


@evidence(CLAIM, f"{CLAIM}/frequency", kind="tested", tools=["arb"])
@pytest.mark.parametrize(("padding", "bound"), [(1, "class"), (60, "volume")])
def test_failures_are_rare_at_the_largest_variance(padding, bound):
    problem = load(fragile(padding))
    oracle = oracle_of(problem.converted(exact=True))
    assert (oracle.best_valid_value(), max(oracle.ranks())) == (BEST, 1)
    too_often, last = fails_too_often(problem, cases(150))
    assert not too_often
    assert (last.schedule.learning_rounds < last.sizes.functions) == (bound == "volume")
    nontrivial("f* had to survive an elimination", len(last.rounds) > 1)


@false_neighbour(CLAIM, f"{CLAIM}/frequency", tools=["arb"])
@pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")
def test_a_fortieth_of_the_batch_fails_too_often():
    problem = load(fragile())
    _, usual = fails_too_often(problem, 1)
    too_often, last = fails_too_often(problem, 150, n=usual.schedule.n // 40)
    assert too_often
    assert last.guarantee_voided_by == ("n",)


def ladder(rank, ratio, steps, seed):
    """Pairs (p, ξ) with ‖ξ‖ ≤ 1, p·ξ ≥ κ = `ratio`, and |p·ξ| ≤ γ = 1 for every earlier p.

    On each axis p grows by κ/γ a round, as slowly as it may. Every p leans towards other axes.
    """
    rng = np.random.default_rng(seed)
    pairs = []
    for step in range(steps):
        for axis in rng.permutation(rank):
            p = [fmpq(int(lean), 4) for lean in rng.integers(-4, 5, size=rank)]
            xi = [fmpq(0)] * rank
            p[axis], xi[axis] = fmpq(ratio) ** (step + 1), fmpq(ratio) ** -step
            pairs.append((fmpq_mat(rank, 1, p), fmpq_mat(rank, 1, xi)))
    return pairs


def dot(left, right):
    return (left.transpose() * right)[0, 0]


def keeps_the_volume_bound(rank, ratio, steps, seed, *, spare=0):
    pairs = ladder(rank, ratio, steps, seed)
    zeta = Fraction(math.isqrt(int(max(dot(p, p) for p, _ in pairs))) + 1)
    given = Sizes(horizon=1, actions=1, rank=rank, functions=1, epsilon=0.5, delta=0.5, zeta=zeta)
    sizes, one = formulas_of(given, PAPER, BALLS), BALLS.number(1)
    cut, room = log_cut(sizes, one, BALLS.number(ratio)), log_room(sizes, one)
    weight = fmpq(ratio**2 - rank, rank * (ratio**2 - 1))
    matrix = fmpq_mat([[int(i == j) for j in range(rank)] for i in range(rank)])
    for t, (p, xi) in enumerate(pairs):
        assert dot(p, xi) >= ratio
        assert all(abs(dot(earlier, xi)) <= 1 for earlier, _ in pairs[:t])
        assert dot(xi, matrix * xi) <= 1
        before, matrix = matrix.det(), (1 - weight) * matrix + weight * p * p.transpose()
        # The first cut gains exactly `cut`, where balls can only fail to refute.
        assert not (one * matrix.det() / before).log() / 2 < cut
        assert (one * matrix.det()).log() / 2 < room
    assert (len(pairs) + spare) * cut < room, "too many cuts"
    return (len(pairs) + 1) * cut > room


LADDERS = (st.integers(1, 4), st.integers(3, 9), st.integers(1, 5), SEEDS)


@evidence(f"{CLAIM}/induction", kind="tested", tools=[*TOOLS, "arb"])
@settings(max_examples=cases(40))
@given(*LADDERS)
def test_long_sequences_keep_the_volume_bound(rank, ratio, steps, seed):
    is_longest = keeps_the_volume_bound(rank, ratio, steps, seed)
    nontrivial("the count reaches the bound", is_longest)
    nontrivial("several dimensions and rounds", rank > 2 and steps > 2)


@false_neighbour(f"{CLAIM}/induction", tools=[*TOOLS, "arb"])
def test_one_round_fewer_is_no_bound():
    refute(lambda *case: keeps_the_volume_bound(*case, spare=1), *LADDERS, match="too many cuts")
