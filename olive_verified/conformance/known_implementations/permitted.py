"""Implementations that differ from the plain one only where the paper leaves a choice."""

import math
from collections.abc import Callable

from olive_verified.conformance.known_implementations.plain import (
    Entries,
    PlainOlive,
    PlainParameters,
)
from olive_verified.conformance.messages import Message


class TakesLastOptions(PlainOlive):
    """The highest-numbered function among equals, and the last level that qualifies."""

    def choose(self) -> int:
        return max(reversed(self.survivors), key=self.predictions.__getitem__)

    def eligible(self, errors: list[float]) -> list[int]:
        return super().eligible(errors)[-1:]


class ExploresLargestError(PlainOlive):
    """The level with the largest self-error, after a first batch that names a function."""

    def first_batch(self) -> Entries:
        return self.collect(self.task["n_est"], len(self.q) - 1)

    def eligible(self, errors: list[float]) -> list[int]:
        return [errors.index(max(errors))]


class ExploresSmallestError(PlainOlive):
    """The qualifying level with the smallest self-error, after a uniform first action."""

    def first_batch(self) -> Entries:
        return self.collect(self.task["n_est"], 0, 0)

    def eligible(self, errors: list[float]) -> list[int]:
        return [min(super().eligible(errors), key=errors.__getitem__)]


class EliminatesLazily(PlainOlive):
    """A function meets the stored batches only when it is about to be chosen."""

    def learn(self, h: int, batch: Entries) -> None:
        pass

    def goes_on(self) -> bool:
        past = list(zip(self.levels, self.explorations, strict=True))
        while self.survivors:
            f = self.choose()
            unseen = past[-1:] if self.chosen[-1:] == [f] else past
            if all(self.passing([f], h, batch) for h, batch in unseen):
                return True
            self.survivors.remove(f)
        return False


class Telescopes(PlainOlive):
    """The sum of the self-errors is found as the first value less the return."""

    def stops(self, errors: list[float]) -> bool:
        f, batch = self.chosen[-1], self.evaluations[-1]
        gap = self.mean(batch, lambda e: self.value(f, 0, e["x"][0]) - sum(e["r"]))
        return gap <= self.stop_threshold()


class KeepsRunningMeans(PlainOlive):
    """Every mean is updated entry by entry, from the end of the batch."""

    def mean(self, batch: Entries, term: Callable[[Message], float]) -> float:
        average, seen = 0.0, 0
        for e in reversed(batch):
            seen += e["count"]
            average += (term(e) - average) * (e["count"] / seen)
        return average


class AssumesEqualLevels(PlainOlive):
    """q is read as one flat array, with level 0's number of contexts at every level."""

    def value(self, f: int, h: int, x: int) -> float:
        level, context = divmod(h * len(self.q[f][0]) + x, len(self.q[f][0]))
        return super().value(f, level, context)


class UsesAllTolerance(PlainOlive):
    """Every comparison leans by 1e-9 towards a tie, a stop, a level and survival."""

    def choose(self) -> int:
        return self.best(self.survivors, tolerance=1e-9)

    def stops(self, errors: list[float]) -> bool:
        return sum(errors) <= self.stop_threshold() + 1e-9

    def level_threshold(self) -> float:
        return super().level_threshold() - 1e-9

    def keeps(self, estimate: float) -> bool:
        return abs(estimate) <= self.threshold() + 1e-9


class LeansTheOtherWay(PlainOlive):
    """Short of exact equality, a near miss goes on, and is eliminated."""

    def stops(self, errors: list[float]) -> bool:
        return sum(errors) == self.stop_threshold() or sum(errors) < self.stop_threshold() - 9e-10

    def keeps(self, estimate: float) -> bool:
        return abs(estimate) == self.threshold() or abs(estimate) < self.threshold() - 9e-10


class LeavesSizesUnrounded(PlainParameters):
    """The sample sizes are the formulas' real values."""

    def whole(self, count: float) -> float:
        return count


class RoundsSizesDown(PlainParameters):
    """The sample sizes are rounded down, which is within one episode."""

    def whole(self, count: float) -> float:
        return math.floor(count)
