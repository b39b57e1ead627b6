"""The dimensions and the cover of a linear class, against the patterns and packings it has."""

from fractions import Fraction
from itertools import combinations
from math import ceil, comb, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified import Problem, mdp, run
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.models import linear_complete_mdp
from olive_verified.schedules.linear import covering_number, sign_patterns

from .harness import refute

TOOLS = ["hypothesis"]
seeds = st.integers(0, 2**32)


def shows(part):
    return evidence(part, kind="tested", tools=TOOLS)


@st.composite
def members(draw):
    """`q[f, x, a]` of many members, their p and their n. Small integers make ties common."""
    rng = np.random.default_rng(draw(seeds))
    offered, actions, contexts = rng.integers(1, 4), rng.integers(2, 4), rng.integers(2, 8)
    used, size = rng.integers(1, offered + 1), rng.choice([2, 50])
    features = rng.integers(-size, size + 1, (contexts, actions, offered))
    supports = [*map(list, combinations(range(offered), used))]
    weights = rng.integers(-size, size + 1, (2000, used))
    q = np.concatenate([np.tensordot(weights, features[..., s], (1, 2)) for s in supports])
    return q, int(used), len(supports)


def distinct(patterns):
    return len(np.unique(patterns, axis=0))


def policies_are_few(members, *, fewer=0):
    q, p, n = members
    policies = q.argmax(axis=2)
    found = distinct(policies[(policies < 2).all(axis=1)])
    assert found <= n * sign_patterns(q.shape[1], p - fewer), "too many patterns"
    return found > 2 * n


def values_are_few(members, *, signs=None):
    q, p, n = members
    values = q.max(axis=2)
    found = distinct(values > np.median(values, axis=0).round())
    assert found <= n * sign_patterns(q.shape[1] * (signs or q.shape[2]), p), "too many patterns"
    return found > 2 * n


@evidence("linear-dimensions/policies", "linear-dimensions/values", kind="tested", tools=TOOLS)
@settings(max_examples=cases(40))
@given(members())
def test_patterns_are_within_the_counts(members):
    nontrivial("several policies a support", policies_are_few(members))
    nontrivial("several value patterns a support", values_are_few(members))


@false_neighbour("linear-dimensions/policies", "linear-dimensions/values", tools=TOOLS)
def test_smaller_counts_are_too_small():
    refute(lambda m: policies_are_few(m, fewer=1), members(), match="too many")
    refute(lambda m: values_are_few(m, signs=1), members(), match="too many")


def one_round(contexts, actions, horizon, offered, sparsity, **options):
    stay = np.eye(contexts)[:, None].repeat(actions, axis=1)
    process = mdp(np.eye(contexts)[0], stay, np.zeros((contexts, actions)), horizon=horizon)
    problem = Problem(process, features=np.ones((contexts, actions, offered)))
    return run(problem, function_class="linear", sparsity=sparsity, max_rounds=1, **options)


@shows("linear-dimensions/reported")
@settings(max_examples=cases(15))
@given(*map(st.sampled_from, [(5, 40), (2, 3), (1, 2), (3, 6), (1, 2, 3)]))
def test_the_reported_dimensions(contexts, actions, horizon, offered, sparsity):
    def first_too_many(signs):
        for m in range(1, contexts * horizon + 1):
            patterns = sum(comb(signs * m, i) for i in range(horizon * sparsity + 1))
            if comb(offered, sparsity) * patterns < 2**m:
                return m
        return contexts * horizon + 1

    found = one_round(contexts, actions, horizon, offered, sparsity).dimensions
    assert found.natarajan == first_too_many(1) - 1
    assert found.pseudo_dimension == first_too_many(actions) - 1
    nontrivial("below the number of contexts", found.pseudo_dimension < contexts * horizon)


def packing_is_small(seed, radius, *, fewer=0):
    rng = np.random.default_rng(seed)
    p = int(rng.integers(1, 3))
    q = rng.uniform(-1, 2, (1500, p)) @ rng.uniform(-0.2, 1, (p, 4))
    left, packed = q[((q >= 0) & (q <= 1)).all(axis=1)], 0
    while len(left):
        left, packed = left[np.abs(left - left[0]).max(axis=1) > radius], packed + 1
    assert packed <= covering_number(p - fewer, 1, radius), "too many members"
    return packed > 4


radii = st.sampled_from([Fraction(1, 4), Fraction(1, 20)])


@shows("linear-covering/cover")
@settings(max_examples=cases(20))
@given(seeds, radii)
def test_members_that_are_far_apart_are_few(seed, radius):
    nontrivial("five members or more", packing_is_small(seed, float(radius)))


@false_neighbour("linear-covering/cover", tools=TOOLS)
def test_a_cover_needs_every_dimension():
    refute(lambda s, r: packing_is_small(s, float(r), fewer=1), seeds, radii, match="too many")


@shows("linear-covering/batches")
@settings(max_examples=cases(8))
@given(st.integers(1, 3), st.integers(1, 3), st.sampled_from([0.1, 0.3]))
def test_the_batches_are_those_of_the_cover(horizon, sparsity, epsilon):
    options = {"algorithm": "elimination", "rank": 2, "epsilon": epsilon, "delta": 0.05}
    schedule = one_round(2, 2, horizon, 4, sparsity, **options).schedule
    alpha, rounds = schedule.phi, schedule.learning_rounds + 1
    members = comb(4, sparsity) * ceil(1 + 16 / alpha) ** (horizon * sparsity)
    assert schedule.n_est == pytest.approx(2 * log(80 * members) / alpha**2, abs=1)
    events = rounds * (horizon * members + 1)
    assert schedule.n_eval == pytest.approx(18 * log(80 * events) / alpha**2, abs=1)
    nontrivial("several weights", horizon * sparsity > 1)


@shows("linear-covering/optimal")
@settings(max_examples=cases(6))
@given(seeds)
def test_elimination_learns_a_complete_mdp(seed):
    problem = linear_complete_mdp(dimension=3, kinds=3, scales=2, horizon=3, seed=seed).problem
    options = {"algorithm": "elimination", "rank": 3, "epsilon": 0.002, "seed": seed}
    result = run(problem, function_class="linear", **options)
    assert result.status == "returned"
    assert result.policy_value >= problem.optimal_value - 0.002
    nontrivial("four rounds or more", len(result.rounds) > 3)
