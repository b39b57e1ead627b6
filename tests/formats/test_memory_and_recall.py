"""Counting a memory's size ahead, and knowing when contexts are Markovian."""

from fractions import Fraction

import numpy as np
import pytest

import olive_verified as ov
from olive_verified.processes import memory


def sparse_pomdp(seed, horizon=4):
    rng = np.random.default_rng(seed)

    def laws(*shape):
        weights = (
            rng.integers(0, 2, shape) + np.eye(shape[-1], dtype=int)[rng.integers(0, 3, shape[:-1])]
        )
        return weights / weights.sum(axis=-1, keepdims=True)

    reward = rng.integers(0, 2, (3, 2, 3)) / horizon
    return ov.pomdp(laws(3), laws(3, 2, 3), reward, laws(3, 3), horizon=horizon, exact=True)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "remember",
    [
        ov.with_history,
        lambda process: ov.with_history(process, rewards=False),
        lambda process: ov.with_window(process, 1),
        lambda process: ov.with_window(process, 2),
        lambda process: ov.with_window(process, 3),
    ],
)
def test_the_size_counted_ahead_is_the_size_built(monkeypatch, remember, seed):
    process = sparse_pomdp(seed).converted(exact=False)
    *earlier, last = remember(process).levels
    size = sum(len(level.reward) for level in earlier) + last.law.size
    monkeypatch.setattr(memory, "MAX_OUTCOMES", size)
    remember(process)
    monkeypatch.setattr(memory, "MAX_OUTCOMES", size - 1)
    monkeypatch.setattr(memory, "_unrolled", None)
    with pytest.raises(ov.InputError, match=rf"{size:,} outcomes .*\(`horizon=`\) to 3"):
        remember(process)


def test_an_optimum_is_reported_only_where_memory_cannot_beat_it():
    unknown = 0
    for seed in range(12):
        process = sparse_pomdp(seed, horizon=3)
        best = ov.Problem(ov.with_history(process, rewards=False)).optimal_value
        assert best is not None
        for value in (ov.Problem(p).optimal_value for p in (process, ov.with_window(process, 3))):
            assert value in (None, best)
            unknown += value is None
    assert unknown > 0


def doors(second):
    """The first action sways which room follows. They show "x" and `second`."""

    def room(context, left, right):
        return {
            "emit": {context: 1},
            "step": {"l": [{"p": 1, "r": left}], "r": [{"p": 1, "r": right}]},
        }

    def either(p):
        return [{"p": p, "next": "a"}, {"p": 1 - p, "next": "b"}]

    hall = {"step": {"l": either(Fraction(1, 4)), "r": either(Fraction(7, 8))}}
    levels = [{"hall": hall}, {"a": room("x", 1, 0), "b": room(second, 0, 1)}]
    document = {"format": "olive.problem/1", "actions": ["l", "r"], "start": {"hall": 1}}
    return ov.load(document | {"levels": levels}, exact=True)


def test_a_context_that_hides_the_state_and_forgets_the_action_has_no_known_optimum():
    assert doors("x").optimal_value is None
    assert doors("y").optimal_value == 1
    remembering = ov.with_history(doors("x").process)
    assert ov.Problem(remembering).optimal_value == Fraction(7, 8)
