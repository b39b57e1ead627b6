"""What the slides' two models share: functions that are linear in known features."""

from dataclasses import dataclass

import numpy as np

from olive_verified.arrays import Array
from olive_verified.functions.optimal import with_ties
from olive_verified.functions.table import Table
from olive_verified.models.model import Model


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearModel(Model):
    """A model whose generated functions are Q_h(s, a) = φ(s, a)·w_h."""

    features: Array
    """φ, indexed [state, action, coordinate]."""
    weights: Array
    """w of the generated functions, indexed [level, function, coordinate]."""


def numbers_per_level(choices: int, dimension: int, *, exact: bool) -> int:
    """The numbers that a function takes at one level. In rationals, each product counts."""
    return choices * dimension if exact else choices + dimension


def linear_class(features: Array, weights: Array) -> Table:
    """The functions φ·w, for `weights` indexed [level, function, coordinate]."""
    return Table([with_ties(q) for q in np.tensordot(weights, features, (-1, -1))])
