"""The slides' algorithm, exactly and from samples."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from olive_verified import Problem, Status, mdp, rational, run
from olive_verified.algorithms.elimination import optimistic_elimination
from olive_verified.bellman import factorizations
from olive_verified.functions.optimal import optimal_q
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, witness
from olive_verified.sampling.counts import Counts
from olive_verified.schedules import Schedule
from olive_verified.strategies import decoy_problems, note_problem, problems, processes

from .harness import in_floats, noted_run, oracle_of, refute, tally_of

TOOLS = ["hypothesis", "exact"]
SEEDS = st.integers(0, 2**32)
RULES = st.sampled_from(["per-batch", "sum-of-squares"])
MARKOV = problems(
    processes(contexts="markov", min_horizon=2, min_actions=2, min_states=2),
    min_functions=4,
    max_functions=5,
)


def with_q_star(problem):
    """`problem` with Q* as its last function."""
    levels = zip(problem.table.q, optimal_q(problem.process), strict=True)
    q = [np.concatenate([listed, np.minimum(best, Fraction(1))[None]]) for listed, best in levels]
    return note_problem(Problem(problem.process, list(zip(*q, strict=True))))


REALIZABLE = (MARKOV | decoy_problems(min_horizon=3, min_states=2)).map(with_q_star)


def telescopes(problem, levels):
    oracle = oracle_of(problem)
    gaps = [oracle.predicted_value(f) - oracle.policy_value(f) for f in oracle.functions]
    errors = [factors.errors().diagonal() for factors in factorizations(problem, type="q")]
    assert list(sum(errors[levels], np.zeros(len(gaps), int))) == gaps, "the sum differs"
    return any(gaps)


@evidence("slides-telescoping/computed", kind="tested", tools=TOOLS)
@settings(max_examples=cases(20))
@given(problems(max_functions=5))
def test_q_type_self_errors_telescope(problem):
    nontrivial("a function mispredicts", telescopes(problem, slice(None)))


@false_neighbour("slides-telescoping/computed", tools=TOOLS)
def test_they_do_not_without_the_last_level():
    refute(
        lambda problem: telescopes(problem, slice(-1)),
        problems(max_functions=5),
        match="the sum differs",
    )


def exact_run(problem):
    oracle = oracle_of(problem)
    best = oracle.policy_value(oracle.functions[-1])
    # The default limit on rounds would enforce the very bound that is under test.
    result = noted_run(problem, algorithm="elimination", max_rounds=1000)
    assert result.status is Status.RETURNED
    assert oracle.policy_value(result.function) >= best
    return result, oracle, best


@evidence("slides-exact-elimination", "slides-dimension-counting", kind="tested", tools=TOOLS)
@settings(max_examples=cases(25))
@given(REALIZABLE)
def test_exact_elimination_is_optimal_and_quick(problem):
    result, oracle, best = exact_run(problem)
    assert len(result.rounds) <= len(oracle.functions)
    alive = set(oracle.functions)
    for step in result.rounds[:-1]:
        rows = [matrix[step.function] for matrix in oracle.errors("q")]
        alive = {f for f in alive if not any(row[f] for row in rows)}
        assert step.survivors == len(alive)
    assert oracle.functions[-1] in alive
    worst = Counter(step.level for step in result.rounds[:-1])
    assert all(worst[h] <= rank for h, rank in enumerate(oracle.ranks("q")))
    nontrivial("the first policy was poor", oracle.policy_value(result.rounds[0].function) < best)
    nontrivial("a level was the worst of several rounds", max(worst.values(), default=0) > 1)


@false_neighbour("slides-exact-elimination", tools=TOOLS)
def test_one_round_is_not_enough():
    def first_choice_is_optimal(problem):
        result, oracle, best = exact_run(problem)
        assert oracle.policy_value(result.rounds[0].function) == best, "a poor policy"

    refute(first_choice_is_optimal, REALIZABLE, match="a poor policy")


def corridor(rank, horizon):
    """One state a level. Action 0 pays, and each other is overvalued by one function a level."""
    pay = Fraction(1, 4 * horizon)
    process = mdp([1], [[[1]] * (rank + 1)], [[pay] + [0] * rank], horizon=horizon, exact=True)
    best = np.array(optimal_q(process))
    functions = [best]
    for h in range(horizon):
        for action in range(1, rank + 1):
            q = best.copy()
            q[h, 0, action] += Fraction(1, 2)
            q[:h] += Fraction(1, 2) - pay
            functions.append(q)
    return Problem(process, np.array(functions))


CORRIDORS = st.builds(corridor, st.integers(2, 3), st.integers(2, 3)).map(with_q_star)


@evidence("slides-dimension-counting/tight", kind="tested", tools=["exact"])
@false_neighbour("slides-dimension-counting", tools=["exact"])
@witness("slides-dimension-counting/last-round", tools=["exact"])
@pytest.mark.parametrize(("rank", "horizon"), [(1, 1), (3, 2), (4, 4)])
def test_the_corridor_takes_one_round_more_than_printed(rank, horizon):
    problem = corridor(rank, horizon)
    oracle, result = oracle_of(problem), run(problem, algorithm="elimination")
    assert oracle.ranks("q") == [rank] * horizon
    optimal = [oracle.policy_value(step.function) == Fraction(1, 4) for step in result.rounds]
    assert optimal == [False] * (rank * horizon) + [True]
    assert result.status is Status.RETURNED


def sampled_run(problem, rule, seed, **sizes):
    oracle = oracle_of(problem)
    floor = oracle.policy_value(oracle.functions[-1]) - Fraction(1, 10)
    options = {"algorithm": "elimination", "version_space": rule, "seed": seed, "max_rounds": 50}
    result = noted_run(in_floats(problem), **options, **sizes)
    assert result.status is Status.RETURNED, "no policy"
    assert oracle.policy_value(result.function) >= floor, "a poor policy"
    return result, oracle.policy_value(result.rounds[0].function) < floor


@evidence("slides-sample-based", kind="tested", tools=TOOLS)
@settings(max_examples=cases(30))
@given(REALIZABLE | CORRIDORS, RULES, SEEDS)
def test_the_sampled_result_is_epsilon_optimal(problem, rule, seed):
    result, began_poorly = sampled_run(problem, rule, seed)
    assert len(result.rounds) <= result.schedule.learning_rounds + 1
    assert result.episodes == result.schedule.n_est + len(result.rounds) * result.schedule.n_eval
    nontrivial("the first choice had a poor policy", began_poorly)
    nontrivial("five or more learning rounds", len(result.rounds) > 5)
    nontrivial("the start is random", np.count_nonzero(problem.process.start) > 1)


@false_neighbour("slides-sample-based", tools=TOOLS)
def test_it_is_not_with_batches_of_two():
    refute(
        lambda *case: sampled_run(*case, n_est=2, n_eval=2),
        REALIZABLE,
        RULES,
        SEEDS,
        match=r"a poor policy|no policy",
    )


class Tallied:
    """A source that keeps each batch, in the oracle's terms."""

    def __init__(self, problem, seed):
        self.problem, self.tallies = problem, []
        self.source = Counts(problem.process, np.random.default_rng(seed))

    def collect(self, episodes, policy, **options):
        batch = list(self.source.collect(episodes, policy, **options))
        self.tallies.append(tally_of(self.problem, batch))
        return batch


def follows_the_version_space(problem, seed, rule, expected_rule):
    """Replay a run with small batches, in which the two rules differ, from the slides' text."""
    oracle, source, size, alpha = oracle_of(problem), Tallied(problem, seed), 32, Fraction(1, 8)
    sizes = {"n_est": size, "n_eval": size, "n": 0, "learning_rounds": 7}
    schedule = Schedule(name="custom", phi=alpha, stop_threshold=Fraction(-1), **sizes)
    outcome = optimistic_elimination(problem.table, source, schedule, rule, 8)
    first, *batches = source.tallies

    def prediction(f):
        return sum(count * oracle.value(f, 0, x) for (_, x, *_), count in first.items())

    def error(f, level, tally):
        return Fraction(1, size) * sum(
            count * (oracle.q[f][h][x][a] - r - oracle.value(f, h + 1, following))
            for (h, x, a, r, following), count in tally.items()
            if h == level
        )

    def allowed(f, seen):
        errors = [[error(f, h, tally) for tally in seen] for h in range(oracle.horizon)]
        if expected_rule == "per-batch":
            return all(abs(e) <= alpha for level in errors for e in level)
        return all(sum(e**2 for e in level) <= len(seen) * alpha**2 for level in errors)

    for t, step in enumerate(outcome.rounds):
        assert step.function == max(
            (f for f in oracle.functions if allowed(f, batches[:t])), key=prediction
        )
        if step.level is not None:
            assert step.survivors == sum(allowed(f, batches[: t + 1]) for f in oracle.functions), (
                "other survivors"
            )
    return [step.survivors for step in outcome.rounds]


def coin():
    """One toss pays 0 or 1, and the functions guess its mean. Noise moves them in and out."""
    process = mdp([1, 0], [[["1/2", "1/2"]]] * 2, [[[0, 1]]] * 2, horizon=1, exact=True)
    return Problem(process, [[[[Fraction(k, 32)]] * 2] for k in range(8, 25)])


NOISY = (st.builds(coin) | MARKOV).map(with_q_star)


@evidence("slides-sample-based/survivors", kind="tested", tools=TOOLS)
@settings(max_examples=cases(30))
@example(coin(), 0, "sum-of-squares")
@given(NOISY, SEEDS, RULES)
def test_each_rule_keeps_what_the_slides_say(problem, seed, rule):
    survivors = follows_the_version_space(problem, seed, rule, rule)
    nontrivial("a function came back", survivors != sorted(survivors, reverse=True))


@false_neighbour("slides-sample-based/survivors", tools=TOOLS)
def test_the_two_rules_differ():
    def agree(problem, seed):
        follows_the_version_space(problem, seed, "sum-of-squares", "per-batch")

    refute(agree, NOISY, SEEDS, match="other survivors")


def potentials(problem, rule, seed):
    """By level: Π_t (1 + ‖X_t‖² in the inverse covariance), the bound's base, and d."""
    result, _ = sampled_run(problem, rule, seed)
    chosen = [step.function for step in result.rounds]
    for factors in factorizations(problem, type="q"):
        features = factors.nu[chosen]
        features = features[:, features.any(axis=0)]
        dimension = rational.matrix(features).rank()
        ridge = Fraction(1, 100)
        covariance = np.eye(features.shape[1], dtype=int) * ridge
        product = Fraction(1)
        for x in features:
            product *= 1 + x @ rational.inverse(covariance) @ x
            covariance = covariance + np.outer(x, x)
        energy = len(features) * max(x @ x for x in features)
        yield product, 1 + energy / (dimension * ridge), dimension


@evidence("slides-sample-based/potential", kind="tested", tools=TOOLS)
@settings(max_examples=cases(15))
@given(REALIZABLE | CORRIDORS, RULES, SEEDS)
def test_the_elliptical_potential_is_bounded_along_a_run(problem, rule, seed):
    for product, base, dimension in potentials(problem, rule, seed):
        assert product <= base**dimension
        close = dimension > 1 and math.log(product) > 0.8 * dimension * math.log(base)
        nontrivial("it is within a fifth of the bound, in dimension 2 or more", close)


@false_neighbour("slides-sample-based/potential", tools=TOOLS)
def test_it_is_not_bounded_with_one_dimension_less():
    def is_bounded(*case):
        for product, base, dimension in potentials(*case):
            assert dimension < 2 or product <= base ** (dimension - 1), "the potential is larger"

    refute(is_bounded, CORRIDORS, RULES, SEEDS, match="the potential is larger")
