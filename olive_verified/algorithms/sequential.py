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
from olive_verified.arrays import NEGLIGIBLE
from olive_verified.bellman.factorization import ErrorType
from olive_verified.errors import InputError
from olive_verified.functions.moments import MomentSpace, moment_space
from olive_verified.options import SequentialOptions, parsed
from olive_verified.sampling.batch import Source
from olive_verified.schedules.sequential import cut_width, least_error

PATIENCE = 9
"""The cuts at a level for which each guess of the rank lasts. The proofs allow any."""
SURE = 1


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
            return record.outcome(Status.RETURNED, best.policy, loss_bound=best.loss_bound)
        for value, errors in streams.evaluation(f):  # 3
            if (floor := max(float(value.mean - value.narrow), 0)) >= best.floor:
                best = record.stand(replace(best, policy=f, floor=floor))
            kappas = errors.mean - errors.wide
            decided = kappas >= np.maximum(SURE * errors.wide, least)
            if best.loss_bound <= epsilon or decided.any():
                break
            if _is_overdue(value, errors, epsilon, least):
                return record.outcome(Status.INCONSISTENT)
        if best.loss_bound <= epsilon or t == task.max_rounds:
            record.add(f, errors.mean, None, survivors.size)
            return record.so_far(
                Status.RETURNED if best.loss_bound <= epsilon else Status.ROUND_LIMIT
            )
        h = int(np.where(decided, kappas, 0).argmax())
        cuts[h] += 1
        width = min(kappas[h], cut_width(kappas[h], cuts[h], PATIENCE, FLOATS))
        for found in streams.exploration(survivors, f, h):  # 4
            survivors.retain(h, np.abs(found.mean) <= found.narrow)
            highest = survivors.highest(h)
            best = record.stand(replace(best, ceiling=float(highest.max())))
            contenders = highest - best.floor > epsilon
            if np.all((np.abs(found.mean) + found.wide < width)[contenders]):
                break
        record.add(f, errors.mean, h, survivors.size)
    return record.outcome(Status.NO_FUNCTION_LEFT)


def _opening(survivors: MomentSpace) -> Standing:
    """Before any evaluation, a policy is only known to be worth at least 0."""
    f = survivors.most_optimistic()
    assert f is not None
    return Standing(f, 0, float(survivors.predictions.max()))


def _is_overdue(value: Estimates, errors: Estimates, epsilon: float, least: float) -> bool:
    """While the radii hold, an evaluation decides before they are as small as this."""
    return bool(value.narrow <= epsilon / 8 and errors.wide.max() <= least / 2)


_EXPLANATIONS = {
    Status.RETURNED: "No survivor can be worth more than epsilon above this policy.",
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
            'Use `sampler="counts"` in floating point, or `algorithm="olive"`.',
        )
    if task.epsilon < (least := 10 * NEGLIGIBLE * task.horizon):
        raise InputError(
            "epsilon",
            f"sequential computes in floating point, which cannot resolve less than {least:.3g}",
            'Raise it, or use `algorithm="olive"` with `exact=True`.',
        )
