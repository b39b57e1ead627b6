"""`olive-verified plot`: draw runs or a sweep."""

from typing import Annotated, Literal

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
    kind: Annotated[
        Literal["rounds", "episodes"] | None,
        typer.Option(help="Runs by round, or compared in episodes.  [default: rounds]"),
    ] = None,
    target: Annotated[
        str | None, typer.Option(metavar="V", help="The value to reach, for --kind episodes.")
    ] = None,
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
    """Draw runs or a sweep.

    For other figures, see `analyze --plot` and `run --plot`.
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
    plot(file, output, kind=kind, target=target, x=x, y=columns, where=conditions, title=title)
    if json:
        emit({"output": output})
    else:
        say(f"Wrote {output}")
