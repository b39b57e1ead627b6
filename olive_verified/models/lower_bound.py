"""Theorem 5's MDP: many bandits, of which an episode meets at most one, and by chance."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from olive_verified.arrays import Array, Indices, numeric
from olive_verified.errors import InputError
from olive_verified.functions.optimal import optimal_q
from olive_verified.functions.table import Table
from olive_verified.models.building import Dice, bias, check_room, level_of, ratios, size
from olive_verified.models.model import Model, through_states
from olive_verified.models.registry import ZooEntry
from olive_verified.numbers import NumberLike, parse_integer
from olive_verified.problem import Problem
from olive_verified.processes.level import Level
from olive_verified.processes.markov import numbered
from olive_verified.processes.process import Process

_SPECIAL = ("waiting", "good", "bad")
_WAITING, _GOOD, _BAD, _FIRST_BANDIT = range(4)


def lower_bound_mdp(
    *,
    states: int = 6,
    actions: int = 2,
    gap: NumberLike = "1/4",
    best: Sequence[Sequence[int]] | None = None,
    horizon: int = 4,
    functions: int = 30,
    seed: int = 0,
    exact: bool = False,
) -> Model:
    """A level has a waiting, a good and a bad state, and `states` - 3 bandits. M = `states`.

    Waiting ends with probability 1/H, in a random bandit. Its action `best[level][bandit]` leads to
    the good state with probability 1/2 + `gap`, and the others with 1/2. The good state pays 1 on
    the last level. The seed picks `best`, unless it is given. The functions are Q*, and what it
    would be with other best actions. ζ = 2√M.
    """
    states, actions = size(states, "states", least=4), size(actions, "actions", least=2)
    horizon, functions = size(horizon, "horizon", least=2), size(functions, "functions")
    check_room(
        dynamics=horizon * states * actions * states,
        functions=functions * horizon * states * actions,
        exact=exact,
    )
    bandits = states - _FIRST_BANDIT
    rng = Dice(seed, exact=exact).rng
    guesses = rng.integers(actions, size=(functions, horizon, bandits))
    truth = rng.integers(functions)
    if best is not None:
        guesses[truth] = _checked(best, horizon, bandits, actions)

    stops = Fraction(1, horizon)
    after_waiting = numeric([1 - stops, 0, 0, *[stops / bandits] * bandits], "start", exact=exact)
    means = ratios([1], 2, exact=exact) + numeric([0, bias(gap, "gap")], "gap", exact=exact)
    chances = means[(guesses[truth][..., None] == np.arange(actions)).astype(np.int8)]
    levels = (_level(after_waiting, chances[h], h == horizon - 1, exact) for h in range(horizon))
    process = Process(numbered(actions), after_waiting, tuple(levels))

    # Another choice of best actions only rotates each bandit's row of Q*.
    turns = np.zeros((functions, horizon, states, 1), dtype=int)
    turns[:, :, _FIRST_BANDIT:, 0] = guesses[truth] - guesses
    q = [
        optimal[np.arange(states)[:, None], (np.arange(actions) + turns[:, h]) % actions]
        for h, optimal in enumerate(optimal_q(process))
    ]
    return through_states(Problem(process, Table(q)))


def _checked(best: object, horizon: int, bandits: int, actions: int) -> Indices:
    given = numeric(best, "best", exact=True)
    if given.shape != (horizon, bandits):
        raise InputError(
            "best",
            f"its shape is {given.shape}",
            f"Give {horizon} lists, one for each level, of {bandits} actions.",
        )
    checked = [parse_integer(action, "best", least=0, most=actions - 1) for action in given.flat]
    return np.reshape(checked, given.shape)


def _level(after_waiting: Array, chance: Array, last: bool, exact: bool) -> Level:
    states = len(after_waiting)
    staying = ratios(np.eye(states), exact=exact)
    transition = np.repeat(staying[:, None], chance.shape[1], axis=1)
    transition[_WAITING] = after_waiting
    transition[_FIRST_BANDIT:] *= 0
    transition[_FIRST_BANDIT:, :, _GOOD] = chance
    transition[_FIRST_BANDIT:, :, _BAD] = 1 - chance
    pays = (np.arange(states) == _GOOD) & last
    return level_of(
        [*_SPECIAL, *(f"bandit-{i}" for i in range(len(chance)))],
        probability=transition,
        reward=ratios(pays[:, None, None], exact=exact),
        next_state=np.arange(states),
        next_states=states,
    )


ENTRY = ZooEntry(
    name="lower-bound",
    summary="A layered MDP with a bandit in almost every state",
    source="Theorem 5",
    rank="states",
    constructor=lower_bound_mdp,
)
