"""`load`: a problem from any source that the command line accepts."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from olive_verified.errors import InputError
from olive_verified.files import read_text
from olive_verified.formats import document, gym
from olive_verified.formats.cassandra.contexts import problem_of
from olive_verified.formats.npz import read_npz
from olive_verified.formats.problem_file import read_problem
from olive_verified.formats.request import Request
from olive_verified.numbers import NumberLike
from olive_verified.problem import Problem

_UNREAD = {
    "JANI": (".jani", r'"(jani-version|automata)"\s*:'),
    "POMDPX": (".pomdpx", r"<pomdpx\b"),
    "ProbModelXML": (".pgmx", r"<ProbModelXML\b"),
    "PRISM": (".prism .nm .pm .tra", r"^[ \t]*(endmodule\b|module \w+[ \t]*(//|$))"),
    "Storm's DRN": (".drn", r"^@type:"),
    "RDDL": (".rddl", r"^[ \t]*(domain|non-fluents|instance) \w+\s*\{"),
    "PPDDL": (".pddl .ppddl", r"^\(define\s"),
    "SPUDD": (".spudd", r"^\(variables\s"),
    "Dec-POMDP": (".dpomdp", r"^agents\s*:"),
    "MATLAB": (".mat", r"\AMATLAB \d"),
    "NPY": (".npy", r"\A.NUMPY"),
    "gzip": (".gz", r"\A\x1f"),
}
"""Other tools' formats, which are refused by name: their suffixes, and what their text holds."""


@dataclass(frozen=True)
class Reader:
    """One kind of source."""

    read: Callable[[Any, Request], Problem]
    options: tuple[str, ...] = ()
    """Those of `load`'s options that only some sources take."""
    binary: bool = False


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
    request = Request.of(
        horizon,
        functions,
        seed=seed,
        exact=exact,
        env_args=env_args or None,
        context=context,
        discount=discount,
    )
    return load_requested(source, request)


def load_requested(source: Any, request: Request) -> Problem:
    """`load`, with its options gathered."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    try:
        reader = Reader(_from_object) if name is None else READERS[kind_of(name)]
        _refuse_unused(reader, request)
        problem = reader.read(source if name is None else name, request)
        generates = "functions" in reader.options
        has_class = problem.functions is not None and not generates
        request.check_fit(problem.process.horizon, has_class=has_class)
        if request.functions is None or generates:
            return problem
    except InputError as error:
        named = name is None or error.place == name or error.place.startswith(f"{name}: ")
        raise (error if named else error.within(str(name))) from None
    return problem.with_functions(request.functions, seed=request.seed)


def kind_of(name: str) -> str:
    """A source's key in `READERS`: its prefix, or its suffix. Any other file is a problem file."""
    keys = (name[:4] if name[3:4] == ":" else "", PurePath(name).suffix.lower())
    return next((key for key in keys if key in READERS), ".json")


def _refuse_unused(reader: Reader, request: Request) -> None:
    for option in ("env_args", "context", "discount"):
        if getattr(request, option) is not None and option not in reader.options:
            takers = " and ".join(key for key, one in READERS.items() if option in one.options)
            raise InputError(option, f"only {takers} sources take it", f"Leave out `{option}=`.")


def _from_text(read: Callable[[str, str, Request], Problem]) -> Callable[[str, Request], Problem]:
    """A reader of text files that names another tool's format, where that is why it fails."""

    def from_file(name: str, request: Request) -> Problem:
        text = ""
        try:
            return read(name, text := read_text(name), request)
        except InputError:
            suffix = PurePath(name).suffix.lower()
            for kind, (suffixes, mark) in _UNREAD.items():
                if suffix in suffixes.split() or re.search(mark, text[:100_000], re.MULTILINE):
                    export = "Export the model as .pomdp, .mdp or .npz."
                    hint = "Unpack it." if kind == "gzip" else export
                    raise InputError(name, f"the {kind} format is not supported", hint) from None
            raise

    return from_file


@_from_text
def _from_json(name: str, text: str, request: Request) -> Problem:
    if PurePath(name).suffix.lower() != ".json" and not text.lstrip().startswith("{"):
        raise InputError(
            name,
            "it is no problem file, and its name gives no other format",
            "End the name in .pomdp, .mdp or .npz if it is one of those.",
        )
    return read_problem(document.parse(text), exact=request.exact)


@_from_text
def _from_cassandra(_name: str, text: str, request: Request) -> Problem:
    return problem_of(text, request)


def _from_zoo(name: str, request: Request) -> Problem:
    from olive_verified.models.registry import from_zoo

    return from_zoo(
        name.removeprefix("zoo:"),
        request.env_args,
        horizon=request.horizon,
        functions=request.functions,
        seed=request.seed,
        exact=request.exact,
    )


def _from_gym(name: str, request: Request) -> Problem:
    with gym.make(name.removeprefix("gym:"), request.env_args or {}) as environment:
        return _from_object(environment, request)


def _from_object(source: Any, request: Request) -> Problem:
    if isinstance(source, Mapping):
        return read_problem(source, exact=request.exact)
    if not hasattr(source, "step") and not hasattr(source, "P"):
        raise InputError(
            "source",
            f"it is of type {type(source).__name__}, not a path, a name, a dict or an environment",
            "For arrays, use `mdp`, `pomdp` or `from_mdptoolbox`.",
        )
    return Problem.rescaled(gym.gym_process(source, request))


READERS = {
    ".json": Reader(_from_json),
    ".pomdp": Reader(_from_cassandra, ("context", "discount")),
    ".mdp": Reader(_from_cassandra, ("context", "discount")),
    ".npz": Reader(read_npz, binary=True),
    "gym:": Reader(_from_gym, ("env_args",)),
    "zoo:": Reader(_from_zoo, ("env_args", "functions")),
}
