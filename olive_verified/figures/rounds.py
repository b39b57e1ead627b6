"""The figure of runs: survivors and self-errors, round by round."""

from collections.abc import Sequence
from typing import Any

from olive_verified.figures.axes import Scale, label
from olive_verified.figures.traces import Trace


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
