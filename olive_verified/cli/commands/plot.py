"""`olive-verified plot`: draw runs or a sweep."""

from typing import Annotated

import typer

from olive_verified.cli.output import JsonFlag, emit, say
from olive_verified.errors import InputError, short_repr


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A sweep's CSV, the lines of `run --json`, or -.")
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file.")
    ],
    x: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A column or an env-arg.  [default: what varies most]"),
    ] = None,
    y: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B,...", help="Columns.  [default: rounds,episodes,failed]"),
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Only these rows. Repeatable.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Above the figure.")] = None,
    json: JsonFlag = False,
) -> None:
    """Draw a run or a sweep.

    A run shows survivors and self-errors by round, and a sweep its results against a setting.
    """
    from olive_verified.sweeps import plot

    conditions: dict[str, object] = {}
    for text in where or []:
        name, equals, value = text.partition("=")
        if not equals or name.strip() in conditions:
            cause = f"{short_repr(text)} is not NAME=VALUE with a new name"
            raise InputError("--where", cause, "Try schedule=tight.")
        conditions[name.strip()] = value
    columns = [name.strip() for text in y or [] for name in text.split(",")]
    plot(
        "/dev/stdin" if file == "-" else file, output, x=x, y=columns, where=conditions, title=title
    )
    if json:
        emit({"output": output})
    else:
        say(f"Wrote {output}")
