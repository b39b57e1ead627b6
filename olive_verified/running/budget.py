"""Observers of runs that take time. The clock never changes the data."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from olive_verified.algorithms.interface import Task
from olive_verified.algorithms.record import BatchRequest, Event, Plan, Standing
from olive_verified.errors import OverBudgetError
from olive_verified.functions.estimators import estimated_self_errors
from olive_verified.numbers import approximately, at_most
from olive_verified.sampling.batch import Source, Steps

LONG = 10
"""Seconds from which a run is announced, and between two reports of progress."""

_ENOUGH, _TOO_MUCH = 0.1, 2
"""Seconds for one trial."""


class Progress:
    """Reports on stderr the loss bound, or else how far the batches of `real` episodes are."""

    def __init__(self, *, on: bool, real: bool = True) -> None:
        self._on, self.real = on, real
        self._standing: Standing | None = None
        self._doing = ""
        self._episodes = self._before = 0
        self._started = self._reported = time.monotonic()

    def __call__(self, event: Event) -> None:
        """See `Observer`."""
        if isinstance(event, BatchRequest):
            if not self._doing:  # The budget's trials are no part of the run.
                self._started = self._reported = time.monotonic()
            level, self._before = event.uniform_level, self._episodes
            self._doing = "evaluating" if level is None else f"learning at level {level}"
            if event.policy is None:
                self._doing = "predicting values"
        elif isinstance(event, Standing):
            self._standing = event
        elif isinstance(event, Steps) and (self.real or self._standing):
            if event.level == 0:
                self._episodes += int(event.count.sum())
            if (now := time.monotonic()) - self._reported >= LONG:
                self._reported = now
                elapsed = duration(Fraction(now - self._started))
                self.say(f"{self._doing}: {self._reached(event.episodes)} {elapsed}")

    def _reached(self, batch: int) -> str:
        done = self._episodes
        if self._standing is None:
            return f"{done - self._before:,} of {batch:,} episodes; {done:,} in all, after"
        bound = at_most(self._standing.loss_bound)
        return f"the loss is at most {bound} after {done:,} episodes and"

    def say(self, text: str) -> None:
        """Print one line, unless progress is turned off."""
        if self._on and sys.stderr is not None:
            with suppress(OSError):  # Hours of episodes must not be lost with a log.
                print(text, file=sys.stderr, flush=True)


class Budget:
    """Refuses real episodes planned to take too long. A run with no plan stops when time is up."""

    def __init__(
        self,
        task: Task,
        source: Source,
        new_source: Callable[[], Source],
        max_hours: Fraction,
        progress: Progress,
    ) -> None:
        self._task, self._source, self._new_source = task, source, new_source
        self._max_seconds, self._progress = 3600 * max_hours, progress
        self._planned = False
        self._started = time.monotonic()

    def __call__(self, event: Event) -> None:
        """See `Observer`."""
        if isinstance(event, Plan):
            self._planned = True
            if self._progress.real:
                self._admit(event)
        unplanned = isinstance(event, Steps) and not self._planned
        if unplanned and time.monotonic() - self._started > self._max_seconds:
            cause = f"its {duration(self._max_seconds)} are over"
            raise OverBudgetError("the budget", cause, "Raise `max_hours=`.")

    def _admit(self, plan: Plan) -> None:
        schedule = plan.schedule
        episodes = replace(schedule, learning_rounds=plan.max_rounds - 1).max_episodes
        if self._source.episodes:  # An earlier loop of this run is the best trial.
            pace = Fraction(time.monotonic() - self._started) / self._source.episodes
        else:
            pace = self._pace(episodes, max(schedule.n_est, schedule.n_eval, schedule.n))
            self._started = time.monotonic()
        seconds = pace * episodes
        budget = (
            f"up to {_count(episodes)} episodes in {_count(plan.max_rounds)} rounds, which would "
            f"take about {duration(seconds)}"
        )
        if seconds > self._max_seconds:
            learning_once = pace * replace(schedule, learning_rounds=1).max_episodes
            rounds = " or `max_rounds=`" if learning_once <= self._max_seconds else ""
            raise OverBudgetError(
                "the budget",
                f"it is {budget}, and the limit is {duration(self._max_seconds)}",
                f"Give smaller sample sizes (`n_est=`, `n_eval=`, `n=`){rounds}, or raise "
                "`max_hours=`. With a model, the counts sampler has the same law at no such cost.",
            )
        if seconds >= LONG:
            self._progress.say(f"The budget is {budget}. Ctrl-C keeps the rounds so far.")

    def _pace(self, episodes: int, largest_batch: int) -> Fraction:
        """Seconds for an episode, from ever larger trials on a source of their own.

        Fixed costs make a small trial too slow, so only one that grew with its size is believed,
        unless the run is short even so.
        """
        source, size, previous = self._new_source(), 1, float("inf")
        while True:
            seconds = self._trial(source, size)
            pace = Fraction(seconds) / (2 * size)
            if pace * episodes < min(Fraction(LONG), self._max_seconds):
                return pace
            believed = seconds >= max(_ENOUGH, 2 * previous)
            if size > 1 and (believed or seconds >= _TOO_MUCH or size >= largest_batch):
                return pace
            size, previous = 4 * size, seconds

    def _trial(self, source: Source, size: int) -> float:
        """Seconds for one evaluation and one elimination, of `size` whole episodes each."""
        survivors = self._task.functions.version_space(source.collect(1, None, last_level=0))
        f = survivors.most_optimistic()
        started = time.monotonic()
        if f is not None:
            estimated_self_errors(f, source.collect(size, f))
            survivors.eliminate(source.collect(size, f, uniform_level=0), 0, 0)
        return time.monotonic() - started


def duration(seconds: Fraction) -> str:
    """A length of time, in the largest unit that it fills twice."""
    units = {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60}
    for name, length in units.items():
        if seconds >= 2 * length:
            return f"{_count(round(seconds / length))} {name}"
    return f"{float(seconds):.3g} seconds"


def _count(number: int) -> str:
    return f"{number:,}" if number < 10**18 else approximately(number)
