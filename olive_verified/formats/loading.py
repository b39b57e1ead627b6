"""`load`: a problem from any source that the command line accepts."""

import os
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from olive_verified.errors import InputError
from olive_verified.files import read_text
from olive_verified.formats import document, gym
from olive_verified.formats.cassandra.contexts import problem_of
from olive_verified.formats.cassandra.model import read_model
from olive_verified.formats.horizon import needed_horizon
from olive_verified.formats.npz import read_npz
from olive_verified.formats.problem_file import read_problem
from olive_verified.numbers import NumberLike, parse_integer
from olive_verified.problem import Problem
from olive_verified.processes.process import MAX_HORIZON

_SUFFIXES = {".pomdp": "cassandra", ".mdp": "cassandra", ".npz": "npz"}


def load(
    source: str | os.PathLike[str] | Mapping[str, object] | Any,
    *,
    horizon: NumberLike | None = None,
    functions: NumberLike | None = None,
    seed: int = 0,
    exact: bool = False,
    env_args: Mapping[str, object] | None = None,
    context: str | None = None,
    discount: NumberLike | None = None,
) -> Problem:
    """A problem from a path, a problem file's dict, `"gym:ID"`, `"zoo:NAME"` or an environment.

    `horizon` is needed where the source has none. Where it has no functions, `functions` and
    `seed` generate a class. With `exact`, all numbers are rationals. `context` ("history",
    "window:W" or "state") and `discount` are for Cassandra's files.
    """
    levels = None if horizon is None else parse_integer(horizon, "horizon", most=MAX_HORIZON)
    count = None if functions is None else parse_integer(functions, "functions")
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    if name is None:
        kind = "dict" if isinstance(source, Mapping) else "environment"
    else:
        kind = kind_of(name)
    try:
        _refuse_unused(kind, env_args, context, discount)
        if name is None:
            problem = _from_object(source, levels, exact)
        elif kind == "zoo":
            from olive_verified.models.registry import from_zoo

            return from_zoo(
                name.removeprefix("zoo:"),
                env_args or {},
                horizon=levels,
                functions=count,
                seed=seed,
                exact=exact,
            )
        elif kind == "gym":
            with gym.make(name.removeprefix("gym:"), env_args or {}) as environment:
                problem = _from_object(environment, levels, exact)
        elif kind == "cassandra":
            model = read_model(read_text(name), exact=exact)
            problem = problem_of(
                model, horizon=needed_horizon(levels), context=context, discount=discount
            )
        elif kind == "npz":
            problem = read_npz(name, horizon=levels, exact=exact)
        else:
            problem = read_problem(_json_in(name), exact=exact)
        _refuse_conflicts(problem, levels, count)
    except InputError as error:
        named = name is None or error.place == name or error.place.startswith(f"{name}: ")
        raise (error if named else error.within(str(name))) from None
    return problem if count is None else problem.with_functions(count, seed=seed)


def kind_of(name: str) -> str:
    """How a source is read: "gym", "zoo", "cassandra", "npz" or "json"."""
    if name.startswith(("gym:", "zoo:")):
        return name[:3]
    return _SUFFIXES.get(PurePath(name).suffix.lower(), "json")


def _json_in(name: str) -> object:
    text = read_text(name)
    if PurePath(name).suffix.lower() != ".json" and not text.lstrip().startswith("{"):
        raise InputError(
            name,
            "it is no problem file, and its name gives no other format",
            "End the name in .pomdp, .mdp or .npz if it is one of those.",
        )
    return document.parse(text)


def _from_object(source: Any, horizon: int | None, exact: bool) -> Problem:
    if isinstance(source, Mapping):
        return read_problem(source, exact=exact)
    if not hasattr(source, "step") and not hasattr(source, "P"):
        raise InputError(
            "source",
            f"it is of type {type(source).__name__}, not a path, a name, a dict or an environment",
            "For arrays, use `mdp`, `pomdp` or `from_mdptoolbox`.",
        )
    return Problem.rescaled(gym.gym_process(source, horizon=needed_horizon(horizon), exact=exact))


def _refuse_unused(
    kind: str, env_args: Mapping[str, object] | None, context: object, discount: object
) -> None:
    if env_args and kind not in ("gym", "zoo"):
        raise InputError("env_args", "this source takes none", "Leave out --env-arg.")
    for option, value in (("context", context), ("discount", discount)):
        if value is not None and kind != "cassandra":
            raise InputError(option, "only .pomdp and .mdp files take it", f"Leave out --{option}.")


def _refuse_conflicts(problem: Problem, horizon: int | None, functions: int | None) -> None:
    if horizon not in (None, problem.process.horizon):
        raise InputError(
            "horizon", f"the source has {problem.process.horizon} levels", "Leave it out."
        )
    if functions is not None and problem.functions is not None:
        raise InputError("functions", "the source has its own", "Leave out --functions.")
