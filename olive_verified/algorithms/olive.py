"""Algorithms 1 and 3: OLIVE and OLIVER. The comments give Algorithm 1's line numbers."""

from dataclasses import replace
from fractions import Fraction
from itertools import count

from olive_verified.algorithms.outcome import Outcome, Record, Status
from olive_verified.arrays import first_largest, in_arithmetic_of, zero_negligible
from olive_verified.functions.estimators import estimated_self_errors
from olive_verified.functions.interface import FunctionClass
from olive_verified.sampling.batch import Source
from olive_verified.schedules import Schedule


def olive(
    functions: FunctionClass,
    source: Source,
    schedule: Schedule,
    max_rounds: int,
    record: Record | None = None,
) -> Outcome:
    """Optimism-led iterative value-function elimination. It sees batches, never a model.

    The paper's loop has no end of its own. Here an empty class ends it, and so does round
    `max_rounds`, which only evaluates.
    """
    record = record or Record()
    batch = source.collect(schedule.n_est, None, last_level=0)  # 1
    survivors = functions.version_space(batch)  # 2, 3
    for t in count(1):  # 4
        if (f := survivors.most_optimistic()) is None:  # 5
            break
        batch = source.collect(schedule.n_eval, f)  # 6
        errors = zero_negligible(estimated_self_errors(f, batch))  # 7
        if errors.sum() <= in_arithmetic_of(errors, schedule.stop_threshold):  # 8
            record.add(f, errors, None, survivors.size)
            return record.outcome(Status.RETURNED, f)  # 9
        if t == max_rounds:
            record.add(f, errors, None, survivors.size)
            return record.outcome(Status.ROUND_LIMIT)
        h = first_largest(errors)  # 11: the largest is at least the mean
        batch = source.collect(schedule.n, f, uniform_level=h, last_level=h)  # 12
        survivors.eliminate(batch, h, schedule.phi)  # 13, 14
        record.add(f, errors, h, survivors.size)
    return record.outcome(Status.NO_FUNCTION_LEFT)


def oliver(
    functions: FunctionClass,
    source: Source,
    schedule: Schedule,
    theta: Fraction,
    max_rounds: int,
    record: Record | None = None,
) -> Outcome:
    """The same loop, eliminating at φ + θ. `schedule` stops at 5ε′/8 (`Misspecification`)."""
    return olive(functions, source, replace(schedule, phi=schedule.phi + theta), max_rounds, record)
