"""What the algorithm may know of the world: batches of episodes, and a source of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Protocol

import numpy as np

from olive_verified.arrays import Array, Indices, is_exact


@dataclass(frozen=True, eq=False)
class Steps:
    """Steps (x, a, r, x′) that a batch took at one level, each `count` times.

    Every estimator is a weighted sum over steps, so a level may arrive in several pieces.
    """

    level: int
    context: Array
    action: Indices
    reward: Array
    next_context: Array | None
    """None on the last level."""
    count: Array
    episodes: int
    """The size of the whole batch. For expectations it is 1, and counts are probabilities."""

    def piece(self, part: slice | Indices) -> "Steps":
        """Some of the steps, with the weights that they had."""
        following = None if self.next_context is None else self.next_context[part]
        columns = self.context[part], self.action[part], self.reward[part]
        return Steps(self.level, *columns, following, self.count[part], self.episodes)

    def merged(self) -> "Steps":
        """With equal steps counted together, if contexts are integers. Estimates then cost less."""
        if self.context.ndim > 1 or self.context.dtype.kind not in "iu" or not len(self.count):
            return self
        following = [] if self.next_context is None else [self.next_context]
        keys = [self.context, self.action, self.reward, *following]
        order = np.lexsort(keys)
        differs = np.logical_or.reduce([np.diff(key[order]) != 0 for key in keys])
        firsts = np.flatnonzero(np.append(True, differs))
        return replace(self.piece(order[firsts]), count=np.add.reduceat(self.count[order], firsts))

    @cached_property
    def weight(self) -> Array:
        """Each step's share of the batch, in the arithmetic of the rewards."""
        if is_exact(self.reward):
            return np.asarray(self.count.astype(object) * Fraction(1, self.episodes))
        return np.asarray(self.count.astype(float) / float(self.episodes))


Batch = Iterable[Steps]
"""To be read once: a source may produce its pieces as they are asked for."""


class Actor(Protocol):
    """A deterministic policy."""

    def act(self, level: int, contexts: Array) -> Indices:
        """The action at each of `contexts`."""


class Source(Protocol):
    """Where data comes from."""

    @property
    def episodes(self) -> int:
        """How many episodes have been collected."""

    def collect(
        self,
        episodes: int,
        policy: Actor | None,
        *,
        uniform_level: int | None = None,
        last_level: int | None = None,
    ) -> Batch:
        """Fresh episodes that follow `policy`, but for a uniform action at `uniform_level`.

        With no policy, any actions do. Levels after `last_level` are not needed, and may be left
        out of the batch.
        """
