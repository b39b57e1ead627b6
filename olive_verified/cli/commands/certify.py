"""`olive-verified certify`: whether the user's own constants give Theorem 1's guarantee."""

from typing import TYPE_CHECKING, Annotated

import typer

from olive_verified.cli import size_options as options
from olive_verified.cli.output import Exit, JsonFlag, emit, say, table
from olive_verified.display import pretty

if TYPE_CHECKING:
    from olive_verified.schedules import Certificate

_MEANINGS = {
    "stopping": "a policy that stops the run is within epsilon",
    "separation": "the errors that must be eliminated exceed phi",
    "progress": "a round that does not stop has found a large error",
    "round-bound": "the learning rounds allowed are enough",
    "delta-budget": "the failure probabilities sum to less than delta",
}
_ADVICE = {
    "stopping": "Lower --stop-threshold, or raise --n-est or --n-eval.",
    "progress": "Lower --phi, or raise --stop-threshold, --n-eval or --n.",
}
_BUDGET_ADVICE = {
    "values": "Raise --n-est, or lower --stop-threshold.",
    "evaluations": "Raise --n-eval, or lower --stop-threshold.",
    "best-eliminated": "Raise --n or --phi, so that the best valid function survives.",
    "wrong-survives": "Raise --n.",
}
_NOT_FALSE = (
    '"Not certified" is not "false": the guarantee may hold, but no witnesses were found that '
    "let this argument prove it."
)


def command(
    horizon: options.Horizon,
    actions: options.Actions,
    rank: options.Rank,
    functions: Annotated[str, typer.Option(metavar="N", help="Size of the class, such as 1e30.")],
    phi: Annotated[str, typer.Option(metavar="X", help="Eliminate above this error.")],
    stop_threshold: Annotated[str, typer.Option(metavar="X", help="Stop at this sum of errors.")],
    n_est: Annotated[str, typer.Option(metavar="COUNT", help="Episodes for predicted values.")],
    n_eval: Annotated[str, typer.Option(metavar="COUNT", help="Episodes for each evaluation.")],
    n: Annotated[str, typer.Option(metavar="COUNT", help="Episodes for each elimination.")],
    zeta: options.Zeta = None,
    epsilon: options.Epsilon = "0.1",
    delta: options.Delta = "0.05",
    json: JsonFlag = False,
) -> None:
    """Say whether your constants provably keep Theorem 1's guarantee."""
    from olive_verified.schedules import Sizes, certify

    sizes = Sizes(
        horizon=horizon,
        actions=actions,
        rank=rank,
        functions=functions,
        epsilon=epsilon,
        delta=delta,
        zeta=zeta,
    )
    result = certify(sizes, phi=phi, stop_threshold=stop_threshold, n_est=n_est, n_eval=n_eval, n=n)
    if json:
        emit(result.to_dict() | {"explanation": _verdict(result)})
    else:
        _describe(result)
    if not result.certified:
        raise typer.Exit(Exit.FAILED)


def _verdict(result: "Certificate") -> str:
    if result.certified:
        return (
            f"Certified, with at most {pretty(result.learning_rounds)} learning rounds and "
            f"{pretty(result.max_episodes)} episodes."
        )
    likeliest = max(result.failure_probabilities, key=result.failure_probabilities.__getitem__)
    advice = _ADVICE | {"delta-budget": _BUDGET_ADVICE[likeliest]}
    lines = [f"{name} fails. {advice[name]}" for name in result.failed if name in advice]
    return "\n".join(["Not certified.", *lines, _NOT_FALSE])


def _describe(result: "Certificate") -> None:
    table(
        ["obligation", "holds", "slack", "meaning"],
        [(name, one.holds, one.slack, _MEANINGS[name]) for name, one in result.obligations.items()],
    )
    found = result.witnesses
    numbers = {"a": found.a, "s": found.s, "gamma": found.gamma}
    listed = ", ".join(f"{name} = {float(value):.6g}" for name, value in numbers.items())
    say(f"\nWitnesses: {listed}; the {found.bound} bounds the rounds.")
    listed = ", ".join(f"{kind} {p:.3g}" for kind, p in result.failure_probabilities.items())
    say(f"Failure probabilities: {listed}.\n\n{_verdict(result)}")
