"""Lemmas 3 and 10: the proof's sets and ellipsoids, round by round, on runs of the algorithm."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import example, given, note, settings
from hypothesis import strategies as st

import olive_verified as ov
from olive_verified.formats.problem_writer import dumps
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, witness

from .volumetric.lemma_10 import printed_bound, replay
from .volumetric.repeated_cuts import repeated_cuts_problem
from .volumetric.watching import watched_run

TOOLS = ["cvxpy", "exact", "arb"]
EPSILON, DELTA = 1e-4, 1e-9  # So small a δ keeps a fresh seed from breaking the premise by chance.
PHI = Fraction(1, 10**6)
seeds = st.integers(0, 2**32)


def ordinary_problem(rng, dim):
    """A random MDP of three levels, with Q* and the Q functions of wrong models."""
    transition = rng.dirichlet(np.full(dim, 0.5), size=(dim, 3))
    process = ov.mdp(rng.dirichlet(np.ones(dim)), transition, rng.random((dim, 3)) / 3, horizon=3)
    return ov.Problem(process).with_functions(40, seed=int(rng.integers(2**31)))


def confirm(levels):
    for level in levels:
        assert not level.broken, f"in dimension {level.dimension}, with ratios {level.ratios}"
        if level.dimension > 1:
            nontrivial("a level was cut several times", len(level.ratios) > 1)
            nontrivial("a level was cut more than M times", len(level.ratios) > level.dimension)


@evidence("lemma-3/count", "lemma-3/ellipsoids", kind="tested", tools=["hypothesis", *TOOLS])
@settings(max_examples=cases(10))
@given(st.integers(1, 3), st.booleans(), seeds)
@example(dim=2, stubborn=True, seed=0)
@example(dim=4, stubborn=True, seed=0)
@example(dim=3, stubborn=False, seed=0)
def test_the_proof_holds_on_runs_with_theorem_1s_schedule(dim, stubborn, seed):
    rng = np.random.default_rng(seed)
    stubborn = stubborn or dim == 1  # One state leaves a wrong model nothing to get wrong.
    if stubborn:
        phi = EPSILON / (24 * math.sqrt(dim))
        problem = repeated_cuts_problem(rng, dim, error=0.7 * EPSILON, hidden=0.8 * phi, most=5)
    else:
        problem = ordinary_problem(rng, dim)
    note(dumps(problem))
    run, eliminations = watched_run(problem, epsilon=EPSILON, delta=DELTA, rank=dim, seed=seed)
    assert run.status == "returned"
    confirm(replay(problem, eliminations, phi=run.schedule.phi))
    nontrivial("a random MDP was cut", not stubborn and bool(eliminations))


def tolerant_run(dim, seed, *, theta, noise, error, most=5, n=10**17):
    """The loop with Lemma 10's threshold φ + θ, going on while errors of this size last."""
    hidden = float(0.8 * PHI + theta)
    problem = repeated_cuts_problem(
        np.random.default_rng(seed), dim, error=error, hidden=hidden, most=most
    )
    sizes = {"n_est": 10**18, "n_eval": 10**18, "n": n, "max_rounds": 8}
    _, eliminations = watched_run(
        problem, rank=dim, seed=seed, phi=PHI + theta, stop_threshold=error, **sizes
    )
    return problem, list(replay(problem, eliminations, phi=PHI, theta=theta, noise=noise))


@evidence("lemma-10/count", "lemma-10/ellipsoids", kind="tested", tools=["hypothesis", *TOOLS])
@settings(max_examples=cases(8))
@given(st.integers(1, 3), st.integers(0, 3), st.integers(0, 2), st.integers(1, 5), seeds)
@example(dim=2, thetas=1, etas=1, most=5, seed=0)
@example(dim=3, thetas=0, etas=0, most=1, seed=0)
def test_the_proof_holds_when_the_premise_is_barely_met(dim, thetas, etas, most, seed):
    theta, noise = thetas * PHI, float(etas * PHI)
    premise = 3 * math.sqrt(dim) * (2 * PHI + theta + noise) + noise  # η is at most the noise.
    problem, levels = tolerant_run(dim, seed, theta=theta, noise=noise, error=premise, most=most)
    note(dumps(problem))
    confirm(levels)
    nontrivial("θ and η were positive", theta > 0 and levels[0].eta > 0)
    nontrivial("a ratio was above 0.45", max(levels[0].ratios) > 0.45)


@false_neighbour("lemma-3/count", "lemma-10/count", tools=TOOLS)
def test_without_a_large_error_the_volume_need_not_shrink():
    _, (level,) = tolerant_run(2, 0, theta=0, noise=0, error=float(3 * PHI), most=1)
    assert {"the chosen error is large", "B_τ shrinks to 0.6"} <= level.broken


@false_neighbour("lemma-3/count", "lemma-10/count", tools=TOOLS)
def test_without_accurate_estimates_survivors_leave_the_set():
    # A few episodes, none of which takes the chosen action, estimate every error as 0.
    runs = (tolerant_run(2, seed, theta=0, noise=0, error=1e-4, n=1) for seed in range(10))
    wanted = {"estimates are within φ", "the survivors' ξ are in the set"}
    assert any(wanted <= level.broken for _, levels in runs for level in levels)


@witness("lemma-3/negative-bound", "lemma-10/negative-bound", tools=["exact", "arb"])
def test_no_rounds_are_more_than_the_printed_bound():
    process = ov.mdp([1], [[[1]]], [[Fraction(1, 2)]], horizon=1, exact=True)
    problem = ov.Problem(process, [[[[Fraction(1, 2)]]]])
    assert list(ov.analyze(problem).valid) == [0]  # So ξ = 0, and ζ may be as small as we like.
    run = ov.run(problem, phi=PHI)
    assert [round_.level for round_ in run.rounds] == [None]
    assert printed_bound(1, zeta=PHI, phi=PHI) < 0
