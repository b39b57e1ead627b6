"""Irregular batches on which the estimates come out just as prescribed.

Counts, contexts, actions, rewards and values are all drawn, and the values are then shifted until
each estimate is on its target. With targets just either side of a threshold, almost any change to
an estimator changes a decision, whether or not anyone has thought of that change.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from olive_verified.conformance.cases.case import Scenario
from olive_verified.conformance.cases.padding import PaddedRun
from olive_verified.conformance.cases.plan import MARGIN, RunPlan, Values
from olive_verified.conformance.cases.tables import EpisodeGroup, fitted, random_paths

FINE = 4e-9
"""A margin that is beyond the protocol's tolerance, but lost in single precision."""

_ATTEMPTS = 2000


@dataclass(kw_only=True, eq=False)
class FittedPlan(RunPlan):
    """A plan that can also fit its batches."""

    entries: int = 7
    """Groups of episodes in a batch."""
    contexts: int = 3
    """New contexts at each level of a batch."""
    margin: float = MARGIN

    def script_scenario(self, rng: random.Random) -> Scenario:
        """The finished run, for a script."""
        return PaddedRun(self, rng).scenario

    def fit_predictions(self, predictions: Sequence[float]) -> None:
        """Line 1's batch, on which V̂ is as given for each rank."""
        contexts = self._new_contexts()
        self.start = next(self._batches(self.n_est, contexts, None))
        for f, prediction in enumerate(predictions):
            values = fitted(_shares(self.start, 0, contexts[0]), prediction, self.rng)
            assert values is not None
            self._write(f, 0, contexts[0], values)

    def fit_self_errors(self, errors: Sequence[float], *ranks: int) -> None:
        """A round in which the functions at `ranks` have these self-errors; others do not."""
        contexts = self._new_contexts()
        for paths in self._batches(self.n_eval, contexts, None):
            drops = [
                error + math.fsum(path.count * path.r[h] for path in paths) / self.n_eval
                for h, error in enumerate(errors)
            ]
            fits = {
                (f, h): fitted(_shares(paths, h, contexts[h]), math.fsum(drops[h:]), self.rng)
                for f in ranks
                for h in range(self.horizon)
            }
            if all(fits.values()):
                break
        for (f, h), values in fits.items():
            self._write(f, h, contexts[h], values or [])
        self.add_round(paths, errors)

    def fit_estimates(self, estimates: Values) -> None:
        """Line 12's batch for the last round, on which Ê is as given for each rank."""
        targets = list(enumerate(self.each(estimates)))
        for level in self.rounds[-1].levels:
            contexts = self._new_contexts()
            for paths in self._batches(self.n, contexts, level):
                if all(self._fit_estimate(f, aim, level, contexts, paths) for f, aim in targets):
                    break
            self.rounds[-1].exploration[level] = paths

    def barely_on(self, level: int) -> list[float]:
        """Self-errors that only just fail line 8, and only just single out `level` on line 11."""
        errors = [self.floor - self.margin] * self.horizon
        errors[level] = self.floor + self.horizon * self.margin
        return errors

    def summing_to(self, total: float) -> list[float]:
        """Uneven self-errors with this sum."""
        noise = [self.rng.uniform(-1, 1) * self.floor for _ in range(self.horizon)]
        shift = (total - math.fsum(noise)) / self.horizon
        return [error + shift for error in noise]

    @property
    def estimate_margin(self) -> float:
        """The margin for line 14. Padding divides it, and must leave it beyond the tolerance."""
        return max(self.margin, FINE * self.played_n / self.n)

    @property
    def borderline(self) -> list[float]:
        """Estimates just outside and just inside line 14's threshold, with either sign."""
        outside, inside = self.limit + self.estimate_margin, self.limit - self.estimate_margin
        cycle = [outside, inside, -outside, -inside]
        return [cycle[rank % 4] for rank in range(self.functions - 1)] + [0.0]

    def _fit_estimate(
        self,
        f: int,
        target: float,
        level: int,
        contexts: list[list[int]],
        paths: list[EpisodeGroup],
    ) -> bool:
        here = contexts[level]
        after = contexts[level + 1] if level + 1 < self.horizon else []
        for _ in range(12):
            policy = {x: self.rng.choice(paths).free_action for x in here}
            weights = [0.0] * (len(here) + len(after))
            reward = 0.0
            for path in paths:
                if path.free_action == policy[path.x[level]]:
                    weight = self.actions * path.count / self.n
                    weights[here.index(path.x[level])] += weight
                    reward += weight * path.r[level]
                    if after:
                        weights[len(here) + after.index(path.x[level + 1])] -= weight
            if values := fitted(weights, target + reward, self.rng):
                for x, value in zip(here, values, strict=False):
                    self.tables.set(f, level, x, value, policy[x])
                self._write(f, level + 1, after, values[len(here) :])
                return True
        return False

    def _new_contexts(self) -> list[list[int]]:
        return [
            [self.tables.add_random(h) for _ in range(self.contexts)] for h in range(self.horizon)
        ]

    def _batches(
        self, size: int, contexts: list[list[int]], rich_level: int | None
    ) -> Iterator[list[EpisodeGroup]]:
        for _ in range(_ATTEMPTS):
            level = self.rng.randrange(self.horizon) if rich_level is None else rich_level
            yield random_paths(self.rng, size, self.entries, contexts, self.actions, level)
        raise ArithmeticError(
            "no batch with values in [0, 1] has the estimates that were asked for"
        )

    def _write(self, f: int, level: int, contexts: list[int], values: Sequence[float]) -> None:
        for x, value in zip(contexts, values, strict=True):
            self.tables.set(f, level, x, value)


def _shares(paths: Sequence[EpisodeGroup], level: int, contexts: Sequence[int]) -> list[float]:
    size = sum(path.count for path in paths)
    return [sum(path.count for path in paths if path.x[level] == x) / size for x in contexts]


def close_calls(
    plan: FittedPlan, levels: Sequence[int] | None = None, spared: Sequence[int] = ()
) -> FittedPlan:
    """A run in which every decision is close: one round for each of `levels`, then a roll call.

    The chosen function survives the rounds that `spared` lists, counted from 0, and no others.
    """
    last = plan.functions - 1
    plan.fit_predictions([0.5 - rank * plan.margin for rank in range(plan.functions)])
    alive = list(range(plan.functions))
    for t, level in enumerate(range(plan.horizon) if levels is None else levels):
        plan.fit_self_errors(plan.barely_on(level), alive[0])
        doomed = {alive[0], plan.rng.choice(alive)} - {last}
        doomed -= {alive[0]} if t in spared else set()
        estimates = [
            plan.rng.choice((-1, 1))
            * (plan.limit + plan.estimate_margin * (1 if rank in doomed else -1))
            for rank in range(plan.functions)
        ]
        plan.fit_estimates(estimates)
        alive = [rank for rank in alive if rank not in doomed]
    return plan


def near_stop(plan: FittedPlan) -> FittedPlan:
    """A run that only just goes on in its first round, and only just stops in its second."""
    plan.fit_self_errors(plan.summing_to(plan.stop + plan.margin), 0)
    plan.dismiss(0)
    plan.fit_self_errors(plan.summing_to(plan.stop - plan.margin), 1)
    return plan
