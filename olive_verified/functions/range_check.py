"""One pass over a table of values that tells whether it lies in [0, 1], and where it is not 0."""

import numpy as np

from olive_verified.arrays import Array, is_exact


def peaks(q: Array) -> Array:
    """Along the first axis, a NaN or a negative value if there is one, and otherwise the largest.

    A negative zero counts as negative.
    """
    if q.dtype in (np.float32, np.float64):
        # As unsigned integers, non-negative floats keep their order, and all the rest come after.
        return np.asarray(q.view(f"u{q.itemsize}").max(axis=0).view(q.dtype))
    least = q.min(axis=0)
    return np.asarray(np.where(least < 0, least, q.max(axis=0)))


def in_unit_interval(values: Array) -> bool:
    """Whether all of `values` are in [0, 1], and none is a negative zero."""
    negative = values < 0 if is_exact(values) else np.signbit(values)
    return bool(np.all(~negative & (values <= 1)))
