"""Example 3: a POMDP whose context is a sliding window of observations."""

from olive_verified.models.building import Dice, check_room, size
from olive_verified.models.classes import perturbed_class
from olive_verified.models.hidden import checked_sizes, random_pomdp, valid_function
from olive_verified.models.model import Model, through_states
from olive_verified.models.registry import ZooEntry
from olive_verified.problem import Problem
from olive_verified.processes.memory import with_window


def window_pomdp(
    *,
    states: int = 2,
    observations: int | None = None,
    width: int = 2,
    actions: int = 2,
    horizon: int = 4,
    functions: int = 30,
    seed: int = 0,
    exact: bool = False,
) -> Model:
    """A random POMDP seen through its last `width` observations, with a valid function.

    The earlier ones join the hidden state, so M ≤ |S|·|O|^(width - 1) and ζ = 2√M. There are two
    more `observations` than `states`, unless it is given.
    """
    states, observations, actions = checked_sizes(states, observations, actions)
    horizon, functions = size(horizon, "horizon"), size(functions, "functions")
    width = min(size(width, "width"), horizon)
    contexts = horizon * observations**width
    check_room(
        # A context's name is as long as the window.
        dynamics=contexts * max(states * actions * states, width),
        functions=functions * contexts * actions,
        exact=exact,
    )
    dice = Dice(seed, exact=exact)
    process = with_window(random_pomdp(states, observations, actions, horizon, dice), width)
    table = perturbed_class(valid_function(process), functions, dice)
    return through_states(Problem(process, table))


ENTRY = ZooEntry(
    name="window-pomdp",
    summary="A POMDP whose context is the last few observations",
    source="Example 3",
    rank="≤ states·observations^(width-1)",
    constructor=window_pomdp,
)
