"""Theorem 3's schedule, for infinite classes of finite dimension (Appendix D.2)."""

from dataclasses import dataclass, replace

from olive_verified.algebra import BALLS, Algebra, Term
from olive_verified.numbers import NumberLike, parse_integer
from olive_verified.schedules.formulas import Formulas
from olive_verified.schedules.paper import PAPER, formulas_of, paper_schedule
from olive_verified.schedules.rounding import ceiling
from olive_verified.schedules.schedule import Schedule
from olive_verified.schedules.sizes import Sizes

LEAST_DIMENSION = 6
"""Definition 11 raises each dimension to this."""


@dataclass(frozen=True, kw_only=True, init=False)
class Dimensions:
    """Bounds on the policies' Natarajan dimension and the value functions' pseudo-dimension."""

    natarajan: int
    pseudo_dimension: int

    def __init__(self, *, natarajan: NumberLike, pseudo_dimension: NumberLike) -> None:
        for name, value in {"natarajan": natarajan, "pseudo_dimension": pseudo_dimension}.items():
            object.__setattr__(self, name, parse_integer(value, name, least=0))


@dataclass(frozen=True, kw_only=True)
class DimensionFormulas:
    """Theorem 3's n_est and n before rounding. Its other quantities are Theorem 1's."""

    finite: Formulas
    """Theorem 1's formulas at the same sizes. Nothing here reads their N."""
    policy_dimension: Term
    """Definition 11's d_Π, which is at least 6."""
    value_dimension: Term
    """Definition 11's d_G, which is at least 6."""

    @property
    def algebra(self) -> Algebra:
        """Whose numbers the sizes are."""
        return self.finite.algebra

    @property
    def e(self) -> Term:
        """Euler's number."""
        return self.algebra.exp(self.algebra.number(1))

    @property
    def dimension(self) -> Term:
        """Definition 11's d."""
        return self.policy_dimension + self.value_dimension

    @property
    def product_dimension(self) -> Term:
        """Lemma 21's bound on the pseudo-dimension of the importance-weighted values."""
        d = self.dimension
        return 6 * d * self.algebra.log(2 * self.e * self.finite.actions * d)

    @property
    def sharper_product_dimension(self) -> Term:
        """What the theorem's n has in its first term, where Lemma 16 has `product_dimension`.

        It is a bound too, if Lemma 21 counts with Sauer's (en/d)^d in place of (n + 1)^d.
        """
        return 6 * self.dimension * self.algebra.log(2 * self.e * self.finite.actions)

    def value_episodes(self, epsilon: Term, odds: Term) -> Term:
        """Equation 33: Lemma 15's episodes, where `odds` is its 1/δ."""
        log, e, d = self.algebra.log, self.e, self.value_dimension
        nats = d * log(128 * e / epsilon) + log(8 * e * (d + 1)) + log(odds)
        return 8192 / epsilon**2 * nats

    def elimination_episodes(self, phi: Term, odds: Term, *, leading: Term) -> Term:
        """Equation 34: Lemma 16's episodes, where `odds` is its 3/δ.

        `leading` is the dimension in its first term, where the lemma has `product_dimension`.
        """
        log, e, actions = self.algebra.log, self.e, self.finite.actions
        cover = leading * log(48 * e * actions / phi)
        nats = cover + log(8 * e * (self.product_dimension + 1)) + log(odds)
        return 1152 * actions**2 / phi**2 * nats

    @property
    def est_odds(self) -> Term:
        """Lemma 15's 1/δ, at the predicted values' share of δ."""
        return 3 / self.finite.delta

    @property
    def learn_odds(self) -> Term:
        """Lemma 16's 3/δ, at one learning round's share of δ."""
        return 18 * self.finite.horizon * self.finite.log_volume / self.finite.delta

    @property
    def n_est(self) -> Term:
        """Episodes that estimate the predicted values."""
        return self.value_episodes(self.finite.epsilon, self.est_odds)

    @property
    def n(self) -> Term:
        """Episodes that eliminate functions."""
        leading = self.sharper_product_dimension
        return self.elimination_episodes(self.finite.phi, self.learn_odds, leading=leading)


def dimension_schedule(sizes: Sizes, dimensions: Dimensions) -> Schedule:
    """Theorem 3's schedule, with exact ceilings. `dimensions` stand in for `sizes.functions`."""

    def balls() -> DimensionFormulas:
        return DimensionFormulas(
            finite=formulas_of(sizes, PAPER, BALLS),
            policy_dimension=BALLS.number(max(dimensions.natarajan, LEAST_DIMENSION)),
            value_dimension=BALLS.number(max(dimensions.pseudo_dimension, LEAST_DIMENSION)),
        )

    n_est, n = ceiling(lambda: balls().n_est), ceiling(lambda: balls().n)
    return replace(paper_schedule(sizes), n_est=n_est, n=n)
