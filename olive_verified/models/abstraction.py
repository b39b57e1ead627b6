"""Proposition 8: few observations of many states, as under a Q*-irrelevant abstraction."""

import math
from collections.abc import Iterator

import numpy as np

from olive_verified.arrays import Array, EdgeMap, zeros
from olive_verified.bellman.factorization import Factorization
from olive_verified.errors import InputError
from olive_verified.models.building import Dice, check_room, level_of, ratios, size
from olive_verified.models.classes import perturbed_class
from olive_verified.models.model import Model
from olive_verified.models.registry import ZooEntry
from olive_verified.problem import Problem
from olive_verified.processes.level import Level, Views
from olive_verified.processes.markov import numbered
from olive_verified.processes.process import Process


def abstracted_mdp(
    *,
    states: int = 12,
    observations: int = 2,
    actions: int = 2,
    horizon: int = 4,
    functions: int = 30,
    seed: int = 0,
    exact: bool = False,
) -> Model:
    """A random MDP whose Q* depends on the state only through its remainder by `observations`.

    That remainder is the context, and Q* is among the functions. There are C = 2 rewards, 0 and
    1/H. M = |O|²·C·K and ζ = 2·|O|·K·√C, however many states there are.
    """
    states, observations = size(states, "states"), size(observations, "observations")
    actions, horizon = size(actions, "actions"), size(horizon, "horizon")
    functions = size(functions, "functions")
    if observations > states:
        raise InputError(
            "observations", f"there are more than the {states:,} states", "Lower it, or raise them."
        )
    check_room(
        dynamics=horizon * states * actions * 2 * states,
        functions=functions * horizon * observations * actions,
        exact=exact,
    )
    dice = Dice(seed, exact=exact)
    state = np.arange(states)
    views = Views(state, state % observations, ratios(np.ones(states), exact=exact), state)
    transition = dice.distributions(states, actions, states)

    # Q* comes first, and the rewards are made to fit it. With k steps to go, H·Q* is within 1/4 of
    # k/2, so each chance of a reward is within 1/2 of 1/2.
    levels, optimal = [], []
    later = zeros(states, exact=exact)
    for steps in range(1, horizon + 1):
        q = (2 * dice.fractions(observations, actions) + 2 * steps - 1) / 4
        chance = q[views.context] - transition @ later
        level = level_of(
            numbered(states),
            probability=np.dstack([transition * p[..., None] for p in (1 - chance, chance)]),
            reward=ratios(np.repeat([0, 1], states), horizon, exact=exact),
            next_state=np.tile(state, 2),
            next_states=states,
            views=views,
        )
        levels.append(level)
        optimal.append(q / horizon)
        later = q.max(axis=1)[views.context]
    process = Process(numbered(actions), dice.distributions(states), tuple(levels[::-1]))
    return through_observations(Problem(process, perturbed_class(optimal[::-1], functions, dice)))


def through_observations(problem: Problem) -> Model:
    """Proposition 8, for any problem: coordinates (context, action, reward, next context)."""
    process = problem.process
    contexts = max(len(level.contexts) for level in process.levels)
    rewards, actions = len(_rewards(process)), len(process.actions)
    return Model(
        problem=problem,
        rank=contexts**2 * rewards * actions,
        zeta_squared=(2 * contexts * actions) ** 2 * rewards,
        factorize=_factors,
    )


def _rewards(process: Process) -> Array:
    return np.unique(np.concatenate([np.unique(level.reward) for level in process.levels]))


def _factors(problem: Problem) -> Iterator[Factorization]:
    process, table = problem.process, problem.table
    rewards = _rewards(process)
    count = len(table) * process.horizon * through_observations(problem).rank
    check_room(dynamics=0, functions=count, exact=problem.exact)
    policies = [table.policies(h) for h in range(process.horizon)]
    for h, mass in enumerate(process.roll_in(policies)):
        level = process.levels[h]
        if h + 1 < process.horizon:
            following, next_values = process.levels[h + 1], table.values(h + 1)
        else:
            following, next_values = None, zeros((len(table), 1), exact=problem.exact)
        nu = _what_follows(level, following, rewards)(level.view_mass(mass))
        chosen = policies[h][..., None] == np.arange(level.actions)
        residual = (
            table.values(h)[:, :, None, None] - rewards[:, None] - next_values[:, None, None, :]
        )
        xi = chosen[..., None, None] * residual[:, :, None]
        yield Factorization(nu, xi.reshape(len(table), -1))


def _what_follows(level: Level, following: Level | None, rewards: Array) -> EdgeMap:
    """Views to coordinates: Pr[context, reward, next context | view, action]."""
    choice, outcome = level.outcomes.entries(level.law.reshape(-1))
    weight = level.outcomes.probability[outcome]
    next_context, next_contexts = np.zeros_like(outcome), 1
    if following is not None:
        before, next_view = following.emission.entries(level.next_state[outcome])
        choice, outcome = choice[before], outcome[before]
        weight = weight[before] * following.emission.probability[next_view]
        next_context, next_contexts = following.context[next_view], len(following.contexts)
    view, action = np.divmod(choice, level.actions)
    paid = np.searchsorted(rewards, level.reward)[outcome]
    shape = (len(level.contexts), level.actions, len(rewards), next_contexts)
    target = np.ravel_multi_index((level.context[view], action, paid, next_context), shape)
    return EdgeMap(view, target, weight, (len(level.context), math.prod(shape)))


ENTRY = ZooEntry(
    name="abstraction",
    summary="A large MDP seen through a Q*-irrelevant abstraction",
    source="Proposition 8",
    rank="2·observations²·actions",
    constructor=abstracted_mdp,
)
