"""The options by which commands name a problem."""

import functools
import inspect
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from olive_verified.cli.output import prints_to_stderr
from olive_verified.errors import InputError, short_repr

if TYPE_CHECKING:
    from olive_verified.problem import Problem

ProblemName = Annotated[
    str,
    typer.Argument(
        metavar="PROBLEM", help="A .json, .npz, .pomdp or .mdp file, gym:ID or zoo:NAME."
    ),
]
Horizon = Annotated[
    str | None, typer.Option(metavar="H", help="Levels in an episode, if the source has none.")
]
Functions = Annotated[
    str | None,
    typer.Option(metavar="N", help="Generate a class: Q*, and that of N-1 reweighted models."),
]
Seed = Annotated[int, typer.Option(metavar="S", help="Seeds the generated class and the samples.")]
Exact = Annotated[bool, typer.Option("--exact", help="Compute in rational arithmetic.")]
EnvArgs = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="For the environment: JSON, else text. Repeatable."),
]
Context = Annotated[
    str | None,
    typer.Option(
        metavar="KIND", help="For a .pomdp file: history, window:W or state.  [default: history]"
    ),
]
Discount = Annotated[
    str | None, typer.Option(metavar="G", help="Replaces the discount of a .pomdp or .mdp file.")
]


@dataclass(frozen=True)
class ProblemOptions:
    """The argument and the options that name a problem, as they were typed."""

    source: ProblemName
    horizon: Horizon = None
    context: Context = None
    discount: Discount = None
    env_arg: EnvArgs = None
    functions: Functions = None
    seed: Seed = 0
    exact: Exact = False

    @property
    def env_args(self) -> dict[str, object]:
        """The values of `--env-arg`, by key."""
        return dict(keyword(text) for text in self.env_arg or [])

    def load(self) -> "Problem":
        """The problem that they name."""
        from olive_verified.formats.loading import load_requested
        from olive_verified.formats.request import Request

        request = Request.of(
            self.horizon,
            self.functions,
            seed=self.seed,
            exact=self.exact,
            env_args=self.env_args or None,
            context=self.context,
            discount=self.discount,
            needs_class=True,
        )
        with prints_to_stderr():
            return load_requested(self.source, request)


def takes_problem(command: Callable[..., None]) -> Callable[..., None]:
    """Put the fields of `ProblemOptions` in the place of the command's first parameter."""
    shared = inspect.signature(ProblemOptions).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def expanded(**values: Any) -> None:
        command(ProblemOptions(**{name: values.pop(name) for name in shared}), **values)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*shared.values(), *own)]
    expanded.__dict__["__signature__"] = inspect.Signature(parameters)
    expanded.__annotations__ = {p.name: p.annotation for p in parameters}
    return expanded


def with_flags(
    parameters: Iterable[tuple[str, Any]],
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command a flag for each name and annotation, which it takes as `**flags`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        *own, _ = inspect.signature(command).parameters.values()
        keyword = functools.partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
        flags = [keyword(name, default=None, annotation=note) for name, note in parameters]
        command.__dict__["__signature__"] = inspect.Signature([*own, *flags])
        command.__annotations__ = {p.name: p.annotation for p in (*own, *flags)}
        return command

    return decorate


def keyword(text: str) -> tuple[str, object]:
    """The key and the value of one `--env-arg`."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError("--env-arg", f"{short_repr(text)} is not KEY=VALUE", "Try map_name=8x8.")
    try:
        # As text, Python's spelling "False" would be true.
        return key.strip(), json.loads({"True": "true", "False": "false"}.get(value, value))
    except (ValueError, RecursionError):
        return key.strip(), value
