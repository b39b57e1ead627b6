"""Proposition 1's tree: a small class with Q* in it, and yet an exponential Bellman rank."""

import numpy as np

from olive_verified.arrays import Array, numeric
from olive_verified.functions.table import Table
from olive_verified.models.building import Dice, bias, check_room, level_of, ratios, size
from olive_verified.models.model import Model, through_states
from olive_verified.models.registry import ZooEntry
from olive_verified.numbers import NumberLike, parse_integer
from olive_verified.problem import Problem
from olive_verified.processes.level import Level
from olive_verified.processes.markov import numbered
from olive_verified.processes.process import Process


def tree_mdp(
    *,
    actions: int = 2,
    gap: NumberLike = "1/4",
    best: int | None = None,
    horizon: int = 4,
    seed: int = 0,
    exact: bool = False,
) -> Model:
    """A complete tree whose K^H leaves pay 1 with probability 1/2, or 1/2 + `gap` at leaf `best`.

    A leaf's number is its actions, read as digits in base K. The seed picks `best`, unless it is
    given. Function i is what Q* would be if leaf i were the best. M = K^(H - 1) and ζ = 2√M.
    """
    actions, horizon = size(actions, "actions", least=2), size(horizon, "horizon")
    leaves = actions**horizon
    choices = actions * (leaves - 1) // (actions - 1)
    check_room(dynamics=choices + leaves, functions=leaves * choices, exact=exact)
    dice = Dice(seed, exact=exact)
    best = parse_integer(
        dice.rng.integers(leaves) if best is None else best, "best", least=0, most=leaves - 1
    )
    means = ratios([1], 2, exact=exact) + numeric([0, bias(gap, "gap")], "gap", exact=exact)

    q = []
    for h in range(horizon):
        on_the_way = np.arange(leaves)[:, None] // actions ** (horizon - 1 - h)
        leads_to_leaf = on_the_way == np.arange(actions ** (h + 1))
        q.append(means[leads_to_leaf.astype(np.int8)].reshape(leaves, -1, actions))
    levels = [_branching(actions**h, actions, exact) for h in range(horizon - 1)]
    last = _leaves(q[-1][best], exact)
    process = Process(numbered(actions), ratios([1], exact=exact), (*levels, last))
    return through_states(Problem(process, Table(q, [f"leaf {i}" for i in range(leaves)])))


def _branching(states: int, actions: int, exact: bool) -> Level:
    return level_of(
        numbered(states),
        probability=ratios([1], exact=exact),
        reward=ratios([0], exact=exact),
        next_state=np.arange(states * actions).reshape(states, actions, 1),
        next_states=states * actions,
    )


def _leaves(chance: Array, exact: bool) -> Level:
    return level_of(
        numbered(len(chance)),
        probability=np.dstack([1 - chance, chance]),
        reward=ratios([0, 1], exact=exact),
        next_state=np.zeros(1, dtype=int),
        next_states=1,
    )


ENTRY = ZooEntry(
    name="tree",
    summary="A complete tree with one better leaf",
    source="Proposition 1",
    rank="actions^(H-1)",
    constructor=tree_mdp,
)
