"""The algebra behind the LQR proofs: it accepts the laws of matrices, and nothing else."""

import random

import numpy as np
import pytest

from olive_verified.errors import UndecidedError

from .matrix_algebra import form, identity_matrix, matrix

A, B, C = (matrix(name, "d", "d") for name in "ABC")
S = matrix("S", "d", "d", symmetric=True)
v, w = matrix("v", "d"), matrix("w", "d")


def test_laws_are_accepted():
    assert (A @ (B + S)).T == B.T @ A.T + S @ A.T
    assert (A @ B @ C).trace() == (C @ A @ B).trace() == (C.T @ B.T @ A.T).trace()
    assert form(A, v).expected(v, S, centred=False) == (A @ S).trace()


def test_false_laws_are_rejected():
    assert A @ B != B @ A
    assert A != A.T
    assert (A @ B).T != A.T @ B.T
    assert (A @ B @ C).trace() != (B @ A @ C).trace()
    assert (A @ B).trace() != (A @ B.T).trace()


def test_a_difference_in_form_refutes_nothing():
    with pytest.raises(UndecidedError, match="differ in form"):
        assert v.T @ w != w.T @ v


@pytest.mark.parametrize(
    ("senseless", "reason"),
    [
        (lambda: v @ A, "cannot multiply"),
        (lambda: v + A, "shapes"),
        (lambda: v == A, "shapes"),
        (lambda: v.trace(), "not square"),
        (lambda: identity_matrix("d").trace(), "depends on its size"),
        (lambda: (v.T @ w).trace().expected(v, S, centred=False), "do not settle"),
        (lambda: (v.T @ v @ v.T @ v).trace().expected(v, S, centred=True), "do not settle"),
        (lambda: form(A, v).expected(v, 2 * S, centred=True), "single letter"),
        (lambda: form(A, v).expected(2 * v, S, centred=True), "single letter"),
        (lambda: form(A, v).expected(v + w, S, centred=True), "single letter"),
        (lambda: form(A, v).expected(v, S @ S, centred=True), "single letter"),
        (lambda: form(A, v).expected(v, S.trace(), centred=True), "single letter"),
        (lambda: form(A, v).expected(v.T, S, centred=True), "second moment"),
        (lambda: form(A, v).expected(v, B, centred=True), "second moment"),
        (lambda: form(A, v).expected(matrix("v", "k"), S, centred=True), "second moment"),
    ],
)
def test_what_has_no_meaning_is_refused(senseless, reason):
    with pytest.raises(TypeError, match=reason):
        senseless()


def test_a_letter_is_not_its_namesake():
    namesake = matrix("v", "k")
    term = (matrix("u", "k").T @ namesake).trace()
    assert term.expected(v, S, centred=True) == term


def test_normal_forms_keep_the_values_of_random_expressions():
    chooser, rng = random.Random(0), np.random.default_rng(0)
    values = dict(zip("ABS", rng.integers(-3, 4, (3, 3, 3)).astype(object), strict=True))
    values["S"] = values["S"] + values["S"].T
    norms = {name: np.linalg.norm(value.astype(float), 2) for name, value in values.items()}

    def expression(depth):
        if not depth:
            return chooser.choice([(A, values["A"]), (B, values["B"]), (S, values["S"])])
        operation = chooser.choice(
            [lambda p, q: p @ q, lambda p, q: p - 2 * q, lambda p, q: p.T @ q]
        )
        return tuple(map(operation, expression(depth - 1), expression(depth - 1)))

    def evaluated(polynomial):
        total = np.zeros((3, 3), dtype=object)
        for word, coefficient in polynomial.terms.items():
            product = np.eye(3, dtype=object)
            for letter in word:
                product = product @ (
                    values[letter.name].T if letter.flipped else values[letter.name]
                )
            total = total + coefficient * product
        return total

    for _ in range(30):
        polynomial, value = expression(3)
        assert (evaluated(polynomial) == value).all()
        assert evaluated(polynomial.trace()).trace() == value.trace()
        assert np.linalg.norm(value.astype(float), 2) <= polynomial.norm_bound(**norms) * (1 + 1e-9)
