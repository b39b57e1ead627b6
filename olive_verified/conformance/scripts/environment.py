"""The Gymnasium environment that a Python script is handed."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from olive_verified.conformance.scripts.dialogue import ScriptDialogue


class ScriptEnvironment(gymnasium.Env[int, int]):
    """Passes each call to the dialogue, through `guarded`, which stops a script that is wrong."""

    def __init__(self, dialogue: ScriptDialogue, guarded: Callable[..., Any]) -> None:
        functions = dialogue.referee.functions
        self._dialogue, self._guarded = dialogue, guarded
        own, contexts, actions = np.random.default_rng(dialogue.scenario.seed).spawn(3)
        self._random: np.random.Generator | int = own
        self.observation_space: Any = gymnasium.spaces.Discrete(functions.contexts, seed=contexts)
        self.action_space: Any = gymnasium.spaces.Discrete(functions.actions, seed=actions)

    @property
    def np_random(self) -> np.random.Generator:
        """Random numbers for the script. Built on use, since a script may seed every episode."""
        self._random = np.random.default_rng(self._random)
        return self._random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self._random = value

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """The first context of a new episode."""
        context: int = self._guarded(self._dialogue.reset, seed)
        if seed is not None:
            self._random = int(seed)
        return context, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """The next context, the reward, and whether this was step H. Nothing is truncated."""
        context, reward, terminated = self._guarded(self._dialogue.step, action)
        return context, reward, terminated, False, {}
