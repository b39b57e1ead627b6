"""`olive-verified run`: learn a policy."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from olive_verified.cli import problem_options as options
from olive_verified.cli.black_box import BlackBoxFlag, RewardRange, Truncation, open_problem
from olive_verified.cli.figure_options import Level, PlotFile, plotter
from olive_verified.cli.output import (
    Exit,
    JsonFlag,
    emit,
    flag_of,
    in_both_units,
    prints_to_stderr,
    say,
    table,
    with_flag_names,
)
from olive_verified.display import pretty
from olive_verified.errors import InputError
from olive_verified.numbers import at_most
from olive_verified.options import ALGORITHMS, DEFAULTS, RUN_OPTIONS, Option

if TYPE_CHECKING:
    from olive_verified.algorithms.record import Round
    from olive_verified.running.result import Run


def _flag(name: str, option: Option) -> Any:
    default = "" if DEFAULTS[name] is None else f"  [default: {DEFAULTS[name]}]"
    kind: Any = str if callable(option.accepts) else Literal[option.accepts]
    about = typer.Option(flag_of(name), metavar=option.metavar, help=option.help + default)
    return Annotated[kind | None, about]


@options.takes_problem
@options.with_flags((name, _flag(name, option)) for name, option in RUN_OPTIONS.items())
def command(
    given: options.ProblemOptions,
    runs: Annotated[int, typer.Option(metavar="R", min=1, help="Run i uses seed S+i.")] = 1,
    black_box: BlackBoxFlag = False,
    reward_range: RewardRange = None,
    truncation: Truncation = None,
    progress: Annotated[bool, typer.Option(help="Report on long runs, on stderr.")] = True,
    transcript: Annotated[
        str | None, typer.Option(metavar="FILE", help="Record the run, for `audit`.")
    ] = None,
    policy: Annotated[
        str | None, typer.Option(metavar="FILE", help="Store the returned policy, as JSON.")
    ] = None,
    plot: PlotFile = None,
    kind: Annotated[
        Literal["rounds", "episodes", "eliminations", "ellipses"] | None,
        typer.Option(help="What --plot draws.  [default: rounds]"),
    ] = None,
    level: Level = None,
    json: JsonFlag = False,
    **flags: Any,
) -> None:
    """Run OLIVE, or one of its relatives, on a problem."""
    from olive_verified.algorithms.record import Status
    from olive_verified.files import write_atomically
    from olive_verified.formats.policy_file import check_policy_file, policy_text
    from olive_verified.running.runner import run
    from olive_verified.running.worlds import world_of

    if given.exact and flags["sampler"] not in (None, "expectations"):
        raise InputError("--sampler", "--exact uses expectations, not samples", "Leave one out.")
    for flag, file in (("--transcript", transcript), ("--policy", policy), ("--plot", plot)):
        if file is not None and runs > 1:
            raise InputError(flag, "it holds one run", "Leave out --runs.")
    all_returned, draw = True, plotter(plot, kind=kind, level=level)
    opened = open_problem(
        given, black_box=black_box, reward_range=reward_range, truncation=truncation
    )
    with opened as (problem, functions):
        if policy is not None:
            check_policy_file(policy, world_of(problem).contexts)
        for index in range(runs):
            with prints_to_stderr():
                result = run(
                    problem,
                    functions=functions,
                    seed=given.seed + index,
                    progress=progress,
                    transcript=transcript,
                    **flags,
                )
            result = replace(result, explanation=with_flag_names(result.explanation))
            if result.sizes and hasattr(ALGORITHMS[result.algorithm].options, "rank"):
                flags["rank"] = result.sizes.rank  # The later runs need not find it again.
            all_returned &= result.status is Status.RETURNED
            if json:
                emit(result.to_dict(), exact=given.exact)
            elif runs == 1:
                _describe(result)
            else:
                say(f"seed {result.seed}: {_summary(result)}")
            if policy is not None and result.policy is not None:
                write_atomically(policy, policy_text(result.policy))
            if result.status is Status.INTERRUPTED:
                raise typer.Exit(Exit.INTERRUPTED)
            draw(result)
    if not all_returned:
        raise typer.Exit(Exit.FAILED)


def _summary(result: "Run") -> str:
    cost = f"{len(result.rounds)} round(s) and {pretty(result.episodes)} episodes"
    if result.policy is None:
        return f"{result.status} after {cost}. {result.explanation}"
    value = result.policy_value
    worth = "" if value is None else f", worth {in_both_units(value, result.units)}"
    summary = f"returned {_name(result)}{worth}{',' if worth else ''} after {cost}."
    if result.status != "returned":
        summary = f"{result.status} after {cost}. The best so far is {_name(result)}{worth}."
    if result.schedule is None and result.loss_bound is not None:
        summary += f" It loses at most {at_most(result.loss_bound)} to the best valid function."
    return summary


def _name(result: "Run") -> str:
    return (
        f"function {result.function}"
        if isinstance(result.function, int)
        else f"[{result.function}]"
    )


def _describe_schedule(result: "Run") -> None:
    sizes, schedule = result.sizes, result.schedule
    if sizes is None or schedule is None:
        return
    size = f"N = {pretty(sizes.functions)}"
    if result.dimensions:
        size = f"pseudo-dimension {result.dimensions.pseudo_dimension:,}"
    say(f"H = {sizes.horizon}, K = {sizes.actions}, {size}, M = {sizes.rank}")
    batches = f"n_est = {schedule.n_est:,}, n_eval = {schedule.n_eval:,}, n = {schedule.n:,}"
    data = "exact expectations" if result.sampler == "expectations" else batches
    say(f"Schedule ({schedule.name}): phi = {float(schedule.phi):.6g}, {data}\n")


def _describe_rounds(rounds: "tuple[Round, ...]") -> None:
    headings = ["round", "function", "sum of self-errors", "learns at level", "survivors"]
    rows: list[list[object]] = []
    for t, step in enumerate(rounds, 1):
        rows.append([t, str(step.function), sum(step.self_errors), step.level, step.survivors])
        if step.loss_bound is not None:
            rows[-1] += [step.episodes, at_most(step.loss_bound)]
    if rows:
        table([*headings, "episodes", "loss bound"][: max(map(len, rows))], rows)


def _describe(result: "Run") -> None:
    _describe_schedule(result)
    _describe_rounds(result.rounds)
    for guess in result.guesses:
        say(f"Guess M = {guess.sizes.rank}: {guess.status} in round {guess.rounds}")
    verb = "" if result.status == "returned" else "ended with "
    say(f"\n{result.algorithm} {verb}{_summary(result)}")
    if result.policy:
        say(result.explanation)
    if result.epsilon is not None and (scale := result.units.scale) != 1:
        epsilon = float(result.epsilon)
        say(f"ε = {pretty(epsilon)} is {pretty(epsilon * float(scale))} in the source's units.")
