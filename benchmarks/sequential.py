"""The sequential algorithm's episodes, beside the tight schedule's."""

from functools import partial
from statistics import median

import olive_verified as ov
from benchmarks.figures import Figure, against
from benchmarks.measuring import allocated

LAKE = "gym:FrozenLake-v1"
EPSILONS = {
    LAKE: 0.05,
    "zoo:combination-lock": 0.1,
    "zoo:tree": 0.05,
    "zoo:lower-bound": 0.02,
    "zoo:low-rank": 0.02,
    "zoo:reactive-pomdp": 0.02,
    "zoo:grid-world": 0.1,
}


def median_episodes(problem, seeds, **options):
    """Of runs that must all return a policy."""
    runs = [ov.run(problem, seed=seed, progress=False, **options) for seed in range(seeds)]
    assert all(run.status == "returned" for run in runs), runs
    return median(run.episodes for run in runs)


def _memory(problem, episodes):
    """ε is so small that every run is stopped by its limit, within its first stream."""
    options = {"algorithm": "sequential", "sampler": "episodes", "epsilon": 1e-6}
    work = partial(ov.run, problem, progress=False, **options)
    large, small = (allocated(partial(work, max_episodes=n * episodes)) / 1e6 for n in (10, 1))
    detail = against(large, small, "MB")
    return Figure("Memory at ten times the episodes", large / small, "times", 1.1, detail=detail)


def measure(tiny=False):
    for name, epsilon in {"zoo:tree": 0.3}.items() if tiny else EPSILONS.items():
        problem = ov.load(name, **({"horizon": 20, "functions": 1000} if name == LAKE else {}))
        seeds = 1 if tiny else 21 if name == LAKE else 5
        ours = median_episodes(problem, seeds, epsilon=epsilon, algorithm="sequential")
        tight = median_episodes(problem, min(seeds, 5), epsilon=epsilon, schedule="tight")
        if name == LAKE:
            yield Figure("Episodes on FrozenLake", ours, "episodes", at_most=2e6)
        yield Figure(
            f"The saving on `{name}` at ε = {epsilon}",
            tight / ours,
            "times",
            at_least=150,
            detail=against(ours, tight, "episodes"),
        )
    yield _memory(ov.load("zoo:tree"), 100 if tiny else 10**6)
