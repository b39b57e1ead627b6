"""A finished run, as users inspect it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from fractions import Fraction

from olive_verified.algorithms.record import Guess, Round, Status
from olive_verified.display import Readable, html_table
from olive_verified.functions.interface import Elimination
from olive_verified.numbers import Number, in_arithmetic
from olive_verified.policy import Policy
from olive_verified.problem import Problem
from olive_verified.processes.units import Units
from olive_verified.schedules import Dimensions, Schedule, Sizes

MAX_FOLLOWED = 2000
"""The largest class whose eliminations a run keeps."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Run(Readable):
    """How a run went, and what it returned."""

    status: Status
    explanation: str
    """The status in plain words."""
    policy: Policy | None = field(compare=False)
    """What was returned: `policy.act(level, contexts)` gives its actions."""
    policy_value: Number | None
    """V^π of the returned policy, computed from the model. A black box has none."""
    episodes: int
    rounds: tuple[Round, ...]
    guesses: tuple[Guess, ...]
    """GuessM's calls. `rounds` holds those of all calls; `sizes` and `schedule` are the last's."""
    algorithm: str
    loss_bound: Fraction | None
    """How far below the best (θ-)valid function the policy can be, with probability 1 - δ."""
    guarantee_voided_by: tuple[str, ...]
    """The overrides that no proof covers, and "epsilon" if floating point cannot resolve it."""
    function_class: str | None
    class_size: int | None = None
    dimensions: Dimensions | None
    """For an infinite class, what stands in for `sizes.functions`, which then means nothing."""
    sizes: Sizes | None
    schedule: Schedule | None
    """Both are None if the algorithm follows no schedule."""
    sampler: str
    seed: int
    units: Units
    epsilon: Fraction | None = None
    problem: Problem | None = field(default=None, compare=False)
    """With the class that was searched, if that was a table. A black box has none."""
    eliminations: Mapping[int, Elimination] = field(default_factory=dict, compare=False)
    """By their round's index in `rounds`, for a class of up to `MAX_FOLLOWED` functions."""

    _shown = (
        *("algorithm", "status", "function", "policy_value", "episodes", "loss_bound"),
        *("guarantee_voided_by", "explanation"),
    )

    def _tables(self) -> list[str]:
        headings = ["round", "function", "policy value", "sum of self-errors", "learns at level"]
        rows = (
            (t, r.function, r.policy_value, sum(r.self_errors), r.level, r.survivors, r.episodes)
            for t, r in enumerate(self.rounds, 1)
        )
        return [html_table([*headings, "survivors", "episodes"], rows)]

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
