"""Real episodes of a finite process, one random draw for each step.

It shares no drawing code with the counts sampler, so that each tests the other.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from olive_verified.arrays import Array, Indices
from olive_verified.processes.laws import Laws
from olive_verified.processes.process import Process
from olive_verified.sampling.batch import Actor, Batch, Steps

_CHUNK = 2**15


class SimulatedEpisodes:
    """Episodes simulated side by side, in chunks, so that memory does not grow with n."""

    def __init__(self, process: Process, rng: np.random.Generator) -> None:
        self.process = process
        self.episodes = 0
        self._rng = rng
        self._ladder = cache(_ladder)

    def collect(
        self,
        episodes: int,
        policy: Actor | None,
        *,
        uniform_level: int | None = None,
        last_level: int | None = None,
    ) -> Batch:
        """See `Source.collect`."""
        levels = self.process.horizon if last_level is None else last_level + 1
        return (
            steps
            for done in range(0, episodes, _CHUNK)
            for steps in self._play(
                min(_CHUNK, episodes - done), episodes, policy, uniform_level, levels
            )
        )

    def _draw(self, laws: Laws, chosen: Indices) -> Indices:
        """One entry from each of the laws `chosen`, by inverting its distribution function."""
        if len(laws.probability) == len(laws):
            return chosen
        point = chosen + self._rng.random(len(chosen))
        ladder = self._ladder(laws)
        # Bisection within each law, side by side. Nothing passes a law's last rung.
        entry, last = laws.offsets.take(chosen), laws.offsets[1:].take(chosen) - 1
        for power in reversed(range(int(laws.sizes.max() - 1).bit_length())):
            rung = np.minimum(entry + (2**power - 1), last)
            entry += (ladder.take(rung) <= point) * 2**power
        return entry

    def _play(
        self, size: int, total: int, policy: Actor | None, uniform_level: int | None, end: int
    ) -> Iterator[Steps]:
        process = self.process
        self.episodes += size
        starts = np.flatnonzero(process.start)
        state = self._rng.choice(starts, size, p=process.start[starts].astype(float))
        view = self._draw(process.levels[0].emission, state)
        for h, level in enumerate(process.levels[:end]):
            context = level.context.take(view)
            if h == uniform_level:
                action: Array = self._rng.integers(level.actions, size=size)
            elif policy is None:
                action = np.zeros_like(view)
            else:
                action = policy.act(h, context)
            outcome = self._draw(level.outcomes, level.law.take(view * level.actions + action))

            # Identical steps are merged, since estimators pay for each step and each function.
            key: Array = context * len(level.reward) + outcome
            next_context = None
            if h + 1 == process.horizon:
                key, count = _tally(key)
            else:
                following = process.levels[h + 1]
                view = self._draw(following.emission, level.next_state.take(outcome))
                key, count = _tally(key * len(following.context) + view)
                key, next_view = np.divmod(key, len(following.context))
                next_context = following.context[next_view]
            context, outcome = np.divmod(key, len(level.reward))
            action = level.outcomes.owner[outcome] % level.actions
            yield Steps(h, context, action, level.reward[outcome], next_context, count, total)


def _tally(keys: Indices) -> tuple[Indices, Indices]:
    """The distinct keys, in order, and how often each occurs."""
    if keys.max() > 4 * len(keys):
        return np.unique(keys, return_counts=True)
    counts = np.bincount(keys)
    seen = np.flatnonzero(counts > 0)
    return seen, counts[seen]


def _ladder(laws: Laws) -> Array:
    """Law i's distribution function plus i. It ends at infinity, whatever the rounding."""
    running = np.cumsum(laws.probability.astype(float))
    before = np.concatenate([[0.0], running])[laws.offsets[:-1]]
    ladder: Array = running - before[laws.owner] + laws.owner
    ladder[laws.offsets[1:] - 1] = np.inf
    return ladder
