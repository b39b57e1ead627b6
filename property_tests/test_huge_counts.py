"""Multinomial draws from 1e13 to 1e24 episodes: their mean, variance, shape and last digits.

Shapes are compared with the normal or the Poisson limit, whose distance from the binomial law is
below 1e-3 where each is used. Every comparison is set to a false-alarm rate of 1e-9; for the mean
and the variance, that figure takes the limit law for the true one.
"""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from olive_verified.ledger.checks import cases, evidence, false_neighbour, run_seed
from olive_verified.sampling.multinomial import counts_of, multinomial

from .frequencies import FALSE_ALARM, fits

PART = "reference-samplers/huge"
RARE = [Fraction(1, 10**20), Fraction(1, 3), Fraction(1, 10**13)]
LAW = [*RARE, 1 - sum(RARE)]
DRAWS = 2000
LIMIT_ERROR = 1e-3


def draw(episodes, draws, law=LAW):
    """Indexed [draw, outcome], as Python integers."""
    trials = np.repeat(counts_of(episodes), draws)
    owner = np.repeat(np.arange(draws), len(law))
    mass = np.tile([float(p) for p in law], draws)
    counts = multinomial(np.random.default_rng([run_seed(), episodes]), trials, owner, mass)
    return counts.astype(object).reshape(draws, len(law))


def band(draws):
    """How far an empirical distribution function may stray (Dvoretzky, Kiefer and Wolfowitz)."""
    return math.sqrt(math.log(2 / FALSE_ALARM) / (2 * draws)) + LIMIT_ERROR


def is_normal(counts, mean, variance):
    draws = len(counts)
    z = np.array([float(count - mean) for count in counts]) / math.sqrt(variance)
    assert abs(z.sum()) <= stats.norm.isf(FALSE_ALARM / 2) * math.sqrt(draws), "mean"
    low, high = stats.chi2.interval(1 - FALSE_ALARM, draws)
    assert low <= z @ z <= high, "variance"
    assert stats.kstest(z, "norm", method="asymp").statistic <= band(draws), "shape"


def is_poisson(counts, mean):
    draws, ordered = len(counts), np.sort(np.array(counts, dtype=np.int64))
    total = draws * mean
    # SciPy's Poisson quantiles are NaN from about 1e11, where the normal law's are as good.
    law = stats.poisson(total) if total < 10**10 else stats.norm(total, math.sqrt(total))
    low, high = law.interval(1 - FALSE_ALARM)
    assert low <= ordered.sum() <= high, "mean"
    points = np.concatenate([ordered - 1, ordered])
    empirical = np.searchsorted(ordered, points, side="right") / draws
    assert np.abs(empirical - stats.poisson.cdf(points, mean)).max() <= band(draws), "shape"


def is_binomial(counts, episodes, p):
    mean, variance = episodes * p, episodes * p * (1 - p)
    if variance < 10**6:
        is_poisson(counts, float(mean))
        return
    is_normal(counts, mean, variance)
    for modulus in (2, 3, 5, 16):
        even = dict.fromkeys(range(modulus), Fraction(1, modulus))
        fits(Counter(count % modulus for count in counts), even, len(counts))


@evidence(PART, kind="tested", tools=["exact"])
@pytest.mark.parametrize("episodes", [10**13, 10**17, 2**62 - 1, 2**63 + 1, 10**20, 10**24])
def test_every_outcome_has_its_binomial_law(episodes):
    counts = draw(episodes, cases(DRAWS))
    assert set(counts.sum(axis=1)) == {episodes}
    for column, p in zip(counts.T, LAW, strict=True):
        is_binomial(column.tolist(), episodes, p)


@false_neighbour(PART)
@pytest.mark.parametrize(
    ("fault", "spoil"),
    [
        ("mean", lambda count, mean, spread: count + spread // 3),
        ("variance", lambda count, mean, spread: mean + (count - mean) * 13 // 10),
        ("shape", lambda count, mean, spread: mean + (spread if count > mean else -spread)),
        ("an unlikely count", lambda count, mean, spread: int(float(count))),
    ],
    ids=["shifted", "too-wide", "two-valued", "rounded-to-a-double"],
)
def test_spoilt_draws_are_rejected(fault, spoil):
    episodes, p = 10**18, Fraction(1, 3)
    mean, spread = episodes // 3, math.isqrt(2 * episodes // 9)
    counts = draw(episodes, DRAWS, [p, 1 - p])[:, 0]
    with pytest.raises(AssertionError, match=fault):
        is_binomial([spoil(count, mean, spread) for count in counts], episodes, p)


@false_neighbour(PART)
def test_a_tiny_probability_found_by_subtraction_is_rejected():
    episodes, p = 10**24, Fraction(1, 10**13)
    counts = draw(episodes, 200, [1 - (1 - float(p)), 1 - p])[:, 0]
    with pytest.raises(AssertionError, match="mean"):
        is_binomial(counts.tolist(), episodes, p)
