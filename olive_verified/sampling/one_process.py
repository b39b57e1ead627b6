"""The usual reasons why an environment's episodes are not independent draws from one process."""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from olive_verified.errors import InputError, warn
from olive_verified.sampling.gym_envs import is_vector


def check_one_process(environment: Any) -> None:
    """Refuse copies that are not alike and apart, and warn of a process that drifts."""
    if is_vector(environment):
        _check_copies(environment)
    if any(_attributes(environment, "update_running_mean")):
        warn(
            "a wrapper normalizes by running statistics, so the process drifts and no guarantee "
            "holds. Remove it, or set its update_running_mean to False"
        )


def _check_copies(environment: Any) -> None:
    copies = getattr(environment.unwrapped, "envs", ())
    if len({id(one.unwrapped) for one in copies}) < len(copies):
        cause = "some of its copies are one and the same object"
        raise InputError("the environment", cause, "Let each function build a new environment.")
    tables = [table for table in _attributes(environment, "P") if isinstance(table, dict)]
    if any(_differ(table, tables[0]) for table in tables):
        raise InputError(
            "the environment",
            "its copies have different tables `P`, so they are not one process",
            "Build each with the same arguments, and none that is drawn at random.",
        )


def _attributes(environment: Any, name: str) -> Iterator[Any]:
    """What each wrapper, and each copy, holds under `name`."""
    from gymnasium import Wrapper, vector

    if hasattr(environment, name):
        yield getattr(environment, name)
    if isinstance(environment, Wrapper | vector.VectorWrapper):
        yield from _attributes(environment.env, name)
    elif isinstance(environment, vector.SyncVectorEnv):
        for one in environment.envs:
            yield from _attributes(one, name)
    elif isinstance(environment, vector.AsyncVectorEnv) and _can_send(environment, name):
        yield from environment.get_attr(name)


def _can_send(environment: Any, name: str) -> bool:
    """A copy's process dies if it is asked for an attribute that it lacks or cannot pickle."""
    if not all(environment.call("has_wrapper_attr", name)):
        return False
    with environment.env_fns[0]() as own:
        try:
            pickle.dumps(own.get_wrapper_attr(name))
        except (pickle.PicklingError, AttributeError, TypeError):
            return False
    return True


def _differ(first: Any, second: Any) -> bool:
    """Whether they are known to. `==` is quick, but fails on arrays and on NaN."""
    with suppress(ValueError):
        if first == second:
            return False
    with suppress(ValueError):  # Sparse matrices cannot be compared so either.
        try:
            np.testing.assert_equal(first, second)
        except AssertionError:
            return True
    return False
