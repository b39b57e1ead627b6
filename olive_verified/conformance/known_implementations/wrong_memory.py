"""Mistakes in what is kept from round to round or from run to run, and in how a run ends."""

from olive_verified.conformance.known_implementations.plain import Entries, PlainOlive


class RevivesEliminated(PlainOlive):
    """Each round filters the whole class instead of the survivors."""

    def learn(self, h: int, batch: Entries) -> None:
        self.survivors = self.passing(self.everyone, h, batch)


class RemembersLastBatchPerLevel(PlainOlive):
    """A level's new batch replaces its old one, which revives functions."""

    def learn(self, h: int, batch: Entries) -> None:
        self.survivors = self.everyone
        for level, latest in dict(zip(self.levels, self.explorations, strict=True)).items():
            super().learn(level, latest)


class EliminatesOnlyChosen(PlainOlive):
    """Only the chosen function is tested on line 14."""

    def learn(self, h: int, batch: Entries) -> None:
        if not self.passing(self.chosen[-1:], h, batch):
            self.survivors.remove(self.chosen[-1])


class EliminatesOnlyWorst(PlainOlive):
    """Each round eliminates at most the function with the largest error."""

    def learn(self, h: int, batch: Entries) -> None:
        worst = max(self.survivors, key=lambda f: abs(self.estimate(f, h, batch)))
        if not self.passing([worst], h, batch):
            self.survivors.remove(worst)


class AlwaysEliminatesChosen(PlainOlive):
    """The chosen function is eliminated even if it passes line 14."""

    def learn(self, h: int, batch: Entries) -> None:
        super().learn(h, batch)
        self.survivors = [f for f in self.survivors if f != self.chosen[-1]]


class RemovesWhileIterating(PlainOlive):
    """Removing from the list inside the loop skips the next function."""

    def learn(self, h: int, batch: Entries) -> None:
        for f in self.survivors:
            if not self.passing([f], h, batch):
                self.survivors.remove(f)


class EliminatesAtEveryLevel(PlainOlive):
    """Line 14 is applied at all levels, though only one had uniform actions."""

    def learn(self, h: int, batch: Entries) -> None:
        for level in range(self.horizon):
            super().learn(level, batch)


class PoolsBatches(PlainOlive):
    """The batches of one level are pooled across rounds."""

    def learn(self, h: int, batch: Entries) -> None:
        past = zip(self.levels, self.explorations, strict=True)
        super().learn(h, [e for level, old in past if level == h for e in old])


class EstimatesAccumulate(PlainOlive):
    """The estimates are not reset between rounds."""

    def estimate(self, f: int, h: int, batch: Entries) -> float:
        own = super().estimate
        return sum(own(f, *past) for past in zip(self.levels, self.explorations, strict=True))


class ReusesFirstBatchOfLevel(PlainOlive):
    """A level that is explored again is judged on its first batch."""

    def learn(self, h: int, batch: Entries) -> None:
        super().learn(h, self.explorations[self.levels.index(h)])


class TightensEachRound(PlainOlive):
    """The elimination threshold shrinks from round to round."""

    def threshold(self) -> float:
        return super().threshold() * 0.99 ** (len(self.levels) - 1)


class AddsThetaEachRound(PlainOlive):
    """theta is added to phi again in every round."""

    def threshold(self) -> float:
        return self.phi + self.theta * len(self.levels)


class NeverRevisitsLevel(PlainOlive):
    """The run gives up when a level has been explored twice."""

    def goes_on(self) -> bool:
        return super().goes_on() and len(set(self.levels)) == len(self.levels)


class GivesUpWithoutProgress(PlainOlive):
    """The run gives up when the same function would be chosen again."""

    def goes_on(self) -> bool:
        return super().goes_on() and self.chosen[-1:] != [self.choose()]


class GivesUpAfterNRounds(PlainOlive):
    """The run has at most N rounds."""

    def goes_on(self) -> bool:
        return super().goes_on() and len(self.chosen) < len(self.q)


class GivesUpAfterThousandRounds(PlainOlive):
    """The run has at most 1,000 rounds."""

    def goes_on(self) -> bool:
        return super().goes_on() and len(self.chosen) < 1000


class ReturnsLastSurvivorUnseen(PlainOlive):
    """A sole survivor is returned without being evaluated."""

    def goes_on(self) -> bool:
        return len(self.survivors) > 1

    def nobody(self) -> int | None:
        return self.survivors[0] if self.survivors else None


class NeverEmptiesClass(PlainOlive):
    """A batch that would eliminate every function is ignored."""

    def learn(self, h: int, batch: Entries) -> None:
        self.survivors = self.passing(self.survivors, h, batch) or self.survivors


class ReturnsEliminatedFunction(PlainOlive):
    """When no function is left, the last choice is returned."""

    def nobody(self) -> int | None:
        return self.chosen[-1]


class KeepsSurvivorsAcrossRuns(PlainOlive):
    """The survivors of one run are the starting class of the next."""

    def run(self) -> int | None:
        self.survivors = self.memory.get(len(self.q), self.survivors)
        answer = super().run()
        self.memory[len(self.q)] = self.survivors
        return answer


class CachesPredictionsAcrossRuns(PlainOlive):
    """The predicted values are cached by class, whatever the data."""

    def predict(self, batch: Entries) -> None:
        super().predict(batch)
        self.predictions = self.memory.setdefault(repr(self.q), self.predictions)


class KeepsThetaAcrossRuns(PlainOlive):
    """An OLIVE run inherits theta from an earlier OLIVER run."""

    def run(self) -> int | None:
        self.theta = self.memory["theta"] = self.task.get("theta", self.memory.get("theta", 0.0))
        return super().run()
