"""`plot`: a figure of runs or of a sweep, written whole or not at all."""

import io
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from olive_verified.errors import InputError, warn
from olive_verified.files import read_bytes, text_in, write_atomically
from olive_verified.running.result import Run
from olive_verified.sweeps.axes import label
from olive_verified.sweeps.extras import required
from olive_verified.sweeps.run_figure import Trace, draw_runs, traces_in
from olive_verified.sweeps.store import MAX_BYTES, rows_in
from olive_verified.sweeps.sweep_figure import draw_sweep

_UNDATED: dict[str, dict[str, None]] = {
    ".png": {"Software": None},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
"""The formats, with what to leave out so that the same data gives the same bytes."""

_STYLE = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "olive",
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "0.92",
    "legend.frameon": False,
    "lines.markersize": 4,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 130,
}


def plot(
    source: str | os.PathLike[str] | Run,
    output: str | os.PathLike[str],
    *,
    x: str | None = None,
    y: str | Sequence[str] | None = None,
    where: Mapping[str, object] | None = None,
    title: str | None = None,
) -> None:
    """Draw a `Run`, the lines of `run --json` or a sweep's file, as PNG, SVG or PDF.

    For a sweep, `x` names a column or one of the `env_args`, `y` the columns to draw, and `where`
    the values that rows must have. Every other setting that varies gives a line of its own.
    """
    with figure_in(output) as figure:
        if isinstance(source, Run):
            traces = [Trace.of(source.to_dict())]
        else:
            place, data = os.fspath(source), read_bytes(source, max_bytes=MAX_BYTES)
            if Path(output).exists() and Path(output).samefile(source):
                raise InputError(place, "the figure would replace its data", "Name another file.")
            is_json = (
                data[:100].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")[:1] == b"{"
            )
            traces = traces_in(text_in(data, place), place) if is_json else []
        if not traces:
            columns = [y] if isinstance(y, str) else y
            draw_sweep(figure, rows_in(data, place), place, x, columns, where or {})
        elif x or y or where:
            raise InputError("x, y and where", "they are for sweeps", "Leave them out.")
        else:
            draw_runs(figure, traces)
        if title is not None:
            figure.suptitle(label(title))


@contextmanager
def figure_in(output: str | os.PathLike[str]) -> Iterator[Any]:
    """An empty figure, saved to `output` at the end. No text in it is read as mathematics."""
    suffix = Path(output).suffix.lower()
    if suffix not in _UNDATED:
        raise InputError(
            os.fspath(output), "its name gives no format", "End it in .png, .svg or .pdf."
        )
    required("matplotlib")
    from matplotlib import style
    from matplotlib.figure import Figure

    # The user's own settings could send names through TeX.
    with style.context(["default", _STYLE]):
        figure, image = Figure(), io.BytesIO()
        yield figure
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            figure.savefig(image, format=suffix[1:], metadata=_UNDATED[suffix])
    if suffix != ".svg" and any("missing from font" in str(one.message) for one in caught):
        warn("the font lacks some characters of a name; an SVG file would keep them")
    write_atomically(output, image.getvalue())
