"""Theorem 1's formulas, written once: Arb evaluates these expressions and the proofs read them."""

from dataclasses import dataclass, fields
from fractions import Fraction

from olive_verified.algebra import Algebra, Term
from olive_verified.errors import InputError, short_repr
from olive_verified.numbers import NumberLike, in_open_unit_interval, rational


@dataclass(frozen=True, kw_only=True)
class Constants:
    """The numbers in Theorem 1's formulas; the defaults are the paper's.

    With L = ln(radius_factor·H√M·ζ/ε):

        φ      = ε / (phi_divisor·H√M)
        τ      = stop_fraction·ε
        n_est  = est_factor/ε²         · ln(est_union·N/δ)
        n_eval = eval_factor·H²/ε²     · ln(eval_union·H²ML/δ)
        n      = learn_factor·H²MK/ε²  · ln(learn_union·NHML/δ)
        T      = H·⌊M·L / ln(1/shrink)⌋
    """

    phi_divisor: NumberLike = 12
    stop_fraction: NumberLike = Fraction(5, 8)
    est_factor: NumberLike = 32
    est_union: NumberLike = 6
    eval_factor: NumberLike = 288
    eval_union: NumberLike = 12
    learn_factor: NumberLike = 4608
    learn_union: NumberLike = 12
    radius_factor: NumberLike = 6
    shrink: NumberLike = Fraction(3, 5)

    def __post_init__(self) -> None:
        in_open_unit_interval(self.shrink, "shrink")
        for field in fields(self):
            given = getattr(self, field.name)
            value = rational(given, field.name)
            if not Fraction(1, 10**9) <= value <= 10**9:
                raise InputError(
                    field.name,
                    f"{short_repr(given)} is not allowed",
                    "Give a number from 1e-9 to 1e9.",
                )
            object.__setattr__(self, field.name, value)


def default_zeta(rank: Term, algebra: Algebra) -> Term:
    """2√M: every problem of Bellman rank M has a factorization with this ζ."""
    return algebra.number(2) * algebra.sqrt(rank)


def least_zeta(horizon: Term, epsilon: Term) -> Term:
    """ε/(2H). Theorem 1 holds with ζ read as at least this; below it, batches can vanish."""
    return epsilon / (2 * horizon)


@dataclass(frozen=True, kw_only=True)
class Formulas:
    """Theorem 1's quantities before rounding, for sizes that are numbers of `algebra`."""

    algebra: Algebra
    constants: Constants
    horizon: Term
    actions: Term
    rank: Term
    functions: Term
    epsilon: Term
    delta: Term
    zeta: Term

    def constant(self, name: str) -> Term:
        """One of the constants, as a number of the algebra."""
        return self.algebra.number(getattr(self.constants, name))

    @property
    def phi(self) -> Term:
        """The elimination threshold."""
        root = self.algebra.sqrt(self.rank)
        return self.epsilon / (self.constant("phi_divisor") * self.horizon * root)

    @property
    def stop_threshold(self) -> Term:
        """Line 8's threshold."""
        return self.constant("stop_fraction") * self.epsilon

    @property
    def radius_ratio(self) -> Term:
        """ζ/(2φ): how much wider the first ellipsoid of Lemma 3 can be than the last."""
        root = self.algebra.sqrt(self.rank)
        return self.constant("radius_factor") * self.horizon * root * self.zeta / self.epsilon

    @property
    def log_volume(self) -> Term:
        """M·L: the logarithm of the volume that one level's ellipsoid can lose."""
        return self.rank * self.algebra.log(self.radius_ratio)

    @property
    def rounds_per_level(self) -> Term:
        """Lemma 3's bound on the rounds that learn at one level."""
        return self.log_volume / self.algebra.log(1 / self.constant("shrink"))

    @property
    def est_odds(self) -> Term:
        """What n_est takes the logarithm of."""
        return self.constant("est_union") * self.functions / self.delta

    @property
    def eval_odds(self) -> Term:
        """What n_eval takes the logarithm of."""
        return self.constant("eval_union") * self.horizon**2 * self.log_volume / self.delta

    @property
    def learn_odds(self) -> Term:
        """What n takes the logarithm of."""
        events = self.functions * self.horizon * self.log_volume
        return self.constant("learn_union") * events / self.delta

    @property
    def n_est(self) -> Term:
        """Episodes that estimate the predicted values."""
        return self.constant("est_factor") / self.epsilon**2 * self.algebra.log(self.est_odds)

    @property
    def n_eval(self) -> Term:
        """Episodes that evaluate a function."""
        scale = self.horizon**2 / self.epsilon**2
        return self.constant("eval_factor") * scale * self.algebra.log(self.eval_odds)

    @property
    def n(self) -> Term:
        """Episodes that eliminate functions."""
        scale = self.horizon**2 * self.rank * self.actions / self.epsilon**2
        return self.constant("learn_factor") * scale * self.algebra.log(self.learn_odds)
