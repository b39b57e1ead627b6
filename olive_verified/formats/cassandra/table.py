"""A sparse table that is set by entries with wildcards, of which the later wins."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from olive_verified.arrays import Array, Indices
from olive_verified.errors import InputError
from olive_verified.numbers import Number

MAX_ENTRIES = 5_000_000
"""The most non-zero entries of a table, with its wildcards written out."""

Cell = tuple[int | None, ...]
"""An index for each axis. None is the wildcard."""


class WildcardTable:
    """Wildcards are never written out for a look-up: a dense R can have billions of cells."""

    def __init__(self, name: str, shape: tuple[int, ...], zero: Number) -> None:
        self.name = name
        self.shape = shape
        self._values = [zero]  # Entry 0 stands for all that is unset.
        self._lines = [0]
        self._latest: dict[tuple[bool, ...], dict[Cell, int]] = defaultdict(dict)
        """For each choice of wild axes, the last entry at each cell. Wild axes hold 0."""

    def set(self, cell: Cell, value: Number, line: int) -> None:
        """Overwrite all that `cell` matches."""
        wild = tuple(index is None for index in cell)
        self._latest[wild][tuple(index or 0 for index in cell)] = len(self._values)
        self._values.append(value)
        self._lines.append(line)
        self.check_size(len(self._values), line)

    def at(self, cells: Sequence[Indices]) -> Array:
        """The values at `cells`, which has an array of indices for each axis."""
        values: Array = np.array(self._values)[self._entries(cells)]
        return values

    def last_line(self, row: tuple[int, ...]) -> int:
        """The last line that set a cell of this row, or 0."""
        columns = np.arange(self.shape[-1])
        cells = [*(np.full_like(columns, index) for index in row), columns]
        return self._lines[int(self._entries(cells).max())]

    @cached_property
    def support(self) -> tuple[Indices, ...]:
        """The cells that are not 0, in order. Ask only when every entry is set."""
        nonzero = np.array(self._values, dtype=bool)
        found = [np.zeros(0, dtype=np.intp)]
        size = 0
        for wild, latest in self._latest.items():
            entries = {cell: entry for cell, entry in latest.items() if nonzero[entry]}
            if not entries:
                continue
            extent = [length if free else 1 for length, free in zip(self.shape, wild, strict=True)]
            size += len(entries) * math.prod(extent)
            self.check_size(size, self._lines[max(entries.values())])
            corners = self._flat(np.array(list(entries)).T)
            spread = self._flat(np.indices(extent).reshape(len(extent), -1))
            found.append(np.add.outer(corners, spread).reshape(-1))
        flat = np.sort(np.concatenate(found))  # `np.unique` hashes, which takes far longer.
        cells = np.unravel_index(flat[np.diff(flat, prepend=-1) > 0], self.shape)
        kept = nonzero[self._entries(cells)]
        return tuple(axis[kept] for axis in cells)

    def _flat(self, cells: Sequence[Indices] | Indices) -> Indices:
        return np.asarray(np.ravel_multi_index(tuple(cells), self.shape))

    def _entries(self, cells: Sequence[Indices]) -> Indices:
        winner = np.zeros(len(cells[0]), dtype=np.intp)
        for wild, latest in self._latest.items():
            keys = self._flat(np.array(list(latest)).T)
            order = np.argsort(keys)
            wanted = self._flat([axis * (not free) for axis, free in zip(cells, wild, strict=True)])
            nearest = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
            entry = np.array(list(latest.values()))[nearest]
            winner = np.maximum(winner, np.where(keys[nearest] == wanted, entry, 0))
        return winner

    def check_size(self, size: int, line: int) -> None:
        """Refuse so many entries."""
        if size > MAX_ENTRIES:
            raise InputError(
                f"line {line}",
                f"{self.name} has {size:,} entries by here, and the limit is {MAX_ENTRIES:,}",
                "Use a smaller or sparser model.",
            )
