"""Checks of a user's estimators, on recorded episodes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from olive_verified.conformance.parts.calls import Subject, difference
from olive_verified.conformance.parts.cases import PartCase
from olive_verified.conformance.parts.estimates import ESTIMATORS, Estimator, draw_batch
from olive_verified.conformance.parts.models import LEGEND
from olive_verified.conformance.parts.search import (
    Folder,
    PartUnderTest,
    Question,
    checked_tolerance,
    search,
)
from olive_verified.errors import InputError

_LEGEND = {
    "f": "[H, X, K], the tested function",
    "x": "[n, H], each episode's contexts",
    "a": "[n, H], its actions",
    "r": "[n, H], its rewards",
    "count": "[n], how many times it occurred",
    **{name: LEGEND[name] for name in ("q", "level", "horizon", "actions")},
}


def check_estimators(
    *,
    predicted_value: Callable[..., Any] | None = None,
    self_error: Callable[..., Any] | None = None,
    weighted_error: Callable[..., Any] | None = None,
    tolerance: float = 1e-5,
    examples: int = 300,
    seed: int = 0,
    directory: Folder = None,
) -> None:
    """Raise `PartFailure` unless the functions compute lines 2, 7 and 13 of Algorithm 1.

    Each is given the arguments that it names: `f`, `x`, `a`, `r`, `count`, `level`, `horizon`,
    `actions`. With `q` in place of `f`, `predicted_value` and `weighted_error` return one number
    for each function. Without `level`, `self_error` returns one for each level.
    """
    __tracebackhide__ = True
    slack = checked_tolerance(tolerance)
    functions = zip(ESTIMATORS, (predicted_value, self_error, weighted_error), strict=True)
    subjects = [(kind, _subject(kind, given)) for kind, given in functions if given is not None]
    if not subjects:
        names = ", ".join(estimator.name for estimator in ESTIMATORS)
        raise InputError("check_estimators", "it was given nothing to check", f"Give {names}.")
    for estimator, subject in subjects:
        part = _part(estimator, subject, slack)
        search(subject, part, examples=examples, seed=seed, directory=directory)


def _subject(estimator: Estimator, function: Callable[..., Any]) -> Subject:
    unused = {"self_error": "q", "predicted_value": "level"}.get(estimator.name)
    subject = Subject(function, {name: text for name, text in _LEGEND.items() if name != unused})
    if not {"f", "q"} & set(subject.wants):
        raise InputError(estimator.name, "it takes no function to test", "Name a parameter f.")
    if estimator.name == "weighted_error" and "level" not in subject.wants:
        raise InputError(
            estimator.name, "it is not told where the action is uniform", "Name a parameter level."
        )
    return subject


def _part(estimator: Estimator, subject: Subject, tolerance: float) -> PartUnderTest:
    every_level = estimator.name == "self_error" and "level" not in subject.wants

    def question(case: PartCase) -> Question:
        q, episodes, level = estimator.batch(case)

        def complaint(answer: Any, mistake: str) -> str | None:
            if "f" not in subject.wants:
                values = [estimator.compute(f, episodes, level, mistake) for f in q]
                return difference(answer, values, ["function"], tolerance)
            if every_level:
                values = [estimator.compute(q[0], episodes, h, mistake) for h in range(len(q[0]))]
                return difference(answer, values, ["level"], tolerance)
            value = estimator.compute(q[0], episodes, level, mistake)
            return difference(answer, value, [], tolerance)

        columns = map(np.array, zip(*episodes, strict=True))
        data = dict(zip(("count", "x", "a", "r"), columns, strict=True))
        sizes = {"level": level, "horizon": q.shape[1], "actions": q.shape[-1]}
        return Question({"f": q[0], "q": q, **data, **sizes}, complaint)

    return PartUnderTest(
        f"the estimator {estimator.name}",
        estimator.rule,
        _LEGEND,
        estimator.mistakes,
        lambda draws: draw_batch(draws, counted="count" in subject.wants),
        question,
    )
