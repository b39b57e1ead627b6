"""Algorithms 1 and 3: OLIVE and OLIVER. The comments give Algorithm 1's line numbers."""

from dataclasses import replace
from fractions import Fraction
from itertools import count

from olive_verified.algorithms.interface import Task
from olive_verified.algorithms.record import Outcome, Record, Status
from olive_verified.algorithms.scheduled import Scheduled
from olive_verified.arrays import first_largest, in_arithmetic_of, zero_negligible
from olive_verified.errors import warn
from olive_verified.functions.estimators import estimated_self_errors
from olive_verified.functions.interface import FunctionClass
from olive_verified.numbers import approximately
from olive_verified.options import OliveOptions, OliverOptions
from olive_verified.sampling.batch import Source
from olive_verified.schedules import Schedule, Sizes
from olive_verified.schedules.robust import Misspecification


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
        record.notify(survivors.eliminate(batch, h, schedule.phi))  # 13, 14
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


class Olive(Scheduled, OliveOptions):
    """Algorithm 1, with the schedule of Theorem 1 or, for an infinite class, of Theorem 3."""

    name = "olive"
    in_theorem_1 = True
    for_infinite_classes = True

    def learn(self, task: Task, source: Source, record: Record) -> Outcome:
        """See `Algorithm`."""
        plan = record.begin(self.plan(task, self.sizes(task, record, self.rank)))
        outcome = olive(task.functions, source, plan.schedule, plan.max_rounds, record)
        return self.explained(outcome, task, record)


class Oliver(Scheduled, OliverOptions):
    """Algorithm 3, with Theorem 4's guarantee."""

    name = "oliver"
    lack = "no θ-valid function"
    remedy = "Raise theta."

    @property
    def misspecification(self) -> Misspecification:
        """θ and η."""
        return Misspecification.of(self.theta, self.eta)

    def prescribed(self, task: Task, sizes: Sizes) -> Schedule:
        """OLIVE's, with ε′ in the place of ε on line 9."""
        return self.misspecification.widened(super().prescribed(task, sizes), sizes)

    def loss_bound(self, sizes: Sizes) -> Fraction:
        """Theorem 4's bound, with a warning if that says nothing."""
        loss = self.misspecification.loss(sizes)
        if loss >= 1:
            warn(
                f"theta and eta empty Theorem 4's guarantee: it allows a loss of "
                f"{approximately(loss)}, and no policy is worth more than 1"
            )
        return loss

    def learn(self, task: Task, source: Source, record: Record) -> Outcome:
        """See `Algorithm`."""
        theta = self.misspecification.theta
        plan = record.begin(self.plan(task, self.sizes(task, record, self.rank)))
        outcome = oliver(task.functions, source, plan.schedule, theta, plan.max_rounds, record)
        return self.explained(outcome, task, record)
