"""Features φ(x, a), as users give them."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from olive_verified.arrays import NEGLIGIBLE, Array, numeric
from olive_verified.errors import InputError

Features = tuple[Array, ...]
"""Indexed [level][context, action, feature]. Levels that share theirs hold one array."""

_LAYOUT = "Give one array [context, action, feature], or a list with one for each level."


def checked_features(given: Any, contexts: Sequence[int], actions: int, *, exact: bool) -> Features:
    """One array for all levels, or one for each, where level h has `contexts[h]` contexts."""
    if not _is_by_level(given):
        levels = [numeric(given, "features", exact=exact)] * len(contexts)
    elif len(given) == len(contexts):
        given = list(given)
        first = {id(level): h for h, level in reversed(list(enumerate(given)))}
        read = {h: numeric(given[h], f"features[{h}]", exact=exact) for h in first.values()}
        levels = [read[first[id(level)]] for level in given]
    else:
        cause = f"they have {len(given):,} levels, and the horizon is {len(contexts):,}"
        raise InputError("features", cause, _LAYOUT)
    for h, (level, count) in enumerate(zip(levels, contexts, strict=True)):
        if level.shape != (count, actions, *levels[0].shape[2:3]) or not level.shape[2:] >= (1,):
            raise InputError(
                "features",
                f"their shape at level {h} is {level.shape}",
                f"It needs ({count}, {actions}, d), with one d ≥ 1 for all levels. {_LAYOUT}",
            )
    return tuple(levels)


def spans(features: Features, q: Sequence[Array], sparsity: int | None = None) -> bool:
    """Whether `q[level][context, action]` is linear in the features, or in `sparsity` of them."""

    def fits(level: Array, values: Array) -> bool:
        rows, values = level.reshape(values.size, -1).astype(float), values.astype(float).ravel()
        rows /= np.abs(rows).max(axis=0).clip(np.finfo(float).tiny)
        return bool(np.abs(rows @ np.linalg.lstsq(rows, values)[0] - values).max() <= NEGLIGIBLE)

    offered = features[0].shape[-1]
    return any(
        all(fits(level[..., support], values) for level, values in zip(features, q, strict=True))
        for support in combinations(range(offered), min(sparsity or offered, offered))
    )


def _is_by_level(given: Any) -> bool:
    axes = 0
    while isinstance(given, list | tuple) and given:
        given, axes = given[0], axes + 1
    return axes + np.ndim(given) == 4
