"""What the figures need of a run, from a `Run` or from the lines of `run --json`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from olive_verified.errors import InputError, short_repr
from olive_verified.formats.json_lines import json_values
from olive_verified.functions.interface import Elimination
from olive_verified.numbers import parse_integer, rational
from olive_verified.running.result import MAX_FOLLOWED, Run

FORMAT = "olive.run/1"
MAX_RUNS = 1000


@dataclass(frozen=True)
class Trace:
    """What is drawn of one run."""

    name: str
    method: str
    """The algorithm, with its schedule unless that is the default."""
    survivors: list[int | None]
    """Before the first round, and after each. An infinite class has no count."""
    errors: list[list[float]]
    levels: list[int | None]
    stop_threshold: float | None
    values: list[float | None]
    """Of each round's policy."""
    episodes: list[int]
    """Of each round. Earlier releases did not record these two."""
    total: int
    value: float | None
    """Of the returned policy."""
    run: Run | None = None

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "Trace":
        """From the keys of `run --json`."""
        if record["format"] != FORMAT:
            raise ValueError(f"this release reads {FORMAT}, not {short_repr(record['format'])}")
        rounds, schedule = record["rounds"], record["schedule"]
        counts = [record["class_size"], *(step["survivors"] for step in rounds)]
        errors = [[_real(error) for error in step["self_errors"]] for step in rounds]
        if len({len(row) for row in errors}) > 1:
            raise ValueError("the rounds differ in their levels")
        other = schedule is not None and schedule["name"] == "tight"
        return cls(
            name=f"{record['algorithm']}, seed {record['seed']}: {record['status']}",
            method=f"{record['algorithm']}{', tight schedule' * other}",
            survivors=[_count(count) for count in counts],
            errors=errors,
            levels=[_count(step["level"], len(step["self_errors"])) for step in rounds],
            stop_threshold=None if schedule is None else _real(schedule["stop_threshold"]),
            values=[(value := step.get("policy_value")) and _real(value) for step in rounds],
            episodes=[_count(step.get("episodes")) or 0 for step in rounds],
            total=_count(record.get("episodes")) or 0,
            value=(value := record.get("policy_value")) and _real(value),
        )


def _real(value: object) -> float:
    return float(rational(value, "a number"))


def _count(value: object, most: int | None = None) -> int | None:
    return None if value is None else parse_integer(value, "a count", least=0, most=most)


def traces_of(runs: object) -> list[Trace]:
    """Of a `Run`, or of a list of them."""
    listed: list[Any] = list(runs) if isinstance(runs, list | tuple) else [runs]
    if not 0 < len(listed) <= MAX_RUNS:
        cause = f"it holds {len(listed):,} runs"
        raise InputError("source", cause, f"Give 1 to {MAX_RUNS:,}.")
    for run in listed:
        if not isinstance(run, Run):
            cause = f"{short_repr(run)} cannot be drawn"
            raise InputError("source", cause, "Give an Analysis, runs, or a file's name.")
    return [replace(Trace.of(run.to_dict()), run=run) for run in listed]


def traces_in(text: str, place: str) -> list[Trace]:
    """The runs that `run --json` printed, one a line or laid out by another tool."""
    traces: list[Trace] = []
    try:
        # `int` refuses the thousands of digits that a chain's size can have.
        for line, record in json_values(text, lambda digits: int(Decimal(digits[:100_000]))):
            if len(traces) == MAX_RUNS:
                cause = f"it is beyond the limit of {MAX_RUNS:,} runs"
                raise InputError(f"line {line}", cause, "Use `sweep`.")
            traces.append(_trace(record, f"line {line}"))
    except InputError as error:
        raise error.within(place) from None
    return traces


def _trace(record: Any, place: str) -> Trace:
    try:
        return Trace.of(record)
    except (KeyError, TypeError, ValueError, OverflowError, AttributeError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(
            place, f"this is not what `run --json` prints ({reason})", "Save its output again."
        ) from None


def checked_eliminations(run: Run) -> Mapping[int, Elimination]:
    """A run's eliminations, or the reason why it has none."""
    if run.eliminations:
        return run.eliminations
    if all(step.level is None for step in run.rounds):
        cause = f"it has no round that eliminates (its status is {run.status})"
        raise InputError("run", cause, 'Draw `kind="rounds"`.')
    raise InputError(
        "run",
        "it kept no estimates of single functions",
        f"Use a table or callables, with at most {MAX_FOLLOWED:,} functions.",
    )
