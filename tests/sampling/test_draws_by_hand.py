"""The samplers with scripted randomness, which shows the one count too many that a law hides."""

from fractions import Fraction as F
from types import SimpleNamespace

import numpy as np
import pytest

import olive_verified as ov
from olive_verified.processes.laws import Laws
from olive_verified.sampling import episodes, multinomial
from olive_verified.sampling.counts import Counts, Expectations


class Scripted:
    """Every median is `median`, and every direct draw is 0."""

    def __init__(self, median=None):
        self.median, self.betas, self.binomials = median, [], []

    def beta(self, a, b):
        self.betas.append((*a, *b))
        return np.full(len(a), self.median)

    def binomial(self, n, p):
        self.binomials.append((*n, *p))
        return np.zeros_like(n)


HALF = 10**13


@pytest.mark.parametrize(
    ("trials", "p", "beta", "settled", "rest"),
    [
        # The k-th of n uniforms is Beta(k, n + 1 - k). Here it falls at 1/4.
        (2 * HALF, 0.625, (HALF, HALF + 1), HALF, (HALF, 0.5)),
        (2 * HALF, 0.125, (HALF, HALF + 1), 0, (HALF - 1, 0.5)),
        (2 * HALF - 1, 0.625, (HALF, HALF), HALF, (HALF - 1, 0.5)),
        (HALF + 1, 0.25, (HALF // 2 + 1, HALF // 2 + 1), HALF // 2 + 1, (HALF // 2, 0)),
    ],
)
def test_a_median_settles_half_of_the_trials(trials, p, beta, settled, rest):
    rng, given = Scripted(0.25), (np.array([trials]), np.array([p]))
    assert multinomial.binomial(rng, *given).tolist() == [settled]
    assert (rng.betas, rng.binomials) == ([beta], [rest])
    assert (given[0][0], given[1][0]) == (trials, p)


def test_medians_add_up():
    assert multinomial.binomial(Scripted(0.5), np.array([8 * HALF]), np.array([1.0])) == 7 * HALF


def test_the_lighter_side_is_the_one_that_is_drawn():
    for mass, counts in [([1e-30, 1], [0, 9]), ([1, 1e-30], [9, 0])]:
        rng = Scripted()
        drawn = multinomial.multinomial(rng, np.array([9]), np.zeros(2, int), np.array(mass))
        assert (drawn.tolist(), rng.binomials) == (counts, [(9, 1e-30)])


def test_twice_a_count_never_overflows():
    for count in (2**62 - 1, 2**62, 2**63):
        assert (2 * multinomial.counts_of(count)).tolist() == [2 * count]


def test_the_counts_sampler_takes_up_to_its_limit():
    Counts.check(10**24)
    with pytest.raises(ov.InputError, match="limit of 1e24"):
        Counts.check(10**24 + 1)


SOURCES = {
    "counts": lambda process: Counts(process, np.random.default_rng(0)),
    "episodes": lambda process: episodes.SimulatedEpisodes(process, np.random.default_rng(0)),
    "expectations": Expectations,
}


@pytest.mark.parametrize("name", SOURCES)
def test_a_batch_is_whole_and_stops_where_it_is_asked_to(crossing, name):
    problem = ov.load(crossing, exact=True)
    source = SOURCES[name](problem.process)
    for size, last, levels in [(2**15 + 7, None, [0, 1]), (5, 0, [0]), (3, 1, [0, 1])]:
        shares = {}
        for steps in source.collect(size, problem.table[3], uniform_level=1, last_level=last):
            shares[steps.level] = shares.get(steps.level, 0) + steps.weight.sum()
            assert (steps.next_context is None) == (steps.level == 1)
        assert shares == dict.fromkeys(levels, F(1))
    assert source.episodes == (0 if name == "expectations" else 2**15 + 15)


def test_counts_refuse_a_batch_beyond_the_limit(crossing):
    with pytest.raises(ov.InputError):
        SOURCES["counts"](ov.load(crossing).process).collect(10**25, None)


def test_each_owner_keeps_its_own_trials():
    owner, mass = np.array([0, 1, 1, 1, 2, 2]), np.array([1.0, 4, 2, 1, 1, 3])
    counts = multinomial.multinomial(Scripted(), np.array([5, 7, 9]), owner, mass)
    assert counts.tolist() == [5, 7, 0, 0, 0, 9]


def test_a_draw_inverts_the_distribution_function():
    laws = Laws(np.array([0, 1, 6, 8]), np.array([1, 0.125, 0.125, 0.25, 0.25, 0.25, 0.5, 0.5]))
    points = np.array([0.9, 0, 0.125, 0.3, 0.5, 0.8, 1 - 2**-53, 0.4, 0.5])
    source = episodes.SimulatedEpisodes(None, SimpleNamespace(random=lambda _: points))
    entries = source._draw(laws, np.array([0, 1, 1, 1, 1, 1, 1, 2, 2]))
    assert entries.tolist() == [0, 1, 2, 3, 4, 5, 5, 6, 7]


@pytest.mark.parametrize("name", SOURCES)
def test_the_steps_of_a_process_without_chance(name):
    # Action 0 leads from s to s + 1 and pays s/100. There are too many states to count by bins.
    transition = np.eye(9)[(np.arange(9)[:, None] + [1, 2]) % 9]
    reward = np.outer(np.arange(9) / 100, [1, 0])
    source = SOURCES[name](ov.mdp(np.eye(9)[4], transition, reward, horizon=3))
    found = [
        (*steps.context, *steps.action, *steps.reward, *steps.weight, steps.next_context)
        for steps in source.collect(2, None)
    ]
    assert found == [(4, 0, 0.04, 1, [5]), (5, 0, 0.05, 1, [6]), (6, 0, 0.06, 1, None)]


@pytest.mark.parametrize("name", SOURCES)
def test_episodes_begin_as_the_start_says(name):
    process = ov.mdp([0.875, 0, 0.125], np.eye(3)[:, None], np.zeros((3, 1)), horizon=1)
    (steps,) = SOURCES[name](process).collect(10_000, None)
    assert steps.context.tolist() == [0, 2]
    assert steps.weight == pytest.approx([0.875, 0.125], abs=0.02)  # Six standard deviations.


def test_ordinary_counts_are_machine_integers():
    assert multinomial.counts_of(2**62 - 1).dtype == np.int64
