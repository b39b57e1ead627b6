"""Whether a transcript's batches were drawn, and if so, whether its actions were uniform."""

import math

from olive_verified.conformance.evidence import CountedEpisodes
from olive_verified.conformance.messages import quoted
from olive_verified.conformance.randomness import BatchTests
from olive_verified.conformance.referee import Referee
from olive_verified.conformance.rules import Broken, Violation
from olive_verified.errors import InputError

LEAST_EPISODES = 64
"""A smaller batch is not tested. It shows little, and may well have been written by hand."""

_BY_CHANCE = 1e-3


class DrawTests:
    """Tests each exploration batch that the referee has read, unless the batches were chosen.

    Where `chosen` is None, that is inferred. One environment begins every batch alike, while a
    checker keeps the first batch's first contexts to that batch. So once any other batch shares
    one of them, the batches count as drawn.
    """

    def __init__(self, referee: Referee, chosen: object) -> None:
        if chosen is not None and not isinstance(chosen, bool):
            raise InputError("chosen", f"it is {quoted(chosen)}", "Give true or false.")
        self.chosen = bool(chosen)
        """Whether the transcript says so, or a batch went untested because it looks chosen."""
        self.tested = 0
        self._inferring = chosen is None
        self._stated = bool(chosen)
        self._referee, self._tests = referee, BatchTests(referee.functions)
        self._first: CountedEpisodes | None = None

    def judge(self) -> Violation | None:
        """Look at the batch that has just become whole."""
        batch, rounds = self._referee.batch, self._referee.rounds
        assert batch is not None
        if self._first is None:
            self._first = batch
            return None
        if self._inferring and _starts(self._first) & _starts(batch):
            self._inferring = False
        level = rounds[-1].level
        if self._stated or level is None or batch.size < LEAST_EPISODES:
            return None
        if self._inferring and _apart_beyond_chance(self._first, batch):
            self.chosen = True
            return None
        self.tested += 1
        try:
            self._tests.observe(rounds[-1].function, level, batch)
        except Broken as error:
            hint = 'if the batches were chosen, not drawn, put "chosen": true in the first line'
            found = error.violation
            return self._referee.end(
                Violation(found.rule, found.found, found.permitted, hint, round=len(rounds))
            )
        return None


def _starts(batch: CountedEpisodes) -> set[int]:
    return set(batch.x[batch.share > 0, 0].tolist())


def _apart_beyond_chance(one: CountedEpisodes, other: CountedEpisodes) -> bool:
    """Whether chance does not explain that these two share no first context."""
    contexts = len(_starts(one)) + len(_starts(other))
    # Of the ways to split the episodes in two, at most 2^contexts keep the contexts apart.
    # Counting only a million of each batch makes that chance larger.
    m, n = min(one.size, 10**6), min(other.size, 10**6)
    splits = math.lgamma(m + n + 1) - math.lgamma(m + 1) - math.lgamma(n + 1)
    return contexts * math.log(2) - splits < math.log(_BY_CHANCE)
