"""The zoo: every `Entry` at the top level of a module in this folder, found automatically."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

from olive_verified.errors import InputError, short_repr, suggestion
from olive_verified.models.model import Model
from olive_verified.numbers import NumberLike, parse_integer
from olive_verified.problem import Problem

_OPTIONS = ("horizon", "functions", "seed", "exact")
"""The constructors' parameters that have a flag of their own on the command line."""


@dataclass(frozen=True, kw_only=True)
class ZooEntry:
    """One line of the zoo."""

    name: str
    """What follows `zoo:`, in lower case with hyphens."""
    summary: str
    source: str
    """Where the paper or the slides have it."""
    rank: str
    """M, in terms of the arguments."""
    constructor: Callable[..., Any]
    """All its parameters are keywords with defaults, and it checks them itself."""
    finite: bool = True
    """Whether the constructor returns a `Model`. A continuous model has no `Problem`."""

    @property
    def defaults(self) -> dict[str, object]:
        """Every parameter of the constructor, with its default."""
        parameters = inspect.signature(self.constructor).parameters
        return {name: parameter.default for name, parameter in parameters.items()}

    @property
    def arguments(self) -> dict[str, object]:
        """What `--env-arg` can set, with the defaults."""
        return {name: value for name, value in self.defaults.items() if name not in _OPTIONS}


@cache
def zoo() -> Mapping[str, ZooEntry]:
    """The built-in models by name, in alphabetical order."""
    entries: dict[str, ZooEntry] = {}
    for found in pkgutil.iter_modules([str(Path(__file__).parent)]):
        module = importlib.import_module(f"{__package__}.{found.name}")
        entries |= {item.name: item for item in vars(module).values() if isinstance(item, ZooEntry)}
    return MappingProxyType(dict(sorted(entries.items())))


def entry(name: str) -> ZooEntry:
    """The model called `name`. Letter case does not matter, and `_` stands for `-`."""
    spelling = name.strip().lower().removeprefix("zoo:").replace("_", "-")
    if spelling not in zoo():
        hint = f"{suggestion(spelling, zoo())} `olive-verified zoo` lists them all."
        raise InputError("zoo", f"there is no model called {short_repr(name)}", hint)
    return zoo()[spelling]


def from_zoo(
    name: str,
    arguments: Mapping[str, object] | None = None,
    *,
    horizon: NumberLike | None = None,
    functions: NumberLike | None = None,
    seed: int = 0,
    exact: bool = False,
) -> Problem:
    """The problem of `zoo:NAME`. `arguments` set its sizes; whatever is left out has a default."""
    chosen = entry(name)
    if not chosen.finite:
        raise InputError(
            f"zoo:{chosen.name}",
            "the model is continuous, so it has no finite problem",
            f"Use olive_verified.models.{chosen.constructor.__name__} from Python.",
        )
    keywords = _known(chosen, arguments or {})
    options = {"horizon": horizon, "functions": functions, "seed": seed, "exact": exact}
    for option, value in options.items():
        if value is not None and option in chosen.defaults:
            keywords[option] = value
    model: Model = chosen.constructor(**keywords)
    problem = model.problem
    for option, wanted, found in (
        ("horizon", horizon, problem.process.horizon),
        ("functions", functions, len(problem.table)),
    ):
        if wanted is not None and parse_integer(wanted, option) != found:
            raise InputError(option, f"this model fixes it at {found:,}", f"Leave out `{option}=`.")
    return problem


def _known(chosen: ZooEntry, arguments: Mapping[str, object]) -> dict[str, object]:
    for key in arguments:
        if key in _OPTIONS:
            raise InputError(key, "it is an option, not an argument of the model", f"Use `{key}=`.")
        if key not in chosen.arguments:
            hint = suggestion(str(key), chosen.arguments)
            raise InputError(
                "`env_args=`", f"{chosen.name} has no argument {short_repr(key)}", hint
            )
    return dict(arguments)
