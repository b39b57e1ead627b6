"""The slides' Optimistic Elimination: one batch a round tests every function at every level."""

from collections import defaultdict
from itertools import count
from typing import Any, Literal

import numpy as np

from olive_verified.algorithms.outcome import Outcome, Record, Status
from olive_verified.arrays import Array, Mask, first_largest, in_arithmetic_of, zero_negligible
from olive_verified.errors import InputError
from olive_verified.functions.estimators import self_error
from olive_verified.functions.interface import Candidate, FunctionClass, QVersionSpace
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Batch, Source
from olive_verified.schedules import Schedule

Rule = Literal["per-batch", "sum-of-squares"]


class _Evidence:
    """What all the batches so far say of each function at each level."""

    def __init__(self, rule: Rule, alpha: Number) -> None:
        self._per_batch = rule == "per-batch"
        self._alpha = alpha
        self._batches = 0
        self._squares: defaultdict[int, Any] = defaultdict(int)

    def allows(self, errors: list[Array]) -> list[Mask]:
        """Add a batch's errors, and give each level's verdict.

        Per batch, every error must be within α. Otherwise their squares must sum to at most α²
        for each batch; that radius grows, so a function that was out can come back.
        """
        self._batches += 1
        combine = np.maximum if self._per_batch else np.add
        bound = in_arithmetic_of(errors[0], self._alpha) ** 2 * (
            1 if self._per_batch else self._batches
        )
        for h, error in enumerate(errors):
            self._squares[h] = combine(self._squares[h], zero_negligible(error) ** 2)
        return [np.asarray(squares <= bound, dtype=bool) for squares in self._squares.values()]


def optimistic_elimination(
    functions: FunctionClass,
    source: Source,
    schedule: Schedule,
    rule: Rule,
    max_rounds: int,
    record: Record | None = None,
) -> Outcome:
    """Follow the most optimistic survivor, until its own errors are small."""
    record = record or Record()
    survivors = functions.version_space(source.collect(schedule.n_est, None, last_level=0))
    if not isinstance(survivors, QVersionSpace):
        raise InputError(
            "elimination",
            "Q-type errors need a value for every action",
            "Use a class of Q functions.",
        )
    evidence = _Evidence(rule, schedule.phi)
    for t in count(1):
        if (f := survivors.most_optimistic()) is None:
            break
        own, errors = _estimates(f, survivors, source.collect(schedule.n_eval, f))
        if own.sum() <= in_arithmetic_of(own, schedule.stop_threshold):
            record.add(f, own, None, survivors.size)
            return record.outcome(Status.RETURNED, f)
        if t == max_rounds:
            record.add(f, own, None, survivors.size)
            return record.outcome(Status.ROUND_LIMIT)
        survivors.restrict(evidence.allows(errors))
        record.add(f, own, first_largest(own), survivors.size)
    return record.outcome(Status.NO_FUNCTION_LEFT)


def _estimates(f: Candidate, survivors: QVersionSpace, batch: Batch) -> tuple[Array, list[Array]]:
    """By level, f's own error and every function's, in one pass over the batch."""
    own: defaultdict[int, Number] = defaultdict(int)
    errors: defaultdict[int, Any] = defaultdict(int)
    for steps in batch:
        own[steps.level] += self_error(f, steps)
        errors[steps.level] += survivors.q_errors(steps)
    levels = range(len(own))
    return zero_negligible(np.array([own[h] for h in levels])), [errors[h] for h in levels]
