"""Algorithms compared: the value of their policies against the episodes that they have used."""

from collections.abc import Sequence
from itertools import accumulate
from statistics import median_low
from typing import Any

from olive_verified.arrays import NEGLIGIBLE
from olive_verified.errors import InputError
from olive_verified.figures.axes import Scale, label
from olive_verified.figures.traces import Trace
from olive_verified.numbers import NumberLike, rational
from olive_verified.options import DEFAULTS

MAX_METHODS = 10

_EPSILON = rational(DEFAULTS["epsilon"], "epsilon")
_END = {"marker": "s", "markersize": 8, "markerfacecolor": "none", "linestyle": ""}


def draw_comparison(figure: Any, traces: Sequence[Trace], target: NumberLike | None) -> None:
    """A line for each run, and below a dot where it first reaches `target`."""
    methods: dict[str, list[Trace]] = {}
    for trace in traces:
        if None in trace.values or (trace.episodes and not any(trace.episodes)):
            cause = "it does not record each round's episodes and policy value"
            hint = 'Run on a model, without `exact=True` or `sampler="expectations"`.'
            raise InputError(label(trace.name), cause, f'{hint} Or draw `kind="rounds"`.')
        methods.setdefault(trace.method, []).append(trace)
    if len(methods) > MAX_METHODS:
        cause = f"its {len(methods)} algorithms are beyond the limit of {MAX_METHODS}"
        raise InputError("source", cause, "Draw fewer.")
    goal, name = _goal(traces) if target is None else (_value(target), "target")

    figure.set_size_inches(8, 3.9 + 0.4 * len(methods))
    curves, costs = figure.subplots(2, sharex=True, height_ratios=(3, 0.3 + 0.4 * len(methods)))
    spent = [n for trace in traces for n in (*trace.episodes[:1], trace.total) if n]
    scale, names = Scale(costs.xaxis, "episodes", spent), []
    for row, (method, runs) in enumerate(methods.items()):
        style = {"color": f"C{row}", "alpha": max(0.25, len(runs) ** -0.5)}
        reached = []
        for trace in runs:
            ends = list(accumulate(trace.episodes))
            curves.plot(scale(ends), trace.values, ".-", drawstyle="steps-post", **style)
            curves.plot(scale([trace.total]), [trace.value], **_END, **style)
            costs.plot(scale([trace.total]), [row], **_END, **style)
            pairs = zip(ends, trace.values, strict=True)
            reached += [n for n, value in pairs if (value or 0) >= goal - NEGLIGIBLE][:1]
        costs.plot(scale(reached), [row] * len(reached), "o", markersize=6, **style)
        # A run that never gets there counts as slower than all the others.
        middle = median_low([*reached, *[float("inf")] * (len(runs) - len(reached))])
        costs.plot(scale([middle] * (middle in reached)), [row] * (middle in reached), "k|", ms=14)
        names.append(f"{label(method, 30)}\n{len(reached)} of {len(runs)} reach it")
    line = curves.axhline(goal, color="0.3", linestyle="--", linewidth=1)
    (end,) = curves.plot([], [], color="0.3", **_END)
    keys = [f"{name} = {goal:.4g}", "the run's end, and what it returned"]
    curves.legend([line, end], keys, loc="lower right", bbox_to_anchor=(1, 1), ncols=2)
    curves.set_ylabel("true value of the round's policy")
    costs.set_yticks(range(len(names)), names)
    for row, text in enumerate(costs.get_yticklabels()):
        text.set_color(f"C{row}")
    costs.set_ylim(len(names) - 0.5, -0.5)
    key = "● the first round that reaches the dashed line    | their median    □ the run's end"
    costs.set_title(key, fontsize=9)


def _value(target: NumberLike) -> float:
    if not 0 <= (value := rational(target, "target")) <= 1:
        raise InputError("target", "it is outside [0, 1]", "Give a value in the mapped units.")
    return float(value)


def _goal(traces: Sequence[Trace]) -> tuple[float, str]:
    """ε below V*, or if that is not known below the best value seen; and its name."""
    runs = [trace.run for trace in traces if trace.run]
    epsilon = float(min((run.epsilon for run in runs if run.epsilon), default=_EPSILON))
    optima = [run.problem.optimal_value if run.problem else None for run in runs]
    if not (known := [float(value) for value in optima if value is not None]):
        best = max((value or 0 for trace in traces for value in trace.values), default=0)
        return best - epsilon, f"best value seen − {epsilon:g}"
    if max(known) - min(known) > NEGLIGIBLE:
        raise InputError("source", "the runs' problems differ in V*", "Give `target=`.")
    return known[0] - epsilon, f"V* − {epsilon:g}"
