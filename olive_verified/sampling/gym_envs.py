"""Gymnasium's single and vector environments behind one interface: copies that step together."""

from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from olive_verified.arrays import Array, Indices, Mask
from olive_verified.errors import InputError, short_repr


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

        if not isinstance(action_space, spaces.Discrete):
            raise InputError(
                "the environment",
                f"its action space is {short_repr(action_space)}",
                "OLIVE needs Discrete actions. Wrap it, as with DiscretizeAction.",
            )
        self.environment = environment
        self.actions = int(action_space.n)
        self._first_action = int(action_space.start)
        self.observations: range | None = None
        """All that can be seen, if the observation space is Discrete."""
        if isinstance(observation_space, spaces.Discrete):
            first = int(observation_space.start)
            self.observations = range(first, first + int(observation_space.n))
        arrays = (spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)
        self._numeric = isinstance(observation_space, arrays)

    def reset(self, seed: int | None) -> Array:
        """Begin an episode in every copy."""
        return self._contexts(self.environment.reset(seed=seed)[0])

    def step(self, actions: Indices) -> StepResult:
        """Act in every copy. What a copy answers after its episode has ended means nothing."""
        seen, reward, *flags, _ = self.environment.step(int(actions[0]) + self._first_action)
        terminated, truncated = (np.array([bool(flag)]) for flag in flags)
        return StepResult(self._contexts(seen), _rewards(reward, 1), terminated, truncated)

    def _contexts(self, seen: Any) -> Array:
        # An environment may overwrite what it returned, so everything is copied.
        return np.array([seen]) if self._numeric else _objects([seen])


class VectorCopies(Copies):
    """A vector environment. All copies are reset together, so autoresets are only ignored."""

    def __init__(self, environment: Any) -> None:
        from gymnasium.vector import AsyncVectorEnv, AutoresetMode

        super().__init__(
            environment, environment.single_action_space, environment.single_observation_space
        )
        self.width = int(environment.num_envs)
        inner = environment.unwrapped
        # The metadata may be shared with other environments of the class, and overwritten by them.
        declared = environment.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP)
        mode = AutoresetMode(getattr(inner, "autoreset_mode", declared))
        self._resets_by_hand = mode is AutoresetMode.DISABLED
        piped = isinstance(inner, AsyncVectorEnv) and not inner.shared_memory
        if piped and mode is not AutoresetMode.SAME_STEP:
            raise InputError(
                "the environment",
                "without shared memory, an AsyncVectorEnv can keep an autoreset pending through "
                "`reset`, which would swallow an episode's first action",
                "Give it shared_memory=True or autoreset_mode=AutoresetMode.SAME_STEP.",
            )
        self._ended: Mask = np.zeros(self.width, dtype=bool)

    def reset(self, seed: int | None) -> Array:
        """See `Copies`."""
        self._ended = np.zeros(self.width, dtype=bool)
        return super().reset(seed)

    def step(self, actions: Indices) -> StepResult:
        """See `Copies`."""
        if self._resets_by_hand and self._ended.any():
            self.environment.reset(options={"reset_mask": self._ended})
        seen, reward, *flags, _ = self.environment.step(actions + self._first_action)
        terminated, truncated = (np.array(flag, dtype=bool) for flag in flags)
        self._ended = terminated | truncated
        return StepResult(self._contexts(seen), _rewards(reward, self.width), terminated, truncated)

    def _contexts(self, seen: Any) -> Array:
        if self._numeric:
            return np.array(seen)
        from gymnasium.vector.utils import iterate

        return _objects(list(iterate(self.environment.observation_space, seen)))


def copies_of(environment: Any) -> Copies:
    """The interface to a single or a vector environment."""
    if hasattr(environment, "num_envs") and hasattr(environment, "single_action_space"):
        return VectorCopies(environment)
    needed = ("reset", "step", "action_space", "observation_space")
    if not all(hasattr(environment, name) for name in needed):
        raise InputError(
            "the environment",
            f"{short_repr(environment)} is not a Gymnasium environment",
            "Give what gymnasium.make or gymnasium.make_vec returns.",
        )
    return Copies(environment, environment.action_space, environment.observation_space)


def _objects(observations: list[Any]) -> Array:
    return np.fromiter(deepcopy(observations), dtype=object, count=len(observations))


def _rewards(reward: Any, width: int) -> Array:
    try:
        return np.array(reward, dtype=float).reshape(width)
    except (TypeError, ValueError):
        raise InputError(
            "the environment",
            f"it gave the reward {short_repr(reward)}",
            "Rewards must be numbers.",
        ) from None
