import math
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest
from flint import arb

from olive_verified.errors import InputError, UndecidedError
from olive_verified.geometry import CertificateError, Mvee, exact, mvee_of_slab, solvers
from olive_verified.rational import to_fmpq


@pytest.mark.parametrize(
    ("dim", "beta", "squared"),
    [
        (1, "1/3", Fraction(1, 9)),
        (2, "1/2", Fraction(3, 4)),  # Semi-axes √2·β and √2·√(1-β²), through the four corners.
        (3, "1/3", Fraction(16, 27)),
        (1, 7, 1),
        (4, "1/2", 1),
        (1000, "0.5", 1),
        (10_000, "1e900", 1),
    ],
)
def test_known_volumes(dim, beta, squared):
    result = mvee_of_slab(dim, beta)
    assert Fraction(result.ratio_lower) ** 2 <= squared <= Fraction(result.ratio_upper) ** 2
    assert result.ratio_upper <= min(1, result.ratio_lower * (1 + 1e-6))


def test_the_ellipsoid_is_the_one_through_the_corners():
    (first, zero), (_, second) = mvee_of_slab(2, "1/2").ellipsoid.matrix
    assert (first, zero, second) == pytest.approx((2, 0, 2 / 3), abs=1e-5)


def test_a_tiny_volume_underflows_outward():
    result = mvee_of_slab(2, "1e-900")
    assert (result.ratio_lower, result.ratio_upper) == (0, 5e-324)
    assert result.log_ratio_lower <= arb("2e-900").log() <= result.log_ratio_upper


@pytest.mark.parametrize("value", ["0.1", "0.3", "1/3", "1e-320", "1e-400", "1e400", "-0.7", "0"])
def test_floats_and_their_decimals_are_outward(value):
    number = Fraction(value)
    ball = arb(to_fmpq(number))
    below, above = exact.float_below(ball), exact.float_above(ball)
    assert max(Fraction(below), Fraction(repr(below))) <= number
    assert math.isinf(above) or min(Fraction(above), Fraction(repr(above))) >= number


@pytest.mark.parametrize(
    "change",
    [
        {"multiplier": Fraction(-1, 10)},
        {"multiplier": Fraction(1)},
        {"along": Fraction(101, 1000), "across": Fraction(1, 2)},
        {"across": Fraction(1)},
        {"beta": Fraction(0)},
    ],
)
def test_a_wrong_certificate_is_rejected(change):
    with pytest.raises(CertificateError):
        Mvee(replace(mvee_of_slab(3, "0.1").certificate, **change))


def test_a_poor_solver_gives_no_answer_rather_than_a_wrong_one(monkeypatch, cli):
    monkeypatch.setattr(solvers, "slab_guess", lambda *_: (0.5, 1.0))
    with pytest.raises(UndecidedError, match="relative gap"):
        mvee_of_slab(3, "0.1")
    assert cli("mvee", "--dim", 3, "--beta", 0.1).status == 3


@pytest.mark.parametrize(
    ("dim", "beta"),
    [(0, 1), (2.5, 1), (10_001, 1), (2, 0), (2, -1), (2, "nan"), (2, "1e999999999")],
)
def test_bad_input(dim, beta):
    with pytest.raises(InputError):
        mvee_of_slab(dim, beta)


def test_cvxpy_is_loaded_only_to_solve():
    code = "import sys, olive_verified.geometry; sys.exit('cvxpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
