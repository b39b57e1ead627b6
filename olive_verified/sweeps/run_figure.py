"""The figure of runs: survivors and self-errors, round by round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from olive_verified.errors import InputError, short_repr
from olive_verified.formats.json_lines import json_values
from olive_verified.numbers import parse_integer, rational
from olive_verified.sweeps.axes import Scale, label

FORMAT = "olive.run/1"
MAX_RUNS = 1000


@dataclass(frozen=True)
class Trace:
    """What is drawn of one run."""

    name: str
    survivors: list[int | None]
    """Before the first round, and after each. An infinite class has no count."""
    errors: list[list[float]]
    levels: list[int | None]
    stop_threshold: float | None
    values: list[float | None]
    """Of each round's policy. They are drawn if the algorithm reports no errors."""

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
        return cls(
            name=f"{record['algorithm']}, seed {record['seed']}: {record['status']}",
            survivors=[_count(count) for count in counts],
            errors=errors,
            levels=[_count(step["level"], len(step["self_errors"])) for step in rounds],
            stop_threshold=None if schedule is None else _real(schedule["stop_threshold"]),
            values=[(value := step.get("policy_value")) and _real(value) for step in rounds],
        )


def _real(value: object) -> float:
    return float(rational(value, "a number"))


def _count(value: object, most: int | None = None) -> int | None:
    return None if value is None else parse_integer(value, "a count", least=0, most=most)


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


def draw_runs(figure: Any, traces: Sequence[Trace]) -> None:
    """Survivors and summed self-errors; for a single run, also the self-error of each level."""
    counted = [trace for trace in traces if None not in trace.survivors]
    detailed = len(traces) == 1 and any(traces[0].errors)
    count = 1 + bool(counted) + detailed
    figure.set_size_inches(7, 0.6 + 2 * count)
    panels = list(figure.subplots(count, sharex=True, squeeze=False)[:, 0])
    Scale(panels[-1].xaxis, "round", [1])
    panels[0].set_title(label(traces[0].name) if len(traces) == 1 else f"{len(traces):,} runs")
    style = {"color": "C0", "marker": "o", "alpha": max(0.15, len(traces) ** -0.5)}
    if counted:
        _draw_survivors(panels.pop(0), counted, style)
    if all(all(trace.errors) for trace in traces):
        _draw_sums(panels[0], traces, style)
    else:
        for trace in traces:
            panels[0].plot(range(1, len(trace.values) + 1), trace.values, **style)
        panels[0].set_ylabel("value of the policy")
    if detailed:
        _draw_levels(figure, panels[1], traces[0])


def _draw_survivors(panel: Any, traces: Sequence[Trace], style: dict[str, object]) -> None:
    scale = Scale(panel.yaxis, "survivors", (n or 0 for trace in traces for n in trace.survivors))
    for trace in traces:
        panel.plot(scale(trace.survivors), drawstyle="steps-post", clip_on=False, **style)
    if not scale.is_logarithmic:
        panel.set_ylim(bottom=0)


def _draw_sums(panel: Any, traces: Sequence[Trace], style: dict[str, object]) -> None:
    for trace in traces:
        panel.plot(range(1, len(trace.errors) + 1), list(map(sum, trace.errors)), **style)
    for threshold in {trace.stop_threshold for trace in traces} - {None}:
        line = panel.axhline(threshold, color="0.3", linestyle="--", linewidth=1)
        panel.legend([line], ["stop threshold"], loc="lower right", bbox_to_anchor=(1, 0.95))
    panel.set_ylabel("sum of self-errors")


def _draw_levels(figure: Any, panel: Any, trace: Trace) -> None:
    by_level = list(zip(*trace.errors, strict=True))
    largest = max(abs(error) for row in by_level for error in row) or 1
    image = panel.imshow(
        by_level,
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        extent=(0.5, len(trace.errors) + 0.5, -0.5, len(by_level) - 0.5),
        cmap="RdBu_r",
        vmin=-largest,
        vmax=largest,
    )
    levels = Scale(panel.yaxis, "level (○ learns there)", [0])(trace.levels)
    panel.plot(range(1, len(levels) + 1), levels, "o", color="white", markeredgecolor="black")
    panel.set_xlim(-0.5, len(levels) + 0.5)
    panel.grid(visible=False)
    figure.colorbar(image, ax=panel, label="self-error")
