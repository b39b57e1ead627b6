"""The sequential algorithm, against enumeration and on instances that are hard for it."""

import math
from collections import Counter
from contextlib import contextmanager
from fractions import Fraction
from itertools import groupby, pairwise
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

from olive_verified import Status, load, run
from olive_verified.algorithms import Standing, sequential, streams
from olive_verified.algorithms.streams import FLOATS, Estimates, Streams
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, run_seed
from olive_verified.schedules.sequential import cuts_per_level, radius
from olive_verified.strategies import decoy_problems, problems

from .frequencies import FALSE_ALARM
from .hard_instances import BEST, EPSILON, fragile, high_variance, random_start, spread
from .harness import in_floats, noted_run, oracle_of, refute
from .oracle import Oracle

RADIUS, GUARANTEE, ROUNDS = "sequential-radius", "sequential-guarantee", "sequential-rounds"
EPISODES = "sequential-episodes"
TOOLS = ["hypothesis", "exact"]
SEEDS = st.integers(0, 2**32)
PROBLEMS = problems(min_functions=4) | decoy_problems(min_horizon=2, max_horizon=3)
DELTA = 0.05
ROUNDING = 1e-12


def shrunken_radii(factor):
    return mock.patch.object(streams, "radius", lambda *terms: radius(*terms) / factor)


def chance_of_leaving(bias, alpha, draws=1500):
    """That a coin's mean is ever outside its radius. `inside[k]` is the mass with k heads."""
    inside = np.ones(1)
    for n in range(1, draws + 1):
        inside = np.convolve(inside, [1 - bias, bias])
        mean = np.arange(n + 1) / n
        look = Estimates(mean, mean * (1 - mean), max(bias, 1 - bias), n, 2 * Fraction(alpha), 1)
        inside[np.abs(mean - bias) > look.narrow] = 0
    return 1 - inside.sum()


@evidence(RADIUS, f"{RADIUS}/coins", kind="tested")
@pytest.mark.parametrize("bias", [0.5, 0.1, 0.005])
def test_a_coin_seldom_leaves_its_radius(bias):
    assert chance_of_leaving(bias, DELTA) <= DELTA


@false_neighbour(RADIUS, f"{RADIUS}/coins")
def test_neither_term_of_the_radius_can_be_cut_much():
    with shrunken_radii(2):
        assert chance_of_leaving(0.5, DELTA) > DELTA
    with mock.patch.object(streams, "radius", lambda v, _, *rest: radius(v, 0, *rest)):
        assert chance_of_leaving(0.005, DELTA) > DELTA


class Watched(Streams):
    """Keeps every look, with the survivors that it was taken for."""

    def first_contexts(self, survivors):
        self.survivors, self.first, self.evaluations, self.cuts = survivors, [], [], []
        for look in super().first_contexts(survivors):
            self.first.append(look)
            yield look

    def evaluation(self, f):
        for look in super().evaluation(f):
            self.evaluations.append((f.label, *look))
            yield look

    def exploration(self, survivors, f, level):
        for look in super().exploration(survivors, f, level):
            self.cuts.append((f.label, level, survivors.alive, look))
            yield look


@contextmanager
def spy_on(name, replacement):
    """The calls of one of the loop's names, as (arguments, result)."""
    calls = []

    def noted(*arguments):
        calls.append((arguments, replacement(*arguments)))
        return calls[-1][1]

    with mock.patch.object(sequential, name, noted):
        yield calls


def sure_run(problem, seed, **options):
    """A δ this small keeps false alarms away."""
    options = {"algorithm": "sequential", "epsilon": "1/10", "delta": "1e-9"} | options
    return noted_run(in_floats(problem), seed=seed, **options)


def within(estimate, truth, distance):
    return np.all(np.abs(estimate - np.array(truth, dtype=float)) <= distance + ROUNDING)


def loses_no_valid_function(problem, seed, *, check_radii=True):
    oracle = oracle_of(problem)
    with spy_on("Streams", Watched) as calls:
        sure_run(problem, seed)
    ((_, seen),) = calls
    assert set(oracle.valid()) <= set(seen.survivors.alive), "a valid function was lost"
    if check_radii:
        predicted = [oracle.predicted_value(f) for f in oracle.functions]
        assert all(within(look.mean, predicted, look.narrow) for look in seen.first)
        for f, value, errors in seen.evaluations:
            assert within(value.mean, oracle.policy_value(f), value.narrow)
            own = [level[f][f] for level in oracle.errors()]
            assert within(errors.mean, own, errors.wide)
        for f, h, alive, look in seen.cuts:
            true = [oracle.errors()[h][f][g] for g in alive]
            assert within(look.mean[alive], true, look.narrow[alive])
    return bool(seen.cuts) and len(oracle.valid()) > 1


@evidence(GUARANTEE, f"{GUARANTEE}/survival", kind="tested", tools=TOOLS)
@settings(max_examples=cases(20))
@given(problems(min_functions=4), SEEDS)
def test_the_radii_hold_and_no_valid_function_is_lost(problem, seed):
    nontrivial("several valid functions met a cut", loses_no_valid_function(problem, seed))


@false_neighbour(f"{GUARANTEE}/survival", tools=TOOLS)
def test_shrunken_radii_lose_a_valid_function():
    def statement(seed):
        loses_no_valid_function(load(fragile(), exact=True), seed, check_radii=False)

    with shrunken_radii(20):
        refute(statement, SEEDS, match="a valid function was lost")


def bounds_its_loss(problem, seed, limit, *, share=1):
    oracle, events = oracle_of(problem), []
    assume((best := oracle.best_valid_value()) is not None)
    result = sure_run(problem, seed, max_episodes=limit, observers=[events.append])
    claims = [(e.policy.label, e.loss_bound) for e in events if isinstance(e, Standing)]
    assert claims[-1] == (result.function, result.loss_bound)
    losses = {f: best - oracle.policy_value(f) for f in dict(claims)}
    for f, bound in claims:
        assert losses[f] <= share * bound + ROUNDING, "the loss is above its bound"
    if result.status is Status.RETURNED:
        assert result.loss_bound <= EPSILON
    else:
        assert (result.status, result.episodes) == (Status.EPISODE_LIMIT, limit)
    return result.status is Status.EPISODE_LIMIT, any(loss > EPSILON for loss in losses.values())


LIMITS = st.sampled_from([None, 3000, 10_000])


@evidence(f"{GUARANTEE}/anytime", kind="tested", tools=TOOLS)
@settings(max_examples=cases(25))
@given(PROBLEMS, SEEDS, LIMITS)
def test_the_loss_bound_is_true_at_every_look(problem, seed, limit):
    stopped, poor = bounds_its_loss(problem, seed, limit)
    nontrivial("the run was stopped early", stopped)
    nontrivial("a poor policy was the best so far", poor)


@false_neighbour(f"{GUARANTEE}/anytime", tools=TOOLS)
def test_half_of_the_loss_bound_is_no_bound():
    def statement(*case):
        bounds_its_loss(*case, share=Fraction(1, 2))

    refute(statement, PROBLEMS, SEEDS, LIMITS, match="the loss is above its bound")


HARD = [fragile, spread, high_variance, random_start]


def fails_too_often(document, runs):
    """Whether the failures are too many for a rate of δ; and the runs."""
    problem, rng = load(document), np.random.default_rng(run_seed())
    options = {"algorithm": "sequential", "epsilon": EPSILON, "delta": DELTA}
    results = [run(problem, seed=seed, **options) for seed in rng.integers(2**32, size=runs)]
    failures = sum((result.policy_value or 0) < BEST - EPSILON for result in results)
    return stats.binom.sf(failures - 1, runs, DELTA) < FALSE_ALARM, results


@evidence(GUARANTEE, f"{GUARANTEE}/frequency", kind="tested", tools=["exact"])
@pytest.mark.parametrize("instance", HARD)
def test_failures_are_rare_on_hard_instances(instance):
    assert Oracle(instance()).best_valid_value() == BEST
    too_often, results = fails_too_often(instance(), cases(30))
    assert not too_often
    nontrivial("f* had to survive a cut", any(len(result.rounds) > 1 for result in results))


@false_neighbour(GUARANTEE, f"{GUARANTEE}/frequency")
@pytest.mark.parametrize("instance", HARD)
def test_shrunken_radii_fail_too_often(instance):
    with shrunken_radii(50):
        assert fails_too_often(instance(), 60)[0]


def keeps_the_premises_of_the_volume_bound(problem, seed, *, share=1):
    oracle = oracle_of(problem)
    with spy_on("cut_width", sequential.cut_width) as calls:
        rounds = sure_run(problem, seed).rounds
    least, made = float(EPSILON) / (4 * oracle.horizon), Counter()
    for t, ((kappa, *_), width) in enumerate(calls):
        f, h = rounds[t].function, rounds[t].level
        errors = oracle.errors()[h][f]
        made[h] += 1
        assert least <= kappa <= errors[f]
        assert width == pytest.approx(kappa / math.sqrt(made[h]))
        for later in rounds[t + 1 :]:
            assert abs(errors[later.function]) <= share * width, "a later choice is outside the cut"
    rank = max(1, *oracle.ranks())
    most = cuts_per_level(rank, 2 * math.sqrt(rank), least, sequential.PATIENCE, FLOATS)
    assert max(made.values(), default=0) <= most
    return max(made.values(), default=0)


@evidence(ROUNDS, f"{ROUNDS}/cuts", kind="tested", tools=TOOLS)
@settings(max_examples=cases(20))
@given(PROBLEMS, SEEDS)
def test_each_cut_is_deep_and_binds_later_choices(problem, seed):
    nontrivial("a level was cut twice", keeps_the_premises_of_the_volume_bound(problem, seed) > 1)


@false_neighbour(ROUNDS, f"{ROUNDS}/cuts", tools=TOOLS)
def test_a_cut_does_not_bind_to_a_tenth_of_its_width():
    def statement(*case):
        keeps_the_premises_of_the_volume_bound(*case, share=0.1)

    refute(statement, PROBLEMS, SEEDS, match="a later choice is outside the cut")


def episode_order(oracle, delta):
    """The closed form of proofs/coq/Sequential/Statements.v, at ζ = 2√M."""
    horizon, rank, epsilon = oracle.horizon, max(1, *oracle.ranks()), float(EPSILON)
    functions, actions = len(oracle.functions), oracle.actions
    rounds = horizon * rank * (sequential.PATIENCE + 2 * math.log(24 * horizon * rank / epsilon))
    logs = 1 + math.log(rounds * functions * actions / (epsilon * delta))
    return 4e8 * rounds**2 * horizon * actions * logs / epsilon**2 + 5 * rounds * streams.FIRST_LOOK


def ends_its_streams_promptly(problem, seed):
    """The bound has much slack, so this also checks what its proof asks of the loop."""
    oracle = oracle_of(problem)
    assume(oracle.valid())
    with spy_on("Streams", Watched) as calls, spy_on("cut_width", sequential.cut_width) as cuts:
        result = sure_run(problem, seed)
    ((_, seen),) = calls
    tolerance, widths = EPSILON / 8, (width for _, width in cuts)
    looks = [(look, look.wide.max() <= tolerance) for look in seen.first]
    for _, value, errors in seen.evaluations:
        sharp = value.narrow <= tolerance and errors.wide.max() <= tolerance / oracle.horizon
        looks.append((value, sharp))
    for _, stream in groupby(seen.cuts, lambda cut: cut[-1].share):
        width = next(widths)
        looks += [(e, (e.narrow + e.wide)[alive].max() < width) for *_, alive, e in stream]
    for (look, due), (later, _) in pairwise(looks):
        if later.share == look.share:
            assert not due, "a stream went on when it was due"
            assert later.episodes <= 2 * look.episodes + streams.FIRST_LOOK, "a look came late"
    assert result.status is Status.RETURNED
    assert result.episodes <= episode_order(oracle, 1e-9)
    return bool(seen.cuts)


@evidence(f"{EPISODES}/bound", f"{EPISODES}/order", kind="tested", tools=TOOLS)
@settings(max_examples=cases(20))
@given(PROBLEMS, SEEDS)
def test_streams_end_promptly_and_the_run_returns_in_time(problem, seed):
    nontrivial("there was a cut", ends_its_streams_promptly(problem, seed))


@false_neighbour(f"{EPISODES}/bound", tools=TOOLS)
def test_looks_that_quadruple_the_sample_come_late():
    with mock.patch.object(streams, "GROWTH", Fraction(1, 3)):
        refute(ends_its_streams_promptly, PROBLEMS, SEEDS, match="a look came late")
