"""The obligations, evaluated in ball arithmetic at given witnesses. Only this certifies."""

from dataclasses import asdict, dataclass, replace
from fractions import Fraction

from flint import arb

from olive_verified.algebra import BALLS, working_precision
from olive_verified.display import Readable, html_table
from olive_verified.numbers import in_arithmetic
from olive_verified.schedules.guarantee import Argument, Bound, learning_rounds
from olive_verified.schedules.paper import PAPER, formulas_of
from olive_verified.schedules.schedule import Schedule
from olive_verified.schedules.searching import centre
from olive_verified.schedules.sizes import Sizes


@dataclass(frozen=True, kw_only=True, repr=False)
class Witnesses(Readable):
    """The free choices of the argument. `Argument` says what each one means."""

    bound: Bound
    a: Fraction
    s: Fraction
    gamma: Fraction
    cuts: int

    _shown = ("bound", "a", "s", "gamma", "cuts")

    @classmethod
    def of(cls, argument: Argument) -> "Witnesses":
        """The rational numbers at the centres of an argument's balls."""
        a, s, gamma = map(centre, (argument.a, argument.s, argument.gamma))
        return cls(bound=argument.bound, a=a, s=s, gamma=gamma, cuts=int(argument.cuts))


@dataclass(frozen=True, kw_only=True)
class Slack:
    """How one obligation fared."""

    holds: bool
    """Whether the slack is certainly positive."""
    slack: float | None
    """For display. None if it has no meaning, because an earlier obligation fails."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Certificate(Readable):
    """Whether a schedule provably has Theorem 1's guarantee. Not certified does not mean false."""

    certified: bool
    learning_rounds: int | None
    """T, if certified: the guarantee is for runs that may take T + 1 rounds."""
    max_episodes: int | None
    obligations: dict[str, Slack]
    failure_probabilities: dict[str, float]
    """What `delta-budget` adds up, each capped at 1."""
    witnesses: Witnesses

    _shown = ("certified", "failed", "learning_rounds", "max_episodes")

    def _tables(self) -> list[str]:
        rows = ((name, one.holds, one.slack) for name, one in self.obligations.items())
        return [html_table(["obligation", "holds", "slack"], rows)]

    @property
    def failed(self) -> list[str]:
        """The obligations that do not hold at these witnesses."""
        return [name for name, one in self.obligations.items() if not one.holds]

    def to_dict(self) -> dict[str, object]:
        """The keys that `certify --json` prints."""
        obligations = [{"name": name, **asdict(one)} for name, one in self.obligations.items()]
        record = asdict(self) | {"obligations": obligations, "failed": self.failed}
        return {"format": "olive.certificate/1", **in_arithmetic(record, exact=False)}


def precision(sizes: Sizes) -> int:
    """Bits enough to tell 1 + 1/(HKM) from 1, with plenty to spare."""
    return 192 + (sizes.horizon * sizes.actions * sizes.rank).bit_length()


def in_balls(sizes: Sizes, schedule: Schedule, witnesses: Witnesses) -> Argument:
    """The argument, at the current precision."""
    number = BALLS.number
    return Argument(
        sizes=formulas_of(sizes, PAPER, BALLS),
        phi=number(schedule.phi),
        stop_threshold=number(schedule.stop_threshold),
        n_est=number(schedule.n_est),
        n_eval=number(schedule.n_eval),
        n=number(schedule.n),
        bound=witnesses.bound,
        a=number(witnesses.a),
        s=number(witnesses.s),
        gamma=number(witnesses.gamma),
        cuts=witnesses.cuts,
    )


def checked(sizes: Sizes, schedule: Schedule, witnesses: Witnesses) -> Certificate:
    """What these witnesses show of the schedule. Its own `learning_rounds` is not read."""
    if witnesses.a <= 0 or witnesses.s <= 0 or witnesses.cuts < 0 or schedule.phi < 0:
        raise ValueError(f"{witnesses} are outside the domain of the argument")
    with working_precision(precision(sizes)):
        argument = in_balls(sizes, schedule, witnesses)
        slacks = argument.slacks
        obligations = {name: _slack(value) for name, value in slacks.items()}
        failures = {name: float(value.upper().min(1)) for name, value in argument.failures.items()}
    if "round-bound" in obligations and not obligations["progress"].holds:
        obligations["round-bound"] = Slack(holds=False, slack=None)
    certified = all(one.holds for one in obligations.values())
    rounds = learning_rounds(witnesses.bound, sizes.horizon, sizes.functions, witnesses.cuts)
    bounded = replace(schedule, learning_rounds=rounds)
    return Certificate(
        certified=certified,
        learning_rounds=bounded.learning_rounds if certified else None,
        max_episodes=bounded.max_episodes if certified else None,
        obligations=obligations,
        failure_probabilities=failures,
        witnesses=witnesses,
    )


def _slack(ball: arb) -> Slack:
    shown = max(float(ball), -1e300) if ball.is_finite() else None  # JSON has no infinity.
    return Slack(holds=bool(ball > 0), slack=shown)
