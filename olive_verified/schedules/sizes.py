"""The sizes of a learning problem, from which a schedule follows."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from olive_verified.errors import InputError, short_repr, warn
from olive_verified.numbers import NumberLike, in_open_unit_interval, non_negative, parse_integer
from olive_verified.schedules.formulas import least_zeta

# Together these keep φ above 1e-302, so that it survives as a float.
MAX_SIZE_DIGITS = 100
MAX_EPSILON_DIGITS = 150


@dataclass(frozen=True, kw_only=True, init=False)
class Sizes:
    """Theorem 1's H, K, M, N, ε, δ and ζ. Each may be given as a number, or as text like "1e30".

    `zeta=None` means exactly 2√M. A ζ below ε/(2H) is raised to that, with a warning.
    """

    horizon: int
    actions: int
    rank: int
    functions: int
    epsilon: Fraction
    delta: Fraction
    zeta: Fraction | None = None

    def __init__(
        self,
        *,
        horizon: NumberLike,
        actions: NumberLike,
        rank: NumberLike,
        functions: NumberLike,
        epsilon: NumberLike,
        delta: NumberLike,
        zeta: NumberLike | None = None,
    ) -> None:
        values = {
            "horizon": _size(horizon, "horizon"),
            "actions": _size(actions, "actions"),
            "rank": _size(rank, "rank"),
            "functions": parse_integer(functions, "functions"),
            "epsilon": _epsilon(epsilon),
            "delta": in_open_unit_interval(delta, "delta"),
        }
        for name, value in values.items():
            object.__setattr__(self, name, value)
        if zeta is not None:
            zeta = _zeta(zeta, least=least_zeta(self.horizon, self.epsilon))
        object.__setattr__(self, "zeta", zeta)


def _size(value: NumberLike, place: str) -> int:
    size = parse_integer(value, place)
    if size > 10**MAX_SIZE_DIGITS:
        raise InputError(
            place, f"{short_repr(value)} is beyond the limit of 1e{MAX_SIZE_DIGITS}", "Lower it."
        )
    return size


def _epsilon(value: NumberLike) -> Fraction:
    epsilon = in_open_unit_interval(value, "epsilon")
    if epsilon * 10**MAX_EPSILON_DIGITS < 1:
        raise InputError(
            "epsilon",
            f"{short_repr(value)} is below the limit of 1e-{MAX_EPSILON_DIGITS}",
            "Raise it.",
        )
    return epsilon


def _zeta(value: NumberLike, *, least: Fraction) -> Fraction:
    zeta = non_negative(value, "zeta")
    if zeta < least:
        warn(
            f"zeta was raised to ε/(2H) = {Decimal(least.numerator) / least.denominator:.6g}: "
            "Theorem 1's sample sizes can be too small below that."
        )
    return max(zeta, least)
