"""Proposition 4: a POMDP whose functions see only the latest observation."""

from olive_verified.models.hidden import reactive_model
from olive_verified.models.model import Model
from olive_verified.models.registry import ZooEntry


def reactive_pomdp(
    *,
    states: int = 3,
    observations: int | None = None,
    actions: int = 3,
    horizon: int = 4,
    functions: int = 30,
    seed: int = 0,
    exact: bool = False,
) -> Model:
    """A random POMDP with reactive functions, one of them valid. M = |S| and ζ = 2√M.

    There are two more `observations` than `states`, unless it is given.
    """
    return reactive_model(states, observations, actions, horizon, functions, seed, exact=exact)


ENTRY = ZooEntry(
    name="reactive-pomdp",
    summary="A POMDP whose context is the latest observation",
    source="Proposition 4",
    rank="states",
    constructor=reactive_pomdp,
)
