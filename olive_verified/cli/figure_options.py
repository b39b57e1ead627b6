"""The options by which a command draws its own result."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from olive_verified.errors import InputError

PlotFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="Draw the result, as .png, .svg or .pdf.")
]
Level = Annotated[
    int | None, typer.Option(metavar="H", min=0, help="The level that --plot draws, from 0.")
]


def plotter(file: str | None, **options: Any) -> Callable[[Any], object]:
    """What draws a result in `file`, if there is one. Its name is checked before the work."""
    if file is None:
        for name, value in options.items():
            if value is not None:
                raise InputError(f"--{name}", "it is for a figure", "Give --plot FILE too.")
        return lambda result: None
    from olive_verified.figures.canvas import checked_format
    from olive_verified.sweeps import plot

    checked_format(file)
    return lambda result: plot(result, file, **options)
