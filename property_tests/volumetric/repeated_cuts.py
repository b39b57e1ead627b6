"""A problem on which OLIVE cuts one level again and again."""

import numpy as np
from scipy.optimize import linprog

import olive_verified as ov
from olive_verified.arrays import Array


def repeated_cuts_problem(
    rng: np.random.Generator, dim: int, *, error: float, hidden: float, most: int
) -> ov.Problem:
    """Two levels. Each first action leads to its own distribution over `dim` states, which pay 1/2.

    Function 0 is valid. The next ones each take an action and overvalue the second level by
    about `error`, in a way that shows as at most `hidden` under all the earlier actions. The
    distributions lie ever further from the uniform one, so up to `most` > `dim` of them can do so.
    """
    normals: list[Array] = []
    residuals: list[Array] = []
    for spread in [0, *np.geomspace(error, 1, 24)]:
        normal = (1 - spread) / dim + spread * rng.dirichlet(np.full(dim, 0.3))
        walls = np.array([*normals, *(-earlier for earlier in normals), np.zeros(dim)])
        best = linprog(-normal, walls, np.full(len(walls), hidden), bounds=(-0.5, 0.5))
        assert best.fun is not None
        assert best.x is not None
        wanted = error * (1 + (most - len(normals)) / 100)  # Optimism takes them in this order.
        if -best.fun >= wanted and len(normals) < most:
            normals.append(normal)
            residuals.append(best.x * wanted / -best.fun)

    actions = len(normals)
    transition = np.zeros((dim + 1, actions, dim + 1))
    transition[:, :, 1:] = normals
    reward = np.zeros((dim + 1, actions))
    reward[1:] = 0.5
    process = ov.mdp(np.eye(dim + 1)[0], transition, reward, horizon=2)
    q = np.zeros((actions + 1, 2, dim + 1, actions))
    q[0, 0, 0], q[0, 1, 1:] = 0.5, 0.5
    for action, (normal, residual) in enumerate(zip(normals, residuals, strict=True)):
        q[action + 1, 0, 0, action] = 0.5 + normal @ residual
        q[action + 1, 1, 1:] = 0.5 + residual[:, None]
    # Too pessimistic to be chosen. Their errors lie on both sides of the slab's wall.
    bystanders = np.zeros((3, *q.shape[1:]))
    bystanders[:, 1, 1:] = 0.5 + hidden * np.reshape([0.5, -1.2, 2.6], (3, 1, 1))
    return ov.Problem(process, np.concatenate([q, bystanders]))
