"""An empty figure in our style, which shows in a notebook and is written whole or not at all."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from olive_verified.errors import InputError, warn
from olive_verified.extras import required
from olive_verified.files import write_atomically
from olive_verified.threads import TURN, own_warnings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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


def checked_format(output: str | os.PathLike[str] | None) -> str:
    """The suffix of a figure's file. A command asks before it does the work."""
    suffix = ".png" if output is None else Path(output).suffix.lower()
    if suffix not in _UNDATED:
        raise InputError(str(output), "its name gives no format", "End it in .png, .svg or .pdf.")
    required("matplotlib")
    return suffix


@contextmanager
def figure_in(output: str | os.PathLike[str] | None) -> Iterator["Figure"]:
    """An empty figure, saved at the end to `output`, if any. No text in it is read as mathtext."""
    suffix = checked_format(output)
    from matplotlib import style
    from matplotlib.figure import Figure

    # The user's own settings could send names through TeX.
    with TURN, style.context(["default", _STYLE]):
        figure = Figure()
        yield figure
    # Without this, a notebook shows figures only once pyplot has been used.
    vars(figure)["_repr_png_"] = partial(_image, figure, ".png")
    if output is not None:
        write_atomically(output, _image(figure, suffix))


def _image(figure: "Figure", suffix: str) -> bytes:
    from matplotlib import style

    image = io.BytesIO()
    with own_warnings(UserWarning) as caught, style.context(["default", _STYLE]):
        figure.savefig(image, format=suffix[1:], metadata=_UNDATED[suffix])
    if suffix != ".svg" and any("missing from font" in one for one in caught):
        warn("the font lacks some characters of a name; an SVG file would keep them")
    return image.getvalue()
