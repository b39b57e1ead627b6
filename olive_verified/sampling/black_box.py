"""Real episodes of an environment that is known only through `reset` and `step`."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from olive_verified.arrays import Array, Indices, Mask
from olive_verified.errors import InputError, one_of, short_repr, warn
from olive_verified.numbers import Number, NumberLike, approximately, parse_integer, rational
from olive_verified.processes.process import MAX_HORIZON
from olive_verified.processes.squeeze import OUTLYING
from olive_verified.processes.units import Units
from olive_verified.sampling.batch import Actor, Batch, Steps
from olive_verified.sampling.gym_envs import StepResult, copies_of
from olive_verified.sampling.one_process import check_one_process

Truncation = Literal["error", "terminate"]

_ROUNDING = 1e-6
"""By how much rewards may pass their bounds. Many environments compute them in float32."""

_MAX_HELD_STEPS = 2**13
_MAX_HELD_BYTES = 2**24


class BlackBox:
    """A Gymnasium environment with discrete actions, single or vector, played for `horizon` steps.

    Its rewards are divided by `reward_scale`, and must then meet Assumption 1. Or each lies in
    `reward_range`, widened to hold 0, and r counts as (r - low)/(H·(high - low)). Nothing is earned
    after `terminated`. An episode that is truncated before the horizon is an error, unless
    `truncation="terminate"` makes the truncation part of the process.
    """

    def __init__(
        self,
        environment: Any,
        *,
        horizon: NumberLike,
        reward_scale: NumberLike = 1,
        reward_range: tuple[NumberLike, NumberLike] | None = None,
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
        self.reward_range = None if reward_range is None else _widened(reward_range)
        if self.reward_range is not None:
            if scale != 1:
                raise InputError("reward_scale", "`reward_range=` sets the scale", "Leave it out.")
            low, high = self.reward_range
            self.units = Units(self.horizon * (high - low), self.horizon * low)
        one_of(truncation, "truncation", get_args(Truncation))
        self.truncation = truncation
        self._copies = copies = copies_of(environment)
        check_one_process(environment)
        self.actions = copies.actions
        self.observations = copies.observations
        """All that can be seen, if the observation space is Discrete."""

    def action(self, numbers: ArrayLike) -> Array:
        """What the environment's `step` takes for the actions that a policy numbers from 0."""
        return self._copies.decoded(np.asarray(numbers))

    def warn_if_below(self, epsilon: Number) -> None:
        """Say so if one end of `reward_range` squeezes the rewards of the other sign below ε."""
        low, high = self.reward_range or (0.0, 0.0)
        near, far = min(-low, high), max(-low, high)
        if 0 < near <= min(far / 2**OUTLYING, epsilon * (near + far)):
            warn(
                f"one end of `reward_range=` sets the scale, and ε = {float(epsilon):g} "
                f"({float(epsilon) * float(self.units.scale):.3g} in the environment's units) "
                f"hides all rewards up to {near:g} in size. Lower ε well below "
                f"{near / (near + far):.2g}, or shrink the outliers"
            )

    def __repr__(self) -> str:
        return f"<BlackBox: {self.environment}, {self.horizon} levels, {self.actions} actions>"


def _widened(given: Any) -> tuple[float, float]:
    """The range with 0 in it, which is what the steps after an episode's end pay."""
    hint = "Give the least and the largest reward of one step."
    if np.ndim(given) != 1 or len(given) != 2:
        raise InputError("reward_range", f"{short_repr(given)} is not two numbers", hint)
    low, high = (rational(bound, "reward_range", hint) for bound in given)
    least, most = min(low, Fraction(0)), max(high, Fraction(0))
    if low > high or not 1e-290 < most - least < 1e290:
        raise InputError("reward_range", f"{short_repr(given)} is not allowed", hint)
    return float(least), float(most)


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
        first = self.episodes
        while (done := self.episodes - first) < episodes:
            for h, ends, columns in self._play(episodes - done, policy, uniform_level, levels):
                held[h, ends].append(columns)
                steps, size = steps + len(columns[0]), size + 2 * columns[0].nbytes
                reached, nothing = max(reached, h + 1), [column[:0] for column in columns[:3]]
            # Small pieces at first, so that progress shows early in a slow environment.
            full = steps >= min(_MAX_HELD_STEPS, 16 + done * levels // 8)
            if full or size >= _MAX_HELD_BYTES or self.episodes - first == episodes:
                for (h, _), parts in sorted(held.items()):
                    yield _steps(h, [np.concatenate(c) for c in zip(*parts, strict=True)], episodes)
                held.clear()
                steps = size = 0
        for h in range(reached, levels):  # Every episode had ended, so these errors are 0.
            yield _steps(h, nothing, episodes)

    def _play(
        self, wanted: int, policy: Actor | None, uniform_level: int | None, levels: int
    ) -> Iterator[tuple[int, bool, tuple[Array, ...]]]:
        """One episode in each of at most `wanted` copies: (level, whether they end, steps)."""
        copies = self._copies
        seen, playable = copies.reset(self._seed)
        live: Indices = playable[:wanted]
        context, total = self._contexts(seen[live]), np.zeros(len(live))
        number = self.episodes + np.searchsorted(live, np.arange(copies.width))
        self._seed = None
        self.episodes += len(live)
        for h in range(levels):
            actions = np.zeros(copies.width, dtype=np.int64)
            if h == uniform_level:
                actions[live] = self._rng.integers(copies.actions, size=len(live))
            elif policy is not None:
                actions[live] = policy.act(h, context)
            answer = StepResult(*(column[live] for column in copies.step(actions)))
            total += answer.reward
            self._check_rewards(answer.reward, total, number[live], h)
            ends = self._ends(answer, number[live], h)
            reward = self._mapped(answer.reward, ends, h)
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
        inside = np.zeros(len(seen), dtype=bool)
        if seen.ndim == 1 and seen.dtype.kind in "biuf":
            inside = (seen >= numbers.start) & (seen < numbers.stop) & (seen == seen.round())
        for value in seen[~inside][:1]:
            raise InputError(
                "the environment",
                f"the observation {short_repr(value)} is outside its observation space",
                f"That runs from {numbers.start} to {numbers.stop - 1}, in whole numbers.",
            )
        return seen.astype(np.intp) - numbers.start

    def _mapped(self, reward: Array, ends: Mask, level: int) -> Array:
        """A last step is also paid for those that the episode no longer takes."""
        low = self.box.reward_range[0] if self.box.reward_range else 0
        steps = np.where(ends, self.box.horizon - level, 1)
        return np.asarray((reward - low * steps) / float(self.box.units.scale))

    def _check_rewards(self, reward: Array, total: Array, episodes: Indices, level: int) -> None:
        scale = float(self.box.units.scale)
        low, high = self.box.reward_range or (0, scale)
        slack = _ROUNDING * (high - low)
        fine = (reward >= low - slack) & (
            (reward if self.box.reward_range else total) <= high + slack
        )
        if fine.all():
            return
        i = np.argmin(fine)
        paid = f"the reward {approximately(float(reward[i]))}"
        hint = "Give the least and the largest reward of one step, as `reward_range=`."
        if not np.isfinite(reward[i]):
            cause, hint = f"{paid} is not a finite number", "Mend the environment."
        elif self.box.reward_range:
            cause = f"{paid} is outside [{approximately(low)}, {approximately(high)}]"
        elif reward[i] < 0:
            cause = f"{paid} is negative"
        else:
            summed = approximately(float(total[i]))
            cause = f"the rewards have summed to {summed}, which is above {approximately(scale)}"
            hint += " Or in Python, set reward_scale to the largest total of an episode."
        raise InputError(f"episode {episodes[i]}, step {level}", cause, hint)

    def _ends(self, answer: StepResult, episodes: Indices, level: int) -> Mask:
        if level + 1 == self.box.horizon:
            return np.ones(len(episodes), dtype=bool)
        cut = answer.truncated & ~answer.terminated
        if self.box.truncation == "error" and cut.any():
            raise InputError(
                f"episode {episodes[np.argmax(cut)]}, step {level}",
                f"the environment truncated it before the horizon of {self.box.horizon}",
                "Lower the horizon or raise max_episode_steps. If nothing can be earned after a "
                'truncation, pass `truncation="terminate"`.',
            )
        return answer.terminated | cut


def _steps(level: int, columns: list[Array], episodes: int) -> Steps:
    context, action, reward, *following = columns
    count = np.ones(len(action), dtype=np.int64)
    return Steps(
        level, context, action, reward, following[0] if following else None, count, episodes
    )
