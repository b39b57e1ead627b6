"""Example 2: a POMDP whose context is all that has been seen."""

from olive_verified.functions.optimal import optimal_q
from olive_verified.models.building import Dice, check_room, size
from olive_verified.models.classes import perturbed_class
from olive_verified.models.hidden import REWARDS, checked_sizes, random_pomdp
from olive_verified.models.model import Model, through_states
from olive_verified.models.registry import ZooEntry
from olive_verified.problem import Problem
from olive_verified.processes.memory import with_history


def history_pomdp(
    *,
    states: int = 2,
    observations: int | None = None,
    actions: int = 2,
    horizon: int = 3,
    functions: int = 30,
    seed: int = 0,
    exact: bool = False,
) -> Model:
    """A random POMDP seen through all its observations, actions and rewards, with Q*.

    The past joins the hidden state, so M = |S| times the number of pasts, which is exponential in
    H, and ζ = 2√M. There are two more `observations` than `states`, unless it is given.
    """
    states, observations, actions = checked_sizes(states, observations, actions)
    horizon, functions = size(horizon, "horizon"), size(functions, "functions")
    # A telltale settles the reward; any other observation leaves it to the hidden state.
    steps = actions * (states + (observations - states) * min(states, REWARDS))
    pasts = horizon if steps == 1 else (steps**horizon - 1) // (steps - 1)
    contexts = pasts * observations
    check_room(
        # A context's name is as long as the history.
        dynamics=contexts * max(states * actions * states, horizon),
        functions=functions * contexts * actions,
        exact=exact,
    )
    dice = Dice(seed, exact=exact)
    process = with_history(random_pomdp(states, observations, actions, horizon, dice))
    return through_states(Problem(process, perturbed_class(optimal_q(process), functions, dice)))


ENTRY = ZooEntry(
    name="history-pomdp",
    summary="A POMDP whose context is the whole history",
    source="Example 2",
    rank="states·pasts",
    constructor=history_pomdp,
)
