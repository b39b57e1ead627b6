"""Gymnasium environments that expose their dynamics as a table `P`."""

import inspect
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from olive_verified.arrays import Array, Indices, Mask, zeros
from olive_verified.errors import InputError, short_repr, warn
from olive_verified.formats.request import Request
from olive_verified.processes.level import Level, Outcomes, forbidden_by
from olive_verified.processes.markov import model_array, own_names, reward_array
from olive_verified.processes.process import Process
from olive_verified.sampling.gym_envs import is_vector

_HARMLESS_WRAPPERS = (
    "HumanRendering",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "TimeLimit",
)


class _Entries(NamedTuple):
    state: Indices
    action: Indices
    probability: Array
    reward: Array
    next_state: Indices
    terminated: Mask


def make(name: str, arguments: Mapping[str, object]) -> Any:
    """The environment registered as `name`."""
    import gymnasium

    options: dict[str, Any] = dict(arguments)
    try:
        environment = gymnasium.make(name, **options)
    except Exception as error:  # An environment's constructor may raise anything.
        reason = short_repr(error, 200).rstrip(".")
        raise InputError(
            "Gymnasium",
            f"it could not make this environment ({type(error).__name__}: {reason})",
            "Check the name and the environment's arguments.",
        ) from None
    parameters = inspect.signature(type(environment.unwrapped)).parameters
    for key, value in options.items():
        # The constructor would take any text, even "no", for true.
        if key in parameters and isinstance(parameters[key].default, bool) and value not in (0, 1):
            raise InputError(
                key, f"{short_repr(value)} is not a truth value", "Write true or false."
            )
    if options.get("map_name", "") is None and options.get("desc") is None:
        warn("without a map, Gymnasium draws another each time. Give desc to repeat a result")
    return environment


def has_table(environment: Any) -> bool:
    """Whether it exposes its model."""
    model = getattr(environment, "unwrapped", environment)
    return hasattr(model, "P") and hasattr(model, "initial_state_distrib")


def _check_table_is_the_model(environment: Any, horizon: int) -> None:
    """Refuse an environment whose `step` is known to depart from `P`, and warn if it may."""
    while (inner := getattr(environment, "env", None)) is not None:
        if (wrapper := type(environment).__name__) not in _HARMLESS_WRAPPERS:
            raise InputError(
                "the environment",
                f"`P` does not reflect its wrapper {wrapper}",
                "Pass `environment.unwrapped` to load the model without it.",
            )
        if horizon > (limit := getattr(environment, "_max_episode_steps", horizon)):
            warn(f"Gymnasium truncates episodes after {limit} steps; here they last {horizon}")
        environment = inner
    kind = type(environment)
    if any(parent.__module__.startswith("gymnasium.envs.") for parent in kind.__mro__):
        for name in ("step", "reset"):
            if not getattr(kind, name).__module__.startswith("gymnasium."):
                warn(f"{kind.__name__} has its own `{name}`, but only the table `P` is read")
    fickle = getattr(environment, "fickle_passenger", False)
    if fickle and getattr(environment, "fickle_probability", 1):
        raise InputError(
            "fickle_passenger",
            "the table `P` does not reflect it, so the results would be those of another model",
            "Leave it out.",
        )


def gym_process(environment: Any, request: Request) -> Process:
    """The undiscounted MDP of `environment`, in which nothing is earned after `terminated`.

    States and actions are named by their numbers in the environment's spaces. A state that is only
    entered by terminating becomes absorbing; one that is entered both ways gets an absorbing twin.
    """
    horizon, exact = request.needed_horizon, request.exact
    model = getattr(environment, "unwrapped", environment)
    if isinstance(environment, type) or is_vector(model):
        cause = f"{short_repr(environment)} is not a single environment"
        raise InputError("the environment", cause, "Give what gymnasium.make returns.")
    if not has_table(model):
        raise InputError(
            "the environment",
            "it does not expose its model as `P` and `initial_state_distrib`",
            "Use one that does, such as FrozenLake-v1, CliffWalking-v1 or Taxi-v4. Or in Python, "
            "run it as a BlackBox with callables.",
        )
    _check_table_is_the_model(environment, horizon)
    start = model_array(model.initial_state_distrib, "initial_state_distrib", exact=exact)
    if start.ndim != 1:
        raise InputError("initial_state_distrib", "it is not a vector", "Give one value a state.")
    states = len(start)
    first_state, first_action = (
        int(getattr(getattr(model, space, None), "start", 0))
        for space in ("observation_space", "action_space")
    )
    declared = getattr(getattr(model, "action_space", None), "n", 1)
    request.check_size(horizon * states * int(declared))
    entries = _entries(model.P, range(first_state, first_state + states), first_action, exact)
    actions = max(int(declared), *(len(model.P[first_state + s]) for s in range(states)))

    live = _live_states(entries, start)
    endings = np.unique(entries.next_state[entries.terminated & live[entries.state]])
    twins = endings[live[endings]]
    resting = np.arange(states)
    resting[twins] = states + np.arange(len(twins))
    absorbing = resting[endings]
    target = np.where(entries.terminated, resting[entries.next_state], entries.next_state)

    kept = ~np.isin(entries.state, absorbing)
    loops = np.repeat(absorbing, actions)
    nothing = zeros(len(loops), exact=exact)
    names = [str(first_state + state) for state in range(states)]
    names += [f"{names[state]} (ended)" for state in twins]
    outcomes = Outcomes(
        row=np.concatenate([entries.state[kept], loops]),
        action=np.concatenate([entries.action[kept], np.arange(len(loops)) % actions]),
        probability=np.concatenate([entries.probability[kept], nothing + 1]),
        reward=np.concatenate([entries.reward[kept], nothing]),
        next_state=np.concatenate([target[kept], loops]),
    )
    level = Level.build(
        states=names,
        contexts=names,
        actions=actions,
        next_states=len(names),
        views=own_names(len(names), exact=exact),
        outcomes=outcomes,
        forbidden=forbidden_by(outcomes, len(names), actions),
        outcome_place=lambda state, action: f"P[{first_state + state}][{first_action + action}]",
    )
    start = np.concatenate([start, zeros(len(twins), exact=exact)])
    action_names = tuple(str(first_action + action) for action in range(actions))
    return Process(action_names, start, (level,) * horizon)


def _entries(table: Any, states: range, first_action: int, exact: bool) -> _Entries:
    """The table's entries, with states and actions numbered from 0."""
    try:
        rows = [
            (state, action, p, reward, float(following), bool(terminated))
            for state in states
            for action in range(first_action, first_action + len(table[state]))
            for p, following, reward, terminated in table[state][action]
            if p
        ]
        state, action, p, reward, following, terminated = map(np.array, zip(*rows, strict=True))
    except (LookupError, TypeError, ValueError):
        raise InputError(
            "P",
            "it is not a whole table",
            "P[s][a] must list (probability, next state, reward, terminated) for all s and a.",
        ) from None
    for index in np.flatnonzero(~np.isin(following, states))[:1]:
        raise InputError(
            f"P[{state[index]}][{action[index]}]",
            f"there is no state {following[index]:.15g}",
            f"States run from {states.start} to {states[-1]}.",
        )
    return _Entries(
        state - states.start,
        action - first_action,
        model_array(p, "P's probabilities", exact=exact),
        reward_array(reward, "P's rewards", exact=exact),
        following.astype(np.intp) - states.start,
        terminated,
    )


def _live_states(entries: _Entries, start: Array) -> Mask:
    """The states that an episode can be in before it has terminated."""
    live = np.asarray(start > 0)
    while True:
        reached = entries.next_state[live[entries.state] & ~entries.terminated]
        if live[reached].all():
            return live
        live[reached] = True
