"""The check of lines 2, 7 and 13, on estimators as a user would write them."""

import json

import jsonschema
import numpy as np
import pytest

import olive_verified as ov
from olive_verified.conformance.parts import check_estimators


def predicted_value(f, x, count):
    return np.average(f[0, x[:, 0]].max(axis=1), weights=count)


def residuals(f, x, a, r, level, following=1):
    later = f[level + following, x[:, level + 1]].max(axis=1) if level + 1 < len(f) else 0
    return f[level, x[:, level], a[:, level]] - r[:, level] - later


def self_error(f, x, a, r, count, level):
    return np.average(residuals(f, x, a, r, level), weights=count)


def agrees(f, x, a, level):
    return f[level, x[:, level]].argmax(axis=1) == a[:, level]


def weighted_error(f, x, a, r, count, level, actions):
    terms = actions * agrees(f, x, a, level) * residuals(f, x, a, r, level)
    return np.average(terms, weights=count)


def test_right_estimators_pass_in_each_form():
    check_estimators(
        predicted_value=predicted_value, self_error=self_error, weighted_error=weighted_error
    )
    check_estimators(
        predicted_value=lambda q, x: q[:, 0, x[:, 0]].max(axis=2).mean(axis=1),
        self_error=lambda f, x, a, r: [residuals(f, x, a, r, h).mean() for h in range(len(f))],
        weighted_error=lambda q, x, a, r, level, actions: [
            weighted_error(f, x, a, r, None, level, actions) for f in q
        ],
        examples=60,
    )


def self_normalised(f, x, a, r, level):
    kept = residuals(f, x, a, r, level)[agrees(f, x, a, level)]
    return kept.mean() if len(kept) else 0


@pytest.mark.parametrize(
    ("part", "function", "mistake"),
    [
        ("predicted_value", lambda f, x, count: predicted_value(f, x, None), "ignores-counts"),
        ("predicted_value", lambda f, x, a: f[0, x[:, 0], a[:, 0]].mean(), "recorded-action"),
        ("predicted_value", lambda f, x: f[0, x[:, 0]].mean(axis=0).max(), "maximum-after-mean"),
        (
            "self_error",
            lambda f, x, a, r, level: -residuals(f, x, a, r, level).mean(),
            "sign-reversed",
        ),
        (
            "self_error",
            lambda f, x, a, r, level: residuals(f, x, a, r, level, 0).mean(),
            "same-level-backup",
        ),
        (
            "weighted_error",
            lambda f, x, a, r, level: weighted_error(f, x, a, r, None, level, 1),
            "no-factor-k",
        ),
        (
            "weighted_error",
            lambda f, x, a, r, level: residuals(f, x, a, r, level).mean(),
            "unweighted",
        ),
        ("weighted_error", self_normalised, "self-normalised"),
    ],
)
def test_a_wrong_estimator_is_named(fails, root, part, function, mistake):
    failure = fails(check_estimators, **{part: function})
    assert failure.mistakes == (mistake,)
    assert len(failure.arguments["x"]) <= 3

    saved = json.loads(failure.path.read_text())
    jsonschema.validate(
        saved, json.loads((root / "olive_verified/schemas/call-1.json").read_text())
    )
    assert saved["arguments"]["f"] == failure.arguments["f"].tolist()


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({}, "nothing to check"),
        ({"self_error": lambda x: 0}, "no function to test"),
        ({"weighted_error": lambda f, x: 0}, "where the action is uniform"),
    ],
)
def test_a_check_of_nothing_is_refused(given, words):
    with pytest.raises(ov.InputError, match=words):
        check_estimators(**given)
