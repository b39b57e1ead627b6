"""`olive-verified audit`: judge a recorded run."""

from typing import TYPE_CHECKING, Annotated

import typer

from olive_verified.cli import problem_options as options
from olive_verified.cli.output import Exit, JsonFlag, emit, say, table
from olive_verified.display import pretty
from olive_verified.errors import InputError

if TYPE_CHECKING:
    from olive_verified.conformance.audit import Audit, Truth

_EXITS = {"passed": Exit.HOLDS, "failed": Exit.FAILED, "unfinished": Exit.UNDECIDED}
_ESTIMATES = {4: "predicted values", 5: "self-errors", 6: "weighted errors"}
_COQ = {
    "passed": "In exact arithmetic, the algorithm permits every step on these batches.",
    "failed": "A step is not permitted, even within the tolerance.",
    "too-close": "Only the tolerance of 1e-9 could permit every step.",
}


def command(
    transcript: Annotated[
        str, typer.Argument(metavar="TRANSCRIPT", help="The messages of one run, as JSON lines.")
    ],
    problem: Annotated[
        str | None,
        typer.Option("--problem", metavar="PROBLEM", help="The true problem, as `run` takes it."),
    ] = None,
    horizon: options.Horizon = None,
    context: options.Context = None,
    discount: options.Discount = None,
    env_arg: options.EnvArgs = None,
    functions: options.Functions = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Seeds a generated problem.")] = 0,
    delta: Annotated[
        str, typer.Option(metavar="D", help="The chance that honest data breaks a bound.")
    ] = "0.001",
    coq: Annotated[
        bool, typer.Option("--coq", help="Also ask the referee that is proved in Coq.")
    ] = False,
    json: JsonFlag = False,
) -> None:
    """Say whether the paper permits every step of a recorded run."""
    from olive_verified.conformance.audit import audit

    true = None
    if problem is not None:
        given = (problem, horizon, context, discount, env_arg, functions, seed)
        true = options.ProblemOptions(*given).load()
    elif any((horizon, context, discount, env_arg, functions, seed)):
        raise InputError("--problem", "other options describe it, but it is missing", "Name it.")
    result = audit(transcript, problem=true, delta=delta, coq=coq)
    if json:
        emit(result.to_dict())
    else:
        _describe(result, transcript)
    if _EXITS[result.verdict]:
        raise typer.Exit(_EXITS[result.verdict])


def _describe(result: "Audit", path: str) -> None:
    if result.violation:
        say(f"{path}, line {result.line}: [{result.violation.rule}]\n{result.violation.message}")
    else:
        answer = "no function" if result.function is None else f"function {result.function}"
        end = f"returns {answer}" if result.finished else "stops without an answer"
        say(
            f"{result.algorithm.upper()} permits every step of this run, which {end} after "
            f"{result.rounds} round(s)."
        )
        say(
            "Its parameters are Theorem 1's."
            if result.claims_theorem_1
            else "Its parameters were taken as given: it does not claim Theorem 1's."
        )
    if result.chosen:
        say(
            "Its batches count as chosen, not drawn, so its actions were not tested for "
            'uniformity. If they were drawn, put "chosen": false in the first line, and look for '
            "a seed that keeps a whole batch in the same first contexts."
        )
    elif not result.violation and (result.rounds > 1 or result.function is None):
        say(
            f"Its exploring actions look uniform in the {result.tested_batches} batch(es) that "
            "are large enough to test."
            if result.tested_batches
            else "No batch is large enough to test whether its exploring actions are uniform."
        )
    if result.stop_threshold is not None:
        say(
            f"It stops at its own threshold of {pretty(result.stop_threshold)}, so it was judged "
            "with 8/5 of that as epsilon."
        )
    if result.coq:
        say(f"The referee proved in Coq: {result.coq}. {_COQ[result.coq]}")
    if result.truth:
        _describe_truth(result.truth, complete=result.violation is None)
    say(f"\nVerdict: {result.verdict}")


def _describe_truth(truth: "Truth", *, complete: bool) -> None:
    say("\nAgainst the true problem" + (":" if complete else ", up to that step:"))
    table(
        ["round", "estimates", "deviation", "lemma's bound", "held", "proof needs", "enough"],
        [
            (
                d.round,
                f"{_ESTIMATES[d.lemma]} (Lemma {d.lemma})",
                *(d.deviation, d.bound, d.held, d.needed, d.enough),
            )
            for d in truth.deviations
        ],
    )
    if not all(found.held for found in truth.deviations):
        say("A bound failed: suspect the sampler, the numbering of contexts, or the problem.")
    elif not all(found.enough for found in truth.deviations):
        say("Every bound held, but the batches are too small for the proof of Theorem 1.")
    if truth.best_valid is None:
        say("No function is valid, so there is no f* and the theorem promises nothing.")
    else:
        fate = {
            True: "It survives every batch",
            False: f"The data of round {truth.eliminated_in} eliminates it",
            None: "Whether it survives is a matter of rounding",
        }[truth.survived]
        say(f"f* is function {truth.best_valid}, worth {pretty(truth.best_valid_value)}. {fate}.")
    if truth.policy_value is not None:
        say(f"The returned policy is worth {pretty(truth.policy_value)}.")
