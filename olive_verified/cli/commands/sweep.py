"""`olive-verified sweep`: run a grid of settings and seeds into a CSV file."""

import json as json_format
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from olive_verified.cli.output import Exit, JsonFlag, emit, flag_of, note, say
from olive_verified.cli.problem_options import keyword, with_flags
from olive_verified.cli.progress import progress as shown_progress
from olive_verified.errors import InputError
from olive_verified.options import RUN_OPTIONS, key_of
from olive_verified.sweeps.options import PROBLEM_OPTIONS

if TYPE_CHECKING:
    from olive_verified.sweeps import Summary


def _flag(name: str) -> Any:
    about = PROBLEM_OPTIONS[name].help if name in PROBLEM_OPTIONS else "As in `run`."
    return Annotated[list[str] | None, typer.Option(flag_of(name), metavar="A,B,...", help=about)]


_KEYWORDS = [*PROBLEM_OPTIONS, *RUN_OPTIONS]


@with_flags((name, _flag(name)) for name in _KEYWORDS)
def command(
    invocation: typer.Context,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="The CSV file to add rows to.")
    ],
    problem: Annotated[
        list[str] | None, typer.Argument(metavar="PROBLEM...", help="Files, gym:ID or zoo:NAME.")
    ] = None,
    grid: Annotated[
        str | None, typer.Option(metavar="FILE", help="A grid file, in place of flags.")
    ] = None,
    runs: Annotated[
        str | None,
        typer.Option(metavar="R", help="Of each cell: run i uses seed S+i.  [default: 1]"),
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="S", help="[default: 0]")] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="J", help="Processes.  [default: all cores]")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster.")
    ] = None,
    env_arg: Annotated[
        list[str] | None, typer.Option(metavar="KEY=A,B,...", help="As in `run`.")
    ] = None,
    progress: Annotated[bool, typer.Option(help="Report progress on stderr.")] = True,
    json: JsonFlag = False,
    **flags: list[str] | None,
) -> None:
    """Run every combination of some settings, with many seeds. Repeat the command to resume."""
    from olive_verified.sweeps import sweep

    block = _block(invocation.params)
    if grid is not None and block:
        raise InputError("--grid", "the file is the whole grid", "Leave out the other settings.")
    if grid is None and not problem:
        raise InputError("PROBLEM", "there is none", "Name one, or give --grid FILE.")
    try:
        with shown_progress("Running", "finished") as report:
            summary = sweep(
                block if grid is None else grid,
                output,
                jobs=jobs,
                scheduler=scheduler,
                progress=report if progress else None,
            )
    except KeyboardInterrupt:
        note("Interrupted. Repeat the command to go on.")
        raise typer.Exit(Exit.INTERRUPTED) from None
    if json:
        emit(asdict(summary))
    else:
        _describe(summary, output)
    raise typer.Exit(_status(summary))


def _block(given: dict[str, Any]) -> dict[str, object]:
    block = {
        name: given[name]
        for name in ("problem", "runs", "seed")
        if given[name] not in (None, (), [])
    }
    for name in _KEYWORDS:
        if texts := given[name]:
            values = [value.strip() for text in texts for value in text.split(",")]
            block[key_of(name)] = [None if value == "default" else value for value in values]
    for text in given["env_arg"] or []:
        key, values = _alternatives(text)
        block.setdefault("env_args", {}).setdefault(key, []).extend(values)
    return block


def _alternatives(text: str) -> tuple[str, list[Any]]:
    """A comma inside a JSON list or string separates nothing."""
    key, _ = keyword(text)
    values = text.partition("=")[2]
    try:
        return key, json_format.loads(f"[{values}]")
    except (ValueError, RecursionError):
        return key, [keyword(f"{key}={value.strip()}")[1] for value in values.split(",")]


def _describe(summary: "Summary", output: str) -> None:
    say(
        f"{output}: {summary.added:,} row(s) added, and {summary.resumed:,} already there, "
        f"of the grid's {summary.runs:,}."
    )
    for status, count in summary.statuses.items():
        say(f"  {status}: {count:,}" + (" (see the column `message`)" * (status == "refused")))
    if summary.other_rows:
        say(f"The file keeps {summary.other_rows:,} row(s) of other grids.")
    if summary.unfinished:
        say(f"{summary.unfinished:,} run(s) are unfinished. Repeat the command to try them again.")


def _status(summary: "Summary") -> Exit:
    if summary.unfinished:
        return Exit.UNDECIDED
    if "refused" in summary.statuses:
        return Exit.BAD_INPUT
    return Exit.HOLDS if set(summary.statuses) == {"returned"} else Exit.FAILED
