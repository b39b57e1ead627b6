"""From a certificate to bounds that are rounded outward."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Generic, Protocol, TypeVar

from flint import arb, fmpq, fmpq_mat

from olive_verified.algebra import working_precision
from olive_verified.errors import UndecidedError
from olive_verified.geometry import exact
from olive_verified.geometry.ellipsoid import Ellipsoid
from olive_verified.rational import to_fmpq

MAX_GAP = Fraction(1, 10**6)


class CertificateError(UndecidedError):
    """A certificate does not show what it should."""


class EllipsoidCertificate(Protocol):
    """Exact evidence on both sides of an MVEE's volume."""

    @property
    def ellipsoid(self) -> Ellipsoid | None:
        """The enclosing ellipsoid that gives the upper bound."""

    def _squared_bounds(self) -> tuple[fmpq, fmpq]:
        """Check the evidence, and bound the squared volume over the unit ball's on both sides."""


Evidence = TypeVar("Evidence", bound=EllipsoidCertificate)


@dataclass(frozen=True, init=False)
class Mvee(Generic[Evidence]):
    """Bounds on an MVEE's volume over the unit ball's. `Mvee(certificate)` checks and derives them.

    A ratio beyond the range of floats has the bounds 0 and 5e-324, or 1.8e308 and infinity; the
    logarithms stay tight. A flat set has the ratio 0, and None for logarithms.
    """

    ratio_lower: float
    ratio_upper: float
    log_ratio_lower: float | None
    log_ratio_upper: float | None
    certificate: Evidence = field(repr=False)

    def __init__(self, certificate: Evidence) -> None:
        lower, upper = certificate._squared_bounds()
        with working_precision(128):
            low, high = arb(lower).sqrt(), arb(upper).sqrt()
            values = {
                "ratio_lower": exact.float_below(low),
                "ratio_upper": exact.float_above(high),
                "log_ratio_lower": exact.float_below(low.log()) if lower else None,
                "log_ratio_upper": exact.float_above(high.log()) if upper else None,
                "certificate": certificate,
            }
            if upper and not high <= low * arb(to_fmpq(1 + MAX_GAP)):
                raise UndecidedError(
                    f"the volume is only known to lie between {low.str(9, radius=False)} and "
                    f"{high.str(9, radius=False)}, a relative gap above {float(MAX_GAP):g}"
                )
        for name, value in values.items():
            object.__setattr__(self, name, value)

    @property
    def ellipsoid(self) -> Ellipsoid | None:
        """An ellipsoid that encloses the set, with a ratio within the bounds; None if flat."""
        return self.certificate.ellipsoid


def require(condition: bool, fault: str) -> None:
    """Reject a certificate unless `condition` holds."""
    if not condition:
        raise CertificateError(f"the certificate is wrong: {fault}")


def squared_volume_floor(points: exact.Rows, weights: exact.Vector) -> fmpq:
    """det(d·S), for the weighted mean S of xxᵀ: no ellipsoid around ±points has less volume².

    If xᵀAx ≤ 1 at every point, then tr(AS) ≤ 1, so det(AS) ≤ d⁻ᵈ by the inequality of the means.
    """
    require(len(points) == len(weights), "there must be one weight for each point")
    require(any(weights) and min(weights) >= 0, "weights must be at least 0, and not all 0")
    used = [index for index, weight in enumerate(weights) if weight]
    rows, denominators = exact.whole_rows(points[index] for index in used)
    shares = [to_fmpq(weights[index]) for index in used]
    scaled = [share / below**2 for share, below in zip(shares, denominators, strict=True)]
    moment: fmpq_mat = exact.weighted_moment(rows, scaled)
    size = moment.nrows()
    return moment.det() * (size / sum(shares, fmpq(0))) ** size
