"""The figure of a sweep: some results against one setting, with a line for each of the others."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from statistics import median_low
from typing import Any

from scipy import special

from olive_verified.errors import InputError, short_repr, suggestion, warn
from olive_verified.figures.axes import Scale, label
from olive_verified.numbers import NumberLike, in_open_unit_interval, parse_integer, rational
from olive_verified.sweeps.rows import RESULTS, SETTINGS, Row
from olive_verified.sweeps.work import REFUSED

MAX_LINES = 30
MAX_CATEGORIES = 40
MAX_PANELS = 6

_BOUNDS = {
    "rounds": "round_bound",
    "episodes": "episode_bound",
    "loss": "loss_bound",
    "failed": "delta",
}

Line = dict[Any, list[Row]]
"""The rows at each value of x."""


def draw_sweep(
    figure: Any,
    rows: list[Row],
    place: str,
    x: str | None,
    y: Sequence[str] | None,
    where: Mapping[str, object],
) -> None:
    """One panel for each of `y`. A point pools the seeds of runs and of problems."""
    rows, settings = _spread(rows, place)
    rows = _selected(rows, where)
    varying = [name for name in settings if len({row[name] for row in rows}) > 1]
    x = _default_x(rows, varying) if x is None else _column(x, rows, "x")
    if y:
        columns = [_column(name, rows, "y") for name in y]
    else:
        columns = [name for name in ("rounds", "episodes", "failed") if _numbers(rows, name)]
    if not 0 < len(columns) <= MAX_PANELS:
        raise InputError("y", f"a figure has 1 to {MAX_PANELS} panels", "Name that many columns.")
    lines = _lines(rows, x, [name for name in varying if name != x and not _fixes(x, name, rows)])

    figure.set_size_inches(max(7, 3.4 * len(columns)), 3.3 + 0.19 * len(lines))
    panels = figure.subplots(1, len(columns), squeeze=False)[0]
    for panel, column in zip(panels, columns, strict=True):
        if not _numbers(rows, column):
            raise InputError(
                "y", f"no row has a number for {short_repr(column)}", "Choose another."
            )
        positions = _positions(panel, x, [row[x] for row in rows])
        handles = _draw(panel, column, list(lines.values()), positions)
    names = [label(name) for name in lines]
    if any(column in _BOUNDS for column in columns):
        handles += panels[0].plot([], [], "--", color="0.4", linewidth=1)
        names.append("bound")
    figure.legend(handles, names, loc="outside lower left")


def _spread(rows: list[Row], place: str) -> tuple[list[Row], list[str]]:
    """The rows that ran, with a column for each of the `env_args`; and the settings' names."""
    ran = [row for row in rows if row["status"] != REFUSED]
    if not ran:
        raise InputError(place, "it holds no runs", "Give a sweep's file, or `run --json`'s lines.")
    if len(ran) < len(rows):
        warn(f"{len(rows) - len(ran):,} refused run(s) are left out")
    arguments = {text: _arguments(text) for text in dict.fromkeys(row["env_args"] for row in ran)}
    blanks = dict.fromkeys(sorted({name for found in arguments.values() for name in found}))
    for row in ran:
        row |= blanks | arguments[row["env_args"]]
    settings = [name for name in SETTINGS if name not in ("env_args", "problem_seed")]
    return ran, [*settings, *blanks]


def _arguments(text: str | None) -> dict[str, object]:
    try:
        given = json.loads(text or "{}").items()
    except (ValueError, AttributeError, RecursionError):
        return {"env.args": text}
    return {f"env.{name}": _comparable(value) for name, value in given}


def _comparable(value: object) -> object:
    """A number if it spells one, and otherwise text."""
    with suppress(InputError, OverflowError):
        number = rational(value, "")
        return number.numerator if number.denominator == 1 else float(number)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _column(name: str, rows: list[Row], place: str) -> str:
    """An argument of the model may go without `env.`, unless a column in use has its name."""
    spellings = [n for n in (name, name.replace("-", "_"), f"env.{name}") if n in rows[0]]
    if not spellings:
        raise InputError(place, f"there is no column {short_repr(name)}", suggestion(name, rows[0]))
    return max(spellings, key=lambda known: any(row[known] is not None for row in rows))


def _selected(rows: list[Row], where: Mapping[str, object]) -> list[Row]:
    for name, value in where.items():
        column = _column(name, rows, "where")
        wanted = (None,) if value in (None, "") else (value, _comparable(value))
        if not (kept := [row for row in rows if row[column] in wanted]):
            known = sorted({_spelt(row[column]) for row in rows})
            cause = f"no row has {short_repr(value)} for {name}"
            raise InputError("where", cause, suggestion(str(value), known))
        rows = kept
    return rows


def _numbers(rows: list[Row], name: str | None) -> list[float]:
    return [row[name] for row in rows if name and isinstance(row[name], int | float)]


def _default_x(rows: list[Row], varying: list[str]) -> str:
    """The setting with the most values; numbers before names."""

    def merit(name: str) -> tuple[bool, int]:
        return len(_numbers(rows, name)) == len(rows), len({row[name] for row in rows})

    return max(varying, key=merit, default="problem")


def _fixes(x: str, name: str, rows: list[Row]) -> bool:
    """Whether the setting `name` is only another name for x, as a size can be for a result."""
    pairs = {(row[x], row[name]) for row in rows}
    return (x in RESULTS or name == "digest") and len(pairs) == len({at for at, _ in pairs})


def _lines(rows: list[Row], x: str, settings: list[str]) -> dict[str, Line]:
    if "problem" in settings and _fixes("problem", "digest", rows):
        settings = [name for name in settings if name != "digest"]
    groups: dict[tuple[object, ...], Line] = {}
    for row in rows:
        line = groups.setdefault(tuple(row[name] for name in settings), {})
        line.setdefault(row[x], []).append(row)
    if len(groups) > MAX_LINES:
        raise InputError(
            "the figure",
            f"its {len(groups):,} lines are beyond the limit of {MAX_LINES}",
            f"Fix some of {', '.join(settings)} with `where=`.",
        )

    order = sorted(groups, key=lambda values: list(map(_order, values)))
    return {_name(dict(zip(settings, values, strict=True))): groups[values] for values in order}


def _name(settings: dict[str, object]) -> str:
    parts = [
        f"{name.removeprefix('env.')}={_spelt(value)}"
        for name, value in settings.items()
        if value is not None
    ]
    return ", ".join(parts) or ("defaults" if settings else "runs")


def _order(value: Any) -> tuple[bool, Any]:
    return (False, value) if isinstance(value, int | float) else (True, value or "")


def _spelt(value: object) -> str:
    return "default" if value is None else value if isinstance(value, str) else short_repr(value)


def _positions(panel: Any, x: str, values: list[Any]) -> dict[Any, float]:
    """Where each value of x goes."""
    distinct, name = sorted(set(values), key=_order), x.removeprefix("env.")
    if all(isinstance(value, int | float) for value in distinct):
        return dict(zip(distinct, Scale(panel.xaxis, name, distinct)(distinct), strict=True))
    if len(distinct) > MAX_CATEGORIES:
        cause = f"its {len(distinct):,} names are beyond the limit of {MAX_CATEGORIES}"
        raise InputError("x", cause, "Choose another, or use `where=`.")
    names = [label(_spelt(value), 28) for value in distinct]
    slant = {"rotation": 25, "ha": "right"} if sum(map(len, names)) > 30 else {}
    panel.set_xticks(range(len(names)), names, **slant)
    panel.set(xlabel=label(name), xlim=(-0.5, len(names) - 0.5))
    return {value: index for index, value in enumerate(distinct)}


def _point(rows: list[Row], column: str) -> tuple[float | None, ...]:
    """The middle, the two ends and the bound."""
    values = _numbers(rows, column)
    if not values:
        return (None,) * 4
    bound = max(_numbers(rows, _BOUNDS.get(column)), default=None)
    if column == "failed":
        failures = sum(map(bool, values))
        return (failures / len(values), *clopper_pearson(failures, len(values)), bound)
    return median_low(values), min(values), max(values), bound


def _draw(panel: Any, column: str, lines: list[Line], positions: dict[Any, float]) -> list[Any]:
    curves = [{x: _point(line[x], column) for x in positions if x in line} for line in lines]
    values = (v for curve in curves for point in curve.values() for v in point if v is not None)
    name = "failure rate, 95% interval" if column == "failed" else f"{column}: median, range"
    scale = Scale(panel.yaxis, name, values)
    joined = all(isinstance(x, int | float) for x in positions)
    handles = []
    for index, curve in enumerate(curves):
        # Names have no order, so their points stand side by side and are not joined.
        shift = 0 if joined else 0.6 * ((index + 0.5) / len(curves) - 0.5)
        xs, color = [positions[x] + shift for x in curve], f"C{index % 10}"
        middle, low, high, bound = map(scale, zip(*curve.values(), strict=True))
        marker = "os^vD<>"[index % 7]
        handles += panel.plot(xs, middle, marker + "-" * joined, color=color)
        panel.vlines(xs, low, high, color=color, alpha=0.6)
        panel.plot(xs, bound, "_--" if joined else "_", color=color, linewidth=1, markersize=7)
    return handles


def clopper_pearson(failures: int, runs: int, confidence: NumberLike = 0.95) -> tuple[float, float]:
    """The exact two-sided interval: each end is wrong with probability ≤ (1 - confidence)/2."""
    runs = parse_integer(runs, "runs", most=2**53)
    failures = parse_integer(failures, "failures", least=0, most=runs)
    tail = float((1 - in_open_unit_interval(confidence, "confidence")) / 2)
    lower = special.betaincinv(failures, runs - failures + 1, tail) if failures else 0
    upper = special.betainccinv(failures + 1, runs - failures, tail) if failures < runs else 1
    return float(lower), float(upper)
