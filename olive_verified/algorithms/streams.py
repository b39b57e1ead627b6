"""Batches that go on for as long as they are read, with confidence radii at every look.

A stream keeps only sums, so its memory does not grow with its episodes.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from olive_verified.algebra import Algebra
from olive_verified.algorithms.interface import Task
from olive_verified.arrays import Array
from olive_verified.functions.estimators import own_residuals
from olive_verified.functions.interface import Candidate
from olive_verified.functions.moments import MomentSpace, moments, value_moments
from olive_verified.sampling.batch import Batch, Source, Steps
from olive_verified.schedules.sequential import (
    log_risk,
    radius,
    rate,
    residual_reach,
    stream_share,
    stretch,
)

FIRST_LOOK = 256
GROWTH = 8
"""Each later look adds one part in so many to a stream's episodes."""


def _log(number: Fraction | float) -> float:
    """It takes an N or a δ that no float can hold."""
    top, bottom = number.as_integer_ratio()
    return math.log(top) - math.log(bottom)


FLOATS = Algebra(number=float, sqrt=np.sqrt, log=_log, exp=np.exp)


class OutOfEpisodesError(Exception):
    """A stream was read after the last episode that the user allows."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """One look at the means of several variables."""

    mean: Array
    variance: Array
    """The sample's, or an upper bound on it."""
    reach: float
    episodes: int
    share: Fraction
    """The stream's part of δ."""
    many: int
    """How many estimates the wide radius covers."""

    @property
    def narrow(self) -> Array:
        """The radius that holds for one of them: the one on which the answer rests."""
        return self._radius(1)

    @property
    def wide(self) -> Array:
        """The radius that holds for all of them at once."""
        return self._radius(self.many)

    def _radius(self, estimates: int) -> Array:
        risk = log_risk(self.share, _log(estimates), FLOATS)
        if stretch(per_episode := rate(self.episodes, risk, FLOATS)) >= 1:
            return np.full_like(self.mean, np.inf)
        return np.asarray(radius(self.variance, self.reach, per_episode, FLOATS))


class Streams:
    """The three kinds of stream, for a class of `size` functions. Each takes its share of δ."""

    def __init__(self, source: Source, task: Task, size: int, max_episodes: int | None) -> None:
        self._source, self._task, self._size = source, task, size
        self._max_episodes = math.inf if max_episodes is None else max_episodes
        self._shares = (stream_share(task.delta, stream) for stream in count())

    def first_contexts(self, survivors: MomentSpace) -> Iterator[Estimates]:
        """The predicted values."""
        share = next(self._shares)
        collect = partial(self._source.collect, policy=None, last_level=0)
        for n, mean, variance in self._looks(collect, partial(value_moments, survivors.values), 0):
            yield Estimates(mean, variance, 1, n, share, self._size)

    def evaluation(self, f: Candidate) -> Iterator[tuple[Estimates, Estimates]]:
        """π_f's return, and f's error at each level under π_f."""
        share, horizon = next(self._shares), self._task.horizon

        def measure(steps: Steps) -> Array:
            sums = np.zeros((2, 2, horizon))
            both = np.stack([steps.reward, own_residuals(f, steps)])
            sums[..., steps.level] = moments(both, steps.count)
            return sums

        for n, mean, variance in self._looks(partial(self._source.collect, policy=f), measure):
            # A batch shows no whole returns. They lie in [0, 1], and deviations at most add up.
            value = mean[0].sum()
            spread = min(abs(value * (1 - value)), np.sqrt(variance[0]).sum() ** 2)
            yield (
                Estimates(value, spread, 1, n, share, 1),
                Estimates(mean[1], variance[1], residual_reach(1), n, share, horizon),
            )

    def exploration(self, survivors: MomentSpace, f: Candidate, level: int) -> Iterator[Estimates]:
        """The survivors' errors at `level`, after π_f and a uniform action."""
        share, reach = next(self._shares), residual_reach(self._task.actions)
        collect = partial(self._source.collect, policy=f, uniform_level=level, last_level=level)
        for n, mean, variance in self._looks(collect, survivors.error_moments, level):
            yield Estimates(mean, variance, reach, n, share, self._size)

    def _looks(
        self,
        collect: Callable[[int], Batch],
        measure: Callable[[Steps], Array],
        level: int | None = None,
    ) -> Iterator[tuple[int, Array, Array]]:
        """The episodes so far, with the means and variances of what is measured at `level`."""
        n = 0
        sums: Any = 0
        while (left := self._max_episodes - self._source.episodes) > 0:
            more = int(min(max(FIRST_LOOK, n // GROWTH), left))
            for steps in collect(more):
                if level is None:
                    sums += measure(steps)
                elif level == steps.level:  # Every survivor is evaluated at each of these.
                    sums += measure(steps.merged())
            n += more
            mean, square = sums / float(n)
            yield n, mean, np.maximum(square - mean**2, 0)
        raise OutOfEpisodesError
