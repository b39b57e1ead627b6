"""A grid: blocks of alternatives, multiplied out into cells that each have their seeds."""

import hashlib
import itertools
import json
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from olive_verified.algorithms.interface import (
    Algorithm,
    options_of,
    resolve_algorithm,
    with_options,
)
from olive_verified.errors import InputError, short_repr
from olive_verified.files import read_text
from olive_verified.formats.document import Node, parse
from olive_verified.numbers import approximately, parse_integer
from olive_verified.options import (
    ALGORITHMS,
    DEFAULTS,
    Parser,
    RunOptions,
    declared,
    key_of,
    parse_name,
)
from olive_verified.sweeps.options import IMPLIED, OPTIONS, PROBLEM_OPTIONS, parse_seed
from olive_verified.sweeps.sources import Origin, Variant

FORMAT = "olive.grid/1"
MAX_CELLS = 100_000
MAX_RUNS = 1_000_000

_GENERAL = [key_of(name) for name in declared(RunOptions) if name != "algorithm"]

GridLike = str | os.PathLike[str] | Mapping[str, object] | Sequence[Mapping[str, object]]


@dataclass(frozen=True)
class GridCell:
    """Everything about a run but its seed."""

    variant: Variant
    options: tuple[tuple[str, Any], ...]
    algorithm: Algorithm = field(compare=False)
    """`options` has its name, and for a user's own algorithm its `algorithm_options`."""

    @property
    def settings(self) -> dict[str, Any]:
        """The problem's options and the run's."""
        return dict(self.variant.options + self.options)

    @cached_property
    def key(self) -> str:
        """The same for the same work, however the grid spelt or ordered it."""
        settings = {k: str(v) for k, v in self.settings.items() if v != IMPLIED.get(k)}
        identity = [self.variant.origin.identity, self.variant.env_args, settings]
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]

    def __str__(self) -> str:
        changed = {k: v for k, v in self.settings.items() if v != IMPLIED.get(k)}
        settings = json.loads(self.variant.env_args) | changed
        return " ".join(
            [self.variant.origin.name, *(f"{k}={short_repr(v)}" for k, v in settings.items())]
        )


def cells_of(grid: GridLike) -> dict[GridCell, list[int]]:
    """The cells of a grid file, a block or a list of blocks, each with its seeds."""
    if not isinstance(grid, str | os.PathLike):
        if isinstance(grid, Mapping) and "blocks" in grid:
            return _expanded(_blocks_in(Node(grid)), Path())
        return _expanded([Node(grid)] if isinstance(grid, Mapping) else Node(grid).items(), Path())
    text = read_text(grid)
    try:
        return _expanded(_blocks_in(Node(parse(text))), Path(grid).parent)
    except InputError as error:
        raise error.within(os.fspath(grid)) from None


def _blocks_in(document: Node) -> list[Node]:
    version = document.members().get("format")
    if version is not None and version.value != FORMAT:
        raise version.error(f"it is {short_repr(version.value)}", f"This release reads {FORMAT!r}.")
    return document.keyed("key", ["format", "blocks"])["blocks"].items()


def _expanded(nodes: list[Node], folder: Path) -> dict[GridCell, list[int]]:
    if not nodes:
        raise InputError("blocks", "there are none", "Add one that names a problem.")
    blocks = [_Block(node) for node in nodes]
    for what, count, limit in (
        ("cells", sum(block.size for block in blocks), MAX_CELLS),
        ("runs", sum(block.size * block.runs for block in blocks), MAX_RUNS),
    ):
        if count > limit:
            raise InputError(
                "the grid",
                f"its {approximately(count)} {what} are beyond the limit of {limit:,}",
                "Give fewer values, or split it into several sweeps.",
            )
    kinds: dict[str, type] = {}
    for algorithm in (one for block in blocks for one in block.algorithms):
        name = algorithm.name
        first = type(resolve_algorithm(name) if name in ALGORITHMS else algorithm)
        if kinds.setdefault(name, first) is not type(algorithm):  # They would share run ids.
            cause = f"two algorithms have the name {short_repr(name)}"
            raise InputError("algorithm", cause, "Give each its own.")
    origin = cache(partial(Origin.named, folder=folder))
    cells: dict[str, GridCell] = {}
    seeds: dict[str, set[int]] = {}
    for block in blocks:
        for cell in block.cells(origin):
            cells.setdefault(cell.key, cell)
            seeds.setdefault(cell.key, set()).update(range(block.seed, block.seed + block.runs))
    return {cell: sorted(seeds[key]) for key, cell in cells.items()}


class _Block:
    """Every combination of some alternatives."""

    def __init__(self, node: Node) -> None:
        named = node.members().get("algorithm")
        self.algorithms = [_algorithm(one) for one in _alternatives(named or Node(None))]
        keys = dict.fromkeys([*OPTIONS, *(key for one in self.algorithms for key in _keys(one))])
        self.given = node.keyed("key", ["problem"], [*keys, "env_args", "seed", "runs"])
        self.seed: int = self._single("seed", parse_seed, 0)
        self.runs: int = self._single("runs", parse_integer, 1)
        arguments = self.given["env_args"].members() if "env_args" in self.given else {}
        self.arguments = {name: _alternatives(arguments[name]) for name in sorted(arguments)}
        self.axes = {
            name: _alternatives(self.given[name])
            for name in ("problem", *keys)
            if name in self.given
        }
        self.size = math.prod(map(len, [*self.axes.values(), *self.arguments.values()]))

    def _single(self, name: str, read: Parser, default: int) -> Any:
        return (
            read(self.given[name].value, self.given[name].place) if name in self.given else default
        )

    def _values(self, name: str, preset: Mapping[str, Any] | None = None) -> list[Any]:
        """Null leaves an option at its default."""
        default = (preset or {}).get(name, IMPLIED.get(name))
        if name not in self.axes:
            return [default]
        parse = OPTIONS[name].parse
        return [default if n.value is None else parse(n.value, n.place) for n in self.axes[name]]

    def cells(self, origin: Callable[[str], Origin]) -> Iterator[GridCell]:
        """Those of one problem come together, so that a worker loads it once."""
        taken = {"problem", "algorithm", *PROBLEM_OPTIONS}.union(*map(_keys, self.algorithms))
        for name, nodes in self.axes.items():
            if name not in taken and any(node.value is not None for node in nodes):
                users = [key for key in ALGORITHMS if name in _keys(resolve_algorithm(key))]
                hint = f"It is for {', '.join(sorted(users))}."
                raise self.given[name].error("no algorithm of the grid takes it", hint)
        runs = [run for algorithm in self.algorithms for run in self._runs(algorithm)]
        for variant in self._variants(origin):
            yield from (GridCell(variant, _used(chosen), algorithm) for chosen, algorithm in runs)

    def _runs(self, algorithm: Algorithm) -> Iterator[tuple[dict[str, Any], Algorithm]]:
        """Every combination of the options that `algorithm` takes."""
        keys, own = _keys(algorithm), options_of(algorithm)
        if algorithm.name in ALGORITHMS:  # Its options have columns, wherever they were given.
            preset = {
                k: OPTIONS[k].parse(v, k) for k, v in own.items() if v not in (None, DEFAULTS[k])
            }
            choices = {key: self._values(key, preset) for key in OPTIONS if key in keys}
            for chosen in _combinations(choices):
                yield {"algorithm": algorithm.name, **chosen}, algorithm
            return
        general = {key: self._values(key) for key in keys if key in _GENERAL}
        varied = {
            key: [own[key] if node.value is None else node.value for node in self.axes[key]]
            for key in keys
            if key in self.axes and key not in general
        }
        for chosen, changes in itertools.product(_combinations(general), _combinations(varied)):
            values = {
                k: _argument(Node(v, Node(None), k)) for k, v in sorted((own | changes).items())
            }
            described = {"algorithm_options": json.dumps(values, ensure_ascii=False)} if own else {}
            yield (
                {"algorithm": algorithm.name, **chosen, **described},
                with_options(algorithm, changes),
            )

    def _variants(self, origin: Callable[[str], Origin]) -> Iterator[Variant]:
        names = [parse_name(_path(node.value), node.place) for node in self.axes["problem"]]
        arguments = {name: list(map(_argument, nodes)) for name, nodes in self.arguments.items()}
        choices = {name: self._values(name) for name in PROBLEM_OPTIONS}
        for name, env_args, chosen in itertools.product(
            names, _combinations(arguments), _combinations(choices)
        ):
            yield Variant(origin(name), json.dumps(env_args, ensure_ascii=False), _used(chosen))


def _alternatives(node: Node) -> list[Node]:
    if isinstance(node.value, range):
        if node.value[MAX_CELLS:]:
            raise node.error(f"it is beyond the limit of {MAX_CELLS:,} cells", "Give fewer values.")
        node.value = list(node.value)
    values = node.items() if type(node.value) in (list, tuple, np.ndarray) else [node]
    if not values:
        raise node.error("the list is empty", "Give a value, or leave it out.")
    return values


def _combinations(choices: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    for values in itertools.product(*choices.values()):
        yield dict(zip(choices, values, strict=True))


def _used(chosen: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    return tuple((name, value) for name, value in chosen.items() if value is not None)


def _algorithm(node: Node) -> Algorithm:
    try:
        algorithm = resolve_algorithm(IMPLIED["algorithm"] if node.value is None else node.value)
    except InputError as error:
        raise node.error(error.cause, error.hint) from None
    parse_name(algorithm.name, node.place)
    return algorithm


def _keys(algorithm: Algorithm) -> list[str]:
    """The keys of a grid that apply to it."""
    general = [key for key in _GENERAL if key != "class" or algorithm.error_type is not None]
    return [*general, *options_of(algorithm)]


def _path(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _argument(node: Node) -> object:
    """As JSON data. A fraction becomes text, which the zoo reads exactly."""
    try:
        text = json.dumps(node.plain(), allow_nan=False, default=_json_form)
    except (TypeError, ValueError, RecursionError):
        raise node.error("it has no JSON form", "Give a finite number, text or a list.") from None
    return json.loads(text)


def _json_form(value: Any) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "denominator"):
        return str(value)
    raise TypeError
