"""A grid: blocks of alternatives, multiplied out into cells that each have their seeds."""

import hashlib
import itertools
import json
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from olive_verified.errors import InputError, short_repr
from olive_verified.files import read_text
from olive_verified.formats.document import Node, parse
from olive_verified.numbers import approximately, parse_integer
from olive_verified.sweeps import options
from olive_verified.sweeps.options import DEFAULTS, OPTIONS, PROBLEM_OPTIONS, USERS, Reader
from olive_verified.sweeps.sources import Origin, Variant

FORMAT = "olive.grid/1"
MAX_CELLS = 100_000
MAX_RUNS = 1_000_000

GridLike = str | os.PathLike[str] | Mapping[str, object] | Sequence[Mapping[str, object]]


@dataclass(frozen=True)
class Cell:
    """Everything about a run but its seed."""

    variant: Variant
    options: tuple[tuple[str, Any], ...]

    @property
    def settings(self) -> dict[str, Any]:
        """The problem's options and the run's."""
        return dict(self.variant.options + self.options)

    @cached_property
    def key(self) -> str:
        """The same for the same work, however the grid spelt or ordered it."""
        settings = {k: str(v) for k, v in self.settings.items() if v != DEFAULTS.get(k)}
        identity = [self.variant.origin.identity, self.variant.env_args, settings]
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]

    def __str__(self) -> str:
        changed = {k: v for k, v in self.settings.items() if v != DEFAULTS.get(k)}
        settings = json.loads(self.variant.env_args) | changed
        return " ".join(
            [self.variant.origin.name, *(f"{k}={short_repr(v)}" for k, v in settings.items())]
        )


def cells_of(grid: GridLike) -> dict[Cell, list[int]]:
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


def _expanded(nodes: list[Node], folder: Path) -> dict[Cell, list[int]]:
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
    origin = cache(partial(Origin.named, folder=folder))
    cells: dict[str, Cell] = {}
    seeds: dict[str, set[int]] = {}
    for block in blocks:
        for cell in block.cells(origin):
            cells.setdefault(cell.key, cell)
            seeds.setdefault(cell.key, set()).update(range(block.seed, block.seed + block.runs))
    return {cell: sorted(seeds[key]) for key, cell in cells.items()}


class _Block:
    """Every combination of some alternatives."""

    def __init__(self, node: Node) -> None:
        self.given = node.keyed("key", ["problem"], [*OPTIONS, "env_args", "seed", "runs"])
        self.seed: int = self._single("seed", options.seed_of, 0)
        self.runs: int = self._single("runs", parse_integer, 1)
        arguments = self.given["env_args"].members() if "env_args" in self.given else {}
        self.arguments = {name: _alternatives(arguments[name]) for name in sorted(arguments)}
        self.axes = {
            name: _alternatives(self.given[name])
            for name in ("problem", *OPTIONS)
            if name in self.given
        }
        self.size = math.prod(map(len, [*self.axes.values(), *self.arguments.values()]))

    def _single(self, name: str, read: Reader, default: int) -> Any:
        return (
            read(self.given[name].value, self.given[name].place) if name in self.given else default
        )

    def _values(self, name: str) -> list[Any]:
        """Null leaves an option at its default."""
        if name not in self.axes:
            return [DEFAULTS.get(name)]
        return [
            DEFAULTS.get(name) if node.value is None else OPTIONS[name](node.value, node.place)
            for node in self.axes[name]
        ]

    def cells(self, origin: Callable[[str], Origin]) -> Iterator[Cell]:
        """Those of one problem come together, so that a worker loads it once."""
        choices = {name: self._values(name) for name in options.RUN_OPTIONS}
        for name, users in USERS.items():
            if any(value is not None for value in choices[name]) and users.isdisjoint(
                choices["algorithm"]
            ):
                hint = f"It is for {', '.join(sorted(users))}."
                raise self.given[name].error("no algorithm of the grid takes it", hint)
        runs = [_used(chosen) for chosen in _combinations(choices)]
        for variant in self._variants(origin):
            yield from (Cell(variant, chosen) for chosen in runs)

    def _variants(self, origin: Callable[[str], Origin]) -> Iterator[Variant]:
        names = [options.text_of(_path(node.value), node.place) for node in self.axes["problem"]]
        arguments = {name: list(map(_argument, nodes)) for name, nodes in self.arguments.items()}
        choices = {name: self._values(name) for name in PROBLEM_OPTIONS}
        for name, env_args, chosen in itertools.product(
            names, _combinations(arguments), _combinations(choices)
        ):
            if env_args.get("map_name", "") is None and env_args.get("desc") is None:
                raise self.given["env_args"].error(
                    "without a map, each worker would draw another", "Give one as desc."
                )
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
    """Without what is unset, or belongs to another algorithm of the grid."""
    return tuple(
        (name, value)
        for name, value in chosen.items()
        if value is not None and (name not in USERS or chosen["algorithm"] in USERS[name])
    )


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
