"""The ellipses of Lemma 3's proof for a run at a level of rank 2 or 1, as shapes to draw."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from olive_verified.arrays import Array
from olive_verified.bellman import Factorization, minimal_factorizations
from olive_verified.errors import InputError
from olive_verified.figures.traces import checked_eliminations
from olive_verified.geometry import Ellipsoid, mvee_of_cut
from olive_verified.numbers import NumberLike, at_most, parse_integer
from olive_verified.running.result import Run

MAX_CUTS = 11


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
    """One elimination, in coordinates where the ellipse before it is the unit circle."""

    round: int
    slab_angle: float
    """Of its normal, the chosen function's ν."""
    slab_width: float
    after: Oval
    dots: list[Dot]
    ratio: float
    """At least the new area over the old, rounded up to three digits."""


@dataclass(frozen=True)
class Shrinking:
    """`ovals` are all the ellipses at one scale, from the unit circle on."""

    level: int
    ovals: list[Oval]
    panels: list[Panel]


def shrinking(run: Run, level: NumberLike | None = None) -> Shrinking:
    """Certify the ellipse after each cut of `level`, by default the rank-2 level with the most."""
    by_level = all(step.level is not None for step in run.eliminations.values())
    if run.problem is None or run.schedule is None or not by_level:
        hint = "Run olive, oliver or guess-m on a model."
        raise InputError("run", "the ellipses are those of OLIVE's proof", hint)
    # GuessM starts afresh with each guess.
    first = len(run.rounds) - run.guesses[-1].rounds if run.guesses else 0
    steps = {t: step for t, step in checked_eliminations(run).items() if t >= first}
    levels = list(minimal_factorizations(run.problem))
    h = _level(levels, Counter(step.level or 0 for step in steps.values()), level)
    padding = ((0, 0), (0, 2 - levels[h].dimension))  # At rank 1 all lies on a line of the plane.
    nu, xi = (np.pad(part.astype(float), padding) for part in (levels[h].nu, levels[h].xi))

    ball = Ellipsoid.ball(2, radius=float(np.linalg.norm(xi, axis=1).max()))
    found, normals, panels = [mvee_of_cut(ball, [])], [], []
    for t, step in steps.items():
        if step.level != h:
            continue
        # An estimate within φ of the truth passed the threshold: the proof's 2φ, or 2φ + θ.
        if not (width := run.schedule.phi + Fraction(step.threshold or 0)):
            cause = "its φ is 0, so the slabs have no width"
            raise InputError("run", cause, "Run on samples, or give `phi=`.")
        chosen, before = int(run.rounds[t].function), found[-1]
        normals.append(nu[chosen])
        found.append(after := mvee_of_cut(ball, np.array(normals), width=float(width)))
        view = _to_circle(before.ellipsoid)
        normal, places = np.linalg.solve(view.T, nu[chosen]), xi @ view.T
        fates = dict.fromkeys(step.before, "dropped") | dict.fromkeys(step.after, "kept")
        fates[chosen] = "chosen"
        panel = Panel(
            round=t + 1,
            slab_angle=_angle(normal),
            slab_width=float(width) / math.hypot(*normal) if normal.any() else math.inf,
            after=_oval(after.ellipsoid, view),
            dots=[Dot(int(f), places[f, 0], places[f, 1], fate) for f, fate in fates.items()],
            ratio=min(float(at_most(Fraction(after.ratio_upper / before.ratio_lower))), 1),
        )
        panels.append(panel)
    return Shrinking(h, [_oval(one.ellipsoid, _to_circle(ball)) for one in found], panels)


def _level(levels: list[Factorization], cuts: Counter[int], asked: NumberLike | None) -> int:
    drawable = [h for h, n in cuts.items() if levels[h].dimension in (1, 2) and n <= MAX_CUTS]
    if asked is not None:
        wanted = parse_integer(asked, "level", least=0, most=len(levels) - 1)
        drawable = [h for h in drawable if h == wanted]
    if not drawable:
        cut = "; ".join(f"level {h}, rank {levels[h].dimension}, {n}×" for h, n in cuts.items())
        raise InputError(
            "run" if asked is None else "level",
            f"ellipses need a level of rank 1 or 2 that was cut 1 to {MAX_CUTS} times",
            f"This run cut {cut or 'none in its last guess'}.",
        )
    return max(drawable, key=lambda h: (levels[h].dimension, cuts[h]))


def _to_circle(ellipse: Ellipsoid | None) -> Array:
    """The symmetric map that takes the ellipse to the unit circle."""
    assert ellipse is not None  # Slabs of some width leave an area.
    # The root of a 2 x 2 matrix, from its exact determinant, is accurate for thin ellipses too.
    (a, b), (_, d) = ellipse.matrix
    root = math.sqrt(a * d - b * b)
    return np.asarray(
        (np.array([[a, b], [b, d]], float) + root * np.eye(2)) / (a + d + 2 * root) ** 0.5
    )


def _oval(ellipse: Ellipsoid | None, view: Array) -> Oval:
    axes, lengths, _ = np.linalg.svd(view @ np.linalg.inv(_to_circle(ellipse)))
    return Oval(float(lengths[0]), float(lengths[1]), _angle(axes[:, 0]))


def _angle(vector: Array) -> float:
    return math.degrees(math.atan2(vector[1], vector[0]))
