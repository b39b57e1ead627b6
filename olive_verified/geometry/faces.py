"""Where a convex quadratic can be largest on {x : xᵀQx ≤ 1, |pᵢ·x| ≤ 1}, found rigorously.

Multipliers (the S-procedure) overestimate that maximum once there are several slabs. But it is
reached at an extreme point, which is a vertex of the slabs or lies on the ellipsoid's surface; and
there it is a critical point on the section of the surface by the walls that it touches. So it is
enough to go through the sets of walls, and to isolate the critical points of each as the real
roots of a polynomial with rational coefficients.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from flint import arb, arb_mat, arb_poly, fmpq, fmpq_mat, fmpq_poly

from olive_verified.algebra import working_precision
from olive_verified.geometry import exact
from olive_verified.geometry.result import CertificateError, require

_MAX_PRECISION = 2**17


def count_sections(dimension: int, slabs: int) -> int:
    """How many sets of walls there are to go through, counting mirror images once."""
    return 1 + sum(math.comb(slabs, size) * 2 ** (size - 1) for size in range(1, dimension + 1))


@dataclass(frozen=True)
class _Section:
    """The points centre + basis·z with zᵀ·gram·z = slack: the surface, on a set of walls."""

    centre: fmpq_mat
    slack: fmpq
    basis: fmpq_mat
    gram: fmpq_mat
    projector: fmpq_mat  # gram⁻¹·basisᵀ


class Faces:
    """The faces of an ellipsoid `form` cut by the slabs |p·x| ≤ 1, one for each of `normals`."""

    def __init__(self, form: fmpq_mat, normals: fmpq_mat) -> None:
        self._normals = normals
        self._vertices: list[fmpq_mat] = []
        size = form.nrows()
        identity = fmpq_mat(size, size, [int(i == j) for i in range(size) for j in range(size)])
        inverse = form.inv()
        self._sections = [_Section(fmpq_mat(size, 1), fmpq(1), identity, form, inverse)]
        for count in range(1, size + 1):
            for chosen in combinations(normals.tolist(), count):
                walls = fmpq_mat(list(chosen))
                if walls.rank() == count:  # Dependent walls meet where some of them do.
                    self._add(walls, form, inverse)

    def _add(self, walls: fmpq_mat, form: fmpq_mat, inverse: fmpq_mat) -> None:
        count, size = walls.nrows(), walls.ncols()
        nearest = inverse * walls.transpose() * (walls * inverse * walls.transpose()).inv()
        for signs in product((1, -1), repeat=count - 1):
            centre = nearest * fmpq_mat(count, 1, [1, *signs])
            slack = 1 - exact.quadratic(form, centre)
            if slack > 0 and count < size:
                kernel = walls.numer_denom()[0].nullspace()[0]
                basis = fmpq_mat([row[: size - count] for row in kernel.tolist()])
                gram = basis.transpose() * form * basis
                projector = gram.inv() * basis.transpose()
                self._sections.append(_Section(centre, slack, basis, gram, projector))
            elif slack >= 0 and all(abs(x) <= 1 for x in (self._normals * centre).entries()):
                self._vertices.append(centre)

    def candidates(self, matrix: fmpq_mat) -> Iterator[tuple[arb_mat, arb]]:
        """Points x with xᵀ·matrix·x, as narrow balls, among them a maximiser over the set.

        Only points that are provably outside a slab are left out. The matrix must be positive
        definite, and generic: a section with a continuum of critical points is an error.
        """
        for vertex in self._vertices:
            with working_precision(128):
                found = arb_mat(vertex), arb(exact.quadratic(matrix, vertex))
            yield found
        for section in self._sections:
            path = _CriticalPath(section, matrix)
            precision = 128
            while (points := self._isolated(path, matrix, precision)) is None:
                precision *= 2
                if precision > _MAX_PRECISION:
                    raise CertificateError("the critical points could not be isolated")
            yield from points

    def _isolated(
        self, path: "_CriticalPath", matrix: fmpq_mat, precision: int
    ) -> list[tuple[arb_mat, arb]] | None:
        found = []
        with working_precision(precision):
            normals, balls = arb_mat(self._normals), arb_mat(matrix)
            for point in path.points():
                heights = (normals * point).entries()
                if any(abs(height) > 1 for height in heights):
                    continue
                value = (point.transpose() * balls * point)[0, 0]
                if not all(ball.rad() < 2.0**-50 for ball in (value, *heights)):
                    return None
                found.append((point, value))
        return found


class _CriticalPath:
    """Lagrange's condition on a section, (λ - K)z = b, solved as z = w(λ)/χ(λ)."""

    def __init__(self, section: _Section, matrix: fmpq_mat) -> None:
        self._section = section
        operator = section.projector * matrix * section.basis
        size = operator.nrows()
        # With no wall b is 0, and z is an eigenvector: w(λ) at a root of χ, from any other b.
        self._central = size == matrix.nrows()
        ones = fmpq_mat(size, 1, [1] * size)
        pull = ones if self._central else section.projector * matrix * section.centre
        self._characteristic = operator.charpoly()
        columns = [pull]  # w = adj(λ - K)·b by Horner's rule, from the highest power down.
        for coefficient in self._characteristic.coeffs()[-2:0:-1]:
            columns.append(operator * columns[-1] + pull * coefficient)
        self._path = [fmpq_poly([column[i, 0] for column in columns[::-1]]) for i in range(size)]
        self._square = fmpq_poly([0])
        for i, j in product(range(size), repeat=2):
            self._square += self._path[i] * self._path[j] * section.gram[i, j]
        # Critical points at an eigenvalue that the formula would miss make w vanish there.
        require(self._square.gcd(self._characteristic).degree() == 0, "the matrix is not generic")

    def points(self) -> Iterator[arb_mat]:
        """All the critical points, at the current precision; with no wall, up to their sign."""
        section, characteristic = self._section, self._characteristic
        secular = self._square - characteristic**2 * section.slack
        path: list[Any] = [arb_poly(entry.coeffs()) for entry in self._path]
        divisor: Any = arb_poly((self._square if self._central else characteristic).coeffs())
        centre, basis = arb_mat(section.centre), arb_mat(section.basis)
        roots: Any = (characteristic if self._central else secular).numer().complex_roots()
        for root, _ in roots:
            if root.imag.contains(0):
                scale = divisor(root.real).sqrt() if self._central else divisor(root.real)
                yield centre + basis * arb_mat([[entry(root.real) / scale] for entry in path])
