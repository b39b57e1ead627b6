"""Propositions 5 and 10 and the slides' two examples, against enumerated trajectories."""

from fractions import Fraction

import numpy as np
from hypothesis import example, given, settings

from olive_verified import Problem, analyze, mdp, pomdp, run
from olive_verified.ledger.checks import (
    cases,
    evidence,
    false_neighbour,
    non_triviality,
    nontrivial,
    witness,
)
from olive_verified.models import PSR, linear_complete_mdp, reactive_psr, sparse_linear_mdp
from olive_verified.strategies import linear_complete_models, psr_models, sparse_linear_models

from .harness import oracle_of, refute
from .oracle import matrix_rank
from .reach import reaches

TESTED = {"kind": "tested", "tools": ["hypothesis", "exact"]}
TOOLS = ["hypothesis", "exact"]


def exactly(**sizes):
    return {f"{end}_{name}": size for name, size in sizes.items() for end in ("min", "max")}


def largest_product(model):
    """‖ν‖²‖ξ‖²."""
    return max(max(nu @ nu for nu in f.nu) * max(xi @ xi for xi in f.xi) for f in model.factors)


def certificate_holds(model, *, type=None):
    """Returns the largest rank of the enumerated errors."""
    errors = oracle_of(model.problem).errors(type or model.type)
    for factors, matrix in zip(model.factors, errors, strict=True):
        assert factors.nu.shape[1] <= model.rank
        assert (factors.nu @ factors.xi.T).tolist() == matrix, "the factors miss the errors"
    assert largest_product(model) <= model.zeta_squared
    rank = max(map(matrix_rank, errors))
    assert rank <= model.rank
    return rank


def count_if_full(model, rank):
    nontrivial("a larger matrix has rank M > 1", 1 < rank == model.rank < len(model.problem.table))


def has_rank(model, rank):
    found = max(matrix_rank(factors.errors()) for factors in model.factors)
    return found == rank == model.rank < len(model.problem.table)


def sigma_squared_above(psr):
    """No less than σ²: a Rayleigh quotient near the least singular vector."""
    direction = np.linalg.svd(psr.moments.astype(float))[2][-1]
    vector = np.array([Fraction(entry) for entry in direction])
    return sum((psr.moments @ vector) ** 2) / (vector @ vector)


def keeps_signed_bound(model):
    tests, actions = model.psr.dimension, len(model.psr.operators)
    bound = 4 * tests**2 * actions / sigma_squared_above(model.psr)
    assert largest_product(model) <= bound


SMALL_PSRS = {"max_observations": 3, "min_horizon": 2, "max_horizon": 3, "max_functions": 3}
FORGETFUL = reactive_psr(dimension=1, observations=2, horizon=2, functions=5, seed=1, exact=True)


@evidence("proposition-10/inner-products", "proposition-10/signed", "proposition-5", **TESTED)
@settings(max_examples=cases(10))
@given(psr_models(max_dimension=2, **SMALL_PSRS))
@example(FORGETFUL)
@example(reactive_psr(dimension=3, observations=2, horizon=2, functions=3, exact=True))
def test_core_tests_factor_the_errors(model):
    assert model.rank == model.psr.dimension * len(model.problem.process.actions)
    count_if_full(model, certificate_holds(model))
    keeps_signed_bound(model)
    nontrivial("a parameter is negative", not model.psr.non_negative)


@evidence("proposition-10/norms", **TESTED)
@settings(max_examples=cases(10))
@given(psr_models(min_dimension=2, min_actions=2, non_negative=True, **SMALL_PSRS))
def test_non_negative_parameters_keep_the_printed_norm(model):
    tests, actions = model.psr.dimension, len(model.psr.operators)
    assert min(model.psr.operators.min(), model.psr.stop.min(), model.psr.start.min()) >= 0
    certificate_holds(model)
    printed = 4 * actions**4 * tests**7 / sigma_squared_above(model.psr) ** 3
    assert largest_product(model) <= printed <= model.zeta_squared
    keeps_signed_bound(model)
    nontrivial("there are several core tests", tests > 1)


@false_neighbour("proposition-10/inner-products", tools=TOOLS)
def test_these_factors_do_not_give_q_type_errors():
    models = psr_models(max_dimension=1, min_actions=2, min_functions=3, **SMALL_PSRS)
    refute(
        lambda model: certificate_holds(model, type="q"),
        models,
        match="the factors miss the errors",
    )


@false_neighbour("proposition-10/norms", tools=["exact"])
def test_half_the_norm_parameter_is_too_small():
    # With L = K = σ = 1 both bounds are 2. Predicting 0, earning 1/2 and predicting 1 is -3/2.
    psr = PSR(start=[1], operators=[[[[1]]]], stop=[1])
    model = psr.model(rewards=["1/2"], horizon=2, exact=True).with_class([[[[0]], [[1]]]])
    assert 1 < largest_product(model) <= 4 / sigma_squared_above(psr) ** 3 == 4


@evidence("proposition-5/tight", kind="certified", tools=TOOLS)
def test_the_generator_reaches_rank_lk():
    assert certificate_holds(FORGETFUL) == 2 * FORGETFUL.psr.dimension == 2
    sizes = exactly(dimension=3, observations=4, actions=2, horizon=4, functions=9)
    assert reaches(
        psr_models(**sizes),
        lambda model: has_rank(model, 6) and analyze(model.problem).ranks[3] == 6,
    )


@false_neighbour("proposition-5", tools=["exact"])
def test_rewards_that_the_observations_hide_break_the_bound():
    # One observation, so L = 1. The hidden state counts the times that action 1 was taken.
    transition = np.zeros((3, 2, 3), dtype=int)
    for state, action in np.ndindex(3, 2):
        transition[state, action, min(state + action, 2)] = 1
    reward = [["1/3", 0], [0, "1/3"], [0, 0]]
    process = pomdp([1, 0, 0], transition, reward, [[1]] * 3, horizon=3, exact=True)
    plans = [(0, 0, 0), (0, 1, 1), (1, 1, 0), (1, 0, 1)]
    functions = [
        [[[Fraction(f + 1, 5) * (action == taken) for action in range(2)]] for taken in plan]
        for f, plan in enumerate(plans)
    ]
    assert max(oracle_of(Problem(process, functions)).ranks()) == 3 > 1 * 2


@witness("proposition-10/indicator", tools=["exact"])
def test_the_printed_indicator_picks_the_wrong_action():
    psr, q = PSR(start=[1], operators=[[[[1]]], [[[1]]]], stop=[1]), [1, 0]
    model = psr.model(rewards=[0], horizon=2, exact=True).with_class([[[q], [q]]])
    chances = [psr.stop @ psr.operators[a, 0] @ psr.operators[0, 0] @ psr.start for a in (0, 1)]
    printed = sum(chances[a] * (a != 0) * q[a] for a in (0, 1))
    assert (printed, oracle_of(model.problem).error(0, 0, 1)) == (0, 1)


def is_linear_and_holds_q_star(model):
    table = model.problem.table
    for q, weights in zip(table.q, model.weights, strict=True):
        assert (q == np.einsum("saj,fj->fsa", model.features, weights)).all()
    # Q* is the one function without a residual at any state and action.
    process, later = model.problem.process, model.problem.process.terminal_values()
    exact = np.ones(len(table), dtype=bool)
    for level, q in zip(process.levels[::-1], table.q[::-1], strict=True):
        optimal = level.backup(later).reshape(q.shape[1:])
        exact &= (q == optimal).all(axis=(1, 2))
        later = optimal.max(axis=1)
    assert exact.any()


COMPLETE = linear_complete_mdp(
    dimension=2, kinds=2, scales=2, actions=2, horizon=2, functions=5, exact=True
)
COMPLETE_MODELS = linear_complete_models(
    max_kinds=2, min_actions=2, min_horizon=2, max_horizon=2, min_functions=3, max_functions=4
)


@evidence("slides-linear-completeness/instances", **TESTED)
@settings(max_examples=cases(10))
@given(COMPLETE_MODELS)
@example(COMPLETE)
def test_complete_features_factor_the_q_type_errors(model):
    count_if_full(model, certificate_holds(model))
    is_linear_and_holds_q_star(model)


@evidence("slides-linear-completeness/weaker", kind="certified", tools=["exact"])
def test_a_complete_mdp_need_not_be_linear():
    level = COMPLETE.problem.process.levels[0]
    features = COMPLETE.features.reshape(-1, 2)
    transition = level.transition(np.eye(len(features), dtype=int) * Fraction(1))
    # The sink alone would add a dimension, so it is left out.
    assert matrix_rank(transition[:8, :4]) > 2 == matrix_rank(features)
    # Within a kind, φ and so any max φ·w is in proportion to the scale, here 1 and 3/4.
    scale = np.array([1, Fraction(3, 4)])
    by_kind = COMPLETE.features[:4].reshape(2, 2, -1)
    assert (by_kind == by_kind[:, :1] * scale[:, None]).all()
    assert not COMPLETE.features[4].any()
    # So the backups of all weights lie in the span of these columns, which is the features'.
    entered = transition[:, :4].reshape(-1, 2, 2) @ scale
    assert matrix_rank(np.column_stack([features, level.mean_reward, entered])) == 2


@false_neighbour("slides-linear-completeness/instances", tools=TOOLS)
def test_they_do_not_give_the_v_type_errors():
    refute(
        lambda model: certificate_holds(model, type="v"),
        COMPLETE_MODELS,
        match="the factors miss the errors",
    )


@evidence("slides-sparse-linear", **TESTED)
@settings(max_examples=cases(10))
@given(sparse_linear_models(max_states=3, min_horizon=2, min_functions=3, max_functions=4))
@example(sparse_linear_mdp(states=4, horizon=2, functions=5, exact=True))
def test_active_features_factor_the_v_type_errors(model):
    count_if_full(model, certificate_holds(model))
    is_linear_and_holds_q_star(model)
    assert model.weights.astype(bool).any(axis=0).sum(axis=1).max() <= model.rank


@non_triviality("slides-linear-completeness", "slides-sparse-linear", tools=TOOLS)
def test_the_generators_reach_rank_three():
    sizes = exactly(actions=3, horizon=2, functions=6)
    complete = linear_complete_models(**sizes, **exactly(dimension=3, kinds=3, scales=2))
    sparse = sparse_linear_models(**sizes, **exactly(sparsity=3, inactive=5, states=5))
    assert reaches(complete, lambda model: has_rank(model, 3))
    assert reaches(sparse, lambda model: has_rank(model, 3))


@witness("slides-sparse-linear/q-type", tools=["exact"])
@false_neighbour("slides-sparse-linear", tools=["exact"])
def test_the_q_type_rank_of_a_sparse_mdp_is_the_full_dimension():
    model = sparse_linear_mdp(dimension=8, sparsity=2, horizon=2, functions=16, exact=True)
    assert max(analyze(model.problem, type="q").ranks) == 8
    assert max(analyze(model.problem, type="v").ranks) == 2


@witness("slides-sparse-linear/q-type", tools=["exact"])
def test_a_one_sparse_bandit_takes_a_round_for_each_arm():
    # Arm j has the j-th unit vector as its features. Only the last pays, and each function is
    # 1-sparse: the last is Q*, and the others expect more of their own arm.
    arms = 6
    q = np.diag([Fraction(1)] * (arms - 1) + [Fraction(1, 2)])
    process = mdp([1], np.ones((1, arms, 1), dtype=int), q[-1:], horizon=1, exact=True)
    result = run(Problem(process, q[:, None, None, :]), algorithm="elimination")
    assert (len(result.rounds), result.function) == (arms, arms - 1)
