"""The check of enclosing ellipsoids, on solvers as a user would write them."""

import numpy as np
import pytest

import olive_verified as ov
from olive_verified.conformance.parts import check_mvee


def titterington(points):
    """The multiplicative algorithm for D-optimal design, which the package does not use."""
    weights, size = np.full(len(points), 1 / len(points)), points.shape[1]
    while True:
        matrix = np.linalg.inv(points.T * weights @ points) / size
        forms = ((points @ matrix) * points).sum(axis=1)
        if forms.max() < 1.005:
            return matrix
        weights *= forms


def scaled_covariance(points):
    matrix = np.linalg.inv(points.T @ points)
    return matrix / ((points @ matrix) * points).sum(axis=1).max()


def todd(dimension, beta, exponent=-1):
    growth = dimension * (1 - beta**2) / (dimension - 1)
    return dimension**0.5 * beta * growth ** ((dimension + exponent) / 2)


@pytest.mark.slow
def test_right_ellipsoids_pass_in_each_form():
    check_mvee(titterington, examples=15)
    check_mvee(lambda points: np.linalg.det(titterington(points)) ** -0.5, examples=4)
    check_mvee(lambda points, dimension: (np.zeros(dimension), titterington(points)), examples=4)
    check_mvee(lambda dimension, beta: todd(dimension, min(beta, dimension**-0.5)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "mistake"),
    [
        (lambda points: np.linalg.inv(titterington(points)), "inverse-matrix"),
        (lambda points, dimension: titterington(points) * dimension, "no-factor-d"),
        (lambda points: 1 / np.linalg.det(titterington(points)), "squared-volume"),
        (scaled_covariance, "scaled-covariance"),
    ],
)
def test_a_wrong_ellipsoid_is_named(fails, function, mistake):
    failure = fails(check_mvee, function)
    assert failure.mistakes == (mistake,)
    assert failure.arguments["points"].shape[1] == 2


@pytest.mark.parametrize(
    ("function", "mistake"),
    [
        (lambda dimension, beta: todd(dimension, beta), "wide-slab"),
        (lambda dimension, beta: beta, "ratio-is-beta"),
        (lambda dimension, beta: todd(dimension, min(beta, dimension**-0.5), 0), "exponent-d"),
    ],
)
def test_a_wrong_volume_of_the_cut_ball_is_named(fails, function, mistake):
    assert fails(check_mvee, function).mistakes == (mistake,)


def test_a_function_of_neither_set_is_refused():
    with pytest.raises(ov.InputError, match="either points or beta"):
        check_mvee(lambda dimension: 1)
