"""The slides' Optimistic Elimination: one batch a round tests every function at every level."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from olive_verified.algorithms.interface import Task
from olive_verified.algorithms.record import Outcome, Record, Status
from olive_verified.algorithms.scheduled import Scheduled
from olive_verified.arrays import Array, Mask, first_largest, in_arithmetic_of, zero_negligible
from olive_verified.errors import InputError
from olive_verified.functions.constraints import merged
from olive_verified.functions.estimators import estimated_self_errors, self_error
from olive_verified.functions.interface import (
    Candidate,
    ConstrainedQVersionSpace,
    Coverable,
    Elimination,
    FunctionClass,
    QVersionSpace,
    VersionSpace,
)
from olive_verified.functions.survivors import TableSurvivors
from olive_verified.numbers import Number
from olive_verified.options import EliminationOptions
from olive_verified.sampling.batch import Batch, Source
from olive_verified.schedules import Dimensions, Schedule, Sizes
from olive_verified.schedules.elimination import (
    covering_schedule,
    elimination_schedule,
    exact_elimination_schedule,
)


class _Evidence:
    """What all the batches so far say of each function at each level."""

    def __init__(self, rule: str, alpha: Number) -> None:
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

    def apply(self, errors: list[Array], survivors: QVersionSpace) -> Elimination | None:
        """Add a batch's errors and keep those whom all levels allow. A list also says why."""
        allowed = self.allows(errors)
        if not isinstance(survivors, TableSurvivors):
            survivors.restrict(allowed)
            return None
        before = survivors.alive
        survivors.restrict(allowed)
        worst = np.max([squares[before] for squares in self._squares.values()], axis=0)
        sizes = np.sqrt(worst.astype(float) / (1 if self._per_batch else self._batches))
        return Elimination(None, before, sizes, survivors.alive, self._alpha)


def optimistic_elimination(
    functions: FunctionClass,
    source: Source,
    schedule: Schedule,
    rule: str,
    max_rounds: int,
    record: Record | None = None,
) -> Outcome:
    """Follow the most optimistic survivor, until its own errors are small."""
    record = record or Record()
    survivors = functions.version_space(source.collect(schedule.n_est, None, last_level=0))
    read = _reader(survivors, rule, schedule.phi)
    for t in count(1):
        if (f := survivors.most_optimistic()) is None:
            break
        own, eliminate = read(f, source.collect(schedule.n_eval, f))
        if own.sum() <= in_arithmetic_of(own, schedule.stop_threshold):
            record.add(f, own, None, survivors.size)
            return record.outcome(Status.RETURNED, f)
        if t == max_rounds:
            record.add(f, own, None, survivors.size)
            return record.outcome(Status.ROUND_LIMIT)
        record.notify(eliminate())
        record.add(f, own, first_largest(own), survivors.size)
    return record.outcome(Status.NO_FUNCTION_LEFT)


_Reading = tuple[Array, Callable[[], Elimination | None]]
"""What one pass over f's batch gives: f's own errors by level, and a call that eliminates."""


def _reader(
    survivors: VersionSpace, rule: str, alpha: Number
) -> Callable[[Candidate, Batch], _Reading]:
    if isinstance(survivors, QVersionSpace):
        return partial(_estimates, survivors, _Evidence(rule, alpha))
    if not isinstance(survivors, ConstrainedQVersionSpace):
        raise _without_q_values("this class")
    if rule != "per-batch" and alpha:  # At α = 0 the two rules are one.
        cause = "a sum of squares is no linear constraint, which an infinite class needs"
        raise InputError("version_space", cause, 'Use `version_space="per-batch"`.')
    return partial(_constrained, survivors, alpha)


def _constrained(
    survivors: ConstrainedQVersionSpace, alpha: Number, f: Candidate, batch: Batch
) -> _Reading:
    steps = merged(batch)
    own = zero_negligible(estimated_self_errors(f, steps))
    return own, partial(survivors.bound_q_errors, steps, alpha)


def _estimates(
    survivors: QVersionSpace, evidence: _Evidence, f: Candidate, batch: Batch
) -> _Reading:
    own: defaultdict[int, Number] = defaultdict(int)
    errors: defaultdict[int, Any] = defaultdict(int)
    for steps in batch:
        own[steps.level] += self_error(f, steps)
        errors[steps.level] += survivors.q_errors(steps)
    levels = range(len(own))
    return (
        zero_negligible(np.array([own[h] for h in levels])),
        lambda: evidence.apply([errors[h] for h in levels], survivors),
    )


def _without_q_values(which: str) -> InputError:
    return InputError(
        "elimination",
        f"its Q-type errors need a value for every action, which {which} lacks",
        "Use a table, a chain, callables or the linear class, or another algorithm.",
    )


class OptimisticElimination(Scheduled, EliminationOptions):
    """The slides' algorithm, with the constants of `schedules.elimination`."""

    name = "elimination"
    error_type = "q"
    for_infinite_classes = True
    lack = "no function without Q-type errors"
    remedy = "OLIVE asks less of a function."

    def prescribed(self, task: Task, sizes: Sizes) -> Schedule:
        """See `Scheduled`."""
        if task.expectations:
            return exact_elimination_schedule(sizes)
        if isinstance(task.functions, Coverable):
            return covering_schedule(sizes, task.functions.covering_number)
        return elimination_schedule(sizes)

    def learn(self, task: Task, source: Source, record: Record) -> Outcome:
        """See `Algorithm`. Its schedule counts the functions, or those of a cover."""
        functions, finite = task.functions, not isinstance(task.functions.size, Dimensions)
        rule = self.version_space or ("sum-of-squares" if finite else "per-batch")
        if not getattr(functions, "has_q_values", True):
            raise _without_q_values(f"the {functions.name} class")
        if not finite and not isinstance(functions, Coverable):
            cause = "it has no schedule for an infinite class without a `covering_number`"
            raise InputError("elimination", cause, "Use olive.")
        plan = record.begin(self.plan(task, self.sizes(task, record, self.rank)))
        outcome = optimistic_elimination(
            functions, source, plan.schedule, rule, plan.max_rounds, record
        )
        return self.explained(outcome, task, record)
