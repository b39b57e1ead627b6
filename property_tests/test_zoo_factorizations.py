"""Propositions 3, 4, 8 and 9 and the zoo's other finite models, against listed trajectories."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from olive_verified import Problem, analyze, pomdp, strategies
from olive_verified.ledger.checks import (
    cases,
    evidence,
    false_neighbour,
    non_triviality,
    nontrivial,
    witness,
)
from olive_verified.models import low_rank_mdp, unified_model
from olive_verified.models.abstraction import through_observations
from olive_verified.models.building import Dice
from olive_verified.models.classes import perturbed_class
from olive_verified.models.model import through_states

from .harness import oracle_of, refute
from .oracle import matrix_rank
from .reach import reaches

TOOLS = ["hypothesis", "exact"]


def exactly(**sizes):
    return {f"{end}_{name}": size for name, size in sizes.items() for end in ("min", "max")}


@dataclass
class Family:
    claim: str
    strategy: Callable
    small: dict
    """Sizes at which every trajectory can be listed."""
    large: dict
    """Sizes with more functions than `largest_rank`."""
    largest_rank: int
    """The most that the errors can have at those sizes, worked out by hand."""


SMALL = {"min_actions": 2, "min_horizon": 2, "min_functions": 2, "max_functions": 3}
HIDDEN = {**SMALL, "min_states": 2, "max_states": 2, "min_shared_observations": 1}
THREE_STATES = exactly(states=3, actions=3, horizon=2, functions=9)
TWO_STATES = exactly(states=2, shared_observations=1, actions=2)

FAMILIES = {
    "low-rank": Family(
        "proposition-3",
        strategies.low_rank_models,
        {**SMALL, **exactly(states=3), "max_rank": 2},
        exactly(states=6, rank=3, actions=2, horizon=3, functions=9),
        3,
    ),
    "reactive": Family("proposition-4", strategies.reactive_models, HIDDEN, THREE_STATES, 3),
    "unified": Family("proposition-9", strategies.unified_models, HIDDEN, THREE_STATES, 3),
    # With B = 1 + O(K - 1) independent indicators of a policy, the errors read Pr[o] and B sums of
    # Pr[o, o′ | a] for all o′ but one. Q* fixes the mean rewards, so the rank is O + (O - 1)B.
    "abstraction": Family(
        "proposition-8",
        strategies.abstraction_models,
        {**SMALL, **exactly(observations=2, states_per_observation=2, horizon=2)},
        exactly(observations=2, states_per_observation=3, actions=2, horizon=4, functions=16),
        5,
    ),
    "tabular": Family(
        "zoo-factorizations/tabular",
        strategies.tabular_models,
        {**SMALL, "min_states": 2, "max_states": 3},
        THREE_STATES,
        3,
    ),
    # The law of the previous observation has S dimensions, and each observation adds S - 1.
    "window": Family(
        "zoo-factorizations/window",
        strategies.window_models,
        {**HIDDEN, "min_width": 2, "max_shared_observations": 1},
        {**TWO_STATES, **exactly(width=2, horizon=3, functions=14)},
        5,
    ),
    # Policies for one step span 1 + O(K - 1) dimensions.
    "history": Family(
        "zoo-factorizations/history",
        strategies.history_models,
        HIDDEN,
        {**TWO_STATES, **exactly(horizon=2, functions=14)},
        4,
    ),
    "bandit": Family(
        "zoo-factorizations/bandit",
        strategies.bandit_models,
        {"min_contexts": 2, "min_actions": 2, "min_functions": 2},
        exactly(contexts=5, actions=3, functions=6),
        1,
    ),
    "tree": Family(
        "zoo-factorizations/tree",
        strategies.tree_models,
        {"min_horizon": 2, "max_actions": 2},
        exactly(actions=3, horizon=3),
        9,
    ),
    # These functions err only in the bandits, which all policies reach alike.
    "lower-bound": Family(
        "zoo-factorizations/lower-bound",
        strategies.lower_bound_models,
        SMALL,
        exactly(states=6, actions=3, horizon=3, functions=6),
        1,
    ),
    "grid-world": Family(
        "zoo-factorizations/grid-world",
        strategies.grid_world_models,
        {**exactly(side=2, images=2), "min_horizon": 2, "max_horizon": 3, "min_functions": 4},
        exactly(side=2, images=4, horizon=4, functions=16),
        4,
    ),
    "lock": Family(
        "zoo-factorizations/lock",
        strategies.lock_models,
        {"min_horizon": 2, "max_horizon": 3, "max_states": 3},
        exactly(states=4, horizon=3),
        4,
    ),
}


def each_family(mark, *, but=None, **options):
    return pytest.mark.parametrize(
        "family",
        [
            pytest.param(family, id=name, marks=mark(family.claim, tools=TOOLS, **options))
            for name, family in FAMILIES.items()
            if name != but
        ],
    )


def with_any_class(model):
    classes = strategies.function_classes(model.problem.process, min_functions=2, max_functions=3)
    return classes.map(model.with_class).map(noted)


def noted(model):
    strategies.note_problem(model.problem)
    return model


def squared_norms(model):
    """The largest ‖ν‖²·‖ξ‖² of any level."""
    return max(
        max(nu @ nu for nu in level.nu) * max(xi @ xi for xi in level.xi) for level in model.factors
    )


def certifies(model, errors, *, shrink=1):
    """Definition 5 holds of `errors[h][roll-in][f]`, with ζ/`shrink`. Returns the rank."""
    for factors, matrix in zip(model.factors, errors, strict=True):
        assert factors.nu.shape[1] <= model.rank
        assert (factors.nu @ factors.xi.T).tolist() == matrix, "the factors miss the errors"
    assert squared_norms(model) * shrink**2 <= model.zeta_squared, "the norms are larger"
    rank = max(matrix_rank(matrix) for matrix in errors)
    assert rank <= model.rank
    return rank


def rank_by_dynamic_programming(model):
    errors = analyze(model.problem, matrices=True).errors
    return certifies(model, [matrix.tolist() for matrix in errors])


@each_family(evidence, kind="tested")
@settings(max_examples=cases(5))
@given(data=st.data())
def test_the_factors_give_the_errors_of_the_models_class_and_of_any(family, data):
    model = data.draw(family.strategy(**family.small))
    oracle = oracle_of(model.problem)
    nontrivial("the model's class has errors", certifies(model, oracle.errors()))
    assert oracle.valid()
    other = data.draw(with_any_class(model))
    certifies(other, oracle_of(other.problem).errors())


@each_family(non_triviality)
def test_the_largest_rank_is_reached_on_a_larger_matrix(family):
    def is_largest(model):
        rank = rank_by_dynamic_programming(model)
        assert rank <= family.largest_rank < len(model.problem.table)
        return rank == family.largest_rank

    assert reaches(family.strategy(**family.large), is_largest)


# The lock's functions err alike on all actions, so there the two types agree.
@each_family(false_neighbour, but="lock")
def test_q_type_errors_are_rejected(family):
    small = family.strategy(**family.small)
    refute(
        lambda model: certifies(model, oracle_of(model.problem).errors("q")),
        small,
        match="the factors miss the errors",
    )


@each_family(false_neighbour)
def test_a_far_smaller_zeta_is_rejected(family):
    refute(
        lambda model: certifies(
            model, [level.errors().tolist() for level in model.factors], shrink=20
        ),
        family.strategy(**family.small).flatmap(with_any_class),
        match="the norms are larger",
    )


ANY_PROBLEM = strategies.problems(
    strategies.processes(min_horizon=2, min_actions=2, min_states=2),
    min_functions=3,
    max_functions=4,
)


@evidence("proposition-9", kind="tested", tools=TOOLS)
@settings(max_examples=cases(20))
@given(ANY_PROBLEM)
def test_any_process_factors_through_its_hidden_states(problem):
    model = through_states(problem)
    states = max(len(level.states) for level in problem.process.levels)
    assert (model.rank, model.zeta_squared) == (states, 4 * states)
    nontrivial("there are errors", certifies(model, oracle_of(problem).errors()))
    shared = not all(level.reveals_state for level in problem.process.levels)
    nontrivial("two states share a context", shared)


@evidence("proposition-8", "proposition-8/smaller-zeta", kind="tested", tools=TOOLS)
@settings(max_examples=cases(20))
@given(ANY_PROBLEM)
def test_any_process_factors_through_its_observations(problem):
    model, levels = through_observations(problem), problem.process.levels
    contexts, actions = max(len(level.contexts) for level in levels), levels[0].actions
    rewards = len({reward for level in levels for reward in level.reward})
    assert model.rank == contexts**2 * rewards * actions
    assert model.zeta_squared == 4 * contexts**2 * actions**2 * rewards
    nontrivial("there are errors", certifies(model, oracle_of(problem).errors()))
    assert squared_norms(model) * actions <= model.zeta_squared


@evidence("proposition-8/rank", kind="tested", tools=TOOLS)
@settings(max_examples=cases(2))
@given(st.integers(0, 2**32))
@example(1)
def test_the_rank_does_not_grow_with_the_rewards(seed):
    # Without an abstraction to respect, the mean rewards add B dimensions to that model's rank.
    states, observations, actions, dice = 9, 2, 2, Dice(seed, exact=True)
    process = pomdp(
        dice.distributions(states),
        dice.distributions(states, actions, states),
        dice.fractions(states, actions) / 5,
        dice.distributions(states, observations),
        horizon=5,
        exact=True,
    )
    table = perturbed_class([dice.fractions(observations, actions)] * 5, 20, dice)
    rank = max(analyze(strategies.note_problem(Problem(process, table))).ranks)
    bound = observations * (observations * (actions - 1) + 2)
    assert rank <= bound
    nontrivial("the bound is reached", rank == bound)


@evidence("zoo-factorizations/lower-bound-rank", kind="tested", tools=TOOLS)
@settings(max_examples=cases(6))
@given(strategies.lower_bound_models(**exactly(horizon=3, functions=1), min_states=5))
def test_no_class_has_a_rank_above_two_on_the_lower_bound_mdp(model):
    optimal = [q[0] for q in model.problem.table.q]
    model = noted(model.with_class(perturbed_class(optimal, 7, Dice(0, exact=True))))
    rank = rank_by_dynamic_programming(model)
    assert rank <= 2
    nontrivial("the rank is 2", rank == 2)


@witness("proposition-3/first-level", tools=["exact"])
def test_the_start_need_not_be_a_mixture_of_the_factors():
    model = low_rank_mdp(states=4, rank=2, horizon=2, functions=4, exact=True)
    level, start = model.problem.process.levels[0], model.problem.process.start
    transitions = np.full((len(level.outcomes), 4), Fraction(0))
    transitions[level.outcomes.owner, level.next_state] = level.outcomes.probability
    assert matrix_rank(transitions) == 2
    assert matrix_rank([*transitions, start]) == 3
    assert oracle_of(model.problem).ranks()[0] == 1


@witness("proposition-9/next-context", tools=["exact"])
def test_the_printed_residual_cannot_tell_two_functions_apart():
    # With one action, f(x_h, a_h) - r_h - f(x_h, a_{h+1}) is -r_h, whatever f is.
    model = unified_model(states=2, actions=1, horizon=2, functions=2, exact=True)
    first, second = oracle_of(model.problem).errors()[0][0]
    assert first != second
