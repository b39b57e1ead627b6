"""Mistakes in the batches, the predictions and the optimistic choice (lines 1 to 6, 9 and 12)."""

import numpy as np

from olive_verified.conformance.known_implementations.plain import Entries, PlainOlive


class FirstBatchOfEvaluationSize(PlainOlive):
    """The first batch has n_eval episodes instead of n_est."""

    def first_batch(self) -> Entries:
        return self.collect(self.task["n_eval"])


class EvaluatesWithExplorationSize(PlainOlive):
    """The evaluation batch has n episodes instead of n_eval."""

    def evaluation_batch(self, f: int) -> Entries:
        return self.collect(self.task["n"], f)


class ExploresWithEvaluationSize(PlainOlive):
    """The exploration batch has n_eval episodes instead of n."""

    def exploration_batch(self, f: int, h: int) -> Entries:
        return self.collect(self.task["n_eval"], f, h)


class ExploresWithTheLargerSize(PlainOlive):
    """The exploration batch has the larger of n and n_eval episodes."""

    def exploration_batch(self, f: int, h: int) -> Entries:
        return self.collect(max(self.task["n"], self.task["n_eval"]), f, h)


class RoundsBatchToActions(PlainOlive):
    """n is rounded up to a multiple of K."""

    def exploration_batch(self, f: int, h: int) -> Entries:
        return self.collect(self.task["n"] + -self.task["n"] % self.actions, f, h)


class CapsBatches(PlainOlive):
    """The exploration batch is cut off at 2^31 - 1 episodes."""

    def exploration_batch(self, f: int, h: int) -> Entries:
        return self.collect(min(self.task["n"], 2**31 - 1), f, h)


class EvaluatesWithAnyActions(PlainOlive):
    """The evaluation batch does not follow the chosen function."""

    def evaluation_batch(self, f: int) -> Entries:
        return self.collect(self.task["n_eval"])


class ExploresWithoutRollIn(PlainOlive):
    """The exploration batch does not follow the chosen function to its level."""

    def exploration_batch(self, f: int, h: int) -> Entries:
        return self.collect(self.task["n"], None, h)


class ExploresGreedily(PlainOlive):
    """The exploration batch has no uniform action."""

    def exploration_batch(self, f: int, h: int) -> Entries:
        return self.collect(self.task["n"], f)


class ExploresWithFirstChoice(PlainOlive):
    """The exploration batch follows the function of the first round."""

    def exploration_batch(self, f: int, h: int) -> Entries:
        return self.collect(self.task["n"], self.chosen[0], h)


class NumbersLevelsFromOne(PlainOlive):
    """Levels are numbered from 1, as in the paper. The protocol starts at 0."""

    def exploration_batch(self, f: int, h: int) -> Entries:
        return self.collect(self.task["n"], f, h + 1)


class NumbersFunctionsFromOne(PlainOlive):
    """Functions are numbered from 1. The protocol starts at 0."""

    def evaluation_batch(self, f: int) -> Entries:
        return self.collect(self.task["n_eval"], f + 1)


class Pessimist(PlainOlive):
    """The survivor with the smallest predicted value is chosen."""

    def prediction(self, f: int, batch: Entries) -> float:
        return -super().prediction(f, batch)


class TakesFirstSurvivor(PlainOlive):
    """The lowest-numbered survivor is chosen, whatever it predicts."""

    def choose(self) -> int:
        return self.survivors[0]


class ChoosesFromWholeClass(PlainOlive):
    """The choice is made among all functions, eliminated or not."""

    def choose(self) -> int:
        return self.best(self.everyone)


class ConfusesPositionWithIndex(PlainOlive):
    """The position in the list of survivors is used as the function's index."""

    def choose(self) -> int:
        return self.survivors.index(super().choose())


class MasksPredictionsWithZero(PlainOlive):
    """Eliminated functions get the prediction 0, and so tie with a survivor's 0."""

    def choose(self) -> int:
        return max(self.everyone, key=lambda f: self.predictions[f] * (f in self.survivors))


class LooseTies(PlainOlive):
    """Predictions within 1e-6 of each other count as equal."""

    def choose(self) -> int:
        return self.best(self.survivors, tolerance=1e-6)


class PredictsWithoutCounts(PlainOlive):
    """The predicted values ignore the counts of the episodes."""

    def prediction(self, f: int, batch: Entries) -> float:
        return super().prediction(f, [{**e, "count": 1} for e in batch])


class PredictsFromFirstEpisode(PlainOlive):
    """The predicted values use only the first episode."""

    def prediction(self, f: int, batch: Entries) -> float:
        return super().prediction(f, batch[:1])


class PredictsFromBestContext(PlainOlive):
    """The predicted value is the maximum over the contexts, not the mean."""

    def prediction(self, f: int, batch: Entries) -> float:
        return max(self.value(f, 0, e["x"][0]) for e in batch)


class PredictsFromAllContexts(PlainOlive):
    """The predicted value averages over all contexts, not the sampled ones."""

    def prediction(self, f: int, batch: Entries) -> float:
        return sum(map(max, self.q[f][0])) / len(self.q[f][0])


class PredictsFromTakenAction(PlainOlive):
    """The predicted value uses the action that was taken, not the greedy one."""

    def prediction(self, f: int, batch: Entries) -> float:
        return self.mean(batch, lambda e: self.q[f][0][e["x"][0]][e["a"][0]])


class PredictsFromMeanAction(PlainOlive):
    """The predicted value averages over the actions."""

    def prediction(self, f: int, batch: Entries) -> float:
        return self.mean(batch, lambda e: sum(self.q[f][0][e["x"][0]]) / self.actions)


class MaximisesAfterAveraging(PlainOlive):
    """The predicted value takes the best action after averaging over contexts."""

    def prediction(self, f: int, batch: Entries) -> float:
        def of_action(a: int) -> float:
            return self.mean(batch, lambda e: self.q[f][0][e["x"][0]][a])

        return max(map(of_action, range(self.actions)))


class PredictsAgainEachRound(PlainOlive):
    """The predicted values are estimated again from each evaluation batch."""

    def choose(self) -> int:
        if self.evaluations:
            self.predict(self.evaluations[-1])
        return super().choose()


class SinglePrecisionPredictions(PlainOlive):
    """The predicted values are kept in single precision."""

    def prediction(self, f: int, batch: Entries) -> float:
        return float(np.float32(super().prediction(f, batch)))


class KeepsOnlyTheTopThousand(PlainOlive):
    """Only the thousand most optimistic functions are kept."""

    def predict(self, batch: Entries) -> None:
        super().predict(batch)
        self.survivors = sorted(self.everyone, key=lambda f: -self.predictions[f])[:1000]


class ReturnsFirstChoice(PlainOlive):
    """The function of the first round is returned."""

    def output(self, f: int) -> int | None:
        return self.chosen[0]


class ReturnsFirstSurvivor(PlainOlive):
    """The lowest-numbered survivor is returned, not the one that was evaluated."""

    def output(self, f: int) -> int | None:
        return self.survivors[0]


class TakesZeroForNone(PlainOlive):
    """Function 0 is mistaken for no function."""

    def output(self, f: int) -> int | None:
        return f or None
