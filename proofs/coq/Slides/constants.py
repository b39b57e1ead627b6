"""The formulas of the sample-based Optimistic Elimination, before rounding."""

from olive_verified.schedules import elimination

from ...coq_text import COQ, constants_file, letters


def text():
    horizon, rank, functions, epsilon, delta, zeta, alpha, root, rounds = letters(
        "H d N epsilon delta zeta alpha root T"
    )
    formulas = elimination.EliminationFormulas(
        algebra=COQ,
        horizon=horizon,
        rank=rank,
        functions=functions,
        delta=delta,
        zeta_squared=zeta**2,
        alpha=alpha,
        rounds=rounds,
    )
    definitions = {
        "largest_deviation": elimination.largest_deviation(epsilon, horizon, root),
        "self_error_threshold": elimination.stop_threshold(epsilon, alpha),
        "least_ell": formulas.potential,
        "start_size": formulas.n_est,
        "batch_size": formulas.batch,
    }
    return constants_file(definitions)
