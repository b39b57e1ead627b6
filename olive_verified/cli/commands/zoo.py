"""`olive-verified zoo`: the built-in models."""

import inspect
from typing import TYPE_CHECKING, Annotated

import typer

from olive_verified.cli.output import JsonFlag, emit, say, table

if TYPE_CHECKING:
    from olive_verified.models.registry import ZooEntry


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="One model to describe.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """List the built-in models, which other commands take as zoo:NAME."""
    from olive_verified.models.registry import entry, zoo

    entries = list(zoo().values()) if name is None else [entry(name)]
    if json:
        for model in entries:
            emit(_record(model), exact=True)
    elif name is None:
        table(
            ["name", "model", "source", "M"],
            [(model.name, model.summary, model.source, model.rank) for model in entries],
        )
        say("\nTry `analyze zoo:NAME` or `run zoo:NAME`. `zoo NAME` shows a model's arguments.")
    else:
        _describe(entries[0])


def _record(model: "ZooEntry") -> dict[str, object]:
    return {
        "name": model.name,
        "summary": model.summary,
        "source": model.source,
        "rank": model.rank,
        "finite": model.finite,
        "constructor": f"olive_verified.models.{model.constructor.__name__}",
        "arguments": model.arguments,
        "horizon": model.defaults.get("horizon"),
        "functions": model.defaults.get("functions"),
    }


def _describe(model: "ZooEntry") -> None:
    say(f"zoo:{model.name} ({model.source})\n\n{inspect.getdoc(model.constructor)}\n")
    if model.finite:
        rows = [
            (f"--env-arg {key}=...", "see above" if value is None else value)
            for key, value in model.arguments.items()
        ]
        for option in ("horizon", "functions"):
            default = model.defaults.get(option, "fixed by the model")
            rows.append((f"--{option}", default or "follows from the sizes"))
        table(["option", "default"], rows)
    else:
        say("The model is continuous, so no other command takes it.")
    say(f"\nFrom Python: {_record(model)['constructor']}")
