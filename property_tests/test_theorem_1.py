"""Theorem 1 on real runs: f* survives, the rounds are few, and the result is ε-optimal."""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from olive_verified import Sizes, Status, load, paper_schedule
from olive_verified.algorithms.olive import olive
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.sampling.counts import Counts, Expectations
from olive_verified.strategies import decoy_problems, problems, processes

from .harness import in_floats, note_run, noted_run, oracle_of, refute, tally_of

TOOLS = ["hypothesis", "exact"]
SOLVABLE = problems(
    processes(contexts="markov", min_horizon=2, min_actions=2, min_states=2),
    min_functions=5,
    max_functions=5,
)
DECOYS = decoy_problems(min_horizon=3, min_states=2)
WATCHED_ROUNDS = 8
SEEDS = st.integers(0, 2**32)
EPSILONS = st.sampled_from(["1/100", "1/10", "1/1000", "1/2"])


def bandit():
    """Q*, a valid function with a poor policy, and one that overrates that policy."""
    step = {"good": [{"p": "1/2", "r": 1}, {"p": "1/2"}], "poor": [{"p": 1, "r": "1/4"}]}
    document = {
        "format": "olive.problem/1",
        "actions": list(step),
        "start": {"x": 1},
        "levels": [{"x": {"step": step}}],
        "functions": [{"q": [{"x": row}]} for row in ([0, "1/4"], [0, 1], ["1/2", "1/4"])],
    }
    return load(document, exact=True)


def returns_a_good_policy(problem, exact, **options):
    oracle = oracle_of(problem)
    result = noted_run(problem if exact else in_floats(problem), **options)
    assert result.status is Status.RETURNED
    floor = oracle.best_valid_value() - Fraction(options["epsilon"])
    assert oracle.policy_value(result.function) >= floor
    assert math.isclose(result.policy_value, oracle.policy_value(result.function), abs_tol=1e-12)
    return result, [f for f in oracle.functions if oracle.policy_value(f) < floor], oracle


@evidence("theorem-1/optimal", kind="tested", tools=TOOLS)
@settings(max_examples=cases(40))
@given(SOLVABLE | DECOYS, EPSILONS, SEEDS, st.booleans())
@example(bandit(), "1/10", 0, False)
def test_the_result_is_epsilon_optimal_at_the_papers_sizes(problem, epsilon, seed, exact):
    options = {"sampler": "counts", "epsilon": epsilon, "seed": seed}
    result, poor, oracle = returns_a_good_policy(problem, exact, **options)
    assert result.schedule.name == "paper"
    nontrivial("the first choice had a poor policy", result.rounds[0].function in poor)
    nontrivial("a valid function has a poor policy", set(poor) & set(oracle.valid()))
    nontrivial("several rounds eliminated functions", len(result.rounds) > 2)


@false_neighbour("theorem-1/optimal", tools=TOOLS)
def test_batches_of_one_episode_can_return_a_poor_policy():
    def is_good_if_returned(problem, seed):
        sizes = {"n_est": 1, "n_eval": 1, "n": 1, "max_rounds": 10}
        result = noted_run(problem, sampler="counts", epsilon="1/10", seed=seed, **sizes)
        if result.status is Status.RETURNED:
            assert result.policy_value >= oracle_of(problem).best_valid_value() - Fraction(1, 10), (
                "a poor policy"
            )

    refute(is_good_if_returned, SOLVABLE, SEEDS, match="a poor policy")


def learning_rounds(result):
    """Level -> the rounds that learnt there."""
    return Counter(round_.level for round_ in result.rounds if round_.level is not None)


def printed_bound(horizon, rank, epsilon):
    """The bound for one level, from the paper, with ζ = 2√M."""
    return rank * math.log(12 * horizon * rank / Fraction(epsilon)) / math.log(5 / 3)


def stays_within(bound, problem, epsilon, seed):
    oracle = oracle_of(problem)
    horizon, rank = oracle.horizon, max(1, *oracle.ranks())
    limit = math.floor(bound(horizon, rank, epsilon))
    # The default limit on rounds would enforce the very bound that is under test.
    options = {"epsilon": epsilon, "seed": seed, "max_rounds": horizon * (limit + 1) + 1}
    result = noted_run(in_floats(problem), **options)
    by_level = learning_rounds(result)
    assert max(by_level.values(), default=0) <= limit, "too many rounds"
    assert result.status is Status.RETURNED
    return result, rank, limit


@evidence("theorem-1/episodes", kind="tested", tools=TOOLS)
@settings(max_examples=cases(15))
@given(DECOYS, EPSILONS, SEEDS)
def test_rounds_and_episodes_are_bounded(problem, epsilon, seed):
    result, rank, limit = stays_within(printed_bound, problem, epsilon, seed)
    schedule, rounds = result.schedule, learning_rounds(result).total()
    assert (result.sizes.rank, schedule.learning_rounds) == (rank, problem.process.horizon * limit)
    spent = schedule.n_est + (rounds + 1) * schedule.n_eval + rounds * schedule.n
    assert result.episodes == spent <= schedule.max_episodes
    nontrivial("seven or more learning rounds", rounds >= 7)


@false_neighbour("theorem-1/episodes", tools=TOOLS)
def test_fewer_rounds_than_the_rank_are_too_few():
    def bound(horizon, rank, epsilon):
        return rank - 1

    refute(
        lambda *case: stays_within(bound, *case), DECOYS, EPSILONS, SEEDS, match="too many rounds"
    )


@evidence("theorem-1/exact-rounds", kind="tested", tools=TOOLS)
@settings(max_examples=cases(20))
@given(DECOYS | SOLVABLE, EPSILONS)
def test_with_expectations_a_level_takes_at_most_its_rank_in_rounds(problem, epsilon):
    result, _, oracle = returns_a_good_policy(problem, True, epsilon=epsilon)
    pairs = [(learning_rounds(result)[h], rank) for h, rank in enumerate(oracle.ranks())]
    assert all(rounds <= rank for rounds, rank in pairs)
    nontrivial("a rank above 1 is reached", any(rounds == rank > 1 for rounds, rank in pairs))


class Watch:
    """Stands between the algorithm and both its class and its source, and keeps what passes."""

    def __init__(self, problem, source):
        self.problem, self.source = problem, source
        self.explorations = []
        self.survivors = None

    def version_space(self, batch):
        self.survivors = self.problem.table.version_space(batch)
        return self.survivors

    def collect(self, episodes, policy, **options):
        batch = list(self.source.collect(episodes, policy, **options))
        if (level := options.get("uniform_level")) is not None:
            self.explorations.append((policy.label, level, tally_of(self.problem, batch)))
        return batch

    def largest_deviation(self, oracle):
        """The left side of Lemma 3's premise (19), with Equation 6 worked out afresh."""
        return max(
            (
                abs(estimate(oracle, f, level, tally) - oracle.errors()[level][roll_in][f])
                for roll_in, level, tally in self.explorations
                for f in oracle.functions
            ),
            default=0,
        )


def estimate(oracle, f, level, tally):
    steps = {step[1:]: count for step, count in tally.items() if step[0] == level}
    total = sum(
        count * (oracle.value(f, level, x) - r - oracle.value(f, level + 1, following))
        for (x, a, r, following), count in steps.items()
        if a == oracle.greedy(f)(level, x)
    )
    return Fraction(oracle.actions * total) / sum(steps.values())


def watched_run(problem, oracle, source, **changes):
    """The valid functions that a run lost, whether (19) held, and whether it eliminated any."""
    sizes = Sizes(
        horizon=oracle.horizon,
        actions=oracle.actions,
        rank=max(1, *oracle.ranks()),
        functions=len(oracle.functions),
        epsilon="1/10",
        delta="1/20",
    )
    schedule = replace(paper_schedule(sizes), **changes)
    watch = Watch(problem, source)
    olive(watch, watch, schedule, max_rounds=WATCHED_ROUNDS)
    lost = set(oracle.valid()) - set(watch.survivors.alive.tolist())
    premise = watch.largest_deviation(oracle) <= schedule.phi
    return lost, premise, watch.survivors.size < len(oracle.functions)


def sampled_run(problem, oracle, seed, changes):
    written = {name: str(value) for name, value in changes.items()}
    note_run(problem, sampler="counts", seed=seed, max_rounds=WATCHED_ROUNDS, **written)
    source = Counts(problem.process, np.random.default_rng(seed))
    return watched_run(problem, oracle, source, **changes)


@evidence("theorem-1/keeps-valid", kind="tested", tools=TOOLS)
@settings(max_examples=cases(30))
@given(SOLVABLE | problems(min_functions=3, max_functions=5))
def test_expectations_never_eliminate_a_valid_function(problem):
    note_run(problem, max_rounds=WATCHED_ROUNDS)
    source = Expectations(problem.process)
    lost, premise, eliminated = watched_run(problem, oracle_of(problem), source, phi=Fraction(0))
    assert premise
    assert not lost
    nontrivial("something was eliminated", eliminated)


@evidence("theorem-1/keeps-valid", kind="tested", tools=TOOLS)
@settings(max_examples=cases(25))
@given(SOLVABLE, SEEDS)
def test_samples_keep_valid_functions_whenever_the_estimates_are_accurate(problem, seed):
    oracle = oracle_of(problem)
    schedules = {
        "the paper's n": {},
        "n = 400": {"n": 400, "phi": Fraction(1, 8)},
        "n = 8": {"n": 8, "phi": Fraction(1, 8)},
    }
    for name, changes in schedules.items():
        lost, premise, eliminated = sampled_run(problem, oracle, seed, changes)
        assert not (premise and lost)
        if name == "n = 8":
            nontrivial(f"{name} was inaccurate", not premise)
        else:
            nontrivial(f"{name} was accurate, and eliminated", premise and eliminated)


@false_neighbour("theorem-1/keeps-valid", tools=TOOLS)
def test_an_undersized_batch_does_lose_the_best_valid_function():
    def keeps_the_best(problem, seed):
        oracle = oracle_of(problem)
        lost, _, _ = sampled_run(problem, oracle, seed, {"n": 10})
        assert all(oracle.policy_value(f) < oracle.best_valid_value() for f in lost), "f* was lost"

    refute(keeps_the_best, SOLVABLE, SEEDS, match=r"f\* was lost")
