"""OLIVE with batches that stop once they have decided. It is ours, not the paper's.

The comments give the steps of docs/schedules.md, which has the argument.
"""

from collections import Counter
from dataclasses import replace
from itertools import count

import numpy as np

from olive_verified.algorithms.interface import Task
from olive_verified.algorithms.record import Outcome, Record, Standing, Status
from olive_verified.algorithms.streams import FLOATS, Estimates, OutOfEpisodesError, Streams
from olive_verified.arrays import NEGLIGIBLE, Array, zero_negligible
from olive_verified.bellman.factorization import ErrorType
from olive_verified.errors import InputError
from olive_verified.functions.interface import Elimination
from olive_verified.functions.moments import MomentSpace, moment_space
from olive_verified.functions.survivors import TableSurvivors
from olive_verified.options import SequentialOptions, parsed
from olive_verified.sampling.batch import Source
from olive_verified.schedules.sequential import cut_width, least_error

PATIENCE = 9
"""The cuts at a level after which the guess of the rank has risen by 1. The proofs allow any.

This is the most for which even the first cut is so narrow that it eliminates f.
"""


def sequential(survivors: MomentSpace, streams: Streams, task: Task, record: Record) -> Outcome:
    """The loop. At every look, `record` is told the best policy so far and its loss bound."""
    epsilon, cuts = float(task.epsilon), Counter[int]()
    least = least_error(epsilon, task.horizon)
    best = record.stand(_opening(survivors))
    for values in streams.first_contexts(survivors):  # 1
        survivors.predictions = values.mean + values.narrow
        best = record.stand(_opening(survivors))
        if values.wide.max() <= epsilon / 8:
            break
    for t in count(1):
        if (f := survivors.most_optimistic()) is None:  # 2
            break
        if best.loss_bound <= epsilon:
            return record.so_far(Status.RETURNED)
        for value, errors in streams.evaluation(f):  # 3
            if (floor := max(float(value.mean - value.narrow), 0)) >= best.floor:
                best = record.stand(replace(best, policy=f, floor=floor))
            if best.loss_bound <= epsilon:
                record.add(f, errors.mean, None, survivors.size)
                return record.so_far(Status.RETURNED)
            if (kappas := _sure_errors(errors, least)).any():
                break
            if value.narrow <= epsilon / 8 and errors.wide.max() <= least / 2:
                return record.outcome(Status.INCONSISTENT)  # Only if a radius has failed.
        if t == task.max_rounds:
            record.add(f, errors.mean, None, survivors.size)
            return record.so_far(Status.ROUND_LIMIT)
        h = int(kappas.argmax())
        cuts[h] += 1
        width = cut_width(kappas[h], cuts[h], PATIENCE, FLOATS)
        tested = _LastEstimates(survivors)
        for errors_at_h in streams.exploration(survivors, f, h):  # 4
            tested.note(errors_at_h.mean)
            size = np.abs(zero_negligible(errors_at_h.mean))
            survivors.retain(h, size <= errors_at_h.narrow)
            if not survivors.size:
                break
            highest = survivors.highest(h)
            best = record.stand(replace(best, ceiling=float(highest.max())))
            if np.all(size + errors_at_h.wide <= width, where=highest - best.floor > epsilon):
                break
        record.notify(tested.elimination(h))
        record.add(f, errors.mean, h, survivors.size)
    return record.outcome(Status.NO_FUNCTION_LEFT)


class _LastEstimates:
    """For observers: each listed function's estimate when it was dropped, or the stream ended."""

    def __init__(self, survivors: MomentSpace) -> None:
        self._list = survivors if isinstance(survivors, TableSurvivors) else None
        if self._list:
            self._before, self._means = self._list.alive, np.zeros(len(self._list.table))

    def note(self, means: Array) -> None:
        if self._list:
            self._means[self._list.alive] = means[self._list.alive]

    def elimination(self, level: int) -> Elimination | None:
        if not self._list:
            return None
        return Elimination(level, self._before, self._means[self._before], self._list.alive, None)


def _opening(survivors: MomentSpace) -> Standing:
    """Before any evaluation, a policy is only known to be worth at least 0."""
    f = survivors.most_optimistic()
    assert f is not None
    return Standing(f, 0, float(survivors.predictions.max()))


def _sure_errors(errors: Estimates, least: float) -> Array:
    """κ for each level whose error has a lower bound that is worth a cut, and elsewhere 0."""
    lower = errors.mean - errors.wide
    return np.where(lower >= np.maximum(errors.wide, least), lower, 0)


_EXPLANATIONS = {
    Status.RETURNED: "No valid function's policy can be worth more than epsilon above this one.",
    Status.NO_FUNCTION_LEFT: (
        "Every function was eliminated: the class has no valid function, or an estimate was "
        'unlucky, which is rare. Try `algorithm="oliver"` with `theta=`, or richer contexts.'
    ),
    Status.ROUND_LIMIT: "The allowed rounds are over. Raise `max_rounds=` to go on.",
    Status.EPISODE_LIMIT: "The allowed episodes are over. Raise `max_episodes=` to go on.",
    Status.INCONSISTENT: (
        "The estimates contradict each other: the episodes are not independent draws from one "
        "process, or an estimate was unlucky, which is rare."
    ),
}


class Sequential(SequentialOptions):
    """It needs no rank, threshold or sample size."""

    name = "sequential"
    error_type: ErrorType = "v"

    def learn(self, task: Task, source: Source, record: Record) -> Outcome:
        """See `Algorithm`."""
        survivors = moment_space(task.functions)
        _check(task)
        streams = Streams(source, task, survivors.size, parsed(self)["max_episodes"])
        try:
            outcome = sequential(survivors, streams, task, record)
        except OutOfEpisodesError:
            outcome = record.so_far(Status.EPISODE_LIMIT)
        return replace(outcome, explanation=_EXPLANATIONS[outcome.status])


def _check(task: Task) -> None:
    if task.expectations:
        raise InputError(
            "sampler",
            "sequential decides when to stop drawing episodes, and exact expectations draw none",
            'Use `sampler="counts"` without `exact=True`, or `algorithm="olive"`.',
        )
    if task.epsilon < (least := 10 * NEGLIGIBLE * task.horizon):
        raise InputError(
            "epsilon",
            f"sequential computes in floating point, which cannot resolve less than {least:.3g}",
            'Raise it, or use `algorithm="olive"` with `exact=True`.',
        )
