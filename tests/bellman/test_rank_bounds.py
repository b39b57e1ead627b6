import numpy as np
import pytest

import olive_verified as ov
from olive_verified.bellman import bases, bounds, rank_bounds, sparse


def hidden_process(states, actions, observations, horizon):
    draw = np.random.default_rng(0).dirichlet
    return ov.pomdp(
        draw(np.ones(states)),
        draw(np.ones(states), (states, actions)),
        np.zeros((states, actions)),
        draw(np.ones(observations), states),
        horizon=horizon,
    )


def sampled_dimensions(process, count):
    """The ranks of many random policies' roll-ins, as dense matrices."""
    rng = np.random.default_rng(1)
    policies = [
        rng.integers(level.actions, size=(count, len(level.contexts))) for level in process.levels
    ]
    return tuple(int(np.linalg.matrix_rank(mass, tol=1e-11)) for mass in process.roll_in(policies))


@pytest.mark.parametrize("exact", [False, True])
def test_frozen_lake(exact):
    process = ov.load("gym:FrozenLake-v1", horizon=9, exact=exact).process
    assert rank_bounds(process) == (1, 3, 6, 10, 13, 15, 16, 16, 16)


@pytest.mark.slow
def test_taxi_agrees_in_both_arithmetics():
    rounded, exact = (
        rank_bounds(ov.load("gym:Taxi-v4", horizon=3, exact=exact).process)
        for exact in (False, True)
    )
    assert rounded == exact
    assert exact == sampled_dimensions(ov.load("gym:Taxi-v4", horizon=3).process, 600)


def test_histories_add_a_dimension_for_each_context_and_other_action():
    process = ov.with_history(hidden_process(2, 3, 2, 6))
    expected = [1]
    for h in range(6):
        expected.append(expected[-1] + 2 * 6**h * 2)
    assert len(process.levels[-1].states) > 15_000
    assert rank_bounds(process) == tuple(expected[:-1])
    assert rank_bounds(process, type="q") == tuple(expected[1:])


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("sizes", [(3, 2, 2, 5), (9, 2, 2, 4), (12, 2, 1, 4), (4, 3, 3, 4)])
def test_windows_agree_with_sampled_policies(sizes, large, monkeypatch):
    if large:
        monkeypatch.setattr(sparse, "_FEW_TERMS", 0)
        monkeypatch.setattr(bases, "_SMALL_BLOCK", 0)
    process = ov.with_window(hidden_process(*sizes), 2)
    assert rank_bounds(process) == sampled_dimensions(process, 400)


def test_rounding_does_not_raise_the_bound_of_a_low_rank_mdp():
    draw = np.random.default_rng(0).dirichlet
    transition = draw(np.ones(4), (60, 3)) @ draw(np.ones(60), 4)
    process = ov.mdp(np.full(60, 1 / 60), transition, np.zeros((60, 3)), horizon=30)
    assert rank_bounds(process) == (1, *[4] * 29)


def test_a_state_counts_however_rarely_it_is_reached():
    # Action 1 moves along a chain with probability 1/1000. All else falls into the last state.
    transition = np.zeros((13, 2, 13))
    transition[:, :, 12] = 1
    for state in range(11):
        transition[state, 1, [state + 1, 12]] = 0.001, 0.999
    process = ov.mdp(np.eye(13)[0], transition, np.zeros((13, 2)), horizon=14)
    assert rank_bounds(process) == (1, *[2] * 11, 1, 1)


def test_a_span_that_moves_at_a_constant_dimension_is_followed():
    # One dimension while the walk is forced, and then a choice.
    transition = np.eye(6)[[[1, 1], [2, 2], [3, 3], [4, 5], [4, 4], [5, 5]]]
    process = ov.mdp(np.eye(6)[0], transition, np.zeros((6, 2)), horizon=6)
    assert rank_bounds(process) == (1, 1, 1, 1, 2, 2)


def test_too_large_a_block_gives_a_looser_bound_and_says_so(monkeypatch):
    process = hidden_process(12, 2, 1, 3)
    assert rank_bounds(process) == (1, 2, 4)
    monkeypatch.setattr(bases, "MAX_BLOCK", 20)
    with pytest.warns(ov.OliveWarning, match="from level 1 on"):
        assert rank_bounds(process) == (1, 12, 12)


def test_too_long_a_step_counts_the_reachable_states(monkeypatch):
    monkeypatch.setattr(bounds, "MAX_TERMS", 0)
    walk = [[[0.5, 0.5, 0, 0]], [[0, 0.5, 0.5, 0]], [[0, 0, 1, 0]], [[0, 0, 0, 1]]]
    process = ov.mdp([1, 0, 0, 0], walk, np.zeros((4, 1)), horizon=4)
    with pytest.warns(ov.OliveWarning, match="from level 1 on"):
        assert rank_bounds(process) == (1, 2, 3, 3)
