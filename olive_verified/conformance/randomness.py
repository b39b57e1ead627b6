"""Exact tests of an implementation's random draws.

No test approximates a distribution. Each has a fixed share of the chance of a false alarm, so the
total holds by a union bound, however the tests depend on each other.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from olive_verified.conformance.evidence import CountedEpisodes, Functions
from olive_verified.conformance.rules import broken

FALSE_ALARM = 1e-6
"""For a whole check, or a whole audit."""

MAX_RUNS = 1000
"""The most runs of scripts that a check may have. Each gets an equal share of `FALSE_ALARM`."""

_RUN_SHARE = FALSE_ALARM / MAX_RUNS / 3
"""A third each for the counts of actions, for repeated stretches of actions, and for the seeds."""

LEAST_SEEDS = 2**16
"""Random seeds pass if they are drawn uniformly from at least so many."""

_LOOKS = frozenset(2**power for power in range(4, 25))
"""A script's tallies are tested when they reach these numbers of actions."""

_STAKE = 1 / 16
"""Small enough that one repeated seed in ten outweighs the nine new ones."""

_STRETCH_BITS = 80
_LARGEST_TALLY = 10**12
"""A larger tally is scaled down to this, which floats count exactly. Its test is only milder."""


class _Tally(NamedTuple):
    """A way to count exploring actions under which uniform actions are uniform too."""

    origin: str = ""
    """If given, each action is counted by how far it lies after this one, modulo K."""
    place: tuple[int, int] | None = None
    """If given, only the actions at this level and in this context are counted."""


_FROM_GREEDY = _Tally("the greedy action")
_PLAIN = _Tally()
_FROM_CONTEXT = _Tally("the context's number")
_FROM_PREVIOUS = _Tally("the exploring action before them")
_FROM_PREVIOUS_HERE = _Tally("the exploring action before them in the same context")


def _binomial_test(tally: _Tally, counts: Sequence[float], false_alarm: float) -> None:
    """Hold the most and the least frequent value against the two tails of the binomial law."""
    from scipy.special import betainc

    actions, total = len(counts), sum(counts)
    scale = min(1.0, _LARGEST_TALLY / total)
    size, chance = total * scale, 1 / actions
    most, least = max(counts), min(counts)
    for count, tail in (
        (most, betainc(most * scale, size - most * scale + 1, chance)),
        (least, betainc(size - least * scale, least * scale + 1, 1 - chance)),
    ):
        if tail <= false_alarm / (2 * actions):
            value = counts.index(count)
            what = f"action {value}"
            if tally.origin:
                what = f"{value} after {tally.origin}, modulo K" if value else tally.origin
            where = " at level {} in context {}".format(*tally.place) if tally.place else ""
            odds = f"{tail:.1g}" if tail else "below 1e-300"
            raise broken(
                "uniform-action",
                f"{count:.15g} of {total:.15g} exploring actions{where} ({count / total:.1%}) were "
                f"{what}. Uniform actions stray so far with probability {odds}",
                f"each of the K = {actions} actions with probability 1/K, whatever came before",
            )


class ActionTests:
    """Tests of a script's exploring actions, in the order in which it takes them.

    The environment adapts to earlier actions. But the first m actions of a tally are independent
    and uniform whichever episodes they came from, so each tally is tested at fixed values of m.
    """

    def __init__(self, functions: Functions) -> None:
        self._actions = actions = functions.actions
        tallies = (_FROM_GREEDY, _PLAIN, _FROM_CONTEXT, _FROM_PREVIOUS, _FROM_PREVIOUS_HERE)
        places = functions.horizon * functions.contexts
        self.false_alarm = _RUN_SHARE / ((len(tallies) + places) * len(_LOOKS))
        """Of one test of one tally."""
        self._overall = {tally: [0] * actions for tally in tallies}
        self._by_place: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * actions)
        self._total = self._previous = 0
        self._previous_at: dict[tuple[int, int], int] = {}
        # Two stretches agree with probability 2^-80 at most, even if they overlap. That keeps to
        # the share for 2^24 actions, which is far more than a run has.
        self._length = -(-_STRETCH_BITS // max(1, actions.bit_length() - 1))
        self._stretch, self._codes = 0, actions**self._length
        self._stretches: set[int] = set()

    def observe(self, level: int, x: int, greedy: int, a: int) -> None:
        """Count one action. Raises `Broken` if uniform actions cannot explain those so far."""
        if (actions := self._actions) == 1:
            return
        from_greedy, plain, from_context, from_previous, from_previous_here = self._overall.values()
        here = self._by_place[level, x]
        from_greedy[(a - greedy) % actions] += 1
        plain[a] += 1
        from_context[(a - x) % actions] += 1
        from_previous[(a - self._previous) % actions] += 1
        from_previous_here[(a - self._previous_at.get((level, x), 0)) % actions] += 1
        self._previous_at[level, x] = a
        here[a] += 1
        self._total += 1
        if self._total in _LOOKS:
            for tally, counts in self._overall.items():
                _binomial_test(tally, counts, self.false_alarm)
        if sum(here) in _LOOKS:
            _binomial_test(_Tally(place=(level, x)), here, self.false_alarm)
        self._previous, self._stretch = a, (self._stretch * actions + a) % self._codes
        if self._total >= self._length:
            if self._stretch in self._stretches:
                raise broken(
                    "uniform-action",
                    f"the last {self._length} exploring actions repeat earlier ones of this run",
                    "a new random action in each episode",
                    "is the generator seeded again for each batch, or are actions reused?",
                )
            self._stretches.add(self._stretch)


class BatchTests:
    """The same tallies for recorded batches, which need not be in the order of play."""

    def __init__(self, functions: Functions) -> None:
        self._functions, self._batches = functions, 0
        self._pooled: defaultdict[_Tally, list[float]] = defaultdict(self._zeros)

    def _zeros(self) -> list[float]:
        return [0.0] * self._functions.actions

    def observe(self, f: int, level: int, batch: CountedEpisodes) -> None:
        """Test a batch, and all so far together. Raises `Broken` if they are not uniform."""
        functions, own = self._functions, defaultdict[_Tally, list[float]](self._zeros)
        if functions.actions == 1:
            return
        contexts, counts = batch.x[:, level], np.rint(batch.share * float(batch.size))
        columns = (counts, contexts, functions.policy[level][f, contexts], batch.a[:, level])
        for count, x, greedy, a in zip(*(column.tolist() for column in columns), strict=True):
            tallied = {_FROM_GREEDY: a - greedy, _PLAIN: a, _FROM_CONTEXT: a - x}
            for tally, value in (*tallied.items(), (_Tally(place=(level, x)), a)) if count else ():
                own[tally][value % functions.actions] += count
                # A context's count in a later batch depends on this one's actions: no pooling.
                if tally.place is None:
                    self._pooled[tally][value % functions.actions] += count
        t = self._batches = self._batches + 1
        # Half each, as the number of this batch's contexts may depend on the pooled actions.
        for tallies in (own, self._pooled):
            for tally, totals in tallies.items():
                _binomial_test(tally, totals, FALSE_ALARM / (2 * t * (t + 1) * len(tallies)))


class SeedTest:
    """A test of the seeds that a script gives to `reset`. A seed that is used again is not fresh.

    Random seeds do collide, so the evidence is a likelihood ratio: of seeds that repeat on purpose
    with probability `_STAKE`, against random ones. The fault may begin after the uth new seed, with
    weight 1/(u(u + 1)). By Ville's inequality, random seeds ever raise the sum to 1/α with
    probability at most α.
    """

    def __init__(self) -> None:
        self._used: set[int] = set()
        self._given, self._ratio = 0, 0.0

    def observe(self, seed: int) -> None:
        """Count one seed. Raises `Broken` if the seeds so far are not fresh."""
        repeated = seed in self._used
        self._used.add(seed)
        self._given += 1
        used = len(self._used)
        if not repeated:
            self._ratio = self._ratio * (1 - _STAKE) + 1 / (used * (used + 1))
            return
        self._ratio *= 1 - _STAKE + _STAKE / min(1.0, used / LEAST_SEEDS)
        if self._ratio >= 1 / _RUN_SHARE:
            raise broken(
                "fresh-episodes",
                f"{self._given - used} of the {self._given} seeds given to reset in this run had "
                f"been given before, the last being {seed}. An environment then plays the same "
                "episodes again",
                "a seed for the first reset alone, or a new one each time",
            )
