"""The sequential algorithm on FrozenLake, beside racing the N greedy policies as a bandit."""

from fractions import Fraction
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

import olive_verified as ov
from benchmarks.figures import Figure, against
from benchmarks.page import PAGE
from benchmarks.sequential import LAKE, median_episodes
from olive_verified.algorithms.streams import GROWTH, Estimates
from olive_verified.figures.axes import logarithmic
from olive_verified.figures.canvas import figure_in

EPSILON, DELTA = 0.05, Fraction(1, 20)


def race(values, rng):
    """The episodes until no arm can beat the leader by ε. A return is 0 or 1.

    It has the same radii and guarantee: the best arm's upper bound holds, and every lower bound.
    """
    racing, wins, n, episodes, floor = values, np.zeros(len(values)), 0, 0, 0
    while len(racing):
        more = max(16, n // GROWTH)
        n, episodes = n + more, episodes + more * len(racing)
        wins = wins + rng.binomial(more, racing)
        look = Estimates(wins / n, wins / n * (1 - wins / n), 1, n, DELTA, len(values))
        floor = max(floor, (look.mean - look.wide).max())
        contenders = look.mean + look.narrow - floor > EPSILON
        racing, wins = racing[contenders], wins[contenders]
    return episodes


def _draw(path, sizes, lines):
    with figure_in(path) as figure:
        figure.set_size_inches(5, 3.2)
        panel = figure.subplots()
        for name, episodes in lines.items():
            panel.plot(sizes, episodes, "o-", label=name)
        logarithmic(panel.xaxis)
        logarithmic(panel.yaxis)
        panel.set(xlabel="functions, N", ylabel="episodes, median", title="FrozenLake")
        panel.legend()


def measure(tiny=False):
    """The runs are seeded, so redrawing the manual's figure changes it only if they change."""
    sizes, seeds = ([2, 4], 1) if tiny else ([10**2, 10**3, 10**4, 10**5], 5)
    ours, raced = [], []
    for size in sizes:
        problem = ov.load(LAKE, horizon=6 if tiny else 20, functions=size)
        ours.append(median_episodes(problem, seeds, epsilon=EPSILON, algorithm="sequential"))
        policies = [problem.table.policies(h) for h in range(problem.process.horizon)]
        values = problem.process.policy_value(policies)
        assert np.isclose(values.max(), problem.optimal_value)
        raced.append(median(race(values, np.random.default_rng(seed)) for seed in range(seeds)))
        detail = against(raced[-1], ours[-1], "episodes")
        name = f"The race's episodes over ours at N = {size:,}"
        yield Figure(name, raced[-1] / ours[-1], "times", detail=detail)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) if tiny else PAGE.parent / "figures"
        _draw(folder / "race.png", sizes, {"sequential": ours, "bandit race": raced})
