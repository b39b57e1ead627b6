"""The stated rate of false alarms, and the stated least bias."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom

from olive_verified.conformance import randomness
from olive_verified.conformance.cases import select
from olive_verified.conformance.evidence import Functions
from olive_verified.conformance.randomness import ActionTests, SeedTest
from olive_verified.conformance.rules import Broken


def rejected(counts, false_alarm):
    try:
        randomness._binomial_test(randomness._PLAIN, counts, false_alarm)
    except Broken:
        return True
    return False


@pytest.mark.parametrize("false_alarm", [0.05, 1e-6, 1e-13])
def test_a_test_rejects_no_more_often_than_it_says(false_alarm):
    """Every outcome of 64 draws from three actions is listed, with its exact probability."""
    outcomes = [[i, j, 64 - i - j] for i in range(65) for j in range(65 - i)]
    ways = sum(
        math.comb(64, i) * math.comb(64 - i, j)
        for i, j, k in outcomes
        if rejected([i, j, k], false_alarm)
    )
    assert false_alarm / 20 < Fraction(ways, 3**64) <= false_alarm


def test_a_check_has_no_more_runs_than_share_the_false_alarms():
    assert len(select(["script"], "deep")) < randomness.MAX_RUNS


@pytest.mark.parametrize(
    ("case", "bias", "batches"),
    [
        *(("two-actions", 0.02, 1), ("two-actions", 0.05, 1 / 4)),
        *(("five-actions", 0.025, 10), ("five-actions", 0.05, 10 / 5)),
        *((f"each-level{suffix}", 0.04, 4) for suffix in ("", "-2", "-3")),
    ],
)
def test_the_stated_bias_is_found_99_times_in_100(case, bias, batches):
    """An action's probability is off by `bias`, in all of the batches or in one context's share."""
    (scenario,) = select([f"script/sampling/{case}"])[0].scenarios(0)
    functions, size = Functions(scenario.opening["q"]), int(scenario.opening["n"] * batches)
    actions, false_alarm = functions.actions, ActionTests(functions).false_alarm
    m = 2 ** (size.bit_length() - 1)
    for chance, tail in ((1 / actions + bias, 0.01), (1 / actions - bias, 0.99)):
        count = binom.ppf(tail, m, chance)  # The count is at least this far out.
        others = [(m - count) / (actions - 1)] * (actions - 1)
        assert rejected([count, *others], false_alarm)


def test_the_shares_of_one_run_add_up(monkeypatch):
    """With the false alarms raised to where they can be counted, they stay within their share."""
    monkeypatch.setattr(randomness, "_RUN_SHARE", 0.5)
    functions, alarms = Functions(np.ones((1, 1, 1, 2))), 0
    for actions in np.random.default_rng(0).integers(2, size=(300, 256)).tolist():
        tests = ActionTests(functions)
        try:
            for a in actions:
                tests.observe(0, 0, 0, a)
        except Broken:
            alarms += 1
    assert 0 < alarms < 150


def test_seeds_that_collide_by_chance_pass_and_a_small_pool_does_not():
    def observe(pool):
        test, rng = SeedTest(), random.Random(0)
        for _ in range(100_000):
            test.observe(rng.randrange(pool))

    observe(randomness.LEAST_SEEDS)
    with pytest.raises(Broken, match="given before"):
        observe(1000)


def feed(test, observations):
    for observation in observations:
        test.observe(*observation)


@pytest.mark.parametrize("every", [1, 2, 10])
def test_seeds_that_repeat_between_new_ones_are_not_fresh(every):
    with pytest.raises(Broken, match="given before"):
        feed(SeedTest(), ([i if i % every else 0] for i in range(100)))


def test_an_action_that_sticks_to_its_context_fails():
    """One time in four, it repeats the last one in the same context, of 100."""
    rng, last, observations = random.Random(0), [0, 1] * 50, []
    for x in rng.choices(range(100), k=2048):
        last[x] = last[x] if rng.random() < 0.25 else rng.randrange(2)
        observations.append((0, x, 0, last[x]))
    with pytest.raises(Broken, match="in the same context"):
        feed(ActionTests(Functions(np.ones((1, 1, 100, 2)))), observations)
