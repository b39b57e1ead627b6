"""Definitions 2 and 5: average Bellman errors, factored through the hidden state."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from olive_verified import rational
from olive_verified.arrays import Array, Mask, blocks, is_exact, zero_negligible
from olive_verified.errors import InputError, short_repr
from olive_verified.problem import Problem

ErrorType = Literal["v", "q"]
"""Who acts at level h: the tested function (the paper's V-type) or the roll-in (Q-type)."""


def checked_type(type: ErrorType) -> None:
    """Refuse anything but the two types."""
    if type not in ("v", "q"):
        raise InputError("type", f"{short_repr(type)} is not known", "Use 'v' or 'q'.")


@dataclass(frozen=True, eq=False)
class Factorization:
    """One level's errors as inner products: E(f, π_f′, h) = ⟨nu[f′], xi[f]⟩."""

    nu: Array
    xi: Array

    def errors(self) -> Array:
        """The whole matrix, indexed [roll-in, f]."""
        if is_exact(self.nu):
            return rational.inner_products(self.nu, self.xi)
        return zero_negligible(self.nu @ self.xi.T)

    @property
    def dimension(self) -> int:
        """M: the number of coordinates."""
        return int(self.nu.shape[1])

    @property
    def zeta(self) -> float:
        """ζ: the largest ‖ν‖ times the largest ‖ξ‖."""
        nu, xi = (np.linalg.norm(part.astype(float), axis=1).max() for part in (self.nu, self.xi))
        return float(nu * xi)

    def to_dict(self) -> dict[str, object]:
        """The two factors as lists."""
        return {"nu": self.nu.tolist(), "xi": self.xi.tolist()}


def _in_use(vectors: Array) -> Mask:
    if is_exact(vectors):
        return np.asarray(vectors.astype(bool).any(axis=0))
    return np.asarray(np.einsum("ij,ij->j", vectors, vectors) > 0)


def trimmed(factors: Factorization) -> Factorization:
    """The same errors, without the coordinates where ν or ξ is always 0. One always stays."""
    used = _in_use(factors.nu) & _in_use(factors.xi)
    if used.all():
        return factors
    used[0] |= not used.any()
    return Factorization(factors.nu.compress(used, axis=1), factors.xi.compress(used, axis=1))


def factorizations(problem: Problem, *, type: ErrorType = "v") -> Iterator[Factorization]:
    """Level by level, the roll-in distributions ν and the expected residuals ξ.

    V-type coordinates are hidden states, as in Propositions 2 and 9. Q-type coordinates are
    triples (hidden state, context, action).
    """
    checked_type(type)
    process, table = problem.process, problem.table
    count = len(table)
    mass = np.broadcast_to(process.start, (count, len(process.start)))
    for h, level in enumerate(process.levels):
        last = h + 1 == process.horizon
        width = len(level.states) if type == "v" else level.law.size
        nu = mass if type == "v" else np.empty((count, width), dtype=mass.dtype)
        xi = np.empty((count, width), dtype=mass.dtype)
        following = np.empty((count, 0 if last else level.next_states), dtype=mass.dtype)
        # A few functions at a time, so that the temporary arrays stay small.
        for block in blocks(count, 2 * level.law.size):
            policy = table.policies(h)[block]
            choices = level.choice_mass(mass[block], policy)
            if last:
                target = level.backup(process.terminal_values())
            else:
                target = level.backup(process.levels[h + 1].average(table.values(h + 1)[block]))
                following[block] = level.advance(choices)
            if type == "v":
                xi[block] = level.average(table.values(h)[block]) - level.follow(target, policy)
            else:
                residuals = table.q[h][block][:, level.context] - target.take(level.law, axis=-1)
                nu[block], xi[block] = choices.reshape(-1, width), residuals.reshape(-1, width)
        yield Factorization(nu, xi)
        mass = following
