"""Real episodes of an environment that is known only through `reset` and `step`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, get_args

import numpy as np

from olive_verified.arrays import Array, Indices, Mask
from olive_verified.errors import InputError, one_of, short_repr
from olive_verified.numbers import NumberLike, approximately, parse_integer, rational
from olive_verified.processes.process import MAX_HORIZON
from olive_verified.processes.units import Units
from olive_verified.sampling.batch import Actor, Batch, Steps
from olive_verified.sampling.gym_envs import StepResult, copies_of

Truncation = Literal["error", "terminate"]

_ROUNDING = 1e-6
"""By how much rewards may pass their bounds. Many environments compute them in float32."""

_MAX_HELD_STEPS = 2**13
_MAX_HELD_BYTES = 2**24


class BlackBox:
    """A Gymnasium environment with discrete actions, single or vector, played for `horizon` steps.

    Its rewards are divided by `reward_scale`, and must then meet Assumption 1. Nothing is earned
    after `terminated`. An episode that is truncated before the horizon is an error, unless
    `truncation="terminate"` makes the truncation part of the process.
    """

    def __init__(
        self,
        environment: Any,
        *,
        horizon: NumberLike,
        reward_scale: NumberLike = 1,
        truncation: Truncation = "error",
    ) -> None:
        self.environment = environment
        self.horizon = parse_integer(horizon, "horizon", most=MAX_HORIZON)
        scale = rational(reward_scale, "reward_scale")
        if not 1e-300 < scale < 1e300:
            raise InputError(
                "reward_scale",
                f"{short_repr(reward_scale)} is not allowed",
                "Give a positive number.",
            )
        self.units = Units(float(scale), 0.0)
        one_of(truncation, "truncation", get_args(Truncation))
        self.truncation = truncation
        copies = copies_of(environment)
        self.actions = copies.actions
        self.observations = copies.observations
        """All that can be seen, if the observation space is Discrete."""

    def __repr__(self) -> str:
        return f"<BlackBox: {self.environment}, {self.horizon} levels, {self.actions} actions>"


class Interaction:
    """A black box as a source. It holds a few thousand steps at a time, whatever n is.

    Every episode that is begun is played out, so short ones are never favoured. With `numbered`,
    a context is an observation's position in its Discrete space, as tables need.
    """

    def __init__(self, box: BlackBox, rng: np.random.Generator, *, numbered: bool = False) -> None:
        self.box = box
        self.episodes = 0
        self._rng = rng
        self._numbers = box.observations if numbered else None
        self._copies = copies_of(box.environment)
        # Copy i is seeded with this plus i, so runs with neighbouring seeds must start far apart.
        self._seed: int | None = int(rng.integers(2**31))

    def collect(
        self,
        episodes: int,
        policy: Actor | None,
        *,
        uniform_level: int | None = None,
        last_level: int | None = None,
    ) -> Batch:
        """See `Source.collect`. Steps that end an episode have no next context."""
        levels = self.box.horizon if last_level is None else last_level + 1
        held: defaultdict[tuple[int, bool], list[tuple[Array, ...]]] = defaultdict(list)
        steps = size = 0
        reached = 0
        for done in range(0, episodes, self._copies.width):
            wanted = min(self._copies.width, episodes - done)
            for h, ends, columns in self._play(wanted, policy, uniform_level, levels):
                held[h, ends].append(columns)
                steps, size = steps + len(columns[0]), size + 2 * columns[0].nbytes
                reached, nothing = max(reached, h + 1), [column[:0] for column in columns[:3]]
            # Small pieces at first, so that progress shows early in a slow environment.
            full = steps >= min(_MAX_HELD_STEPS, 16 + done * levels // 8)
            if full or size >= _MAX_HELD_BYTES or done + wanted == episodes:
                for (h, _), parts in sorted(held.items()):
                    yield _steps(h, [np.concatenate(c) for c in zip(*parts, strict=True)], episodes)
                held.clear()
                steps = size = 0
        for h in range(reached, levels):  # Every episode had ended, so these errors are 0.
            yield _steps(h, nothing, episodes)

    def _play(
        self, wanted: int, policy: Actor | None, uniform_level: int | None, levels: int
    ) -> Iterator[tuple[int, bool, tuple[Array, ...]]]:
        """One episode in each of the first `wanted` copies: (level, whether they end, steps)."""
        copies, first = self._copies, self.episodes
        live: Indices = np.arange(wanted)
        context = self._contexts(copies.reset(self._seed)[live])
        self._seed = None
        self.episodes += wanted
        total = np.zeros(wanted)
        for h in range(levels):
            actions = np.zeros(copies.width, dtype=np.int64)
            if h == uniform_level:
                actions[live] = self._rng.integers(copies.actions, size=len(live))
            elif policy is not None:
                actions[live] = policy.act(h, context)
            answer = StepResult(*(column[live] for column in copies.step(actions)))
            reward = answer.reward / float(self.box.units.scale)
            total += reward
            self._check_rewards(reward, total, first + live, h)
            ends = self._ends(answer, first + live, h)
            taken = (context, actions[live], reward)
            if ends.any():
                yield h, True, tuple(column[ends] for column in taken)
                if ends.all():
                    return
                taken = (context[~ends], actions[live[~ends]], reward[~ends])
                live, total = live[~ends], total[~ends]
            context = self._contexts(answer.context[~ends])
            yield h, False, (*taken, context)

    def _contexts(self, seen: Array) -> Array:
        if (numbers := self._numbers) is None:
            return seen
        for value in seen[(seen < numbers.start) | (seen >= numbers.stop)][:1]:
            raise InputError(
                "the environment",
                f"the observation {short_repr(value)} is outside its observation space",
                f"That runs from {numbers.start} to {numbers.stop - 1}.",
            )
        return np.asarray(seen - numbers.start, dtype=np.intp)

    def _check_rewards(self, reward: Array, total: Array, episodes: Indices, level: int) -> None:
        fine = (reward >= -_ROUNDING) & (total <= 1 + _ROUNDING)
        if fine.all():
            return
        i, scale = np.argmin(fine), self.box.units.scale
        place = f"episode {episodes[i]}, step {level}"
        if reward[i] >= 0 and np.isfinite(reward[i]):
            raise InputError(
                place,
                f"the rewards have summed to {approximately(float(total[i] * scale))}, which is "
                f"above {approximately(scale)}",
                "Set reward_scale to the largest total that an episode can earn.",
            )
        raise InputError(
            place,
            f"the reward {approximately(float(reward[i] * scale))} is not a number of at least 0",
            "Wrap the environment so that it is, as with TransformReward.",
        )

    def _ends(self, answer: StepResult, episodes: Indices, level: int) -> Mask:
        if level + 1 == self.box.horizon:
            return np.ones(len(episodes), dtype=bool)
        cut = answer.truncated & ~answer.terminated
        if self.box.truncation == "error" and cut.any():
            raise InputError(
                f"episode {episodes[np.argmax(cut)]}, step {level}",
                f"the environment truncated it before the horizon of {self.box.horizon}",
                "Lower the horizon or raise max_episode_steps. If nothing can be earned after a "
                'truncation, pass truncation="terminate".',
            )
        return answer.terminated | cut


def _steps(level: int, columns: list[Array], episodes: int) -> Steps:
    context, action, reward, *following = columns
    count = np.ones(len(action), dtype=np.int64)
    return Steps(
        level, context, action, reward, following[0] if following else None, count, episodes
    )
