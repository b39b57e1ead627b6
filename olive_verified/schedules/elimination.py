"""Constants and a stopping rule for Optimistic Elimination; the slides give neither.

The Q-type errors factor in dimension d with norm parameter ζ, some function has none, and values
and total rewards lie in [0, 1]. With probability 1 - δ, every predicted value, every error of every
batch, and every batch's sum of self-errors is estimated within α. Then:

1. A survivor's squared errors on the earlier batches sum to at most 4Tα² at each level.
2. By the elliptical potential, one of the first T = Hdℓ rounds has Σ_h ‖X_h‖² ≤ e - 1 in the
   inverse covariances, provided that ln(1 + ζ²/(dα²)) ≤ ℓ.
3. Its self-errors sum to at most α√(5(e - 1)TH) < 3αH√(dℓ), so the test fires there.
4. Whenever the test fires, the loss is at most 2α + (ε - 3α) + α = ε.

An infinite class gets that accuracy from a finite cover: see `cover_accuracies`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count

from olive_verified.algebra import BALLS, Algebra, Term
from olive_verified.schedules.paper import zeta_of
from olive_verified.schedules.rounding import ceiling
from olive_verified.schedules.schedule import Schedule
from olive_verified.schedules.sizes import Sizes
from olive_verified.schedules.surds import root


def largest_deviation(epsilon: Term, horizon: Term, root_of_rounds_per_level: Term) -> Term:
    """α, from √(dℓ): the largest at which the test of step 3 fires."""
    return epsilon / (3 * horizon * root_of_rounds_per_level + 4)


def stop_threshold(epsilon: Term, alpha: Term) -> Term:
    """The algorithm stops when the estimated self-errors sum to at most this."""
    return epsilon - 3 * alpha


def cover_accuracies(alpha: Term) -> tuple[Term, Term]:
    """A cover's radius r, and how well its members are estimated, for all to be within α.

    An error and its estimate each move by at most 2r between a function and its neighbour.
    """
    return alpha / 8, alpha / 2


@dataclass(frozen=True, kw_only=True)
class EliminationFormulas:
    """The quantities that follow from α, before rounding, as numbers of `algebra`."""

    algebra: Algebra
    horizon: Term
    rank: Term
    functions: Term
    delta: Term
    zeta_squared: Term
    alpha: Term
    rounds: Term

    @property
    def potential(self) -> Term:
        """What ℓ must reach: the log-determinant that one dimension of one level can gain."""
        return self.algebra.log(1 + self.zeta_squared / (self.rank * self.alpha**2))

    @property
    def n_est(self) -> Term:
        """Hoeffding's size for N predicted values in [0, 1], at δ/2."""
        return self.algebra.log(4 * self.functions / self.delta) / (2 * self.alpha**2)

    @property
    def batch(self) -> Term:
        """Hoeffding's size for HN + 1 means of range at most 3 in each round, at δ/2."""
        events = self.rounds * (self.horizon * self.functions + 1)
        return 9 * self.algebra.log(4 * events / self.delta) / (2 * self.alpha**2)


def elimination_schedule(sizes: Sizes) -> Schedule:
    """The sample-based schedule: φ is α, and each round's one batch has `n_eval` episodes."""
    ell = _least_ell(sizes)
    alpha = _alpha(sizes, ell)
    return Schedule(
        name="elimination",
        phi=alpha,
        stop_threshold=stop_threshold(sizes.epsilon, alpha),
        n_est=ceiling(lambda: _formulas(sizes, ell).n_est),
        n_eval=ceiling(lambda: _formulas(sizes, ell).batch),
        n=0,
        learning_rounds=sizes.horizon * sizes.rank * ell - 1,
    )


def covering_schedule(sizes: Sizes, covering_number: Callable[[Fraction], int]) -> Schedule:
    """The same for an infinite class, with the batches that its cover needs. N plays no part."""
    ell = _least_ell(sizes)
    radius, accuracy = cover_accuracies(_alpha(sizes, ell))
    members = covering_number(radius)

    def cover() -> EliminationFormulas:
        formulas = _formulas(sizes, ell)
        return replace(formulas, functions=BALLS.number(members), alpha=BALLS.number(accuracy))

    n_est, n_eval = ceiling(lambda: cover().n_est), ceiling(lambda: cover().batch)
    return replace(elimination_schedule(sizes), n_est=n_est, n_eval=n_eval)


def exact_elimination_schedule(sizes: Sizes) -> Schedule:
    """With expectations: no tolerance, and at most dH rounds before the one that stops."""
    return Schedule(
        name="elimination",
        phi=Fraction(0),
        stop_threshold=Fraction(0),
        n_est=0,
        n_eval=0,
        n=0,
        learning_rounds=sizes.horizon * sizes.rank,
    )


def _alpha(sizes: Sizes, ell: int) -> Fraction:
    return Fraction(largest_deviation(sizes.epsilon, sizes.horizon, root(sizes.rank * ell)))


def _least_ell(sizes: Sizes) -> int:
    return next(ell for ell in count(1) if _suffices(sizes, ell))


def _suffices(sizes: Sizes, ell: int) -> bool:
    return ceiling(lambda: _formulas(sizes, ell).potential) <= ell


def _formulas(sizes: Sizes, ell: int) -> EliminationFormulas:
    number = BALLS.number
    return EliminationFormulas(
        algebra=BALLS,
        horizon=number(sizes.horizon),
        rank=number(sizes.rank),
        functions=number(sizes.functions),
        delta=number(sizes.delta),
        zeta_squared=zeta_of(sizes, BALLS) ** 2,
        alpha=number(_alpha(sizes, ell)),
        rounds=number(sizes.horizon * sizes.rank * ell),
    )
