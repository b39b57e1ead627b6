"""`olive-verified convert`: any source, as a problem file."""

from typing import Annotated

import typer

from olive_verified.cli import problem_options as options
from olive_verified.cli.output import JsonFlag, emit, say
from olive_verified.display import pretty


@options.takes_problem
def command(
    given: options.ProblemOptions,
    output: Annotated[str, typer.Argument(metavar="OUTPUT", help="The .json file to write.")],
    json: JsonFlag = False,
) -> None:
    """Write a problem from any source as a problem file."""
    from olive_verified.formats.problem_writer import check_destination, save

    check_destination(output)
    problem = given.load()
    save(problem, output)
    horizon, units = problem.process.horizon, problem.units
    functions = 0 if problem.functions is None else len(problem.functions)
    if json:
        record = {"output": output, "horizon": horizon, "functions": functions}
        emit(record | units.report(), exact=given.exact)
        return
    say(f"Wrote {output}: {horizon:,} level(s) and {functions:,} function(s).")
    if (units.scale, units.offset) != (1, 0):
        shift = f"{'-' if units.offset < 0 else '+'} {pretty(abs(units.offset))}"
        say(f"In the source's units, a value v is {pretty(units.scale)} v {shift}.")
