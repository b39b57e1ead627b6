"""What a run records, and shows to its observers as it goes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

import numpy as np

from olive_verified.arrays import Array
from olive_verified.errors import warn
from olive_verified.functions.interface import Candidate, Elimination
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Actor, Steps
from olive_verified.schedules import Schedule, Sizes


class Status(StrEnum):
    """How a run ended."""

    RETURNED = "returned"
    NO_FUNCTION_LEFT = "no-function-left"
    ROUND_LIMIT = "round-limit"
    INTERRUPTED = "interrupted"
    EPISODE_LIMIT = "episode-limit"
    TIME_LIMIT = "time-limit"
    INCONSISTENT = "inconsistent"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A loop that is about to follow a schedule, and what its theorem promises."""

    sizes: Sizes
    schedule: Schedule
    max_rounds: int
    round_bound: int
    """The learning rounds that the theorem covers."""
    loss_bound: Fraction
    voided_by: Mapping[str, str]
    """The settings that void the guarantee, each with the reason."""


@dataclass(frozen=True)
class BatchRequest:
    """A call of `Source.collect`. The batch's `Steps` follow."""

    episodes: int
    policy: Actor | None
    uniform_level: int | None
    last_level: int | None


@dataclass(frozen=True)
class Standing:
    """The best policy so far, which is the answer if the run is stopped now."""

    policy: Candidate
    floor: float
    """A lower bound on its value."""
    ceiling: float
    """An upper bound on the value of the best valid function."""

    @property
    def loss_bound(self) -> Fraction:
        """Their distance, given that no policy is worth more than 1."""
        return Fraction(max(min(self.ceiling, 1) - self.floor, 0))


@dataclass(frozen=True)
class Round:
    """One pass through the loop."""

    function: int | str
    """f_t, the optimistic choice."""
    self_errors: tuple[Number, ...]
    """Ẽ(f_t, π_t, h) for each level h."""
    level: int | None
    """h_t, or None if the round only evaluated."""
    survivors: int | None
    """|F_t|, after the round."""
    episodes: int = field(default=0, compare=False)
    """Those collected since the round before."""
    policy_value: Number | None = field(default=None, compare=False)
    """The true value of π_t, computed from the model. A black box has none."""
    loss_bound: Fraction | None = field(default=None, compare=False)
    """That of the `Standing` after the round, if the algorithm keeps one."""


@dataclass(frozen=True)
class Guess:
    """One call of OLIVE by GuessM."""

    sizes: Sizes
    """With the guess M′ as the rank, and this call's share of δ."""
    schedule: Schedule
    cut_off: int
    """The most rounds that the call was allowed."""
    rounds: int
    status: Status


@dataclass(frozen=True)
class Outcome:
    """How an algorithm ended."""

    status: Status
    policy: Candidate | None
    rounds: tuple[Round, ...]
    explanation: str = ""
    loss_bound: Fraction | None = None
    """A bound that the run itself established. It replaces the plan's."""


Event = Plan | BatchRequest | Steps | Elimination | Standing | Round | Outcome
Observer = Callable[[Event], object]


class Record:
    """The run so far. A loop adds to it as it goes, so the rounds outlive an interruption."""

    def __init__(
        self,
        observers: Iterable[Observer] = (),
        episodes: Callable[[], int] = lambda: 0,
        value: Callable[[Actor], Number | None] = lambda policy: None,
    ) -> None:
        self.plans: list[Plan] = []
        self.rounds: list[Round] = []
        self.guesses: list[Guess] = []
        self.caveats: list[str] = []
        self.standing: Standing | None = None
        self._observers, self._episodes, self._value = tuple(observers), episodes, value
        self._spent = 0

    def notify(self, event: Event | None) -> None:
        """Show `event`, if there is one, to the observers."""
        if event is not None:
            for observer in self._observers:
                observer(event)

    def begin(self, plan: Plan) -> Plan:
        """Announce a loop, which an observer may refuse by raising an error."""
        if plan.voided_by and not self.voided_by:
            warn(void_guarantee(plan.voided_by))
        self.notify(plan)
        self.plans.append(plan)
        return plan

    @property
    def voided_by(self) -> dict[str, str]:
        """What voids the guarantee of any of the plans."""
        return {name: why for plan in self.plans[::-1] for name, why in plan.voided_by.items()}

    def caveat(self, text: str) -> None:
        """Warn of a limit of the guarantee, which the run's explanation will repeat."""
        if text not in self.caveats:
            warn(text)
            self.caveats.append(text)

    def stand(self, standing: Standing) -> Standing:
        """Note what the run would answer if it were stopped now."""
        self.standing = standing
        self.notify(standing)
        return standing

    def add(
        self,
        f: Candidate,
        errors: Array | None = None,
        level: int | None = None,
        survivors: int | None = None,
    ) -> None:
        """Note a finished round that followed `f`."""
        own = () if errors is None else tuple(np.asarray(errors).tolist())
        before, self._spent = self._spent, self._episodes()
        loss = self.standing.loss_bound if self.standing else None
        step = Round(f.label, own, level, survivors, self._spent - before, self._value(f), loss)
        self.rounds.append(step)
        self.notify(step)

    def outcome(
        self,
        status: str,
        policy: Candidate | None = None,
        *,
        explanation: str = "",
        loss_bound: Fraction | None = None,
    ) -> Outcome:
        """The end of the run, with one of the values of `Status`."""
        return Outcome(Status(status), policy, tuple(self.rounds), explanation, loss_bound)

    def so_far(self, status: str, explanation: str = "") -> Outcome:
        """The end of the run, with the policy and the loss bound of its `Standing`, if any."""
        if (best := self.standing) is None:
            return self.outcome(status, explanation=explanation)
        return Outcome(Status(status), best.policy, (*self.rounds,), explanation, best.loss_bound)


def void_guarantee(reasons: Mapping[str, str]) -> str:
    """What to say of the settings that void the guarantee, given each one's reason."""
    cause = "Rounding matters" if set(reasons) == {"epsilon"} else "The schedule was overridden"
    return f"{cause}, so no theorem covers the result: {'; '.join(reasons.values())}."
