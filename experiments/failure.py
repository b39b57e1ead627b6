"""How often runs fail: against δ with the schedules as they are, and as n is cut."""

import itertools

from olive_verified.figures.axes import logarithmic
from olive_verified.figures.canvas import figure_in

from .instances import hard_instances
from .lab import SCHEDULES, Lab, failures, having, interval, print_table

DELTAS = [0.01, 0.05, 0.2, 0.5, 0.9]
CUTS = {"paper": [2**k for k in range(2, 15)], "tight": [2**k for k in range(9)]}
DELTA = 0.05


def against_delta(lab: Lab) -> None:
    """Each δ has seeds of its own, so that all of a line's runs are independent."""
    deltas, runs = lab.points(DELTAS), lab.runs(700)
    results = {}
    for name, block in hard_instances(lab.work).items():
        blocks = [
            block | {"schedule": SCHEDULES, "delta": delta, "seed": index * runs, "runs": runs}
            for index, delta in enumerate(deltas)
        ]
        results[name] = lab.sweep(f"delta-{name}", blocks)

    lines = []
    with figure_in(lab.figures / "failure-rate.png") as figure:
        figure.set_size_inches(7.5, 3.2)
        for panel, schedule in zip(figure.subplots(1, 2, sharey=True), SCHEDULES, strict=True):
            panel.plot(deltas, deltas, "--", color="0.3", linewidth=1, label="δ")
            for index, (name, rows) in enumerate(results.items()):
                cells = [having(rows, schedule=schedule, delta=delta) for delta in deltas]
                xs = [delta * 1.12 ** (index - 1) for delta in deltas]
                _draw_rates(panel, xs, cells, name, f"C{index}")
                lines.append([schedule, name, *(_with_bound(cell) for cell in cells)])
            _dress(panel, f"{schedule} schedule", "δ")
        _add_key(figure)
    print_table(["Schedule", "Instance", *(f"δ = {delta}" for delta in deltas)], lines)
    for schedule in SCHEDULES:
        rows = [row for rows in results.values() for row in having(rows, schedule=schedule)]
        print(f"{schedule}: {failures(rows):,} of {len(rows):,} runs failed\n")


def against_n(lab: Lab) -> None:
    """Only n is divided. The thresholds and the other sizes stay the schedule's."""
    runs, lines = lab.runs(200), []
    with figure_in(lab.figures / "cutting-n.png") as figure:
        figure.set_size_inches(7.5, 3.2)
        for panel, schedule in zip(figure.subplots(1, 2, sharey=True), SCHEDULES, strict=True):
            cuts = lab.points(CUTS[schedule][::-1])[::-1]
            panel.axhline(DELTA, linestyle="--", color="0.3", linewidth=1, label="δ")
            for index, (name, block) in enumerate(hard_instances(lab.work).items()):
                block = block | {"schedule": schedule, "delta": DELTA}
                full = _full_n(lab, f"full-{name}-{schedule}", block)
                sizes = [max(1, full // cut) for cut in cuts]
                rows = lab.sweep(f"cut-{name}-{schedule}", [block | {"n": sizes, "runs": runs}])
                cells = [having(rows, n=n) for n in sizes]
                _draw_rates(panel, [c * 1.1 ** (index - 1) for c in cuts], cells, name, f"C{index}")
                lines.append([schedule, name, full, *_turning_points(cuts, cells)])
            _dress(panel, f"{schedule} schedule", "n divided by")
        _add_key(figure)
    headings = ["No failure up to", "Shown below δ up to", "Shown above δ from"]
    print_table(["Schedule", "Instance", "n", *headings], lines)


def _full_n(lab: Lab, name: str, block: dict) -> int:
    (row,) = lab.sweep(name, [block])
    return row["used_n"]


def _turning_points(cuts: list[int], cells: list[list[dict]]) -> list[str]:
    pairs = list(zip(cuts, cells, strict=True))
    clean = list(itertools.takewhile(lambda pair: not failures(pair[1]), pairs))[-1:]
    below = list(itertools.takewhile(lambda pair: interval(pair[1])[1] < DELTA, pairs))[-1:]
    above = [pair for pair in pairs if interval(pair[1])[0] > DELTA][:1]
    return [
        "".join(f"n/{cut:,} ({failures(cell)})" for cut, cell in found) or "-"
        for found in (clean, below, above)
    ]


def _with_bound(cell: list[dict]) -> str:
    return f"{failures(cell)} (≤ {interval(cell)[1]:.2%})"


def _draw_rates(panel, xs: list[float], cells: list[list[dict]], name: str, color: str) -> None:
    lower, upper = zip(*map(interval, cells), strict=True)
    panel.vlines(xs, lower, upper, color=color, alpha=0.6)
    panel.plot(xs, upper, "_", color=color)
    rates = [failures(cell) / len(cell) for cell in cells]
    panel.plot(xs, rates, "o-", color=color, linewidth=1, label=name, clip_on=False)


def _dress(panel, title: str, x: str) -> None:
    logarithmic(panel.xaxis)
    panel.set_yscale("symlog", linthresh=0.001, linscale=0.4)
    panel.set_yticks([0, 0.001, 0.01, 0.1, 1], ["0", "0.001", "0.01", "0.1", "1"])
    panel.set(title=title, xlabel=x, ylim=(0, 1))


def _add_key(figure) -> None:
    figure.axes[0].set_ylabel("failure rate, 95% interval")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
