"""The formulas of Theorem 1 and Algorithm 3, before rounding."""

from olive_verified.schedules import robust
from olive_verified.schedules.formulas import Formulas, least_zeta
from olive_verified.schedules.paper import PAPER

from ...coq_text import COQ, constants_file, letters


def text(constants=PAPER):
    horizon, actions, rank, functions, epsilon, delta, zeta, theta, eta = letters(
        "H K M N epsilon delta zeta theta eta"
    )
    formulas = Formulas(
        algebra=COQ,
        constants=constants,
        horizon=horizon,
        actions=actions,
        rank=rank,
        functions=functions,
        epsilon=epsilon,
        delta=delta,
        zeta=zeta,
    )
    misspecified = epsilon, horizon, COQ.sqrt(rank), theta, eta
    widened = robust.robust_epsilon(*misspecified)
    definitions = {
        "least_zeta": least_zeta(horizon, epsilon),
        "phi": formulas.phi,
        "stop_threshold": formulas.stop_threshold,
        "radius_ratio": formulas.radius_ratio,
        "rounds_per_level": formulas.rounds_per_level,
        "n_est": formulas.n_est,
        "n_eval": formulas.n_eval,
        "n_learn": formulas.n,
        "robust_epsilon": widened,
        "robust_threshold": robust.robust_threshold(formulas.stop_threshold, epsilon, widened),
        "robust_loss": robust.robust_loss(*misspecified),
    }
    return constants_file(definitions)
