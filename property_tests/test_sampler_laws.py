"""The three sources, against the oracle's law of episodes and against each other.

A statistical comparison raises a false alarm with probability at most 1e-9. The default profile
makes fewer than a thousand of them here, so it fails by chance less than once in a million runs.
"""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified import load
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, run_seed
from olive_verified.sampling.counts import Counts, Expectations
from olive_verified.sampling.episodes import SimulatedEpisodes
from olive_verified.strategies import problems, processes

from .frequencies import FALSE_ALARM, alike, fits
from .harness import oracle_of, refute, step_at, step_law, tally_of
from .oracle import exploring

CLAIM = "reference-samplers"
TOOLS = ["hypothesis", "exact"]
SEEDS = st.integers(0, 2**32)
REQUESTS = st.tuples(
    problems(processes(min_horizon=2, min_actions=2, min_states=2), max_functions=1),
    st.sampled_from([0, 1, None, 2]),
)
"""A problem, whose function acts, and the level with uniform actions."""


def collected(source, request, episodes):
    problem, uniform_level = request
    return tally_of(
        problem, source.collect(episodes, problem.table[0], uniform_level=uniform_level)
    )


def source_for(kind, request, seed):
    return kind(request[0].process, np.random.default_rng(seed))


def oracle_and_policy(request):
    oracle = oracle_of(request[0])
    return oracle, exploring(oracle.greedy(0), request[1])


def flows(tally, episodes, horizon):
    """Each level holds every episode, and as many leave a context as arrive at it."""
    arriving, leaving, by_level = Counter(), Counter(), Counter()
    for (h, context, _, _, following), count in tally.items():
        assert count > 0
        by_level[h] += count
        if h:
            leaving[h, context] += count
        if following is not None:
            arriving[h + 1, following] += count
    assert arriving == leaving, "episodes are not conserved"
    assert by_level == dict.fromkeys(range(horizon), episodes)


class LevelByLevel(Counts):
    """A faulty source: every level has the right law, but comes from a batch of its own."""

    def collect(self, episodes, policy, **options):
        for h in range(self.process.horizon):
            yield list(Counts.collect(self, episodes, policy, **options))[h]


@evidence(f"{CLAIM}/steps", "theorem-1/samplers", "theorem-4/samplers", kind="tested", tools=TOOLS)
@settings(max_examples=cases(20))
@given(REQUESTS, SEEDS)
def test_each_step_is_as_frequent_as_it_should_be(request_, seed):
    law, episodes = step_law(*oracle_and_policy(request_)), 40_000
    assert collected(Expectations(request_[0].process), request_, episodes) == law
    counted = collected(source_for(Counts, request_, [seed, 0]), request_, episodes)
    played = collected(source_for(SimulatedEpisodes, request_, [seed, 1]), request_, episodes)
    for tally in (counted, played):
        flows(tally, episodes, request_[0].process.horizon)
        fits(tally, law, episodes)
    alike(counted, played, episodes)
    nontrivial("six or more kinds of step", len(law) >= 6)


@false_neighbour(f"{CLAIM}/steps", tools=TOOLS)
def test_a_tenth_of_the_episodes_cannot_go_astray_unnoticed():
    def mixed(request, seed):
        source = source_for(Counts, request, seed)
        tally = collected(source, request, 36_000) + collected(source, (request[0], None), 4_000)
        fits(tally, step_law(*oracle_and_policy(request)), 40_000)

    refute(mixed, REQUESTS, SEEDS, match="an unlikely count")


def is_conserved_and_close(kind, request, seed, episodes):
    law = step_law(*oracle_and_policy(request))
    tally = collected(source_for(kind, request, seed), request, episodes)
    assert set(tally) <= set(law)
    flows(tally, episodes, request[0].process.horizon)
    # Bernstein's inequality needs no tail of a binomial that large.
    odds = math.log(2 * len(law) / FALSE_ALARM)
    for step, p in law.items():
        assert abs(tally[step] - episodes * p) <= math.sqrt(2 * episodes * p * odds) + odds
    return law


SIZES = st.sampled_from([10**24, 2**63, 2**62 - 1, 10**13 + 1, 1, 7]) | st.integers(2**63, 10**24)


@evidence(f"{CLAIM}/conservation", kind="tested", tools=TOOLS)
@settings(max_examples=cases(25))
@given(REQUESTS, SEEDS, SIZES)
def test_counts_are_possible_and_conserved_at_every_size(request_, seed, episodes):
    law = is_conserved_and_close(Counts, request_, seed, episodes)
    nontrivial("2^63 or more episodes are split", episodes >= 2**63 and min(law.values()) < 1)


@false_neighbour(f"{CLAIM}/conservation", tools=TOOLS)
def test_levels_drawn_separately_do_not_conserve_the_flow():
    refute(
        lambda *case: is_conserved_and_close(LevelByLevel, *case),
        REQUESTS,
        SEEDS,
        SIZES,
        match="episodes are not conserved",
    )


def joint_law(request, episodes):
    """The exact law of a batch's whole tally, over all levels at once."""
    oracle, policy = oracle_and_policy(request)
    single, law = oracle.episodes(policy), Counter()
    for batch in product(single, repeat=episodes):
        tally = Counter((h, *step_at(one, h)) for one in batch for h in range(oracle.horizon))
        law[frozenset(tally.items())] += math.prod(single[one] for one in batch)
    return law


def batches(kind, request, seed, episodes, draws):
    source = source_for(kind, request, seed)
    return Counter(frozenset(collected(source, request, episodes).items()) for _ in range(draws))


def hidden_coin():
    """A hidden coin tilts the reward at both levels, and the contexts never give it away.

    Every tally that conserves the flow is possible, so only frequencies can expose a sampler.
    """

    def state(tilt, **following):
        paid = [{"p": tilt, "r": "1/2", **following}, {"p": 1 - tilt, **following}]
        return {"emit": {"x": 1}, "step": {"wait": paid}}

    tilts = {"heads": Fraction(49, 50), "tails": Fraction(1, 50)}
    document = {
        "format": "olive.problem/1",
        "actions": ["wait"],
        "start": {"heads": "2/5", "tails": "3/5"},
        "levels": [
            {side: state(tilt, next=side) for side, tilt in tilts.items()},
            {side: state(tilt) for side, tilt in tilts.items()},
        ],
        "functions": [{"q": [{"x": [0]}, {"x": [0]}]}],
    }
    return load(document, exact=True), None


@evidence(f"{CLAIM}/joint-law", kind="tested", tools=["exact"])
def test_levels_that_depend_on_a_hidden_coin_keep_their_joint_law():
    request, draws = hidden_coin(), cases(600)
    counted = batches(Counts, request, [run_seed(), 0], 3, draws)
    played = batches(SimulatedEpisodes, request, [run_seed(), 1], 3, draws)
    law = joint_law(request, 3)
    fits(counted, law, draws)
    fits(played, law, draws)
    alike(counted, played, draws)
    nontrivial("the levels differ in some batch", len(counted) > 4)


@evidence(f"{CLAIM}/joint-law", kind="tested", tools=TOOLS)
@settings(max_examples=cases(10))
@given(REQUESTS, SEEDS)
def test_pairs_of_episodes_have_the_exact_joint_law(request_, seed):
    law = joint_law(request_, 2)
    fits(batches(Counts, request_, seed, 2, 100), law, 100)
    nontrivial("several tallies are possible", len(law) > 3)


@false_neighbour(f"{CLAIM}/joint-law", tools=["exact"])
def test_levels_drawn_separately_have_another_joint_law():
    request, draws = hidden_coin(), 300
    drawn, law = batches(LevelByLevel, request, run_seed(), 3, draws), joint_law(request, 3)
    assert set(drawn) <= set(law)
    with pytest.raises(AssertionError, match="an unlikely count"):
        fits(drawn, law, draws)
