"""Rounds and episodes as one size grows and the others stay, beside the schedules' bounds."""

import math
from statistics import linear_regression, median_low

from olive_verified.figures.axes import logarithmic, tick
from olive_verified.figures.canvas import figure_in

from .instances import padded_lock, random_pomdp
from .lab import SCHEDULES, Lab, failures, having, print_table

BASE = {"H": 4, "M": 3, "K": 8, "ε": 0.1, "N": 64, "contexts": 12}
AXES = {
    "H": [2, 4, 8, 16],
    "M": [2, 3, 4, 6],
    "K": [4, 8, 16, 32],
    "ε": [0.1, 0.03, 0.01, 0.003],
    "N": [16, 64, 256, 1024],
    "contexts": [12, 48, 192],  # Simulating a batch takes time quadratic in them.
}
FAMILIES = {"lock": padded_lock, "POMDP": random_pomdp}
BOUNDS = {"rounds": "round_bound", "episodes": "episode_bound"}

Points = dict[float, list[dict]]
"""The rows at each value of one size."""


def against_sizes(lab: Lab) -> None:
    axes = {"M": AXES["M"], "contexts": AXES["contexts"]} if lab.tiny else AXES
    results = {(size, family): _measured(lab, size, family) for size in axes for family in FAMILIES}
    _draw(lab, "scaling.png", [size for size in axes if size != "contexts"], results)
    _draw(lab, "contexts.png", ["contexts"], results)

    lines = []
    for size in axes:
        lock, pomdp = results[size, "lock"], results[size, "POMDP"]
        line = [size, f"{min(lock):,} to {max(lock):,}"]
        line += [_listed(lock, "rounds"), _listed(pomdp, "rounds"), _listed(lock, "round_bound")]
        for schedule in SCHEDULES:
            line += [_slope(lock, schedule, name) for name in ("episodes", "episode_bound")]
        lines.append(line)
    rounds = ["Rounds: lock", "POMDP", "bound"]
    print_table(["Size", "Values", *rounds, "Slope: paper", "bound", "tight", "bound"], lines)

    lines = []
    for family in FAMILIES:
        every = (row for size in axes for rows in results[size, family].values() for row in rows)
        distinct = list({row["run_id"]: row for row in every}.values())
        for schedule in SCHEDULES:
            rows = having(distinct, schedule=schedule)
            shares = [_share(rows, name) for name in BOUNDS]
            lines.append([family, schedule, len(rows), failures(rows), *shares])
    print_table(["Family", "Schedule", "Runs", "Failures", "Rounds/bound", "Episodes/bound"], lines)


def _measured(lab: Lab, size: str, family: str) -> Points:
    """The schedule is told M, which bounds the rank. A random class's own may be smaller."""
    points = {}
    for value in lab.points(AXES[size]):
        sizes = BASE | {size: value}
        if size == "contexts":
            sizes["N"] = 16  # The table grows with the contexts.
        name = "-".join(map(str, [family, *sizes.values()]))
        block = {"schedule": SCHEDULES, "epsilon": sizes.pop("ε"), "rank": sizes["M"]}
        block |= FAMILIES[family](lab.work, **sizes)
        if family == "lock":
            block["runs"] = lab.runs(3)
        else:
            block["problem_seed"] = range(lab.runs(9))
        points[value] = lab.sweep(name, [block])
    return points


def _column(points: Points, schedule: str, name: str) -> list[list[int]]:
    return [[row[name] for row in having(rows, schedule=schedule)] for rows in points.values()]


def _medians(points: Points, schedule: str, name: str) -> list[int]:
    return [median_low(values) for values in _column(points, schedule, name)]


def _listed(points: Points, name: str) -> str:
    return ", ".join(map(str, _medians(points, "paper", name)))


def _slope(points: Points, schedule: str, name: str) -> str:
    """Of the least-squares line between the logarithms."""
    logs = ([math.log(v) for v in values] for values in (points, _medians(points, schedule, name)))
    return f"{linear_regression(*logs).slope:z.2f}"


def _share(rows: list[dict], name: str) -> str:
    shares = [row[name] / row[BOUNDS[name]] for row in rows]
    return f"{min(shares):.2%} to {max(shares):.2%}"


def _draw(lab: Lab, file: str, sizes: list[str], results: dict[tuple[str, str], Points]) -> None:
    with figure_in(lab.figures / file) as figure:
        if len(sizes) == 1:
            figure.set_size_inches(7.5, 3.3)
            columns = [figure.subplots(1, 2)]
        else:
            figure.set_size_inches(9.5, 5.2)
            columns = figure.subplots(2, len(sizes), sharex="col", sharey="row").T
        for size, panels in zip(sizes, columns, strict=True):
            for name, panel in zip(BOUNDS, panels, strict=True):
                _draw_panel(panel, name, {family: results[size, family] for family in FAMILIES})
                panel.set(xlabel=size, ylabel=name)
                if len(sizes) > 1:
                    panel.label_outer()
        entries = figure.axes[0].get_legend_handles_labels()
        figure.legend(*entries, loc="outside lower center", ncols=3 if len(sizes) == 1 else 6)


def _draw_panel(panel, name: str, families: dict[str, Points]) -> None:
    """Both families have the same sizes, and so the same bounds."""
    xs = list(families["lock"])
    for schedule, color, fill in zip(SCHEDULES, ("C0", "C1"), ("full", "none"), strict=True):
        style = {"color": color, "fillstyle": fill, "markersize": 4 if fill == "full" else 7}
        bound = _medians(families["lock"], schedule, BOUNDS[name])
        panel.plot(xs, bound, "--", color=color, linewidth=1, label=f"{schedule}: bound")
        for (family, points), marks in zip(families.items(), ("o-", "^:"), strict=True):
            values = _column(points, schedule, name)
            panel.vlines(xs, list(map(min, values)), list(map(max, values)), color=color, alpha=0.5)
            medians = _medians(points, schedule, name)
            panel.plot(xs, medians, marks, linewidth=1, label=f"{schedule}: {family}", **style)
    logarithmic(panel.xaxis)
    logarithmic(panel.yaxis)
    panel.set_xticks(xs, map(tick, xs))
    panel.set_xticks([], minor=True)
