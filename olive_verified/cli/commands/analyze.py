"""`olive-verified analyze`: values, validity and Bellman ranks, from the model."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from olive_verified.cli import problem_options as options
from olive_verified.cli.figure_options import Level, PlotFile, plotter
from olive_verified.cli.output import JsonFlag, emit, in_both_units, note, say, table
from olive_verified.cli.size_options import Delta
from olive_verified.display import pretty

if TYPE_CHECKING:
    from olive_verified.arrays import Array
    from olive_verified.bellman import Analysis
    from olive_verified.numbers import Number
    from olive_verified.problem import Problem

_LISTED = 10


@options.takes_problem
def command(
    given: options.ProblemOptions,
    type: Annotated[
        Literal["v", "q"], typer.Option(help="Errors of the paper (v) or of the slides (q).")
    ] = "v",
    epsilon: Annotated[str, typer.Option(metavar="E", help="Accuracy, for Theorem 1.")] = "0.1",
    delta: Delta = "0.05",
    theta: Annotated[
        str | None, typer.Option(metavar="T", help="Find the functions with no error above T.")
    ] = None,
    approximate_rank: Annotated[
        str | None, typer.Option(metavar="M", help="Find the eta of a rank-M approximation.")
    ] = None,
    smallest_zeta: Annotated[
        bool, typer.Option("--smallest-zeta", help="Find the smallest norm parameter, by SDP.")
    ] = False,
    factorization: Annotated[
        Literal["rank", "bound"] | None,
        typer.Option(help="Print nu and xi, in the dimension of the rank or of its bound."),
    ] = None,
    matrices: Annotated[bool, typer.Option("--matrices", help="Print every error.")] = False,
    plot: PlotFile = None,
    level: Level = None,
    json: JsonFlag = False,
) -> None:
    """Find values, valid functions and Bellman ranks."""
    from olive_verified.bellman import analyze

    draw = plotter(plot, level=level)
    problem = given.load()
    if problem.functions is None:
        note("The problem has no functions, so the class is Q* alone. See --functions.")
        problem = problem.with_functions(1)
    analysis = analyze(
        problem,
        type=type,
        epsilon=epsilon,
        delta=delta,
        theta=theta,
        approximate_rank=approximate_rank,
        smallest_zeta=smallest_zeta,
        factorization=factorization,
        matrices=matrices,
    )
    draw(analysis)
    if json:
        emit(analysis.to_dict(), exact=given.exact)
        return
    _functions(problem, analysis)
    say()
    _ranks(analysis)
    say()
    _validity(problem, analysis)
    _cost(analysis)
    _arrays(analysis)


def _as_written(value: "Number") -> Fraction:
    return Fraction(str(value) if isinstance(value, float) else value)


def _rounded(value: "Number", rounding: str) -> str:
    """Six digits, on the side where a printed bound is still a bound."""
    exact = _as_written(value)
    quotient = Context(prec=6, rounding=rounding).divide(exact.numerator, exact.denominator)
    return pretty(float(quotient))


def _functions(problem: "Problem", analysis: "Analysis") -> None:
    count, valid, names = len(problem.table), set(analysis.valid), problem.table.names
    predicted, actual = analysis.predicted_values.tolist(), analysis.policy_values.tolist()
    table(
        ["function", *(["name"] if names else []), "predicts", "policy value", "valid"],
        [
            (str(f), *([names[f]] if names else []), predicted[f], actual[f], f in valid)
            for f in range(min(count, _LISTED))
        ],
    )
    if count > _LISTED:
        say(f"... and {count - _LISTED:,} more; --json lists them all.")


def _by_level(numbers: tuple[int, ...]) -> str:
    """The numbers, with a long constant tail named once."""
    first = len(numbers) - 1
    while first and numbers[first - 1] == numbers[-1]:
        first -= 1
    if len(numbers) - first < 5:
        return " ".join(map(str, numbers))
    return " ".join(map(str, numbers[: first + 1])) + f" ... {numbers[-1]}"


def _ranks(analysis: "Analysis") -> None:
    say(f"{analysis.type.upper()}-type rank by level: {_by_level(analysis.ranks)}")
    say(f"Bound for any class:  {_by_level(analysis.rank_bounds)}")
    if analysis.doubtful_levels and analysis.singular_values is not None:
        levels = analysis.doubtful_levels
        rank = analysis.ranks[levels[0]]
        nearby = analysis.singular_values[levels[0]][max(0, rank - 2) : rank + 2]
        say(
            f"Doubtful rank at level {', '.join(map(str, levels))}: some errors are near 1e-9, "
            "below which they count as 0. --exact settles it."
        )
        say(f"Singular values near the cut at level {levels[0]}: {' '.join(map(pretty, nearby))}")
    if analysis.zeta_bounds is not None:
        lower, upper = analysis.zeta_bounds
        say(
            f"Smallest ζ: between {_rounded(lower, ROUND_FLOOR)} "
            f"and {_rounded(upper, ROUND_CEILING)}."
        )
    if (found := analysis.approximation) is not None:
        say(
            f"Rank {analysis.approximate_rank} achieves η = {_rounded(found.eta, ROUND_CEILING)} "
            f"with ζ = {_rounded(found.zeta, ROUND_CEILING)}. "
            f"No η below {_rounded(found.eta_lower, ROUND_FLOOR)} is possible."
        )


def _validity(problem: "Problem", analysis: "Analysis") -> None:
    def best(functions: tuple[int, ...], function: int | None, value: "Number | None") -> str:
        share = f"{len(functions):,} of {len(problem.table):,}."
        if value is None:
            return share
        worth = in_both_units(value, analysis.units)
        return f"{share} The best is {function}, worth {worth}."

    if analysis.optimal_value is not None:
        say(f"Optimal value: {in_both_units(analysis.optimal_value, analysis.units)}.")
    if analysis.valid:
        say(f"Valid: {best(analysis.valid, analysis.best_valid, analysis.best_valid_value)}")
    else:
        _no_valid_function(analysis)
    if analysis.theta_valid is not None:
        found = best(
            analysis.theta_valid, analysis.best_theta_valid, analysis.best_theta_valid_value
        )
        say(f"θ-valid at θ = {pretty(analysis.theta)}: {found}")


def _no_valid_function(analysis: "Analysis") -> None:
    least = analysis.smallest_theta
    if isinstance(least, float):
        least = round(least, 12)
    theta = pretty(least)
    if theta.startswith("≈") or Fraction(theta) != _as_written(least):
        theta = _rounded(least, ROUND_CEILING)
    closest = f"Function {analysis.closest_to_valid} comes closest: it is θ-valid from θ = {theta}."
    if analysis.type == "q":
        say(f"No function is valid for Q-type errors. {closest}")
        return
    say("No function is valid, so Theorem 1 promises nothing for this class.")
    say(closest)
    say(f"OLIVER allows for that: run --algorithm oliver --theta {theta}")
    if analysis.optimal_value is None:
        say("The contexts may hide too much: try a longer window, or histories (--context).")


def _cost(analysis: "Analysis") -> None:
    sizes, schedule = analysis.sizes, analysis.schedule
    if sizes is None or schedule is None or not analysis.valid:
        return
    zeta = "2√M" if sizes.zeta is None else _rounded(sizes.zeta, ROUND_CEILING)
    say(
        f"Theorem 1 asks for at most {Decimal(schedule.max_episodes):.3g} episodes in "
        f"{schedule.learning_rounds + 1:,} rounds (ε = {pretty(float(sizes.epsilon))}, "
        f"δ = {pretty(float(sizes.delta))}, M = {sizes.rank}, ζ = {zeta})."
    )
    bound = max(analysis.rank_bounds)
    if bound > sizes.rank and (at_bound := analysis.schedule_at_bound) is not None:
        say(
            f"At the bound M = {bound:,}, which serves any class of this size, it asks for at most "
            f"{Decimal(at_bound.max_episodes):.3g}."
        )


def _arrays(analysis: "Analysis") -> None:
    def show(title: str, array: "Array") -> None:
        say(f"\n{title}")
        for row in array.tolist():
            say("  ".join(f"{pretty(entry):>10}" for entry in row))

    for h, factors in enumerate(analysis.factorization or ()):
        if not factors.dimension:
            say(f"\nLevel {h} has no error, so ν and ξ need no coordinates.")
            continue
        show(f"ν at level {h}: a row for each roll-in", factors.nu)
        show(f"ξ at level {h}: a row for each function", factors.xi)
    for h, errors in enumerate(analysis.errors or ()):
        show(f"Errors at level {h}: a row for each roll-in, a column for each function", errors)
