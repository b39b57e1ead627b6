"""A predictive state representation, and Proposition 10's factorization of its errors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from olive_verified import rational
from olive_verified.arrays import Array, numeric, zeros
from olive_verified.bellman.factorization import Factorization
from olive_verified.errors import InputError
from olive_verified.functions.optimal import optimal_q
from olive_verified.models.building import Dice, check_room, size
from olive_verified.models.classes import perturbed_class
from olive_verified.models.model import Model
from olive_verified.models.psr.core import PSRParameters, core_of
from olive_verified.models.psr.unrolling import unrolled
from olive_verified.problem import Problem
from olive_verified.processes.rewards import check_rewards

MAX_COORDINATES = 64
MAX_PARAMETERS = 50_000


def printed_zeta_squared(tests: Any, actions: Any, sigma: Any) -> Any:
    """Proposition 10's ζ = 2K²L³√L/σ³, squared. `sigma` is P_{T,H}'s least singular value."""
    return 4 * actions**4 * tests**7 / sigma**6


def signed_zeta_squared(tests: Any, actions: Any, sigma: Any) -> Any:
    """ζ = 2L√K/σ, squared: a bound for the same factors that needs no condition on signs."""
    return 4 * tests**2 * actions / sigma**2


class PSR:
    """The system in which actions a₁…aₙ show o₁…oₙ with probability stop·B_{aₙoₙ}⋯B_{a₁o₁}·start.

    `operators[a, o]` is B_ao. The numbers may be signed, and in any coordinates. They are read as
    rationals, and the attributes hold them in the coordinates of core tests (equation 22).
    """

    def __init__(self, *, start: ArrayLike, operators: ArrayLike, stop: ArrayLike) -> None:
        core = core_of(_read(start, operators, stop))
        self.histories, self.tests, self.moments = core.histories, core.tests, core.moments
        self._parameters = core.parameters
        self.start, self.operators, self.stop = core.parameters
        if (total := self.stop @ self.start) != 1:
            raise InputError("start", f"stop·start is {total}", "Scale it so that this is 1.")
        for action, operator in enumerate(self.operators.sum(axis=1)):
            if (self.stop @ operator != self.stop).any():
                raise InputError(
                    f"operators[{action}]",
                    "the probabilities of the observations do not always sum to 1",
                    'Correct them. Write rounded numbers as fractions, such as "1/3".',
                )

    def __repr__(self) -> str:
        actions, observations = self.operators.shape[:2]
        return f"<PSR: dimension {self.dimension}, {actions} actions, {observations} observations>"

    @property
    def dimension(self) -> int:
        """L, the linear dimension."""
        return len(self.tests)

    @property
    def non_negative(self) -> bool:
        """Whether no parameter is negative, for these core tests. Others might do better."""
        return bool((self.operators >= 0).all() and (self.stop >= 0).all())

    def model(
        self,
        *,
        rewards: ArrayLike,
        horizon: int,
        functions: int = 30,
        seed: int = 0,
        exact: bool = False,
    ) -> "PSRModel":
        """The process whose context is the last observation, where seeing o pays `rewards[o]`.

        Its hidden states are the predictive states of all histories, so the horizon must be short.
        The generated class need not hold a valid function; `with_class` takes your own.
        """
        horizon, functions = size(horizon, "horizon"), size(functions, "functions")
        actions, observations = self.operators.shape[:2]
        pays = numeric(rewards, "rewards", exact=True)
        if pays.shape != (observations,):
            raise InputError(
                "rewards", f"its shape is {pays.shape}", f"Give {observations} numbers."
            )
        check_room(dynamics=0, functions=functions * horizon * observations * actions, exact=exact)
        process = unrolled(self._parameters, pays, horizon, exact=exact)
        check_rewards(process)
        table = perturbed_class(optimal_q(process), functions, Dice(seed, exact=exact))
        return through_core_tests(self, pays, Problem(process, table))


@dataclass(frozen=True, eq=False, kw_only=True)
class PSRModel(Model):
    """A model whose factors come from core tests."""

    psr: PSR


def through_core_tests(psr: PSR, rewards: Array, problem: Problem) -> PSRModel:
    """Proposition 10, for a `problem` that follows `psr` and shows its last observation."""
    actions = len(psr.operators)
    # A largest singular value is accurate to rounding, which a smallest need not be.
    inverse = rational.inverse(psr.moments)
    largest = np.abs(inverse).max()
    norm = largest * Fraction(float(np.linalg.norm((inverse / largest).astype(float), 2)))
    sigma = Fraction("0.999999999") / norm
    bound = printed_zeta_squared if psr.non_negative else signed_zeta_squared
    return PSRModel(
        psr=psr,
        problem=problem,
        rank=psr.dimension * actions,
        zeta_squared=math.ceil(bound(psr.dimension, actions, sigma)),
        factorize=partial(_factors, psr, rewards),
    )


def _factors(psr: PSR, rewards: Array, problem: Problem) -> Iterator[Factorization]:
    """ν holds, for each last action, the mean predictions of the core tests before it."""
    table, horizon = problem.table, problem.process.horizon
    start, operators, stop, rewards = (
        numeric(values, "parameters", exact=problem.exact)
        for values in (psr.start, psr.operators, psr.stop, rewards)
    )
    count, actions = len(table), len(operators)
    readouts = stop @ operators

    def residuals(h: int) -> Array:
        """[f, context]: the vector that takes a predictive state to the expected residual."""
        target = rewards + (table.values(h + 1) if h + 1 < horizon else 0)
        by_observation = table.values(h)[:, :, None] - np.atleast_2d(target)[:, None, :]
        return np.asarray(np.einsum("fxo,fxol->fxl", by_observation, readouts[table.policies(h)]))

    # No action precedes the first level, so all roll-ins are alike there.
    yield Factorization(zeros((count, 1), exact=problem.exact) + 1, residuals(0) @ start)
    by_context = np.broadcast_to(start, (count, 1, len(start)))
    for h in range(1, horizon):
        taken = (table.policies(h - 1)[..., None] == np.arange(actions)).astype(int)
        nu = np.einsum("fxa,fxl->fal", taken, by_context)
        xi = np.einsum("aoml,fom->fal", operators, residuals(h))
        yield Factorization(nu.reshape(count, -1), xi.reshape(count, -1))
        by_context = np.einsum("aoml,fal->fom", operators, nu)


def _read(start: ArrayLike, operators: ArrayLike, stop: ArrayLike) -> PSRParameters:
    matrices = numeric(operators, "operators", exact=True)
    if matrices.ndim != 4 or not matrices.size or matrices.shape[2] != matrices.shape[3]:
        raise InputError(
            "operators", f"its shape is {matrices.shape}", "It needs (actions, observations, n, n)."
        )
    if matrices.shape[2] > MAX_COORDINATES or matrices.size > MAX_PARAMETERS:
        raise InputError(
            "operators",
            f"its shape is {matrices.shape}",
            f"The limits are n = {MAX_COORDINATES} and {MAX_PARAMETERS:,} numbers.",
        )

    def vector(values: ArrayLike, place: str) -> Array:
        array = numeric(values, place, exact=True)
        if array.shape != matrices.shape[3:]:
            raise InputError(
                place, f"its shape is {array.shape}", f"It needs {matrices.shape[3:]}."
            )
        return array

    return PSRParameters(vector(start, "start"), matrices, vector(stop, "stop"))
