"""Floating-point guesses on well-conditioned data. Nothing here is trusted."""

import threading
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from olive_verified.errors import UndecidedError
from olive_verified.geometry.exact import Floats
from olive_verified.threads import inaccuracy_allowed

TARGET = 1e-7
"""The gap in log volume that the searches aim for, well inside the one that is promised."""

_MAX_CONIC_DIMENSION = 10  # The semidefinite program's cost grows as d⁶.
_MAX_WORKING_SET = 4000
_SLAB_LOCK = threading.Lock()
_TOLERANCES = {"tol_gap_abs": 1e-11, "tol_gap_rel": 1e-11, "tol_feas": 1e-11}


def _solved(problem: Any) -> bool:
    import cvxpy as cp

    with inaccuracy_allowed():  # The certificate will tell.
        try:
            problem.solve(solver=cp.CLARABEL, warm_start=False, **_TOLERANCES)
        except cp.SolverError:
            return False
    return problem.status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE)


def slab_guess(dimension: int, thinness: float) -> tuple[float, float]:
    """For {(1-a)x₁² + x₂² + … ≤ 1, a·x₁² ≤ 1}: the second's multiplier, and x₁² at the contacts.

    This is the ball cut by a slab once whitened, with a = `thinness` = 1/(1+β²). The contacts are
    taken to be (t, 0, …, ±s, …, 0), and t and s are chosen for the best lower bound on the volume.
    """
    if dimension == 1:  # An interval: the nearer of the two ends decides.
        return float(thinness > 0.5), 1 / max(thinness, 1 - thinness)
    # The unknown is scale·t², so that it and its multiplier are near 1 for every d and β.
    scale = dimension * (1 - thinness) + thinness
    with _SLAB_LOCK:
        problem = _slab_problem()
        problem.param_dict["others"].value = dimension - 1
        problem.param_dict["slab"].value = thinness / scale
        problem.param_dict["ball"].value = (1 - thinness) / scale
        if not _solved(problem):
            raise UndecidedError("the solver gave up on the ball cut by a slab")
        multiplier = float(problem.constraints[0].dual_value) / dimension
        return min(max(multiplier, 0.0), 1.0), float(problem.var_dict["along"].value) / scale


@cache
def _slab_problem() -> Any:
    """Built once, because cvxpy takes far longer to compile it than Clarabel to solve it."""
    import cvxpy as cp

    along, across = cp.Variable(name="along"), cp.Variable(name="across")
    others, slab, ball = (cp.Parameter(name=n, nonneg=True) for n in ("others", "slab", "ball"))
    objective = cp.Maximize(cp.log(along) + others * cp.log(across))
    return cp.Problem(objective, [slab * along <= 1, ball * along + across <= 1])


def reaches(points: Floats, form: NDArray[np.floating[Any]]) -> Floats:
    """xᵀ·form·x for each row x."""
    values: Floats = np.einsum("ij,ij->i", points @ form, points)
    return values


def _moment(points: Floats, weights: Floats) -> Floats:
    return points.T @ (weights[:, None] * points)


def _gap(points: Floats, form: Floats, weights: Floats) -> float:
    """The gap in log volume that a certificate made of this guess would have."""
    product = form @ _moment(points, weights / weights.sum()) / reaches(points, form).max()
    sign, logarithm = np.linalg.slogdet(points.shape[1] * product)
    return float(-logarithm / 2) if sign > 0 else np.inf


def conic_design(points: Floats) -> tuple[Floats, Floats] | None:
    """Maximise log det A subject to xᵀAx ≤ 1 with cvxpy: A and the multipliers, if accurate."""
    import cvxpy as cp

    count, size = points.shape
    form = cp.Variable((size, size), symmetric=True)
    products = np.einsum("ij,ik->ijk", points, points).reshape(count, -1)
    inside = products @ cp.vec(form, order="C") <= 1
    if not _solved(cp.Problem(cp.Maximize(cp.log_det(form)), [inside])):
        return None
    weights = np.maximum(inside.dual_value, 0)
    return (form.value, weights) if _gap(points, form.value, weights) < TARGET / 10 else None


def newton_design(points: Floats) -> tuple[Floats, Floats]:
    """The same optimum from the dual, max log det Σuᵢxᵢxᵢᵀ - Σuᵢ, by an interior-point method.

    It has one unknown a point, not d²/2, so it serves in high dimensions and inside loops.
    """
    from scipy.linalg import LinAlgError, cho_factor, cho_solve

    count, size = points.shape
    weights, slacks = np.full(count, size / count), np.ones(count)
    centring = 0.3
    for _ in range(100):
        form = np.linalg.inv(_moment(points, weights))
        kernel = points @ form @ points.T
        reach = kernel.diagonal()
        if weights.sum() * reach.max() - size < TARGET / 100:
            break
        barrier = centring * (weights @ slacks) / count
        hessian = kernel**2
        hessian[np.diag_indices(count)] += slacks / weights + 1e-14
        try:
            factor = cho_factor(hessian, overwrite_a=True, check_finite=False)
        except LinAlgError:
            break
        step = cho_solve(factor, reach - 1 + barrier / weights, check_finite=False)
        slack_step = (barrier - slacks * step) / weights - slacks
        shrinkage = -min((step / weights).min(), (slack_step / slacks).min())
        length = 0.99 / max(shrinkage, 0.99)
        weights, slacks = weights + length * step, slacks + length * slack_step
        centring = max(0.05, (1 - length) ** 2)
    return np.asarray(form, dtype=np.float64), weights


def design(points: Floats) -> tuple[Floats, Floats]:
    """The MVEE's matrix and contact weights for any number of points, from a growing subset."""
    from scipy.linalg import qr

    count, size = points.shape
    weights = np.full(count, size / count)
    for _ in range(30):  # Titterington's updates move the weight towards the contacts.
        reach = reaches(points, np.linalg.inv(_moment(points, weights)))
        weights *= reach
    batch = min(max(50, size * (size + 1) // 2), 10 * size + 50)
    spanning = qr(points.T, mode="r", pivoting=True)[1][:size]
    working = np.union1d(spanning, np.argsort(-reach)[:batch])
    while len(working) <= _MAX_WORKING_SET:
        chosen = points[working]
        guess = conic_design(chosen) if size <= _MAX_CONIC_DIMENSION else None
        form, shares = guess or newton_design(chosen)
        reach = reaches(points, form)
        outside = np.flatnonzero(reach > reach[working].max() * (1 + TARGET / size))
        if not len(outside):
            weights = np.zeros(count)
            weights[working] = shares
            return form, weights
        working = np.union1d(working, outside[np.argsort(-reach[outside])[:batch]])
    raise UndecidedError(f"over {_MAX_WORKING_SET:,} points lie on or near the ellipsoid")
