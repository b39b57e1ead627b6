"""A combination lock, on which OLIVE needs a round for each state of each level."""

import numpy as np

from olive_verified.models.building import Dice, check_room, level_of, ratios, size
from olive_verified.models.classes import hopeful_class
from olive_verified.models.model import Model, through_states
from olive_verified.models.registry import ZooEntry
from olive_verified.problem import Problem
from olive_verified.processes.markov import numbered
from olive_verified.processes.process import Process

_OPEN = 0


def combination_lock(
    *, states: int = 4, horizon: int = 5, seed: int = 0, exact: bool = False
) -> Model:
    """A lock with a digit for each level. M = `states`, which is also the number of actions.

    The whole combination pays 1/2. Each wrong digit jams the lock for good, in a state of its own.
    The last function is Q*. Each of the others expects a total of 1, from a reward in one state of
    one level, and only a visit there refutes it. So for ε ≤ 1/2 OLIVE has (H - 1)·M + 1 learning
    rounds.
    """
    states, horizon = size(states, "states", least=2), size(horizon, "horizon")
    count = (horizon - 1) * states + 2
    check_room(dynamics=horizon * states**2, functions=count * horizon * states**2, exact=exact)
    combination = Dice(seed, exact=exact).rng.integers(states, size=horizon)
    names = ["open", *(f"jammed-{state}" for state in range(1, states))]

    levels = []
    for h, digit in enumerate(combination):
        following = np.repeat(np.arange(states)[:, None], states, axis=1)
        following[_OPEN] = (np.arange(states) - digit) % states
        opened = (following == _OPEN) & (h == horizon - 1)
        level = level_of(
            names,
            probability=ratios([1], exact=exact),
            reward=ratios(opened[..., None], 2, exact=exact),
            next_state=following[..., None],
            next_states=states,
        )
        levels.append(level)
    start = ratios(np.arange(states) == _OPEN, exact=exact)
    process = Process(numbered(states), start, tuple(levels))

    hopes = [(0, _OPEN), *((h, state) for h in range(1, horizon) for state in range(states))]
    halves = np.zeros((horizon, count, states, 1), dtype=int)
    for f, (h, state) in enumerate(hopes):
        halves[h, f, state] = 1 if state == _OPEN else 2
    labels = [*(f"{names[state]} pays at level {h}" for h, state in hopes), "optimal"]
    table = hopeful_class(process, list(ratios(halves, 2, exact=exact)), labels)
    return through_states(Problem(process, table))


ENTRY = ZooEntry(
    name="combination-lock",
    summary="A lock on which OLIVE has (H - 1)·M + 1 learning rounds",
    source="Theorem 1's bound on the rounds",
    rank="states",
    constructor=combination_lock,
)
