"""The report's run of Bellman rank 2, with the ellipses of Lemma 3's proof."""

import warnings
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from olive_verified.errors import OliveWarning
from olive_verified.figures.shrinking import Shrinking, shrinking
from olive_verified.running.result import Run

from .lemma_10 import replay
from .repeated_cuts import repeated_cuts_problem
from .watching import watched_run

# With Theorem 1's φ the cuts are too thin to see. This one only just meets the lemma's premise.
_PHI, _ERROR, _EPISODES, _SEED = Fraction(1, 100), 0.09, 10**9, 3


@dataclass(frozen=True)
class Example:
    """`broken` are the proof's steps that failed."""

    run: Run
    shapes: Shrinking
    broken: list[str]
    phi: float = float(_PHI)
    episodes: int = _EPISODES


def example() -> Example:
    """Run OLIVE, and replay the proof on the run."""
    rng = np.random.default_rng(_SEED)
    problem = repeated_cuts_problem(rng, 2, error=_ERROR, hidden=0.9 * _PHI, most=5)
    sizes = dict.fromkeys(("n_est", "n_eval", "n"), _EPISODES)
    with warnings.catch_warnings(action="ignore", category=OliveWarning):
        run, eliminations = watched_run(
            problem, rank=2, seed=_SEED, phi=_PHI, stop_threshold=_ERROR, **sizes
        )
    (level,) = replay(problem, eliminations, phi=_PHI)
    return Example(run, shrinking(run), sorted(level.broken))
