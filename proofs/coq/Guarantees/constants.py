"""The formulas of Theorem 1 and Algorithm 3, before rounding."""

from olive_verified.schedules import robust
from olive_verified.schedules.formulas import Formulas, least_zeta
from olive_verified.schedules.paper import PAPER

from ...coq_text import COQ, constants_file, letters

H, K, M, N, EPSILON, DELTA, ZETA, THETA, ETA, CALL = letters(
    "H K M N epsilon delta zeta theta eta i"
)


def formulas_with(constants):
    sizes = {"horizon": H, "actions": K, "rank": M, "functions": N}
    return Formulas(
        algebra=COQ, constants=constants, epsilon=EPSILON, delta=DELTA, zeta=ZETA, **sizes
    )


def text(constants=PAPER):
    formulas = formulas_with(constants)
    misspecified = EPSILON, H, COQ.sqrt(M), THETA, ETA
    widened = robust.robust_epsilon(*misspecified)
    definitions = {
        "least_zeta": least_zeta(H, EPSILON),
        "phi": formulas.phi,
        "stop_threshold": formulas.stop_threshold,
        "radius_ratio": formulas.radius_ratio,
        "rounds_per_level": formulas.rounds_per_level,
        "n_est": formulas.n_est,
        "n_eval": formulas.n_eval,
        "n_learn": formulas.n,
        "robust_epsilon": widened,
        "robust_threshold": robust.robust_threshold(formulas.stop_threshold, EPSILON, widened),
        "robust_loss": robust.robust_loss(*misspecified),
    }
    return constants_file(definitions)
