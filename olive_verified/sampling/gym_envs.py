"""Gymnasium's single and vector environments behind one interface: copies that step together."""

import math
from collections.abc import Collection, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from olive_verified.arrays import Array, Indices, Mask
from olive_verified.errors import InputError, short_repr
from olive_verified.numbers import parse_integer

MAX_ACTIONS = 2**31

_INFO = (Mapping, list, type(None))
_DISCRETIZE = "In Python, wrap each copy in gymnasium.wrappers.DiscretizeAction(env, bins=3)."
_NUMBER = "In Python, number each copy's actions: TransformAction(env, action_of, Discrete(K))."


class StepResult(NamedTuple):
    """What one step brought each copy."""

    context: Array
    reward: Array
    terminated: Mask
    truncated: Mask


class Copies:
    """One environment. Actions are numbered from 0, and contexts have a leading axis."""

    width = 1

    def __init__(self, environment: Any, action_space: Any, observation_space: Any) -> None:
        from gymnasium import spaces

        self.environment = environment
        self._action_space = action_space
        self._first = getattr(action_space, "start", 0)
        if isinstance(action_space, spaces.MultiBinary):
            self._choices = np.full(action_space.shape, 2)
        elif isinstance(action_space, spaces.Discrete):
            self._choices = np.asarray(action_space.n)
        elif isinstance(action_space, spaces.MultiDiscrete):
            self._choices = action_space.nvec
        elif isinstance(action_space, spaces.Box) and action_space.low.dtype.kind in "iu":
            self._first = action_space.low
            # In Python's integers, since the width may not fit the space's own type.
            self._choices = np.asarray(action_space.high.astype(object) - self._first + 1)
        else:
            bounded = isinstance(action_space, spaces.Box) and action_space.is_bounded()
            raise InputError(
                "the environment",
                f"its action space is {short_repr(action_space)}",
                "OLIVE needs Gymnasium's Discrete, MultiDiscrete, MultiBinary or an integer Box. "
                + (_DISCRETIZE if bounded else _NUMBER),
            )
        combinations = math.prod(self._choices.ravel().tolist())
        self.actions = parse_integer(combinations, "the number of actions", most=MAX_ACTIONS)
        self.observations: range | None = None
        """All that can be seen, if the observation space is Discrete."""
        if isinstance(observation_space, spaces.Discrete):
            first = int(observation_space.start)
            self.observations = range(first, first + int(observation_space.n))
        arrays = (spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)
        self.observation_type: type | None = None
        """That of one observation, unless it is a number or an array."""
        if not isinstance(observation_space, arrays):
            types = {spaces.Dict: Mapping, spaces.Text: str}
            self.observation_type = types.get(type(observation_space), tuple)

    def decoded(self, actions: Indices) -> Array:
        """The environment's own actions. Several choices are numbered in row-major order."""
        space = self._action_space
        digits = np.stack(np.unravel_index(actions, self._choices.ravel().tolist()), axis=-1)
        own = digits.reshape(np.shape(actions) + space.shape) + self._first
        return np.asarray(own, dtype=space.dtype)

    def reset(self, seed: int | None) -> tuple[Array, Indices]:
        """Begin episodes: the context of every copy, and the copies that can be played."""
        try:
            answer = self.environment.reset(seed=seed)
        except TypeError as error:
            if "seed" not in str(error):
                raise
            raise _old_interface("its `reset` takes no seed") from None
        if not (isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[1], _INFO)):
            raise _old_interface(f"its `reset` gave {short_repr(answer)}")
        return self._contexts(answer[0]), np.arange(self.width)

    def step(self, actions: Indices) -> StepResult:
        """Act in every copy. What a copy answers after its episode has ended means nothing."""
        (action,) = self.decoded(actions)
        return self._result(self.environment.step(action if action.ndim else int(action)))

    def _result(self, answer: Any) -> StepResult:
        if not isinstance(answer, Collection):
            raise _old_interface(f"its `step` gave {short_repr(answer)}")
        if len(answer) != 5:
            raise _old_interface(f"its `step` gave {len(answer)} values")
        seen, reward, *flags, _ = answer
        if any(isinstance(flag, Mapping) for flag in flags):
            raise _old_interface("its `step` gave `info` in the place of a flag")
        ends = (self._column(flag, bool, "flag") for flag in flags)
        return StepResult(self._contexts(seen), self._column(reward, float, "reward"), *ends)

    def _column(self, given: Any, kind: type, name: str) -> Array:
        try:
            return np.array(given, dtype=kind).reshape(self.width)
        except (TypeError, ValueError):
            cause = f"it gave the {name} {short_repr(given)}"
            hint = "Rewards must be numbers, and flags true or false: one for each copy."
            raise InputError("the environment", cause, hint) from None

    def _contexts(self, seen: Any) -> Array:
        # An environment may overwrite what it returned, so everything is copied.
        return np.array([seen]) if self.observation_type is None else _objects([seen])


class VectorCopies(Copies):
    """A vector environment. All copies are reset together, so autoresets are only ignored."""

    def __init__(self, environment: Any) -> None:
        from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv

        super().__init__(
            environment, environment.single_action_space, environment.single_observation_space
        )
        self.width = int(environment.num_envs)
        inner = environment.unwrapped
        # The metadata may be shared with other environments of the class, and overwritten by them.
        declared = environment.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP)
        mode = AutoresetMode(getattr(inner, "autoreset_mode", declared))
        self._resets_by_hand = mode is AutoresetMode.DISABLED
        self._in_jax = hasattr(inner, "func_env") and hasattr(inner, "prev_done")
        # Others may keep an autoreset pending through `reset`.
        shared = isinstance(inner, AsyncVectorEnv) and inner.shared_memory
        forgets = shared or isinstance(inner, SyncVectorEnv) or self._in_jax
        self._may_keep_autoresets = mode is AutoresetMode.NEXT_STEP and not forgets
        self._ended: Mask = np.ones(self.width, dtype=bool)  # Earlier use is not known.

    def reset(self, seed: int | None) -> tuple[Array, Indices]:
        """A copy whose autoreset may be pending sits out, as it would lose its first action."""
        if self._may_keep_autoresets and 2 * self._ended.sum() > self.width:
            if seed is not None:
                super().reset(seed)
            self.step(np.zeros(self.width, dtype=np.int64))
            if self._ended.all():  # A second step starts them all afresh.
                self.step(np.zeros(self.width, dtype=np.int64))
            if self._ended.all():
                cause = "its copies do not restart on the step after their end"
                raise InputError("the environment", cause, 'Set its metadata["autoreset_mode"].')
        contexts, playable = super().reset(seed)
        if self._may_keep_autoresets:
            return contexts, np.flatnonzero(~self._ended)
        self._ended = np.zeros(self.width, dtype=bool)
        return contexts, playable

    def step(self, actions: Indices) -> StepResult:
        """See `Copies`."""
        if self._resets_by_hand and self._ended.any():
            self.environment.reset(options={"reset_mask": self._ended})
        if self._in_jax:  # There one copy's autoreset undoes the step of all, so none may restart.
            self.environment.unwrapped.prev_done &= False
        result = self._result(self.environment.step(self.decoded(actions)))
        self._ended = result.terminated | result.truncated
        return result

    def _contexts(self, seen: Any) -> Array:
        if self.observation_type is None:
            return np.array(seen)
        from gymnasium.vector.utils import iterate

        return _objects(list(iterate(self.environment.observation_space, seen)))


def is_vector(environment: Any) -> bool:
    """Whether it steps several copies at once."""
    return hasattr(environment, "num_envs") and hasattr(environment, "single_action_space")


def copies_of(environment: Any) -> Copies:
    """The interface to a single or a vector environment."""
    if is_vector(environment):
        return VectorCopies(environment)
    needed = ("reset", "step", "action_space", "observation_space")
    if isinstance(environment, type) or not all(hasattr(environment, name) for name in needed):
        raise InputError(
            "the environment",
            f"{short_repr(environment)} is not a Gymnasium environment",
            "Give what gymnasium.make or gymnasium.make_vec returns.",
        )
    return Copies(environment, environment.action_space, environment.observation_space)


def _old_interface(cause: str) -> InputError:
    return InputError(
        "the environment",
        f"{cause}, as before Gymnasium",
        "`reset(seed=None, options=None)` must give (observation, info), and `step` "
        "(observation, reward, terminated, truncated, info).",
    )


def _objects(observations: list[Any]) -> Array:
    return np.fromiter(deepcopy(observations), dtype=object, count=len(observations))
