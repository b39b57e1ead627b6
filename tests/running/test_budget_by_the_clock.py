"""The budget of real episodes, with a clock that only the episodes move."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import olive_verified as ov
from olive_verified.algorithms import BatchRequest, Plan
from olive_verified.errors import OverBudgetError
from olive_verified.running import budget
from olive_verified.sampling.batch import Steps

POLICY = SimpleNamespace(value=lambda level, contexts: np.zeros(len(contexts)))


class World:
    """A source and a class in one. A batch of n takes `fixed + n * each` seconds."""

    def __init__(self, each, fixed):
        self.now, self.each, self.fixed = 1000.0, each, fixed
        self.requests, self.eliminations = [], []

    def collect(self, episodes, policy, *, uniform_level=None, last_level=None):
        self.requests.append((episodes, policy, uniform_level, last_level))
        self.now += self.fixed + episodes * self.each
        one, count = np.zeros(1, int), np.array([episodes])
        return [Steps(h, one, one, np.zeros(1), None, count, episodes) for h in range(3)]

    def version_space(self, batch):
        return self

    def most_optimistic(self):
        return POLICY

    def eliminate(self, batch, level, threshold):
        self.eliminations.append((level, threshold))

    @property
    def trials(self):
        return [episodes for episodes, _, uniform, _ in self.requests if uniform is not None]


class Watched:
    """A run's own source, under both observers."""

    def __init__(self, world, hours):
        self.world, self.episodes, self.progress = world, 0, budget.Progress(on=True)
        task = SimpleNamespace(functions=world)
        self.budget = budget.Budget(task, self, lambda: world, Fraction(hours), self.progress)

    def admit(self, schedule, rounds):
        unused = dict.fromkeys(["sizes", "round_bound", "loss_bound", "voided_by"])
        self.budget(Plan(schedule=schedule, max_rounds=rounds, **unused))

    def collect(self, episodes, policy, uniform_level=None, last_level=None):
        self.progress(BatchRequest(episodes, policy, uniform_level, last_level))
        self.episodes += episodes
        levels = {"uniform_level": uniform_level, "last_level": last_level}
        for steps in self.world.collect(episodes, policy, **levels):
            self.budget(steps)
            self.progress(steps)
            yield steps


@pytest.fixture
def watch(monkeypatch):
    def make(each, fixed=0, hours=24):
        world = World(each, fixed)
        monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: world.now))
        return world, Watched(world, hours)

    return make


def sizes(n_est, n_eval=0, n=0):
    return ov.Schedule(
        name="", phi=0, stop_threshold=0, n_est=n_est, n_eval=n_eval, n=n, learning_rounds=99
    )


@pytest.mark.parametrize(
    ("each", "fixed", "batch", "trials"),
    [
        (2**-10, 0, 10_239, [1]),  # Just under ten seconds in all.
        (2**-10, 0, 10_240, [1, 4, 16, 64]),  # The first trial of a tenth of a second.
        (2**-10, 2**-3, 10**6, [1, 4, 16, 64, 256]),  # Twice as long: 0.375 s, then 0.75 s.
        (2**-10, 2**-3 + 2**-10, 10**6, [1, 4, 16, 64, 256, 1024]),
        (0, 1, 10**4, [1, 4]),  # Two seconds are too much, but one episode is never believed.
        (0, 0.875, 256, [1, 4, 16, 64]),  # Short after all: 256 · 1.75/128 s.
        (2**-10, 0.875, 16, [1, 4]),
    ],
)
def test_trials_grow_until_one_is_believed(watch, each, fixed, batch, trials):
    world, source = watch(each, fixed)
    source.admit(sizes(batch), 1)
    assert world.trials == trials
    assert source.episodes == 0


def test_no_trial_outgrows_the_largest_batch(watch):
    world, source = watch(0, 0.5)
    source.admit(sizes(1, 16, 2), 1000)
    assert world.trials == [1, 4, 16]
    assert world.requests[:3] == [
        (1, None, None, 0),
        (1, POLICY, None, None),
        (1, POLICY, 0, None),
    ]
    assert set(world.eliminations) == {(0, 0)}


def test_the_limit_is_on_the_episodes_of_all_rounds(watch, capsys):
    # Three rounds evaluate and two of them learn: 3600 episodes of a second each.
    watch(1, hours=1)[1].admit(sizes(100, 500, 1000), 3)
    said = capsys.readouterr()
    assert "3,600 episodes in 3 rounds, which would take about 60 minutes" in said.err
    assert not said.out
    with pytest.raises(OverBudgetError, match=r"3,601 episodes.*limit is 60 minutes"):
        watch(1, hours=1)[1].admit(sizes(101, 500, 1000), 3)


def test_a_limit_below_ten_seconds_does_not_believe_the_first_trial(watch):
    world, source = watch(0, 2**-6, hours=Fraction(1, 3600))
    source.admit(sizes(64), 1)
    assert world.trials == [1, 4]


@pytest.mark.parametrize(("episodes", "announced"), [(39, False), (40, True)])
def test_a_later_loop_goes_by_the_pace_so_far(watch, capsys, episodes, announced):
    world, source = watch(0.25)
    source.admit(sizes(8), 1)
    list(source.collect(8, None))
    world.requests.clear()
    source.admit(sizes(episodes), 1)
    assert not world.requests
    assert ("about 10 seconds" in capsys.readouterr().err) == announced


def test_a_run_with_no_plan_is_stopped_when_its_time_is_up(watch):
    _, source = watch(1, hours=1)
    list(source.collect(3600, None))
    with pytest.raises(OverBudgetError, match="60 minutes are over"):
        list(source.collect(1, None))


def test_progress_is_reported_every_ten_seconds(watch, capsys):
    world, source = watch(1)
    for episodes, policy, uniform in [(9, None, None), (1, None, None), (9, POLICY, None)]:
        list(source.collect(episodes, policy, uniform_level=uniform))
    list(source.collect(2, POLICY))
    list(source.collect(1500, POLICY, uniform_level=1, last_level=2))
    assert world.requests[-1] == (1500, POLICY, 1, 2)
    assert capsys.readouterr().err.splitlines() == [
        "predicting values: 1 of 1 episodes; 10 in all, after 10 seconds",
        "evaluating: 2 of 2 episodes; 21 in all, after 21 seconds",
        "learning at level 1: 1,500 of 1,500 episodes; 1,521 in all, after 25 minutes",
    ]


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        (119, "119 seconds"),
        (120, "2 minutes"),
        (7199, "120 minutes"),
        (7200, "2 hours"),
        (2 * 86_400 - 1, "48 hours"),
        (2 * 86_400, "2 days"),
        (2 * 31_557_600, "2 years"),
        (31_557_600 * (10**18 - 1), "999,999,999,999,999,999 years"),
        (31_557_600 * 10**18, "1e+18 years"),
    ],
)
def test_durations(seconds, text):
    assert budget.duration(Fraction(seconds)) == text
