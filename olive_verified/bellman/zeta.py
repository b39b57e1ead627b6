"""The smallest ζ of Definition 5: the γ₂ norm of the errors, by semidefinite programming.

With E = U Σ Vᵀ of rank M, it is the least t for which some M x M matrices X and Y have

    [[X, Σ], [Σ, Y]] ⪰ 0,    uᵀXu ≤ t for each row u of U,    vᵀYv ≤ t for each row v of V.

Few rows are tight, so they are added as they are found violated. The solver's value is never used:
its X gives a factorization, hence an upper bound, and its multipliers give a lower bound.
"""

from dataclasses import dataclass

import numpy as np

from olive_verified.arrays import NEGLIGIBLE, Array, Indices
from olive_verified.bellman.factorization import Factorization
from olive_verified.bellman.spectrum import Spectrum
from olive_verified.errors import InputError, UndecidedError
from olive_verified.threads import inaccuracy_allowed

MAX_RANK = 40
"""The solver's time grows as the sixth power of the rank."""

_WANTED_GAP = 1e-6
_ACCEPTED_GAP = 1e-3
_MAX_ROUNDS = 40
_ROUNDING = 1e-10


@dataclass(frozen=True, eq=False, kw_only=True)
class SmallestZeta:
    """Bounds on one level's smallest ζ, each with its certificate, in floating point."""

    lower: float
    upper: float
    factors: Factorization
    """They give the errors to within 1e-9, and their ζ is at most `upper`."""
    weights: tuple[Array, Array]
    """Distributions p over roll-ins and q over functions. The singular values of the matrix
    √p_i·E_ij·√q_j sum to at least `lower`, and to no more than the ζ of any factorization."""


def check_rank(rank: int) -> None:
    """Refuse a rank that the solver would take too long on."""
    if rank > MAX_RANK:
        raise InputError(
            "smallest zeta",
            f"the rank {rank} is beyond the limit of {MAX_RANK}",
            "Use fewer functions, or ζ = 2√M, which always holds.",
        )


def smallest_zeta(factors: Factorization) -> SmallestZeta:
    """The smallest ζ that any factorization of these errors has, between two certified bounds."""
    spectrum = Spectrum(factors)
    rank = spectrum.rank()
    check_rank(rank)
    # What the rank leaves out has a factorization with this ζ, and γ₂ is a norm.
    neglected = float(spectrum.unexplained[rank:].max(initial=0))
    if rank:
        best, weights = _optimised(spectrum, rank)
    else:
        best = spectrum.part(slice(0))
        weights = (_uniform(len(factors.nu)), _uniform(len(factors.xi)))
    lower = _lower_bound(factors, weights) * (1 - _ROUNDING) if rank else 0.0
    upper = (best.zeta + neglected) * (1 + _ROUNDING) if rank else 0.0
    if not 0 <= upper - lower <= _ACCEPTED_GAP * upper + 2 * NEGLIGIBLE:
        raise UndecidedError(f"the solver left the smallest ζ between {lower:.6g} and {upper:.6g}")
    return SmallestZeta(lower=lower, upper=upper, factors=best, weights=weights)


def _uniform(count: int) -> Array:
    return np.full(count, 1 / count)


def _lower_bound(factors: Factorization, weights: tuple[Array, Array]) -> float:
    """The weighted errors' trace norm, which is at most ‖√p·ν‖_F·‖√q·ξ‖_F ≤ ζ for any ν, ξ."""
    nu, xi = (
        part[weight > 0].astype(float) * np.sqrt(weight[weight > 0, None])
        for part, weight in zip((factors.nu, factors.xi), weights, strict=True)
    )
    return float(Spectrum(Factorization(nu, xi)).values.sum())


def _optimised(spectrum: Spectrum, rank: int) -> tuple[Factorization, tuple[Array, Array]]:
    """The best factorization and weights of any round of constraint generation."""
    left, right = (side[:, :rank] for side in spectrum.vectors)
    values = spectrum.values[:rank]
    lengths = [np.linalg.norm(side, axis=1).max() for side in (left, right)]
    left, right = left / lengths[0], right / lengths[1]
    values, scale = values / values[0], values[0] * lengths[0] * lengths[1]
    errors = Factorization(left * values, right)

    best, weights = errors, (_uniform(len(left)), _uniform(len(right)))
    lower = _lower_bound(errors, weights)
    rows, columns = _spanning(left), _spanning(right)
    for _ in range(_MAX_ROUNDS):
        if best.zeta - lower <= _WANTED_GAP * lower:
            break
        root, on_rows, on_columns = _solved(left[rows], values, right[columns])
        factors = Factorization(left @ root, np.linalg.solve(root, (right * values).T).T)
        best = min(best, factors, key=lambda candidate: candidate.zeta)
        found = (_spread(on_rows, rows, len(left)), _spread(on_columns, columns, len(right)))
        if (bound := _lower_bound(errors, found)) > lower:
            lower, weights = bound, found
        known = len(rows) + len(columns)
        rows, columns = _extended(rows, factors.nu), _extended(columns, factors.xi)
        if len(rows) + len(columns) == known:
            break
    return Factorization(best.nu, best.xi * scale), weights


def _spread(multipliers: Array, where: Indices, count: int) -> Array:
    weights = np.zeros(count)
    weights[where] = np.maximum(multipliers, 1e-300)
    return np.asarray(weights / weights.sum())


def _spanning(vectors: Array) -> Indices:
    """Up to M long rows that span the others, each the farthest from the span of those before."""
    chosen, rest = [], vectors
    for _ in range(min(vectors.shape)):
        lengths = np.einsum("ij,ij->i", rest, rest)
        farthest = int(lengths.argmax())
        if lengths[farthest] <= 1e-20:
            break
        chosen.append(farthest)
        rest = rest - np.outer(rest @ rest[farthest], rest[farthest] / lengths[farthest])
    return np.array(chosen, dtype=np.int64)


def _extended(known: Indices, vectors: Array) -> Indices:
    """`known`, and rows longer than all of those: the longest, and some that point elsewhere."""
    lengths = np.linalg.norm(vectors, axis=1)
    violated = np.flatnonzero(lengths > lengths[known].max() * (1 + _WANTED_GAP / 4))
    distinct = np.unique(-lengths[violated].round(12), return_index=True)[1]
    longest = violated[distinct[: 2 * vectors.shape[1]]]
    return np.unique(np.concatenate([known, longest, violated[_spanning(vectors[violated])]]))


def _solved(left: Array, values: Array, right: Array) -> tuple[Array, Array, Array]:
    """The program on these rows alone: L with L·Lᵀ = X, and the multipliers of the rows."""
    import cvxpy as cp

    rank = len(values)
    gram, bound = cp.Variable((2 * rank, 2 * rank), PSD=True), cp.Variable()
    norms = [
        np.einsum("ni,nj->nij", side, side).reshape(len(side), -1) @ cp.vec(block, order="C")
        <= bound
        for side, block in ((left, gram[:rank, :rank]), (right, gram[rank:, rank:]))
    ]
    program = cp.Problem(cp.Minimize(bound), [gram[:rank, rank:] == np.diag(values), *norms])
    with inaccuracy_allowed():  # It only widens the bracket.
        try:
            program.solve(solver=cp.CLARABEL)
        except cp.SolverError as error:
            raise UndecidedError(f"the solver gave up on the smallest ζ: {error}") from None
    if gram.value is None:
        raise UndecidedError(f"the solver gave up on the smallest ζ: {program.status}")
    solution = np.array(gram.value)
    solution[:rank, rank:] = solution[rank:, :rank] = np.diag(values)
    shift = max(0.0, -np.linalg.eigvalsh(solution)[0]) + 1e-9
    root = np.linalg.cholesky(solution[:rank, :rank] + shift * np.eye(rank))
    return root, np.ravel(norms[0].dual_value), np.ravel(norms[1].dual_value)
