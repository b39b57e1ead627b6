"""`plot`: choose the figure for an analysis, some runs or a sweep."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from olive_verified.bellman import Analysis
from olive_verified.errors import InputError, one_of
from olive_verified.figures.axes import label
from olive_verified.figures.canvas import figure_in
from olive_verified.figures.comparison import draw_comparison
from olive_verified.figures.ellipses import draw_ellipses
from olive_verified.figures.matrices import draw_analysis, draw_eliminations
from olive_verified.figures.rounds import draw_runs
from olive_verified.figures.traces import traces_in, traces_of
from olive_verified.files import limited_bytes, read_bytes, text_in
from olive_verified.numbers import NumberLike
from olive_verified.running.result import Run
from olive_verified.sweeps.store import MAX_BYTES, rows_in
from olive_verified.sweeps.sweep_figure import draw_sweep

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Runs = Run | Sequence[Run]

_KINDS = {
    "errors": "an `Analysis`",
    "rounds": "runs",
    "episodes": "runs",
    "eliminations": "one `Run`, as `run --plot` has",
    "ellipses": "one `Run`, as `run --plot` has",
    "sweep": "a sweep's file",
}
"""The kinds of figure, and what each is drawn from."""


def plot(
    source: str | os.PathLike[str] | Analysis | Runs | Mapping[str, Runs],
    output: str | os.PathLike[str] | None = None,
    *,
    kind: str | None = None,
    level: NumberLike | None = None,
    target: NumberLike | None = None,
    x: str | None = None,
    y: str | Sequence[str] | None = None,
    where: Mapping[str, object] | None = None,
    title: str | None = None,
) -> "Figure":
    """A matplotlib figure, which is also written to `output` (PNG, SVG or PDF) if that is given.

    - An `Analysis`: the errors of a `level`, and their singular values.
    - A `Run`: by `kind`, its "rounds", its "eliminations", or the "ellipses" of a rank-2 `level`.
    - Runs in a list, in a dict by name, or as a file of `run --json`'s lines ("-" is stdin): their
      "rounds", or the "episodes" until they reach the value `target`.
    - A sweep's file: the columns `y` against `x`, for the rows that have the values in `where`.
    """
    with figure_in(output) as figure:
        kinds, data = _opened(source, output)
        one_of(kind := kinds[0] if kind is None else kind, "kind", list(_KINDS))
        if kind not in kinds:
            raise InputError("kind", f"{kind!r} needs {_KINDS[kind]}", f"Try {kinds[0]}.")
        if (x or y or where) and kind != "sweep":
            raise InputError("x, y and where", "they are for sweeps", "Leave them out.")
        if level is not None and kind not in ("errors", "ellipses"):
            raise InputError("level", 'it is for analyses and `kind="ellipses"`', "Leave it out.")
        if target is not None and kind != "episodes":
            raise InputError("target", 'it is for `kind="episodes"`', "Leave it out.")
        match kind, source:
            case "errors", Analysis():
                draw_analysis(figure, source, level)
            case "eliminations", Run():
                draw_eliminations(figure, source)
            case "ellipses", Run():
                draw_ellipses(figure, source, level)
            case "episodes", _:
                draw_comparison(figure, data, target)
            case "rounds", _:
                draw_runs(figure, data)
            case _:
                columns = [y] if isinstance(y, str) else y
                draw_sweep(figure, data, str(source), x, columns, where or {})
        if title is not None:
            figure.suptitle(label(title))
    return figure


def _opened(source: Any, output: str | os.PathLike[str] | None) -> tuple[list[str], list[Any]]:
    """The kinds of figure that `source` allows, the default first, and its traces or rows."""
    match source:
        case Analysis():
            return ["errors"], []
        case Run():
            return ["rounds", "episodes", "eliminations", "ellipses"], traces_of(source)
        case Mapping():
            named = [(str(name), one) for name, runs in source.items() for one in traces_of(runs)]
            traces = [replace(trace, method=name) for name, trace in named]
            return ["episodes", "rounds"], traces or traces_of([])
        case "-":
            place, data = "stdin", limited_bytes(sys.stdin.buffer, "stdin", MAX_BYTES)
        case str() | os.PathLike():
            place, data = os.fspath(source), read_bytes(source, max_bytes=MAX_BYTES)
            if output is not None and Path(output).exists() and Path(output).samefile(source):
                raise InputError(place, "the figure would replace its data", "Name another file.")
        case _:
            return ["rounds", "episodes"], traces_of(source)
    if data[:100].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")[:1] == b"{":
        return ["rounds", "episodes"], traces_in(text_in(data, place), place)
    return ["sweep"], rows_in(data, place)
