"""Algorithm 3's thresholds and Theorem 4's loss. The formulas take numbers of any algebra."""

from dataclasses import dataclass, replace
from fractions import Fraction

from olive_verified.algebra import Term
from olive_verified.errors import InputError, short_repr
from olive_verified.numbers import NumberLike, non_negative
from olive_verified.schedules.schedule import Schedule
from olive_verified.schedules.sizes import Sizes
from olive_verified.schedules.surds import root


def robust_epsilon(epsilon: Term, horizon: Term, root_rank: Term, theta: Term, eta: Term) -> Term:
    """Line 1: ε′."""
    return epsilon + 2 * horizon * (3 * root_rank * (theta + eta) + eta)


def robust_threshold(stop_threshold: Term, epsilon: Term, widened_epsilon: Term) -> Term:
    """Line 9: OLIVE's stopping threshold, with ε′ in the place of ε."""
    return stop_threshold * widened_epsilon / epsilon


def robust_loss(epsilon: Term, horizon: Term, root_rank: Term, theta: Term, eta: Term) -> Term:
    """Equation 14: how far below V*_{F,θ} the returned policy may be."""
    return epsilon + 8 * horizon * root_rank * (theta + eta)


@dataclass(frozen=True)
class Misspecification:
    """θ, the Bellman error that a function may have; and η, the error of the factorization."""

    theta: Fraction
    eta: Fraction

    @classmethod
    def of(cls, theta: NumberLike | None, eta: NumberLike | None) -> "Misspecification":
        """The user's values, checked. Each is 0 if it is not given."""
        return cls(_bounded(theta, "theta", 1), _bounded(eta, "eta", 2))

    def loss(self, sizes: Sizes) -> Fraction:
        """Theorem 4's bound, rounded up."""
        return Fraction(robust_loss(*self._arguments(sizes)))

    def widened(self, schedule: Schedule, sizes: Sizes) -> Schedule:
        """`schedule` with ε′ in the place of ε on line 9. Its sample sizes and φ stay."""
        epsilon = robust_epsilon(*self._arguments(sizes))
        threshold = robust_threshold(schedule.stop_threshold, sizes.epsilon, epsilon)
        return replace(schedule, stop_threshold=threshold)

    def _arguments(self, sizes: Sizes) -> tuple[Fraction, int, Fraction, Fraction, Fraction]:
        return sizes.epsilon, sizes.horizon, root(sizes.rank), self.theta, self.eta


def _bounded(value: NumberLike | None, place: str, most: int) -> Fraction:
    number = non_negative(0 if value is None else value, place)
    if number > most:
        raise InputError(
            place, f"{short_repr(value)} is above {most}", f"Give a number from 0 to {most}."
        )
    return number
