"""The manual's limits that are too large to reach. Other tests lower them to see them act."""

from olive_verified.bellman import analysis, bases, bounds, minimal, zeta
from olive_verified.geometry import cuts, solvers
from olive_verified.sampling import black_box


def test_the_limits_of_an_analysis():
    assert (bounds.MAX_TERMS, bases.MAX_BLOCK, bases._MAX_WORK) == (2**26, 2**23, 2**33)
    assert (analysis.MAX_MATRIX_ENTRIES, minimal.MAX_BASIS_ENTRIES) == (10**8, 2**23)
    assert (zeta._WANTED_GAP, zeta._ACCEPTED_GAP) == (1e-6, 1e-3)


def test_the_limits_of_the_geometry():
    assert (solvers._MAX_WORKING_SET, solvers._MAX_CONIC_DIMENSION) == (4000, 10)
    assert (cuts.MAX_SECTIONS, cuts.MAX_WORK) == (1000, 50_000)


def test_what_a_black_box_holds():
    assert (black_box._MAX_HELD_STEPS, black_box._MAX_HELD_BYTES) == (8192, 16 * 2**20)
