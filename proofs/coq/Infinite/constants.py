"""The formulas of Theorem 3 and its lemmas, before rounding."""

from olive_verified.schedules.dimensions import DimensionFormulas
from olive_verified.schedules.formulas import Formulas
from olive_verified.schedules.paper import PAPER

from ...coq_text import COQ, constants_file, letters


def text():
    horizon, actions, rank, functions, policies, values, epsilon, phi, delta, zeta = letters(
        "H K M N d_Pi d_G epsilon phi delta zeta"
    )
    finite = Formulas(
        algebra=COQ,
        constants=PAPER,
        horizon=horizon,
        actions=actions,
        rank=rank,
        functions=functions,
        epsilon=epsilon,
        delta=delta,
        zeta=zeta,
    )
    formulas = DimensionFormulas(finite=finite, policy_dimension=policies, value_dimension=values)
    printed = formulas.product_dimension
    definitions = {
        "product_dimension": printed,
        "sharper_product_dimension": formulas.sharper_product_dimension,
        "equation_33": formulas.value_episodes(epsilon, 1 / delta),
        "equation_34": formulas.elimination_episodes(phi, 3 / delta, leading=printed),
        "infinite_n_est": formulas.n_est,
        "infinite_n_learn": formulas.n,
    }
    return constants_file(definitions)
