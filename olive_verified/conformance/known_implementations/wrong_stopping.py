"""Mistakes in the self-errors, the stopping rule and the level (lines 7, 8 and 11), and in ε′."""

import math

import numpy as np

from olive_verified.conformance.known_implementations.plain import Entries, PlainOlive, size
from olive_verified.conformance.messages import Message


class SelfErrorReversed(PlainOlive):
    """The sign of the self-error is reversed."""

    def own_residual(self, f: int, h: int, e: Message) -> float:
        return -super().own_residual(f, h, e)


class SelfErrorWithoutReward(PlainOlive):
    """The self-error leaves out the reward."""

    def own_residual(self, f: int, h: int, e: Message) -> float:
        return float(super().own_residual(f, h, e) + e["r"][h])


class SelfErrorWithoutNextValue(PlainOlive):
    """The self-error leaves out the value at the next level."""

    def own_residual(self, f: int, h: int, e: Message) -> float:
        return super().own_residual(f, h, e) + self.following(f, h, e)


class SelfErrorUsesReturn(PlainOlive):
    """The self-error subtracts all later rewards in place of the next value."""

    def own_residual(self, f: int, h: int, e: Message) -> float:
        return float(self.value(f, h, e["x"][h]) - sum(e["r"][h:]))


class SelfErrorShiftsRewards(PlainOlive):
    """Each level's self-error takes the reward of the level before."""

    def own_residual(self, f: int, h: int, e: Message) -> float:
        return float(super().own_residual(f, h, e) + e["r"][h] - e["r"][h - 1])


class SelfErrorOfAbsoluteResiduals(PlainOlive):
    """The self-error averages the sizes of the residuals."""

    def own_residual(self, f: int, h: int, e: Message) -> float:
        return abs(super().own_residual(f, h, e))


class SelfErrorClipsResiduals(PlainOlive):
    """The residuals of the self-error are clipped at -1."""

    def own_residual(self, f: int, h: int, e: Message) -> float:
        return max(-1, super().own_residual(f, h, e))


class SelfErrorWeighted(PlainOlive):
    """The self-error has the importance weight K, which only line 13 needs."""

    def own_residual(self, f: int, h: int, e: Message) -> float:
        return self.actions * super().own_residual(f, h, e)


class SelfErrorWithoutCounts(PlainOlive):
    """The self-error ignores the counts of the episodes."""

    def self_error(self, f: int, h: int, batch: Entries) -> float:
        return super().self_error(f, h, [{**e, "count": 1} for e in batch])


class SelfErrorDividedByN(PlainOlive):
    """The self-error is divided by n instead of n_eval."""

    def self_error(self, f: int, h: int, batch: Entries) -> float:
        return float(super().self_error(f, h, batch) * size(batch) / self.task["n"])


class SelfErrorSkipsLastLevel(PlainOlive):
    """The self-error of the last level is left out."""

    def self_error(self, f: int, h: int, batch: Entries) -> float:
        return super().self_error(f, h, batch) if h + 1 < self.horizon else 0.0


class SelfErrorsAccumulate(PlainOlive):
    """The self-errors are not reset between rounds."""

    def self_error(self, f: int, h: int, batch: Entries) -> float:
        own = super().self_error
        return sum(own(g, h, past) for g, past in zip(self.chosen, self.evaluations, strict=True))


class ReusesEvaluation(PlainOlive):
    """A function that is chosen again is judged on its first evaluation batch."""

    def self_error(self, f: int, h: int, batch: Entries) -> float:
        return super().self_error(f, h, self.evaluations[self.chosen.index(f)])


class StopsOnPredictionGap(PlainOlive):
    """The stopping rule compares line 2's prediction with the mean return."""

    def stops(self, errors: list[float]) -> bool:
        earned = self.mean(self.evaluations[-1], lambda e: sum(e["r"]))
        return self.predictions[self.chosen[-1]] - earned <= self.stop_threshold()


class StopsStrictly(PlainOlive):
    """The run stops only below the threshold, and not at it."""

    def stops(self, errors: list[float]) -> bool:
        return sum(errors) < self.stop_threshold()


class StopsOnSizeOfSum(PlainOlive):
    """The stopping rule takes the absolute value of the sum."""

    def stops(self, errors: list[float]) -> bool:
        return abs(sum(errors)) <= self.stop_threshold()


class StopsOnSumOfSizes(PlainOlive):
    """The stopping rule sums the absolute values of the self-errors."""

    def stops(self, errors: list[float]) -> bool:
        return sum(map(abs, errors)) <= self.stop_threshold()


class StopsOnPositiveParts(PlainOlive):
    """The stopping rule ignores negative self-errors."""

    def stops(self, errors: list[float]) -> bool:
        return sum(max(0, error) for error in errors) <= self.stop_threshold()


class StopsOnLargestError(PlainOlive):
    """The stopping rule looks at the largest self-error, not at the sum."""

    def stops(self, errors: list[float]) -> bool:
        return max(errors) <= self.stop_threshold()


class StopsOnMeanError(PlainOlive):
    """The stopping rule looks at the mean self-error, not at the sum."""

    def stops(self, errors: list[float]) -> bool:
        return sum(errors) / self.horizon <= self.stop_threshold()


class StopsWhenNoLevelQualifies(PlainOlive):
    """The run stops only when no level reaches line 11's threshold."""

    def stops(self, errors: list[float]) -> bool:
        return max(errors) < self.level_threshold()


class StopsAtEpsilon(PlainOlive):
    """The stopping threshold is epsilon instead of 5 epsilon / 8."""

    def stops(self, errors: list[float]) -> bool:
        return sum(errors) <= self.widened_epsilon()


class StopsAtHalfEpsilon(PlainOlive):
    """The stopping threshold is epsilon / 2 instead of 5 epsilon / 8."""

    def stops(self, errors: list[float]) -> bool:
        return sum(errors) <= self.widened_epsilon() / 2


class StopsAtLevelThreshold(PlainOlive):
    """The stopping threshold is divided by H, as on line 11."""

    def stops(self, errors: list[float]) -> bool:
        return sum(errors) <= self.level_threshold()


class StopsWithLooseTolerance(PlainOlive):
    """The stopping rule allows a tolerance of 1e-6."""

    def stops(self, errors: list[float]) -> bool:
        return sum(errors) <= self.stop_threshold() + 1e-6


class StopsInSinglePrecision(PlainOlive):
    """The stopping rule is evaluated in single precision."""

    def stops(self, errors: list[float]) -> bool:
        return bool(np.float32(sum(errors)) <= np.float32(self.stop_threshold()))


class ExploresFirstLevel(PlainOlive):
    """Level 0 is always explored."""

    def eligible(self, errors: list[float]) -> list[int]:
        return [0]


class ExploresLastLevel(PlainOlive):
    """The last level is always explored."""

    def eligible(self, errors: list[float]) -> list[int]:
        return [self.horizon - 1]


class ExploresLevelsInTurn(PlainOlive):
    """The levels are explored in rotation."""

    def eligible(self, errors: list[float]) -> list[int]:
        return [len(self.levels) % self.horizon]


class ExploresLargestSize(PlainOlive):
    """The level is chosen by the absolute value of its self-error."""

    def eligible(self, errors: list[float]) -> list[int]:
        return [max(range(self.horizon), key=lambda h: abs(errors[h]))]


class ExploresAnyPositiveLevel(PlainOlive):
    """Any level with a positive self-error is explored."""

    def eligible(self, errors: list[float]) -> list[int]:
        return [h for h, error in enumerate(errors) if error > 0]


class LevelThresholdOfLemma2(PlainOlive):
    """Line 11's threshold is Lemma 2's epsilon / (2H)."""

    def level_threshold(self) -> float:
        return self.widened_epsilon() / (2 * self.horizon)


class LevelThresholdIsPhi(PlainOlive):
    """Line 11's threshold is phi."""

    def level_threshold(self) -> float:
        return self.phi


class LevelThresholdOffByOne(PlainOlive):
    """Line 11's threshold divides by H + 1."""

    def level_threshold(self) -> float:
        return self.stop_threshold() / (self.horizon + 1)


class LevelThresholdNotWidened(PlainOlive):
    """OLIVER picks the level with epsilon instead of epsilon'."""

    def level_threshold(self) -> float:
        return 5 * self.epsilon / (8 * self.horizon)


class NeverWidens(PlainOlive):
    """OLIVER uses epsilon instead of epsilon'."""

    def widened_epsilon(self) -> float:
        return self.epsilon


class WidensByTheorem4(PlainOlive):
    """epsilon' is Theorem 4's bound on the loss, epsilon + 8 H sqrt(M) (theta + eta)."""

    def widened_epsilon(self) -> float:
        return self.epsilon + 8 * self.horizon * math.sqrt(self.rank) * (self.theta + self.eta)


class WidensWithoutLastEta(PlainOlive):
    """epsilon' lacks its last term, 2 H eta."""

    def widened_epsilon(self) -> float:
        return super().widened_epsilon() - 2 * self.horizon * self.eta


class WidensWithThetaLast(PlainOlive):
    """The last term of epsilon' has theta in place of eta."""

    def widened_epsilon(self) -> float:
        return super().widened_epsilon() + 2 * self.horizon * (self.theta - self.eta)


class WidensWithoutTheta(PlainOlive):
    """epsilon' leaves out theta."""

    def widened_epsilon(self) -> float:
        return super().widened_epsilon() - 6 * self.horizon * math.sqrt(self.rank) * self.theta


class WidensWithoutRoot(PlainOlive):
    """epsilon' has M in place of sqrt(M)."""

    def widened_epsilon(self) -> float:
        return self.epsilon + 2 * self.horizon * (
            3 * self.rank * (self.theta + self.eta) + self.eta
        )


class WidensWithIntegerRoot(PlainOlive):
    """sqrt(M) is rounded down to an integer in epsilon'."""

    def widened_epsilon(self) -> float:
        slack = 3 * math.isqrt(self.rank) * (self.theta + self.eta) + self.eta
        return self.epsilon + 2 * self.horizon * slack


class WidensWithoutHorizon(PlainOlive):
    """epsilon' lacks the factor H."""

    def widened_epsilon(self) -> float:
        return self.epsilon + (super().widened_epsilon() - self.epsilon) / self.horizon


class WidensByHalf(PlainOlive):
    """epsilon' has H in place of 2H."""

    def widened_epsilon(self) -> float:
        return (self.epsilon + super().widened_epsilon()) / 2


class ClipsWidenedEpsilon(PlainOlive):
    """epsilon' is clipped at 1."""

    def widened_epsilon(self) -> float:
        return min(1, super().widened_epsilon())
