"""The unit ball cut by |x₁| ≤ β: the set of Theorem 6, without that theorem."""

from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from olive_verified.errors import InputError
from olive_verified.geometry import exact, solvers
from olive_verified.geometry.ellipsoid import Ellipsoid, diagonal, positive, unchecked
from olive_verified.geometry.result import Mvee, require
from olive_verified.numbers import NumberLike, parse_integer
from olive_verified.rational import to_fmpq, to_fraction

MAX_DIMENSION = 10_000
_MAX_WRITTEN_DIMENSION = 2000


@dataclass(frozen=True)
class SlabCertificate:
    """Evidence on the unit ball cut by |x₁| ≤ beta, in a size that does not grow with d.

    Above: (1-m)‖x‖² + m·x₁²/β² ≤ 1 on the set, for a `multiplier` m in [0, 1].
    Below: the set holds the 2(d-1) points along·e₁ ± across·eⱼ, which are weighted equally.
    """

    dimension: int
    beta: Fraction
    multiplier: Fraction
    along: Fraction
    across: Fraction

    @property
    def ellipsoid(self) -> Ellipsoid:
        """The enclosing ellipsoid."""
        if self.dimension > _MAX_WRITTEN_DIMENSION:
            cause = f"a matrix is written out only up to {_MAX_WRITTEN_DIMENSION:,} dimensions"
            raise InputError("ellipsoid", cause, "Use the certificate's multiplier.")
        first, other = self._diagonal()
        return unchecked(diagonal([first] + [other] * (self.dimension - 1)))

    def _diagonal(self) -> tuple[Fraction, Fraction]:
        multiplier = Fraction(self.multiplier)
        return 1 - multiplier + multiplier / Fraction(self.beta) ** 2, 1 - multiplier

    def _squared_bounds(self) -> tuple[fmpq, fmpq]:
        size, others = self.dimension, self.dimension - 1
        require(size >= 1 and self.beta > 0, "the set is empty or flat")
        require(0 <= self.multiplier <= 1, "the multiplier is outside [0, 1]")
        require(self.multiplier < 1 or not others, "the ellipsoid is unbounded")
        along, across = to_fmpq(self.along), to_fmpq(self.across)
        require(abs(along) <= to_fmpq(self.beta), "the contact points are outside the slab")
        require(along**2 + across**2 <= 1, "the contact points are outside the ball")
        first, other = map(to_fmpq, self._diagonal())
        # `squared_volume_floor`, for the diagonal moment (along², across²/(d-1), …).
        lower = size * along**2 * (size * across**2 / max(others, 1)) ** others
        return lower, 1 / (first * other**others)


def mvee_of_slab(dimension: NumberLike, beta: NumberLike) -> Mvee[SlabCertificate]:
    """The MVEE of the unit ball cut by |x₁| ≤ beta, for any beta above 0."""
    size = parse_integer(dimension, "dimension", most=MAX_DIMENSION)
    return Mvee(_certificate(size, positive(beta, "beta")))


def _certificate(dimension: int, beta: Fraction) -> SlabCertificate:
    """Solve, and round the answer inward so that the check can pass."""
    thinness = 1 / (1 + beta**2)
    guess, height = solvers.slab_guess(dimension, float(thinness))
    multiplier = Fraction(guess)
    # A solver leaves a trace of weight on a slab that does not matter; the ball itself is better.
    first = 1 - multiplier + multiplier / beta**2
    if to_fmpq(first) * to_fmpq(1 - multiplier) ** (dimension - 1) < 1:
        multiplier = Fraction(0)
    unwhitened = to_fmpq(height) * to_fmpq(1 - thinness)
    along = min(to_fraction(exact.root(unwhitened)), beta, Fraction(1))
    across = to_fraction(exact.root(to_fmpq(1 - along**2)))
    return SlabCertificate(dimension, beta, multiplier, along, across)
