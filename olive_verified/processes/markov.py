"""Processes from arrays: MDPs (Example 1), and POMDPs seen one observation at a time."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from olive_verified.arrays import Array, check_unmasked, element, numeric, zeros
from olive_verified.errors import InputError
from olive_verified.numbers import parse_integer, simple_fraction
from olive_verified.processes.level import Level, Outcomes, Views, forbidden_by
from olive_verified.processes.process import MAX_HORIZON, Process

_LARGEST = 1e300


def numbered(count: int) -> tuple[str, ...]:
    """The names "0", "1", ... for things that have none."""
    return tuple(str(index) for index in range(count))


def own_names(states: int, *, exact: bool) -> Views:
    """The emission by which each state shows itself."""
    index = np.arange(states)
    return Views(index, index, zeros(states, exact=exact) + 1, index)


def model_array(values: object, place: str, *, exact: bool) -> Array:
    """A user's probabilities or rewards in the given arithmetic, from floats of any width."""
    check_unmasked(values, place)
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        values = np.asarray(values)
        if values.dtype != np.float32:
            values = values.astype(np.float64, copy=False)
        elif not exact and (simple := unrounded_singles(values)) is not None:
            values = simple
    array = numeric(values, place, exact=exact)
    if array.size and not -_LARGEST <= array.min() <= array.max() <= _LARGEST:
        hint = "Bring it nearer to 0. A reward of -inf forbids an action."
        raise InputError(place, f"a number is beyond the limit of {_LARGEST:g}", hint)
    return array


def reward_array(values: object, place: str, *, exact: bool) -> Array:
    """`model_array`, in which -inf may mark a forbidden action."""
    check_unmasked(values, place)
    try:
        marked = np.asarray(np.asarray(values) == -np.inf)
    except ValueError:  # The rows differ in length, as `model_array` will say.
        marked = np.array(False)
    if not marked.any():
        return model_array(values, place, exact=exact)
    finite = np.array(values)
    finite[marked] = 0
    return np.where(marked, -np.inf, model_array(finite, place, exact=exact))


def unrounded_singles(values: Array) -> Array | None:
    """float32 values as doubles, if all are roundings of simple fractions: 0.1 stays 0.1.

    Merely widened, ten rewards of 0.1 would add up to more than Assumption 1 allows.
    """
    found = np.unique(values)
    if len(found) > 10_000 or not np.isfinite(found).all():
        return None
    precision = float(np.finfo(np.float32).eps)
    doubles = []
    for value in found.tolist():
        if (simple := simple_fraction(Fraction(value), precision=precision)) is None:
            return None
        doubles.append(float(simple))
    return np.asarray(np.array(doubles)[np.searchsorted(found, values)])


def mdp(
    start: ArrayLike,
    transition: ArrayLike,
    reward: ArrayLike,
    *,
    horizon: int,
    exact: bool = False,
) -> Process:
    """Example 1: the MDP with `start[S]`, `transition[S,K,S]` and `reward[S,K]` or `[S,K,S]`.

    A reward of -inf forbids its action in that state.
    """
    return _stationary(start, transition, reward, None, horizon, exact)


def pomdp(
    start: ArrayLike,
    transition: ArrayLike,
    reward: ArrayLike,
    emission: ArrayLike,
    *,
    horizon: int,
    exact: bool = False,
) -> Process:
    """The same with hidden states: state s shows the context o with probability `emission[s,o]`.

    `with_history` and `with_window` turn it into Examples 2 and 3.
    """
    return _stationary(start, transition, reward, emission, horizon, exact)


def _stationary(
    start: ArrayLike,
    transition: ArrayLike,
    reward: ArrayLike,
    emission: ArrayLike | None,
    horizon: int,
    exact: bool,
) -> Process:
    horizon = parse_integer(horizon, "horizon", most=MAX_HORIZON)
    level = level_from_arrays(
        model_array(transition, "transition", exact=exact),
        reward_array(reward, "reward", exact=exact),
        None if emission is None else model_array(emission, "emission", exact=exact),
    )
    return process_from_levels(model_array(start, "start", exact=exact), [level] * horizon)


def process_from_levels(start: Array, levels: Sequence[Level]) -> Process:
    """The process with these levels and numbered actions."""
    _require_shape(start, "start", (len(levels[0].states),))
    return Process(numbered(levels[0].actions), start, tuple(levels))


def level_from_arrays(
    transition: Array,
    reward: Array,
    emission: Array | None = None,
    *,
    names: tuple[str, str] = ("transition", "reward"),
) -> Level:
    """One level from arrays in one arithmetic. `names` are the first two's names in messages."""
    if transition.ndim != 3 or not transition.size or transition.shape[0] != transition.shape[2]:
        raise InputError(
            names[0], f"its shape is {transition.shape}", "It needs (states, actions, states)."
        )
    states, actions, _ = transition.shape
    _require_shape(reward, names[1], (states, actions), transition.shape)
    if emission is None:
        contexts = states
        views = own_names(states, exact=transition.dtype == object)
    else:
        contexts = emission.shape[-1] if emission.ndim else 1
        _require_shape(emission, "emission", (states, contexts))
        hidden, seen = np.nonzero(emission)
        views = Views(hidden, seen, emission[hidden, seen], hidden)
    # A flat mask is searched several times quicker than the array itself.
    cells = np.flatnonzero(transition != 0)
    law, following = np.divmod(cells, states)
    state, action = np.divmod(law, actions)
    pay = reward.take(cells if reward.ndim == 3 else law) + 0
    outcomes = Outcomes(state, action, transition.take(cells), pay, following)
    # The transitions of a forbidden action are often left at 0.
    forbidden = (reward == -np.inf).reshape(states, actions, -1).all(axis=2)
    if reward.ndim == 3:
        forbidden |= forbidden_by(outcomes, states, actions)
    return Level.build(
        states=numbered(states),
        contexts=numbered(contexts),
        actions=actions,
        next_states=states,
        views=views,
        outcomes=outcomes,
        forbidden=forbidden,
        emission_place=lambda row: element("emission", row),
        outcome_place=lambda *index: element(names[0], index),
    )


def _require_shape(array: Array, place: str, *shapes: tuple[int, ...]) -> None:
    if array.shape not in shapes:
        allowed = " or ".join(str(shape) for shape in shapes)
        raise InputError(place, f"its shape is {array.shape}", f"It needs {allowed}.")
