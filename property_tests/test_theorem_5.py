"""Theorem 5: its MDP is a set of bandits met by chance, and small ones defeat the best learner."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, witness
from olive_verified.models import lower_bound_mdp

from .harness import oracle_of
from .learners import best_chance, best_policy_chance, episode_outcomes, value

SPECIAL = ("waiting", "good", "bad")
BOUND = Fraction(16, 23)


def mdp(best, actions, gap):
    horizon, bandits = np.shape(best)
    model = lower_bound_mdp(
        states=bandits + 3,
        actions=actions,
        horizon=horizon,
        gap=gap,
        best=best,
        functions=1,
        exact=True,
    )
    return oracle_of(model.problem)


def playing(choices, elsewhere=None):
    """The policy that takes `choices[level][i]` at bandit i, and `elsewhere` in other states."""

    def policy(level, context):
        if context in SPECIAL:
            return elsewhere[level][SPECIAL.index(context)] if elsewhere else 0
        return choices[level][int(context.removeprefix("bandit-"))]

    return policy


def visit_chances(horizon, bandits):
    return {
        (h, i): (1 - Fraction(1, horizon)) ** h / (horizon * bandits)
        for h, i in product(range(horizon), range(bandits))
    }


def charged(best, choices, gap, *, levels):
    """τ times the chance of meeting a wrong choice on the first `levels` levels."""
    chances = visit_chances(*np.shape(best)).items()
    return gap * sum(p for (h, i), p in chances if h < levels and choices[h][i] != best[h][i])


def without_actions(law):
    return {tuple((x, r) for x, _, r in episode): p for episode, p in law.items()}


@evidence("theorem-5/construction", kind="tested", tools=["hypothesis", "exact"])
@settings(max_examples=cases(25))
@given(st.integers(2, 4), st.integers(1, 3), st.integers(2, 3), st.integers(3, 20), st.data())
def test_visits_and_losses(horizon, bandits, actions, inverse_gap, data):
    def table(width):
        row = st.lists(st.integers(0, actions - 1), min_size=width, max_size=width)
        return data.draw(st.lists(row, min_size=horizon, max_size=horizon))

    best, choices, elsewhere = table(bandits), table(bandits), table(len(SPECIAL))
    gap = Fraction(1, inverse_gap)
    oracle, policy = mdp(best, actions, gap), playing(choices, elsewhere)
    law = oracle.episodes(policy)
    assert without_actions(law) == without_actions(oracle.episodes(playing(choices)))

    visits = Counter()
    for episode, p in law.items():
        met = [(h, x) for h, (x, _, _) in enumerate(episode) if x not in SPECIAL]
        assert len(met) <= 1
        assert [r for _, _, r in episode] == [0] * (horizon - 1) + [episode[-1][0] == "good"]
        visits.update(dict.fromkeys(met, p))
    chances = visit_chances(horizon, bandits)
    assert visits == {(h, f"bandit-{i}"): p for (h, i), p in chances.items()}

    optimal = (Fraction(1, 2) + gap) * (1 - (1 - Fraction(1, horizon)) ** (horizon - 1))
    assert oracle.predicted_value(0) == value(oracle, playing(best)) == optimal
    assert optimal - value(oracle, policy) == charged(best, choices, gap, levels=horizon - 1)
    nontrivial("the policy errs on the last level", choices[-1] != best[-1])
    nontrivial("the policy errs between the first level and the last", choices[1:-1] != best[1:-1])


@witness("theorem-5/last-level", tools=["exact"])
@false_neighbour("theorem-5/construction", tools=["exact"])
def test_an_error_on_the_last_level_is_free():
    best, choices, gap = [[0], [0]], [[0], [1]], Fraction(1, 4)
    oracle = mdp(best, 2, gap)
    assert value(oracle, playing(choices)) == value(oracle, playing(best))
    assert charged(best, choices, gap, levels=2) == gap / 4


def tables(horizon, bandits, actions):
    """Every choice of actions for the bandits before the last level, where nothing is at stake."""
    rows = list(product(range(actions), repeat=bandits))
    return [[*early, rows[0]] for early in product(rows, repeat=horizon - 1)]


def chance_within_budget(states, horizon, actions, gap, *, constant):
    """Only a choice at a bandit matters, and all that comes before one is waiting."""
    epsilon = gap / 48
    episodes = math.floor(states * actions * horizon / (constant * epsilon**2))
    choices = tables(horizon, states - 3, actions)
    family = [mdp(best, actions, gap) for best in choices]
    return best_policy_chance(family, [playing(one) for one in choices], epsilon, episodes)


@evidence("theorem-5", "theorem-5/small-cases", kind="certified", tools=["exact"])
@pytest.mark.parametrize(
    ("states", "horizon", "actions", "gap"),
    [(4, 2, 2, "1/14"), (4, 2, 3, "1/8"), (4, 3, 2, "1/7"), (5, 2, 2, "1/8")],
)
def test_the_best_learner_fails_often(states, horizon, actions, gap):
    chance = chance_within_budget(states, horizon, actions, Fraction(gap), constant=663552)
    blind = Fraction(1, len(tables(horizon, states - 3, actions)))
    assert blind < chance <= BOUND


@false_neighbour("theorem-5", "theorem-5/small-cases", tools=["exact"])
def test_eight_times_the_episodes_do_better():
    assert chance_within_budget(4, 2, 2, Fraction(1, 3), constant=663552 // 8) > BOUND


@witness("theorem-5/random-set", tools=["exact"])
def test_the_bound_on_the_right_choices_depends_on_the_run():
    gap, episodes, choices = Fraction(1, 3), 16, tables(2, 1, 2)
    family = [mdp(best, 2, gap) for best in choices]
    experiments = [episode_outcomes(family, playing(one)) for one in choices]
    first_is_right = best_chance(experiments, [[True, False], [False, True]], episodes)
    # A coin toss gets the last level's bandit right half of the time.
    expected_right = first_is_right + Fraction(1, 2)

    idle = (("waiting", 0, 0),) * 2
    assert all(oracle.episodes(playing(one))[idle] > 0 for oracle in family for one in choices)
    # When every episode is idle, both bandits are in C.
    assert expected_right > 2 - Fraction(2, 3)
