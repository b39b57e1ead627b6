"""Runs on a real environment: shapes too small for a plan, and classes that barely differ."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from olive_verified.conformance.cases.case import Playthrough, Position, Scenario
from olive_verified.conformance.cases.design import Designs, New, Plans
from olive_verified.conformance.cases.fitting import FINE
from olive_verified.conformance.cases.tables import EpisodeGroup, as_episodes
from olive_verified.conformance.evidence import Floats
from olive_verified.conformance.messages import Collect, Message
from olive_verified.conformance.referee import Referee

CASES = Designs("shape")
SUCCESSIVE = Designs("rounds")

_SIZES = {"epsilon": 0.1, "phi": 0.01, "n_est": 12, "n_eval": 6, "n": 36}
"""Each size is a multiple of the first contexts, and n of those times the actions."""

_ROBUST = {"op": "oliver", "rank": 1, "theta": 1e-4, "eta": 1e-4}


@dataclass(frozen=True)
class FixedRun:
    """An environment whose contexts follow each other in a cycle, whatever the actions are."""

    robust: bool
    q: Floats
    reward: Floats
    """Indexed [level, context, action]."""
    starts: Sequence[int]

    def _path(self, start: int) -> list[int]:
        horizon, contexts, _ = self.reward.shape
        return [(start + h) % contexts for h in range(horizon)]

    def scenario(self) -> Scenario:
        """See `Playable`. Each first context and each exploring action gets an equal count."""

        def provider(request: Collect, referee: Referee) -> list[Message]:
            actions = 1 if referee.stage != "decide" else referee.functions.actions
            count = request.episodes // (len(self.starts) * actions)
            pairs = product(self.starts, range(actions))
            groups = [EpisodeGroup(count, self._path(start), [], a) for start, a in pairs]
            episodes = as_episodes(groups, request, referee)
            for e in episodes:
                e["r"] = self.reward[range(len(e["x"])), e["x"], e["a"]].tolist()
            return episodes

        algorithm = _ROBUST if self.robust else {"op": "olive"}
        return Scenario({**algorithm, **_SIZES, "q": self.q.tolist()}, provider)

    def script_scenario(self, rng: random.Random) -> Scenario:
        """See `Playable`."""

        def play(position: Position) -> Playthrough:
            reward = 0.0
            for h, x in enumerate(self._path(self.starts[position.episode % len(self.starts)])):
                action = yield x, reward
                reward = float(self.reward[h, x, action])
            yield 0, reward

        opening = {"op": "script", **_SIZES, "q": self.q.tolist()}
        return Scenario(opening, episodes=lambda: play, seed=rng.getrandbits(64))


def _environment(horizon: int, contexts: int, actions: int) -> tuple[Floats, Floats]:
    """The rewards and Q*. The best action changes with the level and the context."""
    h, x, a = np.indices((horizon, contexts, actions))
    reward = np.where(a == (h + x) % actions, 0.5, 0.125) / horizon
    return reward, reward + 0.5 * (horizon - 1 - h) / horizon


_SHAPES = [*product((3, 1), (1, 2), (1, 2), (2, 1)), (2, 2, 2, 2), (3, 3, 3, 3), (4, 3, 1, 3)]


@CASES("degenerate", scripts=len(_SHAPES))
def _(new: New) -> Plans:
    """Any of N, H, K and the number of contexts is 1, or all four are equal."""
    for functions, horizon, contexts, actions in _SHAPES:
        reward, optimal = _environment(horizon, contexts, actions)
        q = np.stack([optimal] * functions)
        for f in range(1, functions):  # Its only error is at level f - 1, modulo H.
            q[f, : (f - 1) % horizon + 1] += 0.125 * f
        yield FixedRun(new().robust, q, reward, range(contexts))


def _nearly_equal(new: New, contexts: int, level: int, lead: float = FINE) -> FixedRun:
    """Functions 0 and 1 differ by 4e-9. Function 1 promises `lead` more, and once acts badly."""
    reward, optimal = _environment(2, contexts, 2)
    best = optimal.max(axis=2, keepdims=True)
    good = np.where(optimal == best, best, best - FINE)
    q, start = np.stack([good, good, good / 2]), contexts // 2
    x = (start + level) % contexts
    q[1, level, x] = good[level, x, ::-1]
    q[1, 0, start] += lead
    return FixedRun(new().robust, q, reward, [start])


@CASES("nearly-equal-functions", scripts=8)
def _(new: New) -> Plans:
    """Two functions differ by less than 1e-8 everywhere, but act differently. Only one is valid."""
    for level, lead in product((0, 1), (FINE, 0)):
        run = _nearly_equal(new, 2, level, lead)
        yield run
        yield replace(run, q=run.q[[1, 0, 2]])


@SUCCESSIVE("nearly-equal-classes", scripts=7)
def _(new: New) -> Plans:
    """From run to run, a few values change by less than 1e-8, or only the environment does."""
    run = _nearly_equal(new, 101, 1)
    yield run
    yield replace(run, q=run.q[[1, 0, 2]])
    yield _nearly_equal(new, 101, 0)
    raised = run.q.copy()
    raised[0, 0, run.starts[0]] += 2 * FINE  # Now function 0 promises more.
    yield replace(run, q=raised)
    yield replace(run, q=raised, reward=run.reward[:, :, ::-1])
    reward, optimal = _environment(2, 2, 2)
    q = np.stack([optimal, optimal])
    q[0, 0, 0] += FINE
    q[1, 0, 1] += FINE
    for start in (0, 1):
        yield FixedRun(run.robust, q, reward, [start])
