"""Mistakes in the importance-weighted estimate and in the test that it must pass (lines 13, 14)."""

import math

import numpy as np

from olive_verified.conformance.known_implementations.plain import Entries, PlainOlive, size
from olive_verified.conformance.messages import Message


class ForgetsImportanceWeight(PlainOlive):
    """The estimate has the indicator, but not the factor K."""

    def weight(self, f: int, h: int, e: Message) -> float:
        return super().weight(f, h, e) / self.actions


class DividesByActions(PlainOlive):
    """The estimate is divided by K instead of by 1/K."""

    def weight(self, f: int, h: int, e: Message) -> float:
        return super().weight(f, h, e) / self.actions**2


class WeightsByHorizon(PlainOlive):
    """The importance weight is H instead of K."""

    def weight(self, f: int, h: int, e: Message) -> float:
        return super().weight(f, h, e) * self.horizon / self.actions


class ClipsImportanceWeight(PlainOlive):
    """The importance weight is clipped at 10."""

    def weight(self, f: int, h: int, e: Message) -> float:
        return min(10, super().weight(f, h, e))


class AveragesAllActions(PlainOlive):
    """Every episode counts with weight 1, which estimates a Q-type error."""

    def weight(self, f: int, h: int, e: Message) -> float:
        return 1


class ForgetsIndicator(PlainOlive):
    """Every episode counts with weight K, whichever action it took."""

    def weight(self, f: int, h: int, e: Message) -> float:
        return self.actions


class MatchesRollInAction(PlainOlive):
    """The indicator tests the chosen function's action, not the tested function's."""

    def weight(self, f: int, h: int, e: Message) -> float:
        return super().weight(self.chosen[-1], h, e)


class MatchesWholeEpisode(PlainOlive):
    """An episode counts only if it agrees with the function at every earlier level."""

    def weight(self, f: int, h: int, e: Message) -> float:
        agrees = all(e["a"][k] == self.action(f, k, e["x"][k]) for k in range(h))
        return super().weight(f, h, e) * agrees


class NormalisesByMatches(PlainOlive):
    """The estimate is a mean over the matching episodes, not K/n times their sum."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        total = self.mean(batch, lambda e: self.weight(f, h, e))
        return super().estimate(f, h, batch) / total if total else 0.0


class DropsUnmatchedFunctions(PlainOlive):
    """A function whose action was never taken is eliminated."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        matched = any(self.weight(f, h, e) for e in batch)
        return super().estimate(f, h, batch) if matched else math.inf


class EstimatesWithoutCounts(PlainOlive):
    """The estimate ignores the counts of the episodes."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        return super().estimate(f, h, [{**e, "count": 1} for e in batch])


class DividesByEntries(PlainOlive):
    """The estimate is divided by the length of the list instead of by n."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        return super().estimate(f, h, batch) * size(batch) / len(batch)


class DividesByEvaluationSize(PlainOlive):
    """The estimate is divided by n_eval instead of n."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        return float(super().estimate(f, h, batch) * size(batch) / self.task["n_eval"])


class DividesByOneLess(PlainOlive):
    """The estimate is divided by n - 1."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        return super().estimate(f, h, batch) * size(batch) / max(1, size(batch) - 1)


class SkipsLastEpisode(PlainOlive):
    """The estimate leaves out the last entry of the batch."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        return super().estimate(f, h, batch[:-1] or batch)


class OverwritesRepeatedEpisodes(PlainOlive):
    """Equal episodes overwrite each other instead of adding their counts."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        distinct = {(*e["x"], *e["a"], *e["r"]): e for e in batch}
        return super().estimate(f, h, list(distinct.values()))


class CountsWrapAt32Bits(PlainOlive):
    """The counts of the episodes overflow a 32-bit integer."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        return super().estimate(f, h, [{**e, "count": e["count"] % 2**31} for e in batch])


class EstimatesAtFirstLevel(PlainOlive):
    """The estimate is taken at level 0, whichever level was explored."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        return super().estimate(f, 0, batch)


class EstimatesOnEvaluationBatch(PlainOlive):
    """The estimate uses the evaluation batch instead of the exploration batch."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        return super().estimate(f, h, self.evaluations[-1])


class ForgetsReward(PlainOlive):
    """The estimate leaves out the reward."""

    def residual(self, f: int, h: int, e: Message) -> float:
        return float(super().residual(f, h, e) + e["r"][h])


class AddsReward(PlainOlive):
    """The estimate adds the reward instead of subtracting it."""

    def residual(self, f: int, h: int, e: Message) -> float:
        return float(super().residual(f, h, e) + 2 * e["r"][h])


class UsesAllLaterRewards(PlainOlive):
    """The estimate subtracts the later rewards as well as this level's."""

    def residual(self, f: int, h: int, e: Message) -> float:
        return float(super().residual(f, h, e) - sum(e["r"][h + 1 :]))


class ForgetsNextValue(PlainOlive):
    """The estimate leaves out the value at the next level."""

    def residual(self, f: int, h: int, e: Message) -> float:
        return super().residual(f, h, e) + self.following(f, h, e)


class Discounts(PlainOlive):
    """The next value is discounted by 0.99. The process has no discount."""

    def residual(self, f: int, h: int, e: Message) -> float:
        return super().residual(f, h, e) + 0.01 * self.following(f, h, e)


class BacksUpRollInValue(PlainOlive):
    """The next value is the chosen function's, not the tested function's."""

    def residual(self, f: int, h: int, e: Message) -> float:
        swap = self.following(f, h, e) - self.following(self.chosen[-1], h, e)
        return super().residual(f, h, e) + swap


class BacksUpTakenAction(PlainOlive):
    """The next value is that of the action that was taken, not of the greedy one."""

    def residual(self, f: int, h: int, e: Message) -> float:
        taken: float = self.q[f][h + 1][e["x"][h + 1]][e["a"][h + 1]] if h + 1 < self.horizon else 0
        return super().residual(f, h, e) + self.following(f, h, e) - taken


class BacksUpSameLevel(PlainOlive):
    """The next context is looked up in level h's table instead of level h + 1's."""

    def residual(self, f: int, h: int, e: Message) -> float:
        same = self.value(f, h, e["x"][h + 1]) if h + 1 < self.horizon else 0
        return super().residual(f, h, e) + self.following(f, h, e) - same


class BacksUpSameContext(PlainOlive):
    """The next value is taken at this level's context."""

    def residual(self, f: int, h: int, e: Message) -> float:
        same = self.value(f, h + 1, e["x"][h]) if h + 1 < self.horizon else 0
        return super().residual(f, h, e) + self.following(f, h, e) - same


class WrapsAfterLastLevel(PlainOlive):
    """After the last level, the value of level 0 is used instead of 0."""

    def residual(self, f: int, h: int, e: Message) -> float:
        wrapped = self.value(f, 0, e["x"][0]) if h + 1 == self.horizon else 0
        return super().residual(f, h, e) - wrapped


class EndsOneLevelEarly(PlainOlive):
    """The next value is taken to be 0 on the last two levels."""

    def residual(self, f: int, h: int, e: Message) -> float:
        return super().residual(f, h, e) + self.following(f, h, e) * (h + 2 == self.horizon)


class ClipsTarget(PlainOlive):
    """The reward plus the next value is clipped at 1."""

    def residual(self, f: int, h: int, e: Message) -> float:
        return float(super().residual(f, h, e) + max(0, e["r"][h] + self.following(f, h, e) - 1))


class ClipsResiduals(PlainOlive):
    """The residuals are clipped at -1."""

    def residual(self, f: int, h: int, e: Message) -> float:
        return max(-1, super().residual(f, h, e))


class AveragesAbsoluteResiduals(PlainOlive):
    """The absolute value is taken inside the mean instead of outside."""

    def residual(self, f: int, h: int, e: Message) -> float:
        return abs(super().residual(f, h, e))


class SquaresResiduals(PlainOlive):
    """The estimate is a mean of squared residuals."""

    def residual(self, f: int, h: int, e: Message) -> float:
        return super().residual(f, h, e) ** 2


class LooseGreedyAction(PlainOlive):
    """The first action within 1e-6 of the maximum is taken for the greedy one."""

    def action(self, f: int, h: int, x: int) -> int:
        row = self.q[f][h][x]
        return next(a for a, value in enumerate(row) if value >= max(row) - 1e-6)


class ActionsWrapAt8Bits(PlainOlive):
    """The greedy actions are stored in one byte."""

    def action(self, f: int, h: int, x: int) -> int:
        return super().action(f, h, x) % 256


class EliminatesOnlyPositive(PlainOlive):
    """Line 14 lacks the absolute value, so negative errors survive."""

    def keeps(self, estimate: float) -> bool:
        return estimate <= self.threshold()


class EliminatesOnlyNegative(PlainOlive):
    """Line 14 eliminates only negative errors."""

    def keeps(self, estimate: float) -> bool:
        return estimate >= -self.threshold()


class EliminatesAtThreshold(PlainOlive):
    """A function exactly at the threshold is eliminated."""

    def keeps(self, estimate: float) -> bool:
        return abs(estimate) < self.threshold()


class EliminatesAtNegativeThreshold(PlainOlive):
    """A function exactly at minus the threshold is eliminated."""

    def keeps(self, estimate: float) -> bool:
        return -self.threshold() < estimate <= self.threshold()


class EliminatesWithLooseTolerance(PlainOlive):
    """Line 14 allows a tolerance of 1e-8."""

    def keeps(self, estimate: float) -> bool:
        return abs(estimate) <= self.threshold() + 1e-8


class EliminatesInSinglePrecision(PlainOlive):
    """The estimates are kept in single precision."""

    def keeps(self, estimate: float) -> bool:
        return bool(abs(np.float32(estimate)) <= np.float32(self.threshold()))


class DoublesPhi(PlainOlive):
    """The elimination threshold is 2 phi."""

    def threshold(self) -> float:
        return 2 * self.phi + self.theta


class HalvesPhi(PlainOlive):
    """The elimination threshold is phi / 2."""

    def threshold(self) -> float:
        return self.phi / 2 + self.theta


class EliminatesAtLevelThreshold(PlainOlive):
    """Line 14 uses line 11's threshold instead of phi."""

    def threshold(self) -> float:
        return self.level_threshold()


class IgnoresThetaInElimination(PlainOlive):
    """OLIVER eliminates at phi instead of phi + theta."""

    def threshold(self) -> float:
        return self.phi


class EliminatesWithEta(PlainOlive):
    """OLIVER eliminates at phi + eta instead of phi + theta."""

    def threshold(self) -> float:
        return self.phi + self.eta


class EliminatesWithThetaAndEta(PlainOlive):
    """OLIVER eliminates at phi + theta + eta."""

    def threshold(self) -> float:
        return self.phi + self.theta + self.eta


class EliminatesAtLargerOfTwo(PlainOlive):
    """OLIVER eliminates at the larger of phi and theta instead of their sum."""

    def threshold(self) -> float:
        return max(self.phi, self.theta)
