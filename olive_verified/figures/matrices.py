"""Errors as coloured tables: the true ones of a level, and a run's estimates round by round."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from olive_verified.arrays import Array, zero_negligible
from olive_verified.bellman import Analysis, factorizations
from olive_verified.bellman.spectrum import Spectrum
from olive_verified.errors import InputError
from olive_verified.figures.axes import Scale, label
from olive_verified.figures.traces import checked_eliminations
from olive_verified.numbers import NumberLike, parse_integer
from olive_verified.problem import Problem
from olive_verified.running.result import MAX_FOLLOWED, Run

_MAX_NAMES = 40
_MAX_WRITTEN_COLUMNS = 18
_SINGULAR_VALUES = 10


def draw_analysis(figure: Any, analysis: Analysis, level: NumberLike | None) -> None:
    """Definition 2's errors at `level`, by default the first of the largest rank."""
    problem, ranks = analysis.problem, analysis.ranks
    h = ranks.index(max(ranks))
    if level is not None:
        h = parse_integer(level, "level", least=0, most=len(ranks) - 1)
    if problem is None or len(problem.table) > MAX_FOLLOWED:
        cause = f"a figure needs its problem, with at most {MAX_FOLLOWED:,} functions"
        raise InputError("analysis", cause, "Analyze a smaller class.")
    factors = next(islice(factorizations(problem, type=analysis.type), h, None))
    names = _names(problem, len(problem.table))
    for f in analysis.valid:
        names[f] += " ✓"

    side = min(2.8 + 0.4 * len(names), 8)
    figure.set_size_inches(side + 4, side)
    matrix, bars = figure.subplots(1, 2, width_ratios=(side - 0.8, 2.2))
    _draw_table(matrix, factors.errors().astype(float), names, 14)
    _name(matrix.xaxis, names, rotation=90 if len(names) > 14 else 35)
    matrix.set_title(f"Average Bellman errors at level {h} ({analysis.type.upper()}-type)")
    matrix.set(xlabel="tested function (✓ valid at all levels)", ylabel="function that rolls in")

    values, count = np.zeros(len(names)), min(max(_SINGULAR_VALUES, ranks[h] + 2), len(names))
    values[: ranks[h]] = Spectrum(factors).values[: ranks[h]]  # The others are rounding.
    drawn = bars.bar(range(1, count + 1), values[:count])
    if count <= _SINGULAR_VALUES:
        bars.bar_label(drawn, fmt="{:.2g}", fontsize=7, rotation=90 * (count > 6), padding=2)
    Scale(bars.xaxis, "singular values, largest first", [1])
    doubt = " (doubtful)" * (h in analysis.doubtful_levels)
    bars.set(title=f"Rank {ranks[h]}{doubt}", ylim=(0, 1.15 * values[0] or 1), axisbelow=True)


def draw_eliminations(figure: Any, run: Run) -> None:
    """Lines 13-14: each survivor's estimated error in each learning round, and who it cost."""
    from matplotlib.collections import PatchCollection
    from matplotlib.patches import Patch, Rectangle

    steps = checked_eliminations(run)
    names = _names(run.problem, run.class_size or 0)
    estimates = np.full((len(names), len(steps)), np.nan)
    for column, step in enumerate(steps.values()):
        estimates[step.before, column] = zero_negligible(step.estimates)
    order, is_crowded = np.arange(len(names)), len(names) > _MAX_NAMES
    if is_crowded:  # Those who went together then stand together, and share an outline.
        order = np.lexsort(np.nan_to_num(-np.abs(estimates), nan=-np.inf).T)
    row_of, boxes = order.argsort(), []
    for column, step in enumerate(steps.values()):
        rows = np.sort(row_of[np.setdiff1d(step.before, step.after)])
        blocks = np.split(rows, np.flatnonzero(np.diff(rows) > is_crowded) + 1)
        boxes += [Rectangle((column - 0.5, b[0] - 0.5), 1, len(b)) for b in blocks if len(b)]

    figure.set_size_inches(min(max(4.6 + 0.55 * len(steps), 7), 13), min(2.6 + len(names) / 4, 9))
    panel = figure.subplots()
    _draw_table(panel, estimates[order], [names[f] for f in order], _MAX_WRITTEN_COLUMNS)
    panel.add_collection(PatchCollection(boxes, fc="none", ec="black", lw=1.6, clip_on=False))
    chosen = row_of[[int(run.rounds[t].function) for t in steps]]
    arrow = {"color": "gold", "markeredgecolor": "black", "markersize": 7, "clip_on": False}
    (marks,) = panel.plot(np.arange(len(steps)) - 0.5, chosen, ">", **arrow)
    rounds = [
        f"{t + 1}\n{'' if step.level is None else f'h={step.level}'}\n{len(step.after)} left"
        for t, step in steps.items()
    ]
    _name(panel.xaxis, [text.replace("\n\n", "\n") for text in rounds], most=_MAX_WRITTEN_COLUMNS)
    what = "Estimated errors at each round's level h"
    if any(step.level is None for step in steps.values()):
        what = "Size of the Q-type errors so far, at the worst level"
    end = f"ended with {run.status}"
    if run.status == "returned" and isinstance(run.function, int):
        end = f"returned function {names[run.function]}"
    panel.set_title(f"{what}\n{label(run.algorithm)} {end}")
    panel.set(xlabel="round", ylabel="function" + ", in the order of elimination" * is_crowded)
    limits = sorted(float(s.threshold) for s in steps.values() if s.threshold is not None)
    limit = " to ".join(dict.fromkeys(f"{end:.3g}" for end in limits[:1] + limits[-1:]))
    figure.legend(
        [marks, Patch(fc="none", ec="black", lw=1.6), Patch(fc="0.8")],
        ["rolls in", f"eliminated: |estimate| > {limit or 'its own radius'}", "already out"],
        loc="outside lower center",
        ncols=3,
    )


def _names(problem: Problem | None, count: int) -> list[str]:
    names = problem.functions.names if problem and problem.functions else None
    return [f"{f}: {label(names[f], 24)}" if names else str(f) for f in range(count)]


def _name(axis: Any, names: Sequence[str], rotation: int = 0, most: int = _MAX_NAMES) -> None:
    """Name every row or column, or some if there are many."""
    step = -(-len(names) // most)
    slant = {"rotation": rotation, "ha": "right", "va": "center", "rotation_mode": "anchor"}
    is_long = rotation and sum(map(len, names[::step])) > 30
    axis.set_ticks(range(0, len(names), step), names[::step], **(slant if is_long else {}))


def _draw_table(panel: Any, values: Array, rows: Sequence[str], written: int) -> None:
    """Red is positive and grey is missing. Up to `written` columns also show their numbers."""
    from matplotlib import colormaps

    largest = np.nanmax(np.abs(values)) or 1
    colours = colormaps["RdBu_r"].with_extremes(bad="0.8")
    image = panel.imshow(
        values, aspect="auto", interpolation="nearest", cmap=colours, vmin=-largest, vmax=largest
    )
    panel.figure.colorbar(image, ax=panel)
    panel.grid(visible=False)
    _name(panel.yaxis, rows)
    if len(rows) <= _MAX_NAMES and values.shape[1] <= written:
        for (row, column), value in np.ndenumerate(values):
            if not np.isnan(value):
                colour = "white" if abs(value) > 0.6 * largest else "black"
                text = f"{value:.2g}".replace("e-0", "e-")
                panel.text(column, row, text, ha="center", va="center", color=colour, fontsize=7)
