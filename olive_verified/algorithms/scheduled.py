"""What the paper's algorithms share: a theorem's schedule, overrides, and what those void."""

from dataclasses import replace
from fractions import Fraction
from typing import ClassVar

from olive_verified.algorithms.interface import Task
from olive_verified.algorithms.record import Outcome, Plan, Record, Status
from olive_verified.arrays import NEGLIGIBLE
from olive_verified.bellman.factorization import ErrorType
from olive_verified.errors import InputError, short_repr
from olive_verified.numbers import NumberLike, approximately, parse_integer
from olive_verified.options import ScheduleOptions
from olive_verified.schedules import Dimensions, Schedule, Sizes, dimension_schedule, paper_schedule
from olive_verified.schedules.overrides import Overrides
from olive_verified.schedules.tight import outside_theorem_1, tight_schedule
from olive_verified.schedules.witnesses import certified_rounds

_RESOLVED = 100 * NEGLIGIBLE
"""The least ε/(H√M) in floating point: a schedule's thresholds must dwarf what counts as 0."""

_BATCHES = ("n_est", "n_eval", "n")
_THRESHOLDS = ("phi", "stop_threshold")


class Scheduled(ScheduleOptions):
    """An algorithm whose batches and thresholds are fixed before its loop begins."""

    name: ClassVar[str]
    error_type: ClassVar[ErrorType] = "v"
    in_theorem_1: ClassVar[bool] = False
    """Whether the tight schedule and certificates are proved for it."""
    for_infinite_classes: ClassVar[bool] = False
    """Whether its guarantee reaches them."""
    lack: ClassVar[str] = "no valid function"
    """Why a class is emptied."""
    remedy: ClassVar[str] = 'Try `algorithm="oliver"` with `theta=`, or richer contexts.'

    def sizes(self, task: Task, record: Record, rank: NumberLike | None) -> Sizes:
        """Theorem 1's sizes. Without a rank, the model's is computed."""
        size = task.functions.size
        if self._is_tight and not self.in_theorem_1:
            raise outside_theorem_1(f"the algorithm {short_repr(self.name)}")
        if isinstance(size, Dimensions) and self._is_tight:
            raise outside_theorem_1(f"the {task.functions.name} class, which is infinite")
        if isinstance(size, Dimensions) and not self.for_infinite_classes:
            record.caveat(
                f"The paper proves {self.name}'s guarantee for finite classes only; this run puts "
                "Theorem 3's sample sizes in the place of Theorem 1's."
            )
        return Sizes(
            horizon=task.horizon,
            actions=task.actions,
            rank=task.rank() if rank is None else rank,
            functions=1 if isinstance(size, Dimensions) else size,
            epsilon=task.epsilon,
            delta=task.delta,
            zeta=self.zeta,
        )

    @property
    def _is_tight(self) -> bool:
        return self.schedule in ("tight", tight_schedule)

    def prescribed(self, task: Task, sizes: Sizes) -> Schedule:
        """The schedule that carries the guarantee: Theorem 3's if the class is infinite."""
        if isinstance(size := task.functions.size, Dimensions):
            schedule = dimension_schedule(sizes, size)
        else:
            schedule = tight_schedule(sizes) if self._is_tight else paper_schedule(sizes)
        return replace(schedule, phi=Fraction(0)) if task.expectations else schedule

    def loss_bound(self, sizes: Sizes) -> Fraction:
        """What the theorem lets the policy lose."""
        return sizes.epsilon

    def plan(self, task: Task, sizes: Sizes) -> Plan:
        """The schedule that is used. Departures from the theorem's void it unless certified."""
        prescribed = self.prescribed(task, sizes)
        used, bound = self._overridden(prescribed, sizes), prescribed.learning_rounds
        voided_by = _departures(used, prescribed, sampled=not task.expectations)
        finite = not isinstance(task.functions.size, Dimensions)
        certifiable = self.in_theorem_1 and finite and not task.expectations
        if voided_by and certifiable and (certified := certified_rounds(sizes, used)) is not None:
            voided_by, bound = {}, max(bound, certified)
            used = replace(used, learning_rounds=max(used.learning_rounds, certified))
        least = _RESOLVED * sizes.horizon * sizes.rank**0.5
        if not task.exact and sizes.epsilon < least:
            voided_by["epsilon"] = (
                f"epsilon is below {least:.3g}, which needs exact arithmetic, since in floating "
                f"point errors below {NEGLIGIBLE:g} count as 0"
            )
        return Plan(
            sizes=sizes,
            schedule=used,
            max_rounds=task.max_rounds or used.learning_rounds + 1,
            round_bound=bound,
            loss_bound=self.loss_bound(sizes),
            voided_by=voided_by,
        )

    def _overridden(self, schedule: Schedule, sizes: Sizes) -> Schedule:
        """`schedule`, with the numbers of the user's own in its place, and then single ones."""
        names = (*_BATCHES, *_THRESHOLDS)
        if self.schedule not in ("paper", "tight", paper_schedule, tight_schedule):
            own = self.schedule(sizes) if callable(self.schedule) else self.schedule
            if not isinstance(own, Schedule):
                hint = "Use paper or tight, a Schedule, or a function from Sizes to one."
                raise InputError("schedule", f"{short_repr(own)} is no Schedule", hint)
            changed = {n: getattr(own, n) for n in names if getattr(own, n) != getattr(schedule, n)}
            rounds = parse_integer(own.learning_rounds, "learning_rounds", least=0)
            schedule = Overrides(**changed).applied(schedule)
            schedule = replace(schedule, name=own.name, learning_rounds=rounds)
        return Overrides(**{name: getattr(self, name) for name in names}).applied(schedule)

    def explained(self, outcome: Outcome, task: Task, record: Record) -> Outcome:
        """`outcome`, with why the run ended so and what to do about it."""
        return replace(outcome, explanation=self._reason(outcome.status, task, record))

    def _reason(self, status: Status, task: Task, record: Record) -> str:
        plan, rounds, custom = record.plans[-1], len(record.rounds), bool(record.voided_by)
        if status is Status.RETURNED:
            stopped = "The optimistic function has small errors under its own policy."
            if record.guesses or rounds <= plan.round_bound + 1:
                return stopped
            return (
                f"{stopped} But that took more than the bound of {plan.round_bound} learning "
                "rounds, and no theorem covers the later ones."
            )
        if status is Status.NO_FUNCTION_LEFT:
            other = "phi is too small for n" if custom else "an estimate was unlucky, which is rare"
            cause = self.lack if task.expectations else f"{self.lack}, or {other}"
            return f"Every function was eliminated: the class has {cause}. {self.remedy}"
        if rounds == task.max_rounds if record.guesses else rounds <= plan.round_bound:
            return f"Round {rounds} was the last allowed. Raise max_rounds to go on."
        other = "" if task.expectations else ", or an estimate was unlucky"
        if custom:
            other = ", or the overridden schedule is too coarse"
        if record.guesses:
            return (
                f"Even the guess M = {plan.sizes.rank}, which is at least the rank, was cut off: "
                f"zeta is too small for this problem{other}."
            )
        return (
            f"The bound of {plan.round_bound} learning rounds was reached: the rank "
            f"M = {plan.sizes.rank} (or zeta) is too small for this problem{other}."
        )


def _departures(used: Schedule, prescribed: Schedule, *, sampled: bool) -> dict[str, str]:
    """The changes that the prescribed schedule's proof does not cover. Larger samples are."""
    reasons = {}
    for name in _BATCHES if sampled else ():
        if getattr(used, name) < (least := getattr(prescribed, name)):
            reasons[name] = f"{name} is below {approximately(least)}"
    for name in _THRESHOLDS:
        if float(getattr(used, name)) != float(proved := getattr(prescribed, name)):
            reasons[name] = f"{name} is not {approximately(proved)}"
    return reasons
