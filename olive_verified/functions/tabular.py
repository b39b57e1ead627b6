"""Section 5.3's kind of class: all policies with all value functions in [0, 1].

It is infinite, so F_t is kept as one constraint for each learning round. A solver proposes the
optimistic pair, and Equations 6 and 7 then test it on the stored steps.
"""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from olive_verified.arrays import Array, is_exact, slack, zeros
from olive_verified.errors import InputError, UndecidedError
from olive_verified.functions.estimators import estimated_errors, first_context_shares, within
from olive_verified.functions.interface import Tabulated
from olive_verified.functions.optimism_milp import Constraint, optimistic_pair
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Batch, Steps
from olive_verified.schedules import Dimensions

MAX_CHOICES = 10_000
"""The most (level, context, action) triples."""


@dataclass(frozen=True, kw_only=True)
class Tabular:
    """The class in which level h has `contexts[h]` contexts."""

    name = "tabular"
    uses_context_indices = True
    has_q_values = False

    contexts: Sequence[int]
    actions: int
    exact: bool
    time_limit: float
    """Seconds that one version space may spend on its programs."""

    def __post_init__(self) -> None:
        choices = sum(self.contexts) * self.actions
        if choices > MAX_CHOICES:
            raise InputError(
                "the tabular class",
                f"{choices:,} (level, context, action) triples are beyond its limit of "
                f"{MAX_CHOICES:,}",
                "It is meant for small problems. Lower the horizon, or use a chain.",
            )

    @property
    def size(self) -> Dimensions:
        """Both sides shatter every context, but one action shatters nothing."""
        cells = sum(self.contexts)
        return Dimensions(natarajan=cells if self.actions > 1 else 0, pseudo_dimension=cells)

    def version_space(self, batch: Batch) -> "TabularSurvivors":
        """Lines 2-3. The share of each first context gives every prediction."""
        shares = first_context_shares(batch, self.contexts[0], exact=self.exact)
        return TabularSurvivors(self, shares)


class TabularSurvivors:
    """F_t for the tabular class."""

    size = None

    def __init__(self, tabular: Tabular, share: Array) -> None:
        self.tabular = tabular
        self.share = share
        self.constraints: list[Constraint] = []
        self._seconds_left = tabular.time_limit

    def most_optimistic(self) -> Tabulated | None:
        """Line 5. The solver decides among equal predictions."""
        tabular, started = self.tabular, time.monotonic()
        try:
            found = optimistic_pair(
                tabular.contexts, tabular.actions, self.share, self.constraints, self._seconds_left
            )
        except TimeoutError:
            raise UndecidedError(
                f"the tabular class's solver reached its time limit of {tabular.time_limit:g} s "
                f"after {len(self.constraints)} learning rounds. Raise `time_limit=`, or use a "
                "smaller problem or a chain."
            ) from None
        self._seconds_left -= time.monotonic() - started
        if found is None:
            return None
        policy, values = found
        levels = " | ".join(" ".join(map(str, actions)) for actions in policy)
        f = Tabulated(f"actions {levels}", policy, values)
        if not self.contains(f):
            raise UndecidedError("the solver's answer breaks a constraint of the tabular class")
        return f

    def eliminate(self, batch: Batch, level: int, threshold: Number) -> None:
        """Lines 13-14."""
        self.constraints.append(Constraint(level, _merged(batch, level), threshold))

    def contains(self, f: Tabulated) -> bool:
        """Whether `f` has survived: exactly, or in floating point to within 1e-9."""
        if not all(((values >= 0) & (values <= 1)).all() for values in f.values):
            return False
        for h, steps, threshold in self.constraints:
            error = zeros(1, exact=is_exact(self.share))
            for part in steps:
                following = None if part.next_context is None else f.value(h + 1, part.next_context)
                own = f.act(h, part.context), f.value(h, part.context)
                error += estimated_errors(part, *own, following, self.tabular.actions)
            if not within(error, threshold + Fraction(slack(error))).all():
                return False
        return True


def _merged(batch: Batch, level: int) -> list[Steps]:
    """One step for each (x, a, x′), with its mean reward. Equation 6 needs no more."""
    counts: Counter[tuple[int, int, int | None]] = Counter()
    rewards: Counter[tuple[int, int, int | None]] = Counter()
    episodes = 1
    for steps in batch:
        if steps.level == level:
            ends = steps.next_context is None
            following = (
                [None] * len(steps.count) if ends else np.asarray(steps.next_context).tolist()
            )
            keys = zip(steps.context.tolist(), steps.action.tolist(), following, strict=True)
            for key, count, r in zip(
                keys, steps.count.tolist(), steps.reward.tolist(), strict=True
            ):
                counts[key] += count
                rewards[key] += count * r
            episodes = steps.episodes
    merged = []
    for ends in (False, True):
        if chosen := [key for key in counts if (key[2] is None) == ends]:
            context, action, after = map(np.array, zip(*chosen, strict=True))
            reward = np.array([rewards[key] / counts[key] for key in chosen])
            total = np.array([counts[key] for key in chosen], dtype=object)
            merged.append(
                Steps(level, context, action, reward, None if ends else after, total, episodes)
            )
    return merged
