"""A finite-horizon LQR, and the Bellman errors of linear policies with quadratic values."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from olive_verified import rational
from olive_verified.arrays import NEGLIGIBLE, Array, is_exact, numeric, zeros
from olive_verified.bellman.factorization import Factorization
from olive_verified.bellman.rank import rank
from olive_verified.errors import InputError
from olive_verified.models.building import Dice
from olive_verified.models.lqr import formulas
from olive_verified.models.lqr.formulas import Quadratic, Radii, System
from olive_verified.numbers import parse_integer
from olive_verified.processes.process import MAX_HORIZON

MAX_ENTRIES = 10**7
"""The most numbers in a generated class."""

_quietly = np.errstate(over="ignore", invalid="ignore")
"""For what refuses an overflow itself."""


class Controller(NamedTuple):
    """A pair (π, g): the action `gains[h] @ x`, and the predicted cost xᵀΛ_h x + O_h."""

    gains: Array
    """P, indexed [level, input, state]."""
    curvatures: Array
    """Λ, indexed [level, state, state]."""
    offsets: Array
    """O, indexed [level]."""


class LQR:
    """x′ = Ax + Ba + ε at the cost xᵀQx + aᵀa. The first state is a noise term too.

    The noise terms are independent and centred, with covariance `noise`; nothing else about their
    law matters. With `exact`, all numbers are rationals.
    """

    def __init__(
        self,
        *,
        a: ArrayLike,
        b: ArrayLike,
        q: ArrayLike,
        noise: ArrayLike,
        horizon: int,
        exact: bool = False,
    ) -> None:
        self.horizon = parse_integer(horizon, "horizon", most=MAX_HORIZON)
        self.exact = exact
        control = numeric(b, "b", exact=exact)
        if control.ndim != 2 or not control.size:
            raise InputError("b", f"its shape is {control.shape}", "It needs (states, inputs).")
        self.states: int = control.shape[0]
        self.inputs: int = control.shape[1]
        square = (self.states, self.states)
        self.system = System(
            a=self._read(a, "a", square),
            b=control,
            q=_semidefinite(self._read(q, "q", square), "q"),
            noise=_semidefinite(self._read(noise, "noise", square), "noise"),
        )
        self._nothing = Quadratic(zeros(square, exact=exact), 0)

    def __repr__(self) -> str:
        return f"<LQR: {self.horizon} levels, {self.states} states, {self.inputs} inputs>"

    @property
    def dimension(self) -> int:
        """Proposition 11's M, d² + 1: the length of ν and ξ."""
        return self.states**2 + 1

    @property
    def rank_bound(self) -> int:
        """d(d + 1)/2 + 1, which bounds the rank too, since E[xxᵀ] is symmetric."""
        return self.states * (self.states + 1) // 2 + 1

    @_quietly
    def evaluate(self, gains: ArrayLike) -> Controller:
        """Lemma 7: the linear policy with `gains[level, input, state]`, and its true costs."""
        checked = self._read(gains, "gains", (self.horizon, self.inputs, self.states))
        values = [self._nothing]
        for gain in checked[::-1]:
            values.append(formulas.backup(self.system, gain, values[-1]))
        return _controller(checked, values[:0:-1])

    @_quietly
    def optimal(self) -> Controller:
        """Lemma 8: the best of all policies, and its costs."""
        identity = np.eye(self.inputs, dtype=int)
        gains, values = [], [self._nothing]
        for _ in range(self.horizon):
            gains.append(_solve(*formulas.gain_equation(self.system, values[-1], identity)))
            values.append(formulas.backup(self.system, gains[-1], values[-1]))
        return _controller(np.array(gains[::-1]), values[:0:-1])

    def controllers(self, count: int, *, seed: int = 0) -> list[Controller]:
        """The optimal controller, and then those of `count - 1` systems with wrong parameters."""
        each = self.horizon * (self.states * (self.states + self.inputs) + 1)
        count = parse_integer(count, "count", most=max(1, MAX_ENTRIES // each))
        dice = Dice(seed, exact=self.exact)

        def shift(like: Array) -> Array:
            return dice.fractions(*like.shape, least=-8, denominator=8) / 2

        def wrong() -> "LQR":
            a, b, q, noise = self.system
            cost, spread = shift(q), shift(noise)
            return LQR(
                a=a + shift(a),
                b=b + shift(b),
                q=q + cost @ cost.T,
                noise=noise + spread @ spread.T,
                horizon=self.horizon,
                exact=self.exact,
            )

        return [self.optimal(), *(wrong().optimal() for _ in range(count - 1))]

    @_quietly
    def factorizations(self, controllers: Sequence[Controller]) -> list[Factorization]:
        """Proposition 11, level by level: ν = (vec E[xxᵀ], 1), and ξ the quadratic residual."""
        by_controller = [self._factors(one) for one in self._checked(controllers)]
        nu, xi = (_finite(np.stack(side, axis=1)) for side in zip(*by_controller, strict=True))
        return [Factorization(*level) for level in zip(nu, xi, strict=True)]

    def errors(self, controllers: Sequence[Controller]) -> list[Array]:
        """The average Bellman errors, indexed [level][roll-in, tested controller]."""
        return [factors.errors() for factors in self.factorizations(controllers)]

    def ranks(self, controllers: Sequence[Controller]) -> tuple[int, ...]:
        """Each level's rank. In floating point, what is below 1e-9 of the costs' size is 0."""
        levels = self.factorizations(controllers)
        if not self.exact:
            checked = self._checked(controllers)
            levels = [_unitless(factors, checked, h) for h, factors in enumerate(levels)]
        return tuple(rank(factors) for factors in levels)

    def zeta(self, controllers: Sequence[Controller]) -> float:
        """Proposition 11's ζ, for the least Θ ≥ 1, B₁, B₂ and B₃ that fit. It may be infinite."""
        gains, curvatures, offsets = zip(*self._checked(controllers), strict=True)
        theta = max(np.float64(1), *map(_spectral_norm, self.system))
        largest_offset = np.abs(np.array(offsets, dtype=float)).max()
        radii = Radii(_spectral_norm(gains), _spectral_norm(curvatures), largest_offset)
        with np.errstate(over="ignore"):
            moment = theta
            for _ in range(self.horizon - 1):
                moment = formulas.next_moment_norm(theta, radii, moment)
            nu = formulas.nu_norm_squared(self.states, moment)
            return math.sqrt(nu) * math.sqrt(formulas.xi_norm_squared(self.states, theta, radii))

    def _factors(self, controller: Controller) -> tuple[Array, Array]:
        values = [*map(Quadratic, controller.curvatures, controller.offsets), self._nothing]
        one = zeros(1, exact=self.exact) + 1
        nu, xi = [], []
        moment = self.system.noise
        for h, gain in enumerate(controller.gains):
            nu.append(np.append(moment, one))
            xi.append(np.append(*formulas.residual(self.system, gain, values[h], values[h + 1])))
            moment = formulas.next_moment(self.system, gain, moment)
        return np.array(nu), np.array(xi)

    def _checked(self, controllers: Sequence[Controller]) -> list[Controller]:
        if not isinstance(controllers, Sequence) or not controllers:
            raise InputError("controllers", "there are none", "Give a list of Controller.")
        levels, d = self.horizon, self.states
        checked = []
        for index, one in enumerate(controllers):
            place = f"controllers[{index}]"
            if not isinstance(one, Controller):
                raise InputError(place, "it is not a Controller", "Give a list of Controller.")
            checked.append(
                Controller(
                    self._read(one.gains, f"{place}.gains", (levels, self.inputs, d)),
                    self._read(one.curvatures, f"{place}.curvatures", (levels, d, d)),
                    self._read(one.offsets, f"{place}.offsets", (levels,)),
                )
            )
        return checked

    def _read(self, values: ArrayLike, place: str, shape: tuple[int, ...]) -> Array:
        array = numeric(values, place, exact=self.exact)
        if array.shape != shape:
            raise InputError(place, f"its shape is {array.shape}", f"It needs {shape}.")
        return array


def _controller(gains: Array, values: Sequence[Quadratic]) -> Controller:
    curvatures, offsets = (_finite(np.array(part)) for part in zip(*values, strict=True))
    return Controller(gains, curvatures, offsets)


def _solve(left: Array, right: Array) -> Array:
    if is_exact(left):
        return rational.array(rational.matrix(left).solve(rational.matrix(right)))
    return np.linalg.solve(_finite(left), _finite(right))


def _finite(values: Array) -> Array:
    if not is_exact(values) and not np.isfinite(values).all():
        raise InputError(
            "horizon", "the numbers outgrow floating point", "Lower it, or use exact=True."
        )
    return values


def _unitless(factors: Factorization, controllers: Sequence[Controller], h: int) -> Factorization:
    """Factors of the same rank whose entries are at most 1, which is what `rank` expects."""
    spread = np.abs(factors.nu[:, :-1]).max() or 1.0
    units = np.append(np.full(factors.nu.shape[1] - 1, spread), 1.0)
    nu, xi = factors.nu / units, factors.xi * units
    # A residual is a difference of predictions, so its rounding is in proportion to them.
    predictions = [
        max(np.abs(one.curvatures[h]).max() * spread, abs(one.offsets[h])) for one in controllers
    ]
    sizes = np.maximum(np.abs(xi).max(axis=1), predictions)
    return Factorization(nu, xi / np.where(sizes > 0, sizes, 1.0)[:, None])


def _spectral_norm(matrices: ArrayLike) -> np.float64:
    """The largest, over any leading axes."""
    return np.float64(np.linalg.svd(np.array(matrices, dtype=float), compute_uv=False).max())


def _semidefinite(matrix: Array, place: str) -> Array:
    slack = 0 if is_exact(matrix) else NEGLIGIBLE * np.abs(matrix).max()
    if np.abs(matrix - matrix.T).max() > slack:
        raise InputError(place, "it is not symmetric", "Give (M + Mᵀ)/2 in place of M.")
    if is_exact(matrix):
        # det(tI + M) has no positive root just when none of its coefficients is negative.
        negative = any(term < 0 for term in rational.matrix(-matrix).charpoly().coeffs())
    else:
        negative = np.linalg.eigvalsh(matrix)[0] < -slack
    if negative:
        raise InputError(place, "it has a negative eigenvalue", "Give a semidefinite matrix.")
    return matrix
