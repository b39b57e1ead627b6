"""The linear class against one linear program for each policy, on enumerated trajectories.

That route works in the features' own weights, and shares neither a search nor a formula.
"""

from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from olive_verified import Problem, run
from olive_verified.functions import optimiser
from olive_verified.functions.linear import Linear
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.models import linear_complete_mdp, sparse_linear_mdp
from olive_verified.sampling.counts import Expectations

from .harness import oracle_of, refute, step_law
from .oracle import exploring

CLAIM = "reference-function-classes"
TOOLS = ["hypothesis", "exact"]
seeds = st.integers(0, 2**32)


class Case(NamedTuple):
    problem: Problem
    features: np.ndarray
    sparsity: int
    lessons: list
    """Each has a roll-in, and the level of its uniform action, or None for Q-type errors."""
    phi: Fraction


def case_of(seed):
    rng = np.random.default_rng(seed)
    states, actions, horizon = [(3, 2, 2), (2, 3, 2), (2, 2, 3), (3, 2, 3)][rng.integers(4)]
    sizes = {"states": states, "actions": actions, "horizon": horizon, "functions": 4}
    model = sparse_linear_mdp(dimension=3, sparsity=2, **sizes, seed=seed, exact=True)
    features = model.features
    if rng.random() < 0.5:  # These tie, vanish, repeat and depend on each other.
        features = rng.choice([-1, 0, 0, 1, 1, 1, 2, 2], features.shape) * Fraction(1, 2)
        features[0] = features[0] if rng.random() < 0.6 else 2 * features[1]
    levels = [*range(horizon), *rng.integers(horizon, size=rng.integers(3)).tolist()]
    levels = levels if rng.random() < 0.7 else [None] * rng.integers(1, 3)
    lessons = [(int(rng.integers(4)), h) for h in levels]
    phi = Fraction(int(rng.integers(2)), 37)
    return Case(model.problem, features, int(rng.integers(1, 4)), lessons, phi)


def error_rows(case, laws, features, policy):
    """Each error as an affine function of all levels' weights; the constant comes last."""
    horizon, (_, actions, d), rows = len(policy), features.shape, []
    for level, law in laws:
        row = np.zeros((horizon, horizon * d + 1), dtype=features.dtype)
        for (h, x, a, r, following), p in law.items():
            weight = p if level is None else p * actions * (policy[h][x] == a)
            weight = weight if features.dtype == object else float(weight)
            row[h, h * d : (h + 1) * d] += weight * features[x, a]
            row[h, -1] -= weight * r
            if following is not None:
                chosen = features[following, policy[h + 1][following]]
                row[h, (h + 1) * d : (h + 2) * d] -= weight * chosen
        rows += list(row) if level is None else [row[level]]
    return np.array(rows)


def region(features, actions):
    """Rows and ends that keep values in [0, 1] and `actions` greedy, and which are strict."""
    flat = features.reshape(-1, features.shape[-1])
    losses = (features - features[range(len(actions)), actions][:, None]).reshape(flat.shape)
    strict = (np.arange(features.shape[1]) < np.array(actions)[:, None]).ravel()
    zero = np.zeros(len(flat))
    return np.vstack([flat, -flat, losses]), np.r_[zero + 1, zero, zero], np.r_[zero, zero, strict]


def is_a_policy(features, actions):
    """Whether some member prefers `actions`, and strictly to every lower-numbered action."""
    rows, ends, strict = region(features, actions)
    free = [(None, None)] * features.shape[-1]
    margin = linprog(-np.eye(len(free) + 1)[-1], np.c_[rows, strict], ends, bounds=[*free, (0, 1)])
    return -margin.fun > 1e-7


def optima(case, laws, start, *, free_ties):
    """The most that each support and policy can predict, if it has a function at all."""
    (states, actions, offered), horizon = case.features.shape, case.problem.process.horizon
    for support in combinations(range(offered), case.sparsity):
        features = case.features[..., support].astype(float)
        every = product(range(actions), repeat=states)
        own = [one for one in every if free_ties or is_a_policy(features, one)]
        for policy in product(own, repeat=horizon):
            errors = error_rows(case, laws, features, policy)
            rows, ends = [errors[:, :-1], -errors[:, :-1]], [-errors[:, -1], errors[:, -1]]
            ends = [end + float(case.phi) for end in ends]
            for h, chosen in enumerate(policy):
                level_rows, level_ends, _ = region(features, chosen)
                rows.append(np.kron(np.eye(horizon)[h], level_rows))
                ends.append(level_ends)
            gain = np.kron(np.eye(horizon)[0], start @ features[range(states), policy[0]])
            answer = linprog(-gain, np.vstack(rows), np.concatenate(ends), bounds=(None, None))
            if answer.success:
                yield -answer.fun


def chosen_function(case, *, exact, by_level):
    problem = Problem(case.problem.process, features=case.features).converted(exact=exact)
    source, (states, actions, _) = Expectations(problem.process), case.features.shape
    shape = {"contexts": [states] * problem.process.horizon, "actions": actions}
    linear = Linear(
        **shape, features=problem.features, sparsity=case.sparsity, exact=exact, time_limit=600
    )
    survivors = linear.version_space(source.collect(1, None, last_level=0))
    with patch.object(optimiser, "MAX_LEVELS", optimiser.MAX_LEVELS * by_level):
        for f, h in case.lessons:
            if by_level:  # What earlier rounds leave behind must do no harm.
                survivors.most_optimistic()
            batch = list(source.collect(1, case.problem.table[f], uniform_level=h))
            if h is None:
                survivors.bound_q_errors(batch, case.phi)
            else:
                survivors.eliminate(batch, h, case.phi)
        return survivors.most_optimistic()


def choice_is_best(seed, *, factor=1, free_ties=False):
    case = case_of(seed)
    oracle, process = oracle_of(case.problem), case.problem.process
    number = {name: x for x, name in enumerate(process.levels[0].contexts)} | {None: None}
    laws = []
    for f, level in case.lessons:
        law = step_law(oracle, exploring(oracle.greedy(f), level)).items()
        laws.append((level, {(h, number[x], a, r, number[y]): p for (h, x, a, r, y), p in law}))
    start = process.start.astype(float)
    found = list(optima(case._replace(phi=factor * case.phi), laws, start, free_ties=free_ties))

    for exact, by_level in [(True, True), (False, True), (False, False)]:
        f = chosen_function(case, exact=exact, by_level=by_level)
        assert (f is None) == (not found), "another optimum: one route finds none"
        if f is None:
            continue
        assert start @ f.values[0] == pytest.approx(max(found), abs=1e-5), "another optimum"
        assert f.weights.astype(bool).any(axis=0).sum() <= case.sparsity
        assert all(is_a_policy(case.features.astype(float), list(one)) for one in f.policy)
        if exact:
            errors = error_rows(case, laws, case.features, f.policy) @ [*f.weights.flat, 1]
            assert abs(errors).max() <= case.phi
    return bool(found) and min(found) + 0.01 < max(found) < 0.99


@evidence(f"{CLAIM}/linear", kind="tested", tools=TOOLS)
@settings(max_examples=cases(8))
@given(seeds)
def test_the_linear_choice_is_the_most_optimistic(seed):
    nontrivial("the policy matters", choice_is_best(seed))


@false_neighbour(f"{CLAIM}/linear", tools=TOOLS)
def test_another_threshold_is_noticed():
    refute(lambda s: choice_is_best(s, factor=Fraction(9, 10)), seeds, match="another optimum")


@evidence(f"{CLAIM}/linear-learns", kind="tested", tools=TOOLS)
@settings(max_examples=cases(6))
@given(seeds, st.sampled_from(["olive", "elimination"]), st.booleans())
def test_the_linear_class_learns_the_slides_examples(seed, algorithm, sparse):
    sizes = {"actions": 2, "horizon": 3, "functions": 1, "seed": seed, "exact": True}
    if sparse:
        model = sparse_linear_mdp(dimension=3, sparsity=2, states=3, **sizes)
    else:
        model = linear_complete_mdp(dimension=2, kinds=2, scales=2, **sizes)
    options = {"function_class": "linear", "sparsity": 2, "epsilon": Fraction(1, 1000)}
    problem = model.problem.converted(exact=algorithm == "elimination")
    result = run(problem, algorithm=algorithm, **options)
    assert result.status == "returned"
    loss = 1e-5 if problem.exact else options["epsilon"]
    # The model's one listed function is Q*.
    assert result.policy_value >= oracle_of(model.problem).policy_value(0) - loss
    nontrivial("four rounds or more", len(result.rounds) > 3)
