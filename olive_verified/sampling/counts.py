"""Two sources that push a whole batch through a finite process at once, level by level.

`Expectations` splits probability mass by multiplying, and `Counts` splits episodes by multinomial
draws. Episodes in one view are exchangeable, so the counts of all levels have the same joint law
as those of separate episodes, at a cost that does not depend on their number.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from olive_verified.arrays import Array, Indices, zeros
from olive_verified.errors import InputError
from olive_verified.numbers import approximately
from olive_verified.processes.laws import Laws
from olive_verified.processes.process import Process
from olive_verified.sampling.batch import Actor, Batch, Steps
from olive_verified.sampling.multinomial import counts_of, multinomial

MAX_EPISODES = 10**24
"""The largest batch of counts. Beyond it, a double's rounding would show beside the noise."""


class _Flow(ABC):
    def __init__(self, process: Process) -> None:
        self.process = process
        self.episodes = 0

    @abstractmethod
    def _whole(self, episodes: int) -> tuple[Array, int]:
        """What enters the process, as an array of one amount and as a number."""

    @abstractmethod
    def _split(self, amounts: Array, owner: Indices, probability: Array) -> Array:
        """Divide each amount among the entries that it owns."""

    def collect(
        self,
        episodes: int,
        policy: Actor | None,
        *,
        uniform_level: int | None = None,
        last_level: int | None = None,
    ) -> Batch:
        """See `Source.collect`."""
        levels = self.process.horizon if last_level is None else last_level + 1
        return self._push(*self._whole(episodes), policy, uniform_level, levels)

    def _branch(
        self, amounts: Array, laws: Laws, chosen: Indices
    ) -> tuple[Indices, Indices, Array]:
        """Split `amounts[i]` by the law `chosen[i]`: each part's i, entry and amount."""
        parent, entry = laws.entries(chosen)
        parts = self._split(amounts, parent, laws.probability[entry])
        taken = np.flatnonzero(parts)
        return parent[taken], entry[taken], parts[taken]

    def _push(
        self, amount: Array, total: int, policy: Actor | None, uniform_level: int | None, end: int
    ) -> Iterator[Steps]:
        process, actions = self.process, len(self.process.actions)
        starts = np.flatnonzero(process.start)
        start = Laws(np.array([0, len(starts)]), process.start[starts])
        uniform = Laws(np.array([0, actions]), (zeros(actions, exact=process.exact) + 1) / actions)

        _, entry, amount = self._branch(amount, start, np.zeros(1, int))
        _, view, amount = self._branch(amount, process.levels[0].emission, starts[entry])
        for h, level in enumerate(process.levels[:end]):
            if h == uniform_level:
                parent, action, amount = self._branch(amount, uniform, np.zeros_like(view))
                view = view[parent]
            elif policy is None:
                action = np.zeros_like(view)
            else:
                action = policy.act(h, level.context[view])
            parent, outcome, amount = self._branch(amount, level.outcomes, level.law[view, action])
            context, action = level.context[view[parent]], action[parent]
            if h + 1 == process.horizon:
                yield Steps(h, context, action, level.reward[outcome], None, amount, total)
                return

            following = process.levels[h + 1]
            parent, view, amount = self._branch(
                amount, following.emission, level.next_state[outcome]
            )
            reward, next_context = level.reward[outcome[parent]], following.context[view]
            yield Steps(h, context[parent], action[parent], reward, next_context, amount, total)

            arrived = np.zeros(len(following.context), dtype=amount.dtype)
            np.add.at(arrived, view, amount)
            view = np.flatnonzero(arrived)
            amount = arrived[view]


class Expectations(_Flow):
    """Population values in place of estimates. It uses no episodes."""

    def _whole(self, episodes: int) -> tuple[Array, int]:
        return zeros(1, exact=self.process.exact) + 1, 1

    def _split(self, amounts: Array, owner: Indices, probability: Array) -> Array:
        parts: Array = amounts[owner] * probability
        return parts


class Counts(_Flow):
    """The counts of n episodes, drawn without the episodes."""

    def __init__(self, process: Process, rng: np.random.Generator) -> None:
        super().__init__(process)
        self._rng = rng

    @staticmethod
    def check(episodes: int) -> None:
        """Refuse a batch beyond the limit."""
        if episodes > MAX_EPISODES:
            raise InputError(
                "the counts sampler",
                f"a batch of {approximately(episodes)} episodes is beyond its limit of 1e24",
                "Raise epsilon, give smaller sample sizes, or use exact expectations.",
            )

    def _whole(self, episodes: int) -> tuple[Array, int]:
        self.check(episodes)
        self.episodes += episodes
        return counts_of(episodes), episodes

    def _split(self, amounts: Array, owner: Indices, probability: Array) -> Array:
        # A rational probability may underflow; the floor keeps 0/0 out of the splits.
        mass = np.maximum(probability.astype(float, copy=False), np.finfo(float).tiny)
        return multinomial(self._rng, amounts, owner, mass)
