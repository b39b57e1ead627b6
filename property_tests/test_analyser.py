"""The analyser against listing: every policy for the bounds, every error for the rest."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified import analyze
from olive_verified.bellman import (
    factorizations,
    minimal_factorizations,
    rank_bounds,
    smallest_zeta,
)
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.strategies import problems, processes

from .harness import in_floats, oracle_of, refute
from .oracle import matrix_rank

SMALL = processes(min_horizon=2, min_actions=2, max_actions=2, min_states=2, max_contexts=2)
PROBLEMS = problems(SMALL, min_functions=3, max_functions=5)
TYPES = st.sampled_from(["v", "q"])
EXACT = ["hypothesis", "exact"]


def listed_dimensions(problem, oracle):
    """Both types' dimensions at each level, from the trajectories of every policy."""
    places = [(h, x) for h, level in enumerate(problem.process.levels) for x in level.contexts]
    laws = {(type, h): set() for type in "vq" for h in range(oracle.horizon)}
    for actions in product(range(oracle.actions), repeat=len(places)):
        policy = dict(zip(places, actions, strict=True))
        paths = oracle.trajectories(lambda h, x, policy=policy: policy[h, x])
        for (type, h), found in laws.items():
            law = Counter()
            for path, p in paths.items():
                law[path[h][: 1 if type == "v" else 3]] += p
            found.add(frozenset(law.items()))

    def dimension(found):
        cells = list({cell for law in found for cell, _ in law})
        return matrix_rank([[dict(law).get(cell, Fraction(0)) for cell in cells] for law in found])

    return {
        type: tuple(dimension(laws[type, h]) for h in range(oracle.horizon)) for type in ("v", "q")
    }


@evidence("reference-analyser/rank-bounds", kind="tested", tools=EXACT)
@settings(max_examples=cases(30))
@given(PROBLEMS)
def test_the_bound_is_the_dimension_over_all_policies(problem):
    oracle = oracle_of(problem)
    listed = listed_dimensions(problem, oracle)
    for type, dimensions in listed.items():
        assert rank_bounds(problem.process, type=type) == dimensions
        assert rank_bounds(in_floats(problem).process, type=type) == dimensions
        assert all(map(int.__le__, oracle.ranks(type), dimensions))
    states = [len(level.states) for level in problem.process.levels]
    pairs = list(zip(listed["v"], states, oracle.ranks(), strict=True))
    nontrivial("a bound lies between 1 and |S|", any(1 < bound < size for bound, size, _ in pairs))
    nontrivial("a rank above 1 meets its bound", any(1 < bound == rank for bound, _, rank in pairs))


@false_neighbour("reference-analyser/rank-bounds", tools=EXACT)
def test_the_v_type_bound_does_not_hold_for_q_type_ranks():
    def statement(problem):
        assert all(map(int.__le__, oracle_of(problem).ranks("q"), rank_bounds(problem.process))), (
            "a rank is above its bound"
        )

    refute(statement, PROBLEMS, match="a rank is above its bound")


@evidence("reference-analyser/factorizations", kind="tested", tools=EXACT)
@settings(max_examples=cases(25))
@given(PROBLEMS, TYPES)
def test_short_factorizations_give_every_error(problem, type):
    oracle = oracle_of(problem)
    dimensions = {"rank": oracle.ranks(type), "bound": rank_bounds(problem.process, type=type)}
    for name, expected in dimensions.items():
        exact, rounded = (
            list(minimal_factorizations(version, type=type, dimension=name))
            for version in (problem, in_floats(problem))
        )
        for h, errors in enumerate(oracle.errors(type)):
            assert exact[h].dimension == rounded[h].dimension == expected[h]
            assert (exact[h].nu @ exact[h].xi.T).tolist() == errors
            assert np.abs(rounded[h].nu @ rounded[h].xi.T - np.array(errors, float)).max() < 1e-12
    nontrivial("a rank is above 1", max(dimensions["rank"]) > 1)
    nontrivial("a rank is below its bound", list(dimensions["bound"]) != dimensions["rank"])


def theta_validity_agrees(problem, type, pick, admits=Fraction.__le__):
    """θ is one of the functions' largest errors, so equality decides."""
    oracle = oracle_of(problem)
    rows = [row for matrix in oracle.errors(type) for row in matrix]
    worst = [max(abs(row[f]) for row in rows) for f in oracle.functions]
    theta = worst[pick % len(worst)]
    admitted = tuple(f for f in oracle.functions if admits(worst[f], theta))
    for version, slack in ((problem, 0), (in_floats(problem), 1e-12)):
        found = analyze(version, type=type, theta=theta)
        assert found.theta_valid == admitted, "other functions are θ-valid"
        assert abs(found.best_theta_valid_value - max(map(oracle.policy_value, admitted))) <= slack
        assert abs(found.smallest_theta - min(worst)) <= slack
        assert worst[found.closest_to_valid] == min(worst)
    return worst, admitted


@evidence("reference-analyser/theta", kind="tested", tools=EXACT)
@settings(max_examples=cases(30))
@given(PROBLEMS, TYPES, st.integers(0, 4))
def test_theta_validity(problem, type, pick):
    worst, admitted = theta_validity_agrees(problem, type, pick)
    nontrivial("no function is valid", min(worst) > 0)
    nontrivial("θ admits some invalid ones", worst.count(0) < len(admitted) < len(worst))


@false_neighbour("reference-analyser/theta", tools=EXACT)
def test_a_strict_inequality_is_rejected():
    refute(
        lambda problem: theta_validity_agrees(problem, "v", 0, Fraction.__lt__),
        PROBLEMS,
        match="other functions are θ-valid",
    )


@evidence("reference-analyser/eta", kind="tested", tools=["hypothesis"])
@settings(max_examples=cases(20))
@given(PROBLEMS, TYPES)
def test_eta_is_what_the_leading_direction_misses(problem, type):
    found = analyze(problem, type=type, approximate_rank=1).approximations
    for level, errors in zip(found, oracle_of(problem).errors(type), strict=True):
        errors = np.array(errors, dtype=float)
        u, values, vt = np.linalg.svd(errors)
        # With equal singular values, the leading direction is not unique.
        if values[0] - values[1] > 1e-3:
            missed = np.abs(errors - values[0] * np.outer(u[:, 0], vt[0])).max()
            assert abs(level.eta - missed) < 1e-9
            assert abs(level.zeta - np.abs(values[0] * np.outer(u[:, 0], vt[0])).max()) < 1e-9
            assert (
                abs(
                    level.eta_lower
                    - math.sqrt((values[1:] ** 2).mean() * (1 - 1 / len(u)) / len(u))
                )
                < 1e-9
            )
            nontrivial("something is missed", missed > 1e-3)


@evidence("reference-analyser/zeta", kind="tested", tools=["hypothesis", "cvxpy"])
@settings(max_examples=cases(15))
@given(PROBLEMS, TYPES)
def test_both_certificates_hold_for_the_listed_errors(problem, type):
    listed = oracle_of(problem).errors(type)
    for factors, errors in zip(factorizations(problem, type=type), listed, strict=True):
        found, errors = smallest_zeta(factors), np.array(errors, dtype=float)
        nu, xi, (p, q) = found.factors.nu, found.factors.xi, found.weights
        assert np.abs(nu @ xi.T - errors).max() < 1e-9
        assert np.linalg.norm(nu, axis=1).max() * np.linalg.norm(xi, axis=1).max() <= found.upper
        assert min(*p, *q) >= 0
        assert np.allclose([p.sum(), q.sum()], 1, rtol=0, atol=1e-12)
        assert np.linalg.norm(np.sqrt(np.outer(p, q)) * errors, "nuc") >= found.lower
        assert found.upper <= found.lower * (1 + 1e-4)
        nontrivial("ζ is above the largest error", found.lower > np.abs(errors).max() * 1.001)
