"""Proposition 2: an MDP whose states are the contexts."""

from olive_verified.functions.optimal import optimal_q
from olive_verified.models.building import Dice, check_room, size
from olive_verified.models.classes import perturbed_class
from olive_verified.models.model import Model, through_states
from olive_verified.models.registry import ZooEntry
from olive_verified.problem import Problem
from olive_verified.processes.markov import mdp


def tabular_mdp(
    *,
    states: int = 4,
    actions: int = 3,
    horizon: int = 4,
    functions: int = 30,
    seed: int = 0,
    exact: bool = False,
) -> Model:
    """A random MDP, with Q* among its functions. M = |S| and ζ = 2√M."""
    states, actions = size(states, "states"), size(actions, "actions")
    horizon, functions = size(horizon, "horizon"), size(functions, "functions")
    check_room(
        dynamics=states * actions * states,
        repeats=horizon,
        functions=functions * horizon * states * actions,
        exact=exact,
    )
    dice = Dice(seed, exact=exact)
    process = mdp(
        dice.distributions(states),
        dice.distributions(states, actions, states),
        dice.fractions(states, actions) / horizon,
        horizon=horizon,
        exact=exact,
    )
    return through_states(Problem(process, perturbed_class(optimal_q(process), functions, dice)))


ENTRY = ZooEntry(
    name="tabular",
    summary="A random MDP whose states are the contexts",
    source="Proposition 2",
    rank="states",
    constructor=tabular_mdp,
)
