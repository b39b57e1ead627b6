"""Episodes a second on FrozenLake at H = 20, beside stepping Gymnasium."""

from functools import partial

import gymnasium
import numpy as np

import olive_verified as ov
from benchmarks.figures import Figure, against
from benchmarks.measuring import calls_in_turn
from olive_verified.sampling.episodes import SimulatedEpisodes

HORIZON = 20


def _step_gymnasium(environment, plans):
    """Random actions, drawn beforehand. They soon end in a hole, which favours Gymnasium."""
    for plan in plans:
        environment.reset()
        for action in plan:
            if environment.step(action)[2]:
                break
    return len(plans)


def _sample(problem, episodes):
    """Every episode follows a policy through all the levels."""
    batch = SimulatedEpisodes(problem.process, np.random.default_rng(0)).collect(
        episodes, problem.table[0]
    )
    return sum(steps.count.sum() for steps in batch) / HORIZON


def _run(problem):
    """At Theorem 1's sizes. A new table has no greedy policies left from an earlier run."""
    return ov.run(ov.Problem(problem.process, ov.Table(problem.table.q)), epsilon=0.05).episodes


def _rates(problem, tiny):
    plans = np.random.default_rng(0).integers(4, size=(10 if tiny else 3000, HORIZON)).tolist()
    with gymnasium.make("FrozenLake-v1") as environment:
        environment.reset(seed=0)
        measured = calls_in_turn(
            partial(_step_gymnasium, environment, plans),
            partial(_run, problem),
            partial(_sample, problem, 100 if tiny else 300_000),
            repeats=1 if tiny else 11,
        )
    stepped, *ours = (episodes / seconds for seconds, episodes in measured)
    targets = {"A run at Theorem 1's sizes": 1e9, "The episode sampler": 100}
    for (name, target), rate in zip(targets.items(), ours, strict=True):
        yield Figure(
            f"{name}, over Gymnasium's rate",
            rate / stepped,
            "times",
            at_least=target,
            detail=against(rate, stepped, "episodes/s"),
        )


def _sample_sizes(problem, tiny):
    """φ is wide enough for the smaller batches, so that both runs have the same rounds."""
    runs = [
        partial(ov.run, problem, epsilon=0.05, phi=0.005, n_est=n, n_eval=n, n=n)
        for n in (10**12, 10**6)
    ]
    (large, first), (small, second) = calls_in_turn(*runs, repeats=1 if tiny else 21)
    assert len(first.rounds) == len(second.rounds), (first.rounds, second.rounds)
    yield Figure(
        "A run's time at n = 1e12, over n = 1e6",
        large / small,
        "times",
        at_most=1.1,
        detail=f"{against(large, small)}, {len(first.rounds)} rounds",
    )


def measure(tiny=False):
    problem = ov.load("gym:FrozenLake-v1", horizon=HORIZON, functions=10 if tiny else 1000)
    yield from _rates(problem, tiny)
    yield from _sample_sizes(problem, tiny)
