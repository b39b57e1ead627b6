"""Mistakes in Theorem 1's parameters."""

import math

import numpy as np

from olive_verified.conformance.known_implementations.plain import PlainParameters


class PhiWithoutRoot(PlainParameters):
    """phi divides by M instead of sqrt(M)."""

    def phi(self) -> float:
        return self.epsilon / (12 * self.H * self.M)


class PhiWithSix(PlainParameters):
    """phi has the constant 6 in place of 12."""

    def phi(self) -> float:
        return 2 * super().phi()


class PhiWithoutHorizon(PlainParameters):
    """phi lacks the factor H."""

    def phi(self) -> float:
        return super().phi() * self.H


class PhiWithIntegerRoot(PlainParameters):
    """sqrt(M) is rounded down to an integer in phi."""

    def phi(self) -> float:
        return self.epsilon / (12 * self.H * math.isqrt(int(self.M)))


class BinaryLogarithms(PlainParameters):
    """The outer logarithms have base 2. They should be natural."""

    def log(self, odds: float) -> float:
        return math.log2(odds)


class DecimalLogarithms(PlainParameters):
    """The outer logarithms have base 10. They should be natural."""

    def log(self, odds: float) -> float:
        return math.log10(odds)


class BinaryInnerLogarithm(PlainParameters):
    """The inner logarithm has base 2. It should be natural."""

    def inner(self) -> float:
        return math.log2(self.ratio())


class NoInnerLogarithm(PlainParameters):
    """The ratio 6 H sqrt(M) zeta / epsilon is used without its logarithm."""

    def inner(self) -> float:
        return self.ratio()


class InnerLogarithmCountsRounds(PlainParameters):
    """The inner logarithm is divided by ln(5/3), as in the bound on rounds."""

    def inner(self) -> float:
        return super().inner() / math.log(5 / 3)


class InnerLogarithmRoundedUp(PlainParameters):
    """The inner logarithm is rounded up to an integer."""

    def inner(self) -> float:
        return math.ceil(super().inner())


class RatioWithTwelve(PlainParameters):
    """The inner logarithm has zeta / phi in place of zeta / (2 phi)."""

    def ratio(self) -> float:
        return 2 * super().ratio()


class RatioWithoutRoot(PlainParameters):
    """The inner logarithm has M in place of sqrt(M)."""

    def ratio(self) -> float:
        return super().ratio() * math.sqrt(self.M)


class IgnoresZeta(PlainParameters):
    """zeta is taken to be 2 sqrt(M), whatever was given."""

    def ratio(self) -> float:
        return super().ratio() * 2 * math.sqrt(self.M) / self.zeta


class RaisesZetaToOne(PlainParameters):
    """A zeta below 1 is raised to 1."""

    def ratio(self) -> float:
        return super().ratio() * max(1, self.zeta) / self.zeta


class FirstBatchOfLemma4(PlainParameters):
    """n_est has Lemma 4's 2N/delta, without the split of delta into thirds."""

    def est_odds(self) -> float:
        return 2 * self.N / self.delta


class FirstBatchWithoutUnion(PlainParameters):
    """n_est lacks the union bound over the N functions."""

    def est_odds(self) -> float:
        return 6 / self.delta


class FirstBatchLinearInEpsilon(PlainParameters):
    """n_est divides by epsilon instead of its square."""

    def est_scale(self) -> float:
        return 32 / self.epsilon


class EvaluationLinearInHorizon(PlainParameters):
    """n_eval has H in place of H^2 before the logarithm."""

    def eval_scale(self) -> float:
        return super().eval_scale() / self.H


class EvaluationOddsLinearInHorizon(PlainParameters):
    """n_eval has H in place of H^2 inside the logarithm."""

    def eval_odds(self) -> float:
        return super().eval_odds() / self.H


class EvaluationWithUnion(PlainParameters):
    """n_eval has a union bound over the class, which it does not need."""

    def eval_odds(self) -> float:
        return super().eval_odds() * self.N


class ExplorationWithoutActions(PlainParameters):
    """n lacks the factor K."""

    def learn_scale(self) -> float:
        return super().learn_scale() / self.K


class ExplorationQuadraticInActions(PlainParameters):
    """n has K^2, which belongs to infinite classes."""

    def learn_scale(self) -> float:
        return super().learn_scale() * self.K


class ExplorationWithoutRank(PlainParameters):
    """n lacks the factor M before the logarithm."""

    def learn_scale(self) -> float:
        return super().learn_scale() / self.M


class ExplorationConstantMistyped(PlainParameters):
    """n has the constant 4068 in place of 4608."""

    def learn_scale(self) -> float:
        return super().learn_scale() * 4068 / 4608


class ExplorationOddsQuadraticInHorizon(PlainParameters):
    """n has H^2 in place of H inside the logarithm."""

    def learn_odds(self) -> float:
        return super().learn_odds() * self.H


class ExplorationWithoutUnion(PlainParameters):
    """n lacks the union bound over the N functions."""

    def learn_odds(self) -> float:
        return super().learn_odds() / self.N


class SizesSaturateAt32Bits(PlainParameters):
    """The sample sizes are cut off at 2^31 - 1."""

    def whole(self, count: float) -> float:
        return min(math.ceil(count), 2**31 - 1)


class SizesWrapAt32Bits(PlainParameters):
    """The sample sizes overflow a 32-bit integer."""

    def whole(self, count: float) -> float:
        return (math.ceil(count) + 2**31) % 2**32 - 2**31


class UnionWrapsAt64Bits(PlainParameters):
    """The product 12 N H M overflows a 64-bit integer."""

    def learn_odds(self) -> float:
        return int(12 * self.N * self.H * self.M) % 2**63 * self.inner() / self.delta


class SinglePrecisionSizes(PlainParameters):
    """The sample sizes are computed in single precision."""

    def whole(self, count: float) -> float:
        return math.ceil(np.float32(count))
