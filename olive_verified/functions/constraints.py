"""What a batch asks of an infinite class, whose survivors cannot be listed."""

from collections import Counter, defaultdict
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from olive_verified.arrays import Array, slack
from olive_verified.functions.estimators import estimated_errors, mean_residuals, within
from olive_verified.functions.interface import Tabulated
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Batch, Steps


class Constraint(NamedTuple):
    """The error that `steps` estimate at `level` must be within `threshold`."""

    level: int
    steps: list[Steps]
    threshold: Number
    q_type: bool = False
    """Whether it takes the actions as they come. Otherwise it is Equation 6."""

    def admits(self, f: Tabulated, q: Array) -> bool:
        """Whether `f`, with `q[context, action]` at the level, meets it: exactly, or to 1e-9."""
        h, errors = self.level, []
        for steps in self.steps:
            following = None if steps.next_context is None else f.value(h + 1, steps.next_context)
            if self.q_type:
                errors.append(mean_residuals(steps, q[steps.context, steps.action], following))
            else:
                own = f.act(h, steps.context), f.value(h, steps.context)
                errors.append(estimated_errors(steps, *own, following, q.shape[-1]))
        error = np.array([sum(errors)], dtype=q.dtype)
        return bool(within(error, self.threshold + Fraction(slack(error))).all())


def merged(batch: Batch) -> list[Steps]:
    """One step for each (level, x, a, x′), with its mean reward. No estimate needs more."""
    counts: defaultdict[tuple[int, bool], Counter[tuple[int, ...]]] = defaultdict(Counter)
    rewards: defaultdict[tuple[int, bool], Counter[tuple[int, ...]]] = defaultdict(Counter)
    episodes = 1
    for steps in batch:
        part, episodes = (steps.level, steps.next_context is None), steps.episodes
        columns = [steps.context, steps.action, steps.next_context]
        keys = zip(*(column.tolist() for column in columns if column is not None), strict=True)
        for key, count, r in zip(keys, steps.count.tolist(), steps.reward.tolist(), strict=True):
            counts[part][key] += count
            rewards[part][key] += count * r
    pieces = []
    for (level, ends), count in counts.items():
        context, action, *after = map(np.array, zip(*count, strict=True))
        reward = np.array([rewards[level, ends][key] / count[key] for key in count])
        total = np.array(list(count.values()), dtype=object)
        following = None if ends else after[0]
        pieces.append(Steps(level, context, action, reward, following, total, episodes))
    return pieces
