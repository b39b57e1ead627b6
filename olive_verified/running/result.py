"""A finished run, as users inspect it."""

from dataclasses import asdict, dataclass, field
from fractions import Fraction

from olive_verified.algorithms.record import Guess, Round, Status
from olive_verified.numbers import Number, in_arithmetic
from olive_verified.policy import Policy
from olive_verified.processes.units import Units
from olive_verified.schedules import Dimensions, Schedule, Sizes


@dataclass(frozen=True, kw_only=True)
class Run:
    """How a run went, and what it returned."""

    status: Status
    explanation: str
    """The status in plain words."""
    policy: Policy | None = field(repr=False, compare=False)
    """What was returned: `policy.act(level, contexts)` gives its actions."""
    policy_value: Number | None
    """V^π of the returned policy, computed from the model. A black box has none."""
    episodes: int
    rounds: tuple[Round, ...] = field(repr=False)
    guesses: tuple[Guess, ...] = field(repr=False)
    """GuessM's calls. `rounds` holds those of all calls; `sizes` and `schedule` are the last's."""
    algorithm: str = field(repr=False)
    loss_bound: Fraction | None = field(repr=False)
    """How far below the best (θ-)valid function the policy can be, with probability 1 - δ."""
    guarantee_voided_by: tuple[str, ...] = field(repr=False)
    """The overrides that no proof covers, and "epsilon" if floating point cannot resolve it."""
    function_class: str | None = field(repr=False)
    class_size: int | None = field(default=None, repr=False)
    dimensions: Dimensions | None = field(repr=False)
    """For an infinite class, what stands in for `sizes.functions`, which then means nothing."""
    sizes: Sizes | None = field(repr=False)
    schedule: Schedule | None = field(repr=False)
    """Both are None if the algorithm follows no schedule."""
    sampler: str = field(repr=False)
    seed: int = field(repr=False)
    units: Units = field(repr=False)

    @property
    def function(self) -> int | str | None:
        """The returned function's index in the class, or its description."""
        return None if self.policy is None else self.policy.label

    @property
    def policy_value_original(self) -> Number | None:
        """`policy_value` in the units of the source."""
        return None if self.policy_value is None else self.units.original(self.policy_value)

    def episodes_to(self, value: Number) -> int | None:
        """The episodes up to the end of the first round whose policy is worth `value`, if any."""
        spent = 0
        for step in self.rounds:
            spent += step.episodes
            if step.policy_value is not None and step.policy_value >= value:
                return spent
        return None

    def to_dict(self) -> dict[str, object]:
        """What `run --json` prints, with fractions for an exact problem."""
        schedule = self.schedule and {"name": self.schedule.name, **self.schedule.to_dict()}
        record = {
            "format": "olive.run/1",
            "status": self.status.value,
            "explanation": self.explanation,
            "function": self.function,
            "policy_value": self.policy_value,
            **self.units.report(policy_value=self.policy_value),
            "episodes": self.episodes,
            "rounds": [asdict(round_) for round_ in self.rounds],
            "schedule": schedule,
            "rank": self.sizes and self.sizes.rank,
            "sampler": self.sampler,
            "seed": self.seed,
            "algorithm": self.algorithm,
            "loss_bound": self.loss_bound,
            "guarantee_voided_by": list(self.guarantee_voided_by),
            "class": self.function_class,
            "class_size": self.class_size,
        }
        if self.dimensions:
            record |= asdict(self.dimensions)
        if self.guesses:
            record["guesses"] = [_described(guess) for guess in self.guesses]
        return dict(in_arithmetic(record, exact=isinstance(self.units.scale, Fraction)))


def _described(guess: Guess) -> dict[str, object]:
    return {
        "rank": guess.sizes.rank,
        "delta": guess.sizes.delta,
        "cut_off": guess.cut_off,
        "rounds": guess.rounds,
        "status": guess.status.value,
        "schedule": guess.schedule.to_dict(),
    }
