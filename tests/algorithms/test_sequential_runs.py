"""The sequential algorithm as users meet it: its classes, its endings and its refusals."""

import itertools
import math
from fractions import Fraction
from functools import partial

import gymnasium as gym
import numpy as np
import pytest

import olive_verified as ov
from olive_verified.algorithms import BatchRequest, Standing, Steps
from olive_verified.algorithms.streams import Estimates
from olive_verified.running import budget
from olive_verified.sweeps import read_sweep

sequential = partial(ov.run, algorithm="sequential")


@pytest.fixture(scope="module")
def lock():
    return ov.load("zoo:combination-lock", horizon=3)


@pytest.fixture(scope="module")
def noisy():
    """Random values, beside a valid function. Every step and the start are random too."""
    problem = ov.load("zoo:tabular", horizon=3, functions=1)
    rng = np.random.default_rng(0)
    q = [np.concatenate([rng.uniform(0.3, 1, (3, *q.shape[1:])), q]) for q in problem.table.q]
    return ov.Problem(problem.process, ov.Table(q))


def test_the_radius_by_hand():
    def by_hand(alpha):
        rate = math.log(2 * (5 + 0.75 * math.log(1000)) ** 2 / alpha) / 1000
        s, t = 2.25 * rate, 1.125 * 3 * rate
        return (t + math.sqrt(s * (0.2 + t * t))) / (1 - s)

    look = Estimates(np.zeros(1), np.array([0.2]), 3, 1000, Fraction(1, 50), 7)
    assert (*look.narrow, *look.wide) == pytest.approx((by_hand(1 / 100), by_hand(1 / 700)))
    assert Estimates(np.zeros(1), np.zeros(1), 1, 20, Fraction(1, 50), 1).narrow == [math.inf]


def trace(result):
    steps = [(r.level, r.survivors, r.episodes, float(r.loss_bound)) for r in result.rounds]
    assert (result.status, len(steps) > 2) == ("returned", True)
    return np.array(steps, dtype=float)


def test_a_chain_runs_like_the_table_that_lists_it(noisy):
    paths = np.array(list(itertools.product(range(4), repeat=3)))
    table = ov.Table([q[paths[:, h]] for h, q in enumerate(noisy.table.q)])
    chained = sequential(noisy, function_class="chain")
    np.testing.assert_allclose(trace(chained), trace(sequential(noisy, functions=table)))


def test_a_product_runs_like_the_table_that_lists_it(noisy):
    parts = [noisy.table[f] for f in range(4)]
    actions = np.arange(len(noisy.process.actions))
    pairs = [
        [(pi.policy[h][:, None] == actions) * g.values[h][:, None] for h in range(3)]
        for pi, g in itertools.product(parts, parts)
    ]
    product = ov.Product(policies=[f.policy for f in parts], values=[f.values for f in parts])
    listed = sequential(noisy, functions=ov.Table.of(pairs))
    np.testing.assert_allclose(trace(sequential(noisy, functions=product)), trace(listed))


def test_callables_on_a_black_box_run_like_a_table():
    lake = {"desc": ["SG", "HG"], "is_slippery": True}
    model = ov.load("gym:FrozenLake-v1", horizon=2, functions=1, env_args=lake)
    q = [np.concatenate([np.ones_like(q), 0.9 * q**0.1, q]) for q in model.table.q]
    called = [lambda x, a, level, f=f: q[level][f, x, a] for f in range(3)]
    box = ov.BlackBox(gym.make_vec("FrozenLake-v1", 64, **lake), horizon=2)
    first, second = (sequential(box, functions=f, epsilon=0.3) for f in (ov.Table(q), called))
    assert (first.status, first.guarantee_voided_by) == ("returned", ())
    assert any(step.level is not None for step in first.rounds)
    assert (first.function, first.episodes) == (second.function, second.episodes)
    assert first.loss_bound == pytest.approx(second.loss_bound)


def test_equal_steps_are_merged():
    columns = [[1, 0, 1, 1, 1], [0, 0, 0, 0, 1], [0.5, 0.5, 0.5, 0, 0.5], [2, 2, 2, 2, 2]]
    merged = Steps(0, *map(np.array, columns), np.array([1, 2, 4, 8, 16]), 31).merged()
    rows = zip(merged.context, merged.action, merged.reward, merged.count, strict=True)
    assert sorted(rows) == [(0, 0, 0.5, 2), (1, 0, 0, 8), (1, 0, 0.5, 5), (1, 1, 0.5, 16)]


@pytest.mark.parametrize("sampler", ["counts", "episodes"])
def test_it_opens_the_lock_in_either_arithmetic(lock, sampler):
    for problem in (lock, lock.converted(exact=True)):
        result = sequential(problem, sampler=sampler, epsilon=0.3)
        assert (result.status, result.policy_value) == ("returned", lock.optimal_value)
        assert sum(step.episodes for step in result.rounds) == result.episodes
        assert (result.schedule, result.sizes, result.loss_bound <= 0.3) == (None, None, True)


def test_a_delta_beyond_floating_point(lock):
    assert sequential(lock, delta="1e-400", epsilon=0.5).policy_value == lock.optimal_value


@pytest.mark.parametrize("limit", [1, 300, 5000])
def test_the_episode_limit_is_kept_exactly(lock, limit):
    result = ov.run(lock, algorithm=ov.Sequential(max_episodes=limit))
    assert (result.status, result.episodes) == ("episode-limit", limit)
    assert lock.optimal_value - result.policy_value <= result.loss_bound <= 1


def test_the_round_limit_keeps_the_best_policy(lock):
    result = sequential(lock, max_rounds=2)
    assert (result.status, [step.level is None for step in result.rounds]) == (
        "round-limit",
        [False, True],
    )
    assert result.loss_bound == result.rounds[-1].loss_bound >= lock.optimal_value


@pytest.mark.parametrize("sampler", ["counts", "episodes"])
def test_ctrl_c_and_the_clock_keep_the_best_policy(noisy, sampler):
    shown = []

    def impatient(event):
        if isinstance(event, Standing):
            shown.append(event)
        elif isinstance(event, Steps) and shown[-1].floor > 0:
            raise KeyboardInterrupt

    result = sequential(noisy, sampler=sampler, observers=[impatient])
    assert (result.status, result.function) == ("interrupted", shown[-1].policy.label)
    assert result.loss_bound == shown[-1].loss_bound < 1
    late = sequential(noisy, sampler=sampler, max_hours=0)
    assert (late.status, late.function, late.loss_bound) == ("time-limit", 0, 1)


def test_progress_gives_the_loss_bound(lock, monkeypatch, capsys):
    monkeypatch.setattr(budget, "LONG", 0)
    sequential(lock, epsilon=0.5)
    lines = capsys.readouterr().err.splitlines()
    assert lines[0].startswith("predicting values: the loss is at most 1 after 256 episodes and ")
    assert all("the loss is at most" in line for line in lines)
    ov.run(lock)
    sequential(lock, epsilon=0.5, progress=False)
    assert not capsys.readouterr().err


def test_a_class_with_no_valid_function_is_emptied(lock):
    result = sequential(lock, functions=[lambda x, a: 1])
    assert (result.status, result.policy, result.loss_bound) == ("no-function-left", None, None)
    assert result.rounds[-1].loss_bound >= 0.5  # An empty class earns no better bound.


def test_the_bound_speaks_only_of_valid_functions():
    """The second function survives with a far better policy, but it is not valid."""
    arms = ov.Problem(ov.mdp([1], [[[1], [1]]], [[0.2, 0.9]], horizon=1))
    result = sequential(arms, functions=[[[[0.2, 0]]], [[[0, 0.1]]]])
    assert (result.status, result.policy_value, result.rounds[-1].survivors) == ("returned", 0.2, 2)
    assert result.explanation.startswith("No valid function")


def test_an_error_that_counts_as_zero_eliminates_no_function():
    """The coin's error takes so many episodes to see that a radius falls below 5e-10."""
    coin, stay = [[0.5, 0.5], [1, 0]], [[1, 0], [1, 0]]
    process = ov.mdp([1, 0], [coin, stay], [[[0, 1], [0.5, 0.5]], np.zeros((2, 2))], horizon=1)
    problem = ov.Problem(process, [[[[0.500001, 0], [0, 0]]], [[[0, 0.5 + 5e-10], [0, 0]]]])
    assert ov.analyze(problem).best_valid_value == 0.5
    result = sequential(problem, epsilon=1e-7)
    assert (result.status, result.rounds[-1].survivors) == ("returned", 1)


class Drifting(gym.Env):
    """It pays what it shows: 1 while values are predicted, and 0 once a policy is followed."""

    observation_space = action_space = gym.spaces.Discrete(2)
    shown = 1

    def reset(self, *, seed=None, options=None):
        return self.shown, {}

    def step(self, action):
        return 0, self.shown, True, False, {}

    def watch(self, event):
        if isinstance(event, BatchRequest) and event.policy is not None:
            self.shown = 0


def test_an_environment_that_drifts_does_not_run_for_ever():
    box = ov.BlackBox(drifting := Drifting(), horizon=1)
    result = sequential(box, functions=[lambda x, a: x], epsilon=0.5, observers=[drifting.watch])
    assert (result.status, result.policy, result.loss_bound) == ("inconsistent", None, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"function_class": "tabular"}, "the tabular class does not allow"),
        ({"sampler": "expectations"}, "exact expectations draw none"),
        ({"epsilon": 1e-9}, "cannot resolve less than 3e-08"),
        ({"rank": 2}, "sequential has no use for it"),
        ({"max_episodes": 0}, "max_episodes"),
        ({"algorithm": "olive", "max_episodes": 9}, 'use `algorithm="sequential"`'),
    ],
)
def test_refusals(lock, options, message):
    with pytest.raises(ov.InputError, match=message):
        sequential(lock, **options)


def test_the_command(cli):
    command = ["run", "zoo:combination-lock", "--horizon", 3, "--algorithm", "sequential"]
    stopped = cli(*command, "--max-episodes", "5e3", "--json")
    record = stopped.record
    assert (stopped.status, record["status"], record["episodes"]) == (1, "episode-limit", 5000)
    assert record["function"] is not None
    assert 0.1 < record["loss_bound"] <= 1
    done = cli(*command)
    assert done.status == 0
    assert "loss bound" in done.out
    assert "It loses at most 0.0" in done.out


def test_a_sweep_judges_a_stopped_run_by_its_own_bound(cli, crossing, tmp_path):
    path = tmp_path / "runs.csv"
    grid = ["--algorithm", "sequential", "--max-episodes", "300,1e6"]
    assert cli("sweep", crossing, *grid, "--jobs", 1, "-o", path).status == 1
    rows = [(row["status"], row["failed"], row["loss"] > 0.1) for row in read_sweep(path)]
    assert sorted(rows) == [("episode-limit", 0, True), ("returned", 0, False)]
