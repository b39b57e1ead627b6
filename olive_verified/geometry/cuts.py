"""An ellipsoid cut by slabs through its centre: the sets of Lemmas 10 and 11."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from olive_verified.errors import InputError, UndecidedError
from olive_verified.geometry import exact, solvers
from olive_verified.geometry.ellipsoid import (
    MAX_DIMENSION,
    Ellipsoid,
    is_positive_definite,
    positive,
    refuse_long_numbers,
    unchecked,
)
from olive_verified.geometry.faces import Faces, count_sections
from olive_verified.geometry.result import Mvee, require, squared_volume_floor
from olive_verified.numbers import NumberLike
from olive_verified.rational import to_fmpq

MAX_DIMENSION_WITH_SEVERAL_SLABS = 6
MAX_SECTIONS = 1000
MAX_DIGITS_WITH_SEVERAL_SLABS = 200
MAX_WORK = 50_000
"""The limit on sections times digits."""
_MAX_STEPS = 300


@dataclass(frozen=True)
class CutCertificate:
    """Evidence on the part of `base` where |p·x| ≤ 1 for each row p of `normals`.

    Above: `ellipsoid` holds the set. Either its matrix is the mean of base's and the ppᵀ under
    `multipliers`, or these are None, and it is checked face by face.
    Below: `contacts` are points of the set, with their `weights`.
    """

    base: Ellipsoid
    normals: exact.Rows
    ellipsoid: Ellipsoid
    multipliers: exact.Vector | None
    contacts: exact.Rows
    weights: exact.Vector

    def _squared_bounds(self) -> tuple[fmpq, fmpq]:
        body = _Body.of(self.base, self.normals)
        matrix = exact.to_matrix(self.ellipsoid.matrix)
        if self.multipliers is None:
            require(is_positive_definite(matrix), "the ellipsoid is unbounded")
            values = (value for _, value in Faces(body.form, body.normals).candidates(matrix))
            require(all(value <= 1 for value in values), "part of the set is outside")
        else:
            multipliers = tuple(map(Fraction, self.multipliers))
            require(len(multipliers) == 1 + len(self.normals), "a multiplier is missing")
            require(min(multipliers) >= 0 and sum(multipliers) <= 1, "the multipliers are no mean")
            require(matrix == body.combined(multipliers), "the multipliers give another matrix")
        determinant = matrix.det()
        require(determinant > 0, "the ellipsoid is unbounded")
        inside = (body.gauge_squared(exact.to_column(point)) <= 1 for point in self.contacts)
        require(all(inside), "a contact point is outside the set")
        return squared_volume_floor(self.contacts, self.weights), 1 / determinant


@dataclass(frozen=True)
class _Body:
    """{x : xᵀ·form·x ≤ 1, and |p·x| ≤ 1 for each row p of normals}."""

    form: fmpq_mat
    normals: fmpq_mat

    @classmethod
    def of(cls, base: Ellipsoid, normals: exact.Rows) -> "_Body":
        rows = exact.to_matrix(normals) if normals else fmpq_mat(0, base.dimension)
        return cls(exact.to_matrix(base.matrix), rows)

    def combined(self, multipliers: Iterable[Fraction]) -> fmpq_mat:
        first, *others = map(to_fmpq, multipliers)
        total = self.form * first
        for multiplier, row in zip(others, self.normals.tolist(), strict=True):
            total += fmpq_mat([row]).transpose() * fmpq_mat([row]) * multiplier
        return total

    def gauge_squared(self, point: fmpq_mat) -> fmpq:
        heights = (self.normals * point).entries()
        return max([exact.quadratic(self.form, point), *(height**2 for height in heights)])

    def on_boundary(self, direction: Iterable[float]) -> fmpq_mat:
        """The point of the set that is furthest in this direction, rounded inward."""
        point = exact.to_column(direction)
        return point * exact.root(1 / self.gauge_squared(point))

    def whitened(self) -> tuple["_Body", fmpq_mat]:
        """The set in coordinates y where it lies between two like balls, and W with x = W·y."""
        basis = exact.whitener(self.form + self.normals.transpose() * self.normals)
        return _Body(basis.transpose() * self.form * basis, self.normals * basis), basis


def mvee_of_cut(
    ellipsoid: Ellipsoid,
    normals: exact.RowsLike,
    *,
    width: NumberLike | Iterable[NumberLike] | NDArray[Any] = 1,
) -> Mvee[CutCertificate]:
    """The MVEE of the part of `ellipsoid` where |p·x| ≤ width for each row p of `normals`.

    `width` is one number, or one for each slab.
    """
    slabs = _checked_slabs(ellipsoid, normals, width)
    body = _Body.of(ellipsoid, slabs)
    whitened, basis = body.whitened()
    multipliers = None
    if len(slabs) <= 1:
        multipliers, contacts, weights = _one_slab(whitened)
        matrix = body.combined(multipliers)
    else:
        form, contacts, weights = _several_slabs(whitened)
        inverse = basis.inv()
        matrix = inverse.transpose() * form * inverse
    points = tuple(exact.to_rows((basis * point).transpose())[0] for point in contacts)
    enclosing = unchecked(exact.to_rows(matrix))
    return Mvee(CutCertificate(ellipsoid, slabs, enclosing, multipliers, points, weights))


def _checked_slabs(ellipsoid: object, normals: object, width: object) -> exact.Rows:
    """The normals over their widths, without repeats and those that leave the ellipsoid whole."""
    if not isinstance(ellipsoid, Ellipsoid):
        raise InputError("ellipsoid", "is not an Ellipsoid", "Give Ellipsoid(matrix).")
    size = ellipsoid.dimension
    rows = exact.checked_rows(normals, "normals", max_width=MAX_DIMENSION)
    if rows and len(rows[0]) != size:
        raise InputError("normals", f"have {len(rows[0])} numbers each", f"Give {size}.")
    one_width = isinstance(width, str) or not isinstance(width, Iterable)
    given = [positive(width, "width")] * len(rows) if one_width else width
    widths = [positive(value, "width") for value in exact.checked_vector(given, "width")]
    if len(widths) != len(rows):
        raise InputError("width", f"has {len(widths)} numbers", f"Give one, or {len(rows)}.")
    refuse_long_numbers(ellipsoid.matrix, "ellipsoid")
    shape = exact.to_matrix(ellipsoid.matrix).inv()
    slabs: dict[exact.Vector, None] = {}
    for row, half in zip(rows, widths, strict=True):
        normal = max(tuple(x / half for x in row), tuple(-x / half for x in row))
        refuse_long_numbers((normal,), "normals")
        if exact.quadratic(shape, exact.to_column(normal)) > 1:
            slabs[normal] = None
            if len(slabs) > 1:
                _refuse_many_slabs(ellipsoid, tuple(slabs))
    return tuple(slabs)


def _refuse_many_slabs(ellipsoid: Ellipsoid, slabs: exact.Rows) -> None:
    size = ellipsoid.dimension
    if size > MAX_DIMENSION_WITH_SEVERAL_SLABS:
        cause = f"several slabs are limited to {MAX_DIMENSION_WITH_SEVERAL_SLABS} dimensions"
        raise InputError("normals", cause, "Cut by one slab at a time, for an upper bound.")
    if (sections := count_sections(size, len(slabs))) > MAX_SECTIONS:
        cause = f"the limit in {size} dimensions is {len(slabs) - 1} slabs"
        raise InputError("normals", cause, "Use fewer.")
    most = min(MAX_DIGITS_WITH_SEVERAL_SLABS, MAX_WORK // sections)
    if exact.digits((*ellipsoid.matrix, *slabs)) > most:
        cause = f"{len(slabs)} slabs in {size} dimensions are limited to numbers of {most} digits"
        raise InputError("normals", cause, "Round the numbers.")


def _one_slab(body: _Body) -> tuple[exact.Vector, list[fmpq_mat], exact.Vector]:
    """Multipliers, contacts and weights for a whitened body with at most one slab."""
    size = body.form.nrows()
    if not body.normals.nrows():
        contacts = [body.on_boundary(axis) for axis in np.eye(size)]
        return (Fraction(1),), contacts, (Fraction(1),) * size
    normal = exact.to_floats(body.normals).T
    thinness = min(float(np.sum(normal**2)), 1.0)
    guess, height = solvers.slab_guess(size, thinness)
    multiplier = Fraction(guess)
    height = min(height, 1 / thinness)
    along, *others = np.linalg.qr(normal, mode="complete")[0].T
    tip = np.sqrt(height) * along
    across = np.sqrt(max(1 - (1 - thinness) * height, 0))
    directions = [tip + sign * across * other for other in others for sign in (1, -1)] or [tip]
    contacts = [body.on_boundary(direction) for direction in directions]
    return (1 - multiplier, multiplier), contacts, (Fraction(1),) * len(contacts)


def _several_slabs(body: _Body) -> tuple[fmpq_mat, list[fmpq_mat], exact.Vector]:
    """Matrix, contacts and weights: enclose some points, add those that stick out, and repeat."""
    size = body.form.nrows()
    faces = Faces(body.form, body.normals)
    noise = np.random.default_rng(0)
    points = np.array([exact.to_floats(body.on_boundary(axis))[:, 0] for axis in np.eye(size)])
    for _ in range(_MAX_STEPS):
        guess, weights = solvers.newton_design(points)
        guess += noise.uniform(-1e-11, 1e-11, guess.shape)  # The faces need a generic matrix.
        form = exact.to_matrix((guess + guess.T) / 2)
        found = [
            ([float(x) for x in point.entries()], float(value))
            for point, value in faces.candidates(form)
        ]
        largest = max(value for _, value in found)
        if size * np.log(largest) / 2 < 2 * solvers.TARGET:
            contacts = [body.on_boundary(point) for point in points]
            scale = to_fmpq((1 - 1e-13) / largest)
            return form * scale, contacts, tuple(map(Fraction, weights))
        near = solvers.reaches(points, guess) > 1 - 10 * (largest - 1) - 1e-3
        points = np.vstack([points[near], [point for point, value in found if value > 1]])
    raise UndecidedError(f"the search for the ellipsoid did not settle in {_MAX_STEPS} steps")
