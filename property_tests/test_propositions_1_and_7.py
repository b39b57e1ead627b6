"""Propositions 7 and 1: no learner finds the better arm, or the better leaf, within the budget."""

import math
from fractions import Fraction
from itertools import product

import pytest

from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.models import tree_mdp

from .harness import oracle_of
from .learners import best_arm_chance, best_policy_chance, value

HALF, TWO_THIRDS = Fraction(1, 2), Fraction(2, 3)


def chance_within_budget(arms, gap, constant):
    return best_arm_chance(arms, gap, math.floor(arms / (constant * gap**2)))


@evidence("proposition-7", kind="certified", tools=["exact"])
@pytest.mark.parametrize(
    ("arms", "gap"), [(2, "1/6"), (2, "1/12"), (2, "1/24"), (3, "1/12"), (4, "1/10"), (9, "7/20")]
)
def test_the_best_learner_misses_the_better_arm(arms, gap):
    # Beating a blind guess shows that the budget buys something.
    assert Fraction(1, arms) < chance_within_budget(arms, Fraction(gap), 72) <= TWO_THIRDS


@false_neighbour("proposition-7", tools=["exact"])
def test_nine_times_the_pulls_find_the_arm():
    assert chance_within_budget(2, Fraction(1, 6), 8) > TWO_THIRDS


def listed_chances(arms, gap, pulls):
    """Of each rule for picking an arm from the rewards so far, followed by its best guess."""
    pasts = [past for length in range(pulls) for past in product((0, 1), repeat=length)]

    def likelihood(rule, rewards, best):
        means = [HALF + gap * (rule[rewards[:t]] == best) for t in range(pulls)]
        return math.prod(p if r else 1 - p for p, r in zip(means, rewards, strict=True))

    for choices in product(range(arms), repeat=len(pasts)):
        rule = dict(zip(pasts, choices, strict=True))
        yield sum(
            max(likelihood(rule, rewards, best) for best in range(arms)) / arms
            for rewards in product((0, 1), repeat=pulls)
        )


@evidence("proposition-7/best-learner", kind="certified", tools=["exact"])
@pytest.mark.parametrize(("arms", "pulls"), [(2, 1), (2, 3), (3, 2), (4, 2)])
def test_the_program_finds_the_best_listed_learner(arms, pulls):
    gap = Fraction(1, 3)
    assert best_arm_chance(arms, gap, pulls) == max(listed_chances(arms, gap, pulls))
    # By hand: keep an arm that pays, and otherwise name another.
    assert best_arm_chance(arms, gap, 1) == (1 + gap) / arms


def trees(actions, horizon, gap):
    models = (
        tree_mdp(actions=actions, horizon=horizon, gap=gap, best=leaf, exact=True)
        for leaf in range(actions**horizon)
    )
    return [oracle_of(model.problem) for model in models]


def paths(actions, horizon):
    """A policy for each leaf. Moves are certain and pay nothing, so no other acts differently."""
    plans = product(range(actions), repeat=horizon)
    return [lambda level, context, plan=plan: plan[level] for plan in plans]


def is_optimal_q(oracle, f):
    return all(
        oracle.q[f][len(past) // 3][past[-1]] == row for past, row in oracle.optimal_q().items()
    )


@evidence("proposition-1/family", kind="certified", tools=["exact"])
@pytest.mark.parametrize(("actions", "horizon"), [(3, 1), (2, 2), (3, 2), (2, 3)])
def test_the_trees_are_bandits_with_one_class(actions, horizon):
    gap = Fraction(1, 5)
    family = trees(actions, horizon, gap)
    for best, tree in enumerate(family):
        assert tree.q == family[0].q
        assert len(tree.q) == actions**horizon
        assert is_optimal_q(tree, best)
        for leaf, policy in enumerate(paths(actions, horizon)):
            *moves, (context, action, _) = next(iter(family[0].episodes(policy)))
            assert not any(reward for _, _, reward in moves)
            mean = HALF + gap * (leaf == best)
            pull = {(*moves, (context, action, 1)): mean, (*moves, (context, action, 0)): 1 - mean}
            assert tree.episodes(policy) == pull


@false_neighbour("proposition-1/family", tools=["exact"])
def test_another_leafs_function_is_not_optimal():
    assert not is_optimal_q(trees(2, 2, Fraction(1, 5))[0], 1)


def chance_on_trees(actions, horizon, epsilon, *, constant):
    assert 8 * (2 * epsilon) ** 2 <= 1
    episodes = math.floor(actions**horizon / (constant * epsilon**2))
    family = trees(actions, horizon, 2 * epsilon)
    return best_policy_chance(family, paths(actions, horizon), epsilon, episodes)


@evidence("proposition-1", "proposition-1/hard", kind="certified", tools=["exact"])
@pytest.mark.parametrize(
    ("actions", "horizon", "epsilon"),
    [(2, 1, "1/36"), (2, 2, "1/20"), (2, 3, "1/12"), (3, 2, "1/10")],
)
def test_the_best_learner_misses_the_better_leaf(actions, horizon, epsilon):
    chance = chance_on_trees(actions, horizon, Fraction(epsilon), constant=288)
    assert Fraction(1, actions**horizon) < chance <= TWO_THIRDS


@false_neighbour("proposition-1", "proposition-1/hard", tools=["exact"])
def test_nine_times_the_episodes_find_the_leaf():
    assert chance_on_trees(2, 1, Fraction(1, 12), constant=32) > TWO_THIRDS


@witness("proposition-1/gap-too-small", tools=["exact"])
def test_the_printed_trees_need_no_episode():
    epsilon = Fraction(1, 10)
    family, policies = trees(2, 3, gap=epsilon), paths(2, 3)
    assert {value(tree, policy) for tree in family for policy in policies} == {HALF, HALF + epsilon}
    assert best_policy_chance(family, policies, epsilon, episodes=0) == 1
