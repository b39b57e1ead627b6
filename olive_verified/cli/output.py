"""What commands print: JSON lines for programs, tables for people, and notes on stderr."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, redirect_stdout, suppress
from enum import IntEnum
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from olive_verified.display import pretty
from olive_verified.errors import InputError, printable

if TYPE_CHECKING:
    from olive_verified.numbers import Number
    from olive_verified.processes.units import Units

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object per line.")]

_KEYWORD = re.compile(r'`(\w+)=(?:"([^"`]+)"|True)?`')
_FLAGS = {"function_class": "class", "env_args": "env_arg"}


class Exit(IntEnum):
    """The exit status of every command."""

    HOLDS = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    # The last two are what a shell reports after SIGINT and SIGPIPE.
    INTERRUPTED = 130
    CLOSED_PIPE = 141


def plain(text: str) -> str:
    """`text` with its control characters spelt out, so that it cannot steer a terminal."""
    return "\n".join(map(printable, text.split("\n")))


def flag_of(keyword: str) -> str:
    """The flag that stands for a keyword of Python's."""
    return "--" + _FLAGS.get(keyword, keyword).replace("_", "-")


def with_flag_names(message: str) -> str:
    """Messages name a keyword as `rank=` or `algorithm="oliver"`, in backticks. Name its flag."""
    return _KEYWORD.sub(lambda found: f"{flag_of(found[1])} {found[2] or ''}".rstrip(), message)


def _abandon(stream: TextIO) -> None:
    """Python flushes a stream again as it exits, and a second failure would change the status."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())


def _print(line: str) -> None:
    """Output that was lost must not pass for a verdict, so neither 0 nor 1 follows it."""
    try:
        print(line, flush=True)
    except OSError as error:
        _abandon(sys.stdout)
        if isinstance(error, BrokenPipeError):
            raise typer.Exit(Exit.CLOSED_PIPE) from None
        raise InputError(
            "stdout", f"cannot be written ({error.strerror})", "Send it elsewhere."
        ) from None


def say(text: str = "") -> None:
    """Print for people, on stdout."""
    _print(plain(text))


def note(text: str) -> None:
    """Print progress, a warning or an error, on stderr. If nobody listens, the work goes on."""
    try:
        print(plain(text), file=sys.stderr, flush=True)
    except OSError:
        _abandon(sys.stderr)


def prints_to_stderr() -> AbstractContextManager[object]:
    """Around other people's code, such as an environment's: stdout is for results alone."""
    return redirect_stdout(sys.stderr)


def emit(record: Mapping[str, object], *, exact: bool = False) -> None:
    """Print one JSON line. Fractions become strings like "17/40" if `exact`, otherwise floats."""

    def convert(value: object) -> object:
        if isinstance(value, Fraction):
            return str(value) if exact else float(value)
        if hasattr(value, "tolist"):
            return value.tolist()
        raise TypeError(f"{type(value).__name__} has no JSON form")

    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # The limit guards parsing; our own results may be longer.
    try:
        _print(json.dumps(record, default=convert, allow_nan=False))
    finally:
        sys.set_int_max_str_digits(limit)


def in_both_units(value: "Number", units: "Units") -> str:
    """A value for people, with the source's units if they differ."""
    original = units.original(value)
    return pretty(value) + (
        "" if original == value else f" ({pretty(original)} in the source's units)"
    )


def table(headings: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> None:
    """Print a table on stdout. Cells are shown with `pretty`, and never read as markup."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, show_header=headings is not None, pad_edge=False, header_style="bold")
    cells = [[Text(plain(pretty(cell))) for cell in row] for row in rows]
    for heading in headings or [""] * len(cells[0]):
        grid.add_column(Text(heading), overflow="fold")
    for row in cells:
        grid.add_row(*row)
    drawn, terminal = io.StringIO(), sys.stdout.isatty()
    width = None if terminal else 200
    Console(file=drawn, force_terminal=terminal, highlight=False, width=width).print(grid)
    _print("\n".join(line.rstrip() for line in drawn.getvalue().splitlines()))
