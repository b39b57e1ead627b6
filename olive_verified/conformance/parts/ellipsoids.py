"""The check of a user's minimum volume enclosing ellipsoid, against a certified one."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from olive_verified.arrays import Array
from olive_verified.conformance.parts.calls import Subject, numbers_in
from olive_verified.conformance.parts.cases import Draws, PartCase
from olive_verified.conformance.parts.search import (
    Folder,
    PartUnderTest,
    Question,
    checked_tolerance,
    search,
)
from olive_verified.errors import InputError, short_repr

_LEGEND = {
    "points": "[n, d], one point a row, with the negative of each among them",
    "dimension": "d",
    "beta": "the unit ball is cut by |x_1| <= beta",
}
_VOLUMES = {
    "squared-volume": "the volume is squared: it is det(A)^(-1/2), not 1/det(A)",
    "absolute-volume": "the volume is not divided by the unit ball's",
}
POINT_MISTAKES = {
    "inverse-matrix": "the inverse is returned: the ellipsoid is x^T A x <= 1",
    "no-factor-d": "A is the inverse of the weighted second moment, not divided by d",
    "factor-d-plus-1": "the inverse second moment is divided by d + 1, not by d",
    "square-root": "the square root of A is returned, as for |Bx| <= 1; return B^T B",
    "bounding-ball": "the smallest ball is returned, not the smallest ellipsoid",
    "scaled-covariance": "the points' second moment is scaled to fit, which encloses but is larger",
    **_VOLUMES,
}
SLAB_MISTAKES = {
    "wide-slab": "Todd's formula is used for beta above 1/sqrt(d), where the ball itself is least",
    "exponent-d": "the other axes are counted d times, not d - 1 times",
    "other-axes-stay": "the other axes keep the length 1, but they must grow",
    "ratio-is-beta": "the first axis is cut to beta and no other grows, which loses the rim",
    **_VOLUMES,
}


def squared_slab_volume(dimension: int, beta: Fraction, mistake: str = "") -> Fraction:
    """The square of Theorem 6's ratio of volumes, which is rational."""
    if mistake == "ratio-is-beta":
        return min(beta, Fraction(1)) ** 2
    if dimension * beta**2 >= 1 and mistake != "wide-slab":
        return Fraction(1)
    others = {"exponent-d": dimension, "other-axes-stay": 0}.get(mistake, dimension - 1)
    return dimension * beta**2 * (dimension * (1 - beta**2) / (dimension - 1)) ** others


def mistaken_matrix(points: Array, matrix: Array, mistake: str) -> Array:
    """What a mistake returns in place of the right `matrix`."""
    size = len(matrix)
    if mistake == "square-root":
        values, vectors = np.linalg.eigh(matrix)
        return np.asarray(vectors * np.sqrt(values) @ vectors.T)
    if mistake in ("bounding-ball", "scaled-covariance"):
        form = np.eye(size) if mistake == "bounding-ball" else np.linalg.inv(points.T @ points)
        return np.asarray(form / _forms(points, form).max())
    if mistake == "inverse-matrix":
        return np.linalg.inv(matrix)
    return matrix * {"no-factor-d": size, "factor-d-plus-1": size / (size + 1)}.get(mistake, 1)


def _forms(points: Array, matrix: Array) -> Array:
    return np.asarray(np.einsum("ni,ij,nj->n", points, matrix, points))


def check_mvee(
    function: Callable[..., Any],
    *,
    tolerance: float = 0.02,
    examples: int = 40,
    seed: int = 0,
    directory: Folder = None,
) -> None:
    """Raise `PartFailure` unless `function` finds minimum volume enclosing ellipsoids.

    If it takes `points`, it returns A for the ellipsoid xᵀAx ≤ 1, a pair of A and a centre, or
    the volume over the unit ball's. If it takes `dimension` and `beta`, it returns that volume
    for the cut ball. `tolerance` is the relative error allowed in a length.
    """
    __tracebackhide__ = True
    slack = checked_tolerance(tolerance) + 1e-6  # The certified bounds are that far apart.
    subject = Subject(function, _LEGEND)
    if ("points" in subject.wants) == ("beta" in subject.wants):
        raise InputError(subject.name, "it needs one set to enclose", "Name either points or beta.")
    if "points" in subject.wants:
        part = PartUnderTest(
            "the smallest ellipsoid around points",
            "the ellipsoid x^T A x <= 1 holds every point, and no smaller one does. Its volume "
            "over the unit ball's is det(A)^(-1/2)",
            _LEGEND,
            POINT_MISTAKES,
            _draw_points,
            lambda case: _points_question(case, slack),
            witnesses=8,  # Each case costs a convex program.
            attempts=30,
        )
    else:
        part = PartUnderTest(
            "the smallest ellipsoid around a cut ball",
            "Theorem 6: its volume over the unit ball's is sqrt(d) beta (d (1 - beta^2) / (d - 1))"
            "^((d - 1)/2) for beta up to 1/sqrt(d), and 1 beyond",
            _LEGEND,
            SLAB_MISTAKES,
            lambda draws: {"d": draws.field({}, "", 9), "beta": draws.field({}, "", 24)},
            lambda case: _slab_question(case, slack),
        )
    search(subject, part, examples=examples, seed=seed, directory=directory)


def _draw_points(draws: Draws) -> PartCase:
    dimension = draws.among([2, 2, 3, 3, 4, 5])
    sizes = {"D": dimension, "P": dimension + draws.among([0, 1, 2, 4, 8])}
    return {"points": draws.field(sizes, "PD", 9), "stretch": draws.field(sizes, "D", 4)}


def _points_question(case: PartCase, slack: float) -> Question | None:
    from olive_verified.geometry import mvee_of_points

    codes = case["points"].values  # 0, 1, 2, 3, ... stand for 0, 1, -1, 2, ...
    half = np.where(codes % 2, codes + 1, -codes) // 2 * 2.0 ** case["stretch"].values
    size = half.shape[1]
    if size < 2 or np.linalg.matrix_rank(half) < size or np.linalg.cond(half) > 100:
        return None
    points = np.concatenate([half, 0 - half])
    least = mvee_of_points(half.tolist()).ellipsoid
    assert least is not None
    right = np.array(least.matrix, dtype=float)

    def complaint(answer: Any, mistake: str) -> str | None:
        wanted = mistaken_matrix(points, right, mistake)
        volume = float(np.linalg.det(wanted) ** -0.5)
        found = numbers_in(answer)
        if found is not None and found.size == 1:
            return _volume_complaint(found.item(), volume, size, mistake, slack)
        matrix, centre = _ellipsoid(answer, size)
        if matrix is None:
            return (
                f"it returned {short_repr(answer)}, not a positive definite {size} by {size} matrix"
            )
        if mistake:
            ratios = np.linalg.eigvals(np.linalg.solve(wanted, matrix)).real
            alike = mistake not in _VOLUMES and np.abs(np.log(ratios)).max() <= 4 * slack
            return None if alike else "it is another ellipsoid"
        forms, answer_is = _forms(points - centre, matrix), f"A = {(right.round(5) + 0).tolist()}"
        if forms.max() > (1 + slack) ** 2:
            outside = points[forms.argmax()].tolist()
            return f"x^T A x = {forms.max():.6g} at the point {outside}; the answer is {answer_is}"
        excess = _volume_complaint(float(np.linalg.det(matrix) ** -0.5), volume, size, "", slack)
        return excess and f"{excess}, for {answer_is}"

    return Question({"points": points, "dimension": size}, complaint)


def _ellipsoid(answer: Any, size: int) -> tuple[Array | None, Array]:
    """The matrix, if there is a positive definite one, and the centre. They come in any order."""
    matrix, centre = numbers_in(answer), np.zeros(size)
    if matrix is None and isinstance(answer, tuple | list) and len(answer) == 2:
        pair = [part for part in map(numbers_in, answer) if part is not None]
        pair.sort(key=lambda part: part.size)
        if len(pair) == 2 and pair[0].size == size:
            centre, matrix = pair[0].reshape(size), pair[1]
    if matrix is None or matrix.shape != (size, size) or not np.isfinite(matrix + centre).all():
        return None, centre
    matrix = (matrix + matrix.T) / 2
    return (matrix if np.linalg.eigvalsh(matrix)[0] > 0 else None), centre


def _volume_complaint(
    found: float, volume: float, size: int, mistake: str, slack: float
) -> str | None:
    ball = math.pi ** (size / 2) / math.gamma(size / 2 + 1)
    wanted = {"squared-volume": volume**2, "absolute-volume": volume * ball}.get(mistake, volume)
    room = (1 + slack) ** size
    if wanted / room <= found <= wanted * room:
        return None
    return f"its volume is {found:.6g} times the unit ball's, but the least is {wanted:.6g}"


def _slab_question(case: PartCase, slack: float) -> Question:
    size, beta = int(case["d"].values) + 2, Fraction(int(case["beta"].values) + 1, 32)

    def complaint(answer: Any, mistake: str) -> str | None:
        found = numbers_in(answer)
        if found is None or found.size != 1:
            return f"it returned {short_repr(answer)}, not a number"
        volume = math.sqrt(squared_slab_volume(size, beta, mistake))
        return _volume_complaint(found.item(), volume, size, mistake, slack)

    return Question({"dimension": size, "beta": float(beta)}, complaint)
