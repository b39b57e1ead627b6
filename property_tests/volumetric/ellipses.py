"""A run of Bellman rank 2, and the ellipses of Lemma 3's proof round by round."""

import math
import warnings
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from olive_verified.arrays import Array
from olive_verified.errors import OliveWarning
from olive_verified.geometry import Ellipsoid
from olive_verified.running.result import Run

from .lemma_10 import Cut, replay
from .repeated_cuts import repeated_cuts_problem
from .watching import watched_run

RADIUS = 100
"""Of the circle in each panel."""

# With Theorem 1's φ the cuts are too thin to see. This one only just meets the lemma's premise.
_PHI, _ERROR, _EPISODES, _SEED = Fraction(1, 100), 0.09, 10**9, 3


@dataclass(frozen=True)
class Oval:
    """An ellipse around the origin: its semi-axes, and the first one's angle in degrees."""

    first: float
    second: float
    angle: float


@dataclass(frozen=True)
class Dot:
    """A function's ξ, and what the round did with it: `kept`, `dropped` or `chosen`."""

    function: int
    x: float
    y: float
    fate: str


@dataclass(frozen=True)
class Panel:
    """One elimination, in coordinates where the ellipse before it is the circle."""

    slab_angle: float
    slab_width: float
    after: Oval
    dots: list[Dot]
    ratio: float
    """At least the new area over the old, rounded up."""


@dataclass(frozen=True)
class Shrinking:
    """`ovals` are all the ellipses at one scale. `broken` are the proof's steps that failed."""

    run: Run
    ovals: list[Oval]
    panels: list[Panel]
    broken: list[str]
    phi: float = float(_PHI)
    episodes: int = _EPISODES
    radius: int = RADIUS


def shrinking() -> Shrinking:
    """Run OLIVE, and certify each round's ellipse."""
    rng = np.random.default_rng(_SEED)
    problem = repeated_cuts_problem(rng, 2, error=_ERROR, hidden=0.9 * _PHI, most=5)
    sizes = dict.fromkeys(("n_est", "n_eval", "n"), _EPISODES)
    with warnings.catch_warnings(action="ignore", category=OliveWarning):
        run, eliminations = watched_run(
            problem, rank=2, seed=_SEED, phi=_PHI, stop_threshold=_ERROR, **sizes
        )
    (level,) = replay(problem, eliminations, phi=_PHI)
    ball = level.cuts[0].before
    ovals = [_oval(e, _to_circle(ball)) for e in (ball, *(cut.after for cut in level.cuts))]
    panels = [_panel(c, level.xi, r) for c, r in zip(level.cuts, level.ratios, strict=True)]
    return Shrinking(run, ovals, panels, sorted(level.broken))


def _to_circle(ellipse: Ellipsoid) -> Array:
    """The symmetric map that takes the ellipse to the panel's circle."""
    values, vectors = np.linalg.eigh(np.array(ellipse.matrix, dtype=float))
    return np.asarray(RADIUS * vectors * np.sqrt(values) @ vectors.T)


def _oval(ellipse: Ellipsoid, view: Array) -> Oval:
    axes, lengths, _ = np.linalg.svd(view @ np.linalg.inv(_to_circle(ellipse)) * RADIUS)
    return Oval(float(lengths[0]), float(lengths[1]), _angle(axes[:, 0]))


def _angle(vector: Array) -> float:
    return math.degrees(math.atan2(vector[1], vector[0]))


def _panel(cut: Cut, xi: Array, ratio: float) -> Panel:
    view, step = _to_circle(cut.before), cut.elimination
    normal = np.linalg.solve(view.T, cut.normal.astype(float))
    fates = dict.fromkeys(step.before, "dropped") | dict.fromkeys(step.after, "kept")
    fates[step.chosen] = "chosen"
    places = xi.astype(float) @ view.T
    return Panel(
        slab_angle=_angle(normal),
        slab_width=float(cut.width) / math.hypot(*normal),
        after=_oval(cut.after, view),
        dots=[Dot(int(f), places[f, 0], places[f, 1], fate) for f, fate in fates.items()],
        ratio=math.ceil(ratio * 1000) / 1000,
    )
