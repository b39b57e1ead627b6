"""Obligations on any thresholds and sample sizes that together give Theorem 1's guarantee.

They are written once: Arb evaluates these expressions, and the proofs read them.
docs/schedules.md gives the argument.
"""

from dataclasses import dataclass
from typing import Literal

from olive_verified.algebra import Term
from olive_verified.schedules.formulas import Formulas
from olive_verified.todd import log_volume_ratio

Bound = Literal["volume", "class", "norm"]
"""Why the rounds end: an ellipsoid shrinks, the class runs out, or ζ allows no large error."""


def learning_rounds(bound: Bound, horizon: Term, functions: Term, cuts: Term) -> Term:
    """T, for each way of bounding it."""
    return {"volume": horizon * cuts, "class": functions, "norm": 0}[bound]


def hoeffding_rate(accuracy: Term) -> Term:
    """One episode's share of Hoeffding's exponent, at `accuracy` times the summand's range."""
    return 2 * accuracy**2


def bernstein_spread(actions: Term, error: Term, gap: Term) -> Term:
    """Bernstein's 2v + 2bt/3 at t = `gap`, for a weighted residual whose mean has size `error`."""
    return 2 * actions * (2 + error) + 2 * (2 * actions + 1) * gap / 3


def bernstein_rate(actions: Term, error: Term, gap: Term) -> Term:
    """One episode's share of Bernstein's exponent."""
    return gap**2 / bernstein_spread(actions, error, gap)


def tail_counts(sizes: Formulas, rounds: Term) -> dict[str, Term]:
    """How many one-sided deviations each kind of failure is a union of."""
    return {
        "values": sizes.functions + 1,
        "evaluations": (rounds + 1) * (sizes.horizon + 1),
        "best-eliminated": 2 * rounds,
        # A function is tested only in the first round where its error exceeds γ.
        "wrong-survives": sizes.functions,
    }


def log_room(sizes: Formulas, gamma: Term) -> Term:
    """The logarithm of the volume that one level's ellipsoid can lose, if this is positive."""
    algebra = sizes.algebra
    return sizes.rank * algebra.log(sizes.zeta / (algebra.sqrt(sizes.rank) * gamma))


def log_cut(sizes: Formulas, gamma: Term, kappa: Term) -> Term:
    """The logarithm of the volume that it loses in each round, if √M·γ < κ."""
    return -log_volume_ratio(sizes.rank, gamma / kappa, sizes.algebra)


@dataclass(frozen=True, kw_only=True)
class Argument:
    """A schedule with witnesses, in numbers of one algebra. It needs a, s > 0 and φ, cuts ≥ 0."""

    sizes: Formulas
    """Only its algebra and sizes are read."""
    phi: Term
    stop_threshold: Term
    n_est: Term
    n_eval: Term
    n: Term
    bound: Bound
    a: Term
    """The accuracy of the predicted values."""
    s: Term
    """An evaluation is right to 3s at each level, and to 2s in the sum."""
    gamma: Term
    """No function survives a round in which its error is larger."""
    cuts: Term
    """The most learning rounds at one level, a whole number. Only the volume bound reads it."""

    @property
    def kappa(self) -> Term:
        """The least error of the chosen function, at the level where it learns."""
        return self.stop_threshold / self.sizes.horizon - 3 * self.s

    @property
    def rounds(self) -> Term:
        """T, the bound on learning rounds."""
        return learning_rounds(self.bound, self.sizes.horizon, self.sizes.functions, self.cuts)

    @property
    def exponents(self) -> dict[str, Term]:
        """Each deviation has probability at most exp(-exponent)."""
        exponents = {
            "values": self.n_est * hoeffding_rate(self.a),
            "evaluations": self.n_eval * hoeffding_rate(self.s),
        }
        if self.bound != "norm":
            actions, gap = self.sizes.actions, self.gamma - self.phi
            exponents["best-eliminated"] = self.n * bernstein_rate(actions, 0, self.phi)
            exponents["wrong-survives"] = self.n * bernstein_rate(actions, self.gamma, gap)
        return exponents

    @property
    def failures(self) -> dict[str, Term]:
        """A bound on the probability of each kind of failure."""
        counts, exp = tail_counts(self.sizes, self.rounds), self.sizes.algebra.exp
        return {name: counts[name] * exp(-value) for name, value in self.exponents.items()}

    @property
    def slacks(self) -> dict[str, Term]:
        """The obligations. The guarantee holds if every one of these is positive."""
        sizes, gamma, kappa = self.sizes, self.gamma, self.kappa
        slacks = {"stopping": sizes.epsilon - (2 * self.a + 2 * self.s + self.stop_threshold)}
        if self.bound == "norm":
            slacks["progress"] = kappa - sizes.zeta
        else:
            slacks["separation"] = gamma - self.phi
            slacks["progress"] = kappa - gamma
        if self.bound == "volume":
            slacks["progress"] = kappa - sizes.algebra.sqrt(sizes.rank) * gamma
            lost = (self.cuts + 1) * log_cut(sizes, gamma, kappa)
            slacks["round-bound"] = lost - log_room(sizes, gamma)
        slacks["delta-budget"] = sizes.delta - sum(self.failures.values())
        return slacks
