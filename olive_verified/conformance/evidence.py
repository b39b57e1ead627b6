"""The referee's own arithmetic: what a batch says of a class. None of it is the reference's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from olive_verified.conformance.messages import Collect, finite, integer
from olive_verified.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def is_short(numbers: Any) -> bool:
    """Whether all are short binary fractions, whose sums even single precision gets exactly."""
    return bool(np.all(np.asarray(numbers) * 2.0**16 % 1 == 0))


def is_power_of_two(count: int) -> bool:
    """Whether dividing by `count` is exact."""
    return count.bit_count() == 1


@dataclass(frozen=True, eq=False)
class CountedEpisodes:
    """A batch: each entry's share of it, and arrays indexed [entry, level]."""

    size: int
    share: Floats
    x: Integers
    a: Integers
    r: Floats

    @classmethod
    def joined(cls, pieces: Sequence["CountedEpisodes"]) -> "CountedEpisodes":
        """One batch from those that it was collected in."""
        size = sum(piece.size for piece in pieces)
        share = np.concatenate([piece.share * (piece.size / size) for piece in pieces])
        x, a, r = (np.concatenate([getattr(piece, key) for piece in pieces]) for key in "xar")
        return cls(size, share, x, a, r)

    @property
    def rounds_nothing(self) -> bool:
        """Whether it is one episode of short rewards, repeated a power of two times."""
        identical = all((column == column[0]).all() for column in (self.x, self.a, self.r))
        return identical and is_power_of_two(self.size) and is_short(self.r)


class Functions:
    """The class of an opening message: `policy[h][f, x]` and `value[h][f, x]`."""

    def __init__(self, q: Any) -> None:
        try:
            levels = [np.array(level, dtype=float) for level in zip(*q, strict=True)]
        except (TypeError, ValueError, OverflowError):
            levels = []
        shaped = all(level.ndim == 3 and level.size for level in levels)
        if not levels or not shaped or len({level.shape[2] for level in levels}) != 1:
            raise InputError(
                "q", "it is not numbers indexed [function][level][context][action]", "Reshape it."
            )
        if not all(np.isfinite(level).all() for level in levels):
            raise InputError("q", "it holds a value that is not a finite number", "Correct it.")
        self.count: int = levels[0].shape[0]
        self.horizon: int = len(levels)
        self.contexts: int = max(level.shape[1] for level in levels)
        self.actions: int = levels[0].shape[2]
        self.policy: list[Integers] = [level.argmax(axis=2) for level in levels]
        self.value: list[Floats] = [level.max(axis=2) for level in levels]

    def read(self, reply: object, request: Collect) -> CountedEpisodes:
        """The batch in an `episodes` message, which must be of the size that `request` names."""
        entries = reply.get("episodes") if isinstance(reply, Mapping) else None
        if not isinstance(entries, Sequence) or not entries:
            raise InputError("episodes", "there are none", "Give a list of episodes.")
        counts = [self._count(entry, f"episodes[{i}]") for i, entry in enumerate(entries)]
        if sum(counts) != request.episodes:
            raise InputError(
                "episodes",
                f"their counts sum to {sum(counts)}, but {request.episodes} were asked for",
                "Record each batch whole.",
            )
        x, a, r = (_column(entries, key) for key in "xar")
        for h in range(self.horizon):
            _require(_is_index(x[:, h], self.value[h].shape[1]), f"x[{h}]", "is not a context")
            _require(_is_index(a[:, h], self.actions), f"a[{h}]", "is not an action")
        share = np.array([count / request.episodes for count in counts])
        return CountedEpisodes(request.episodes, share, x.astype(np.int64), a.astype(np.int64), r)

    def _count(self, entry: object, place: str) -> int:
        if not isinstance(entry, (dict, Mapping)):  # A concrete type is far quicker to test.
            raise InputError(place, "it is not an object", "Give count, x, a and r.")
        for key in "xar":
            if not isinstance(entry.get(key), (list, Sequence)) or len(entry[key]) != self.horizon:
                raise InputError(
                    f"{place}.{key}", f"it is not a list of {self.horizon}", "Give one a level."
                )
        count = integer(entry.get("count"))
        if count is None or count < 0:
            raise InputError(f"{place}.count", "it is not a count", "Give a whole number.")
        return count

    def greedy(self, f: int, batch: CountedEpisodes) -> Integers:
        """The action of f in each context of `batch`, indexed [entry, level]."""
        return np.stack([self.policy[h][f, x] for h, x in enumerate(batch.x.T)], axis=1)

    def predictions(self, batch: CountedEpisodes) -> Floats:
        """Line 2: V̂_f for every f."""
        return self.value[0][:, batch.x[:, 0]] @ batch.share

    def self_errors(self, f: int, batch: CountedEpisodes) -> list[float]:
        """Equation 5: Ẽ(f, π_f, h) for every h, as differences of means."""
        means = [float(self.value[h][f, batch.x[:, h]] @ batch.share) for h in range(self.horizon)]
        rewards = (batch.share @ batch.r).tolist()
        return [
            math.fsum((mean, -reward, -following))
            for mean, reward, following in zip(means, rewards, [*means[1:], 0.0], strict=True)
        ]

    def estimates(self, level: int, batch: CountedEpisodes) -> Floats:
        """Equation 6: Ê(f, π_t, level) for every f."""
        gaps = self.value[level][:, batch.x[:, level]] - batch.r[:, level]
        if level + 1 < self.horizon:
            gaps -= self.value[level + 1][:, batch.x[:, level + 1]]
        agrees = self.policy[level][:, batch.x[:, level]] == batch.a[:, level]
        return self.actions * (np.where(agrees, gaps, 0.0) @ batch.share)

    def rounds_nothing(self, f: int, batch: CountedEpisodes) -> bool:
        """Whether every order of evaluating f's estimates on `batch` gives the same bits."""
        return batch.rounds_nothing and is_short(
            [self.value[h][f, x] for h, x in enumerate(batch.x[0])]
        )


def _column(entries: Sequence[Any], key: str) -> Floats:
    rows = [
        [value if type(value) in (int, float) else finite(value) for value in entry[key]]
        for entry in entries
    ]
    try:
        column = np.array(rows, dtype=float)  # None becomes NaN.
    except OverflowError:
        raise InputError("episodes", f"{key} holds a huge number", "Correct it.") from None
    _require(np.isfinite(column).all(axis=1), key, "holds something that is not a finite number")
    return column


def _is_index(values: Floats, size: int) -> NDArray[np.bool_]:
    fits: NDArray[np.bool_] = (values >= 0) & (values < size) & (values % 1 == 0)
    return fits


def _require(holds: Any, key: str, cause: str) -> None:
    if not holds.all():
        place = f"episodes[{int(np.argmin(holds))}].{key}"
        raise InputError(place, f"it {cause}", "Record what happened, numbering from 0.")
