"""Proposition 9: a POMDP whose transitions and rewards depend on the observation too."""

from olive_verified.models.hidden import reactive_model
from olive_verified.models.model import Model
from olive_verified.models.registry import ZooEntry


def unified_model(
    *,
    states: int = 3,
    observations: int | None = None,
    actions: int = 3,
    horizon: int = 4,
    functions: int = 30,
    seed: int = 0,
    exact: bool = False,
) -> Model:
    """Figure 1c, at random, with reactive functions, one of them valid. M = |S| and ζ = 2√M.

    There are two more `observations` than `states`, unless it is given.
    """
    return reactive_model(
        states, observations, actions, horizon, functions, seed, exact=exact, unified=True
    )


ENTRY = ZooEntry(
    name="unified",
    summary="A POMDP whose dynamics depend on the observation too",
    source="Proposition 9",
    rank="states",
    constructor=unified_model,
)
