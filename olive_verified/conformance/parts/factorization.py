"""The check of a user's Bellman factorization, of generated models or of their own."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from olive_verified.arrays import Array, blocks
from olive_verified.bellman.factorization import ErrorType, checked_type, factorizations
from olive_verified.conformance.parts import definitions
from olive_verified.conformance.parts.bellman import analyze_note, error_rule, model_drawer
from olive_verified.conformance.parts.calls import Subject, numbers_in
from olive_verified.conformance.parts.cases import PartCase
from olive_verified.conformance.parts.models import LEGEND, ArrayModel, model_of
from olive_verified.conformance.parts.search import (
    Folder,
    PartUnderTest,
    Question,
    checked_tolerance,
    failure,
    search,
)
from olive_verified.errors import InputError, short_repr
from olive_verified.formats.loading import load
from olive_verified.formats.problem_writer import dumps
from olive_verified.functions.table import Table
from olive_verified.problem import Problem

Limit = float | Callable[..., float] | None

_OWN_LEGEND = {"problem": "the model, as a Problem", "level": LEGEND["level"]}
_DIAGNOSED_ENTRIES = 10**6


@dataclass(frozen=True)
class _Claim:
    """What Definition 5 (or 10) asks of one level's factors."""

    slack: float
    tolerance: float
    rank: float
    zeta: float

    def complaint(
        self, pair: Any, level: int, truth: Callable[[slice], Array], count: int
    ) -> tuple[str, list[int]] | None:
        """What is wrong with (ν, ξ), and the functions that show it. `truth` gives rows."""
        factors = _factors(pair, count)
        if factors is None:
            form = f"a pair (nu, xi) of finite arrays of one shape [N, M], where N = {count}"
            return f"for level {level} it gives {short_repr(pair)}, not {form}", [0]
        nu, xi = factors
        for rows in blocks(count, count):
            found, wanted = nu[rows] @ xi.T, truth(rows)
            gaps = np.abs(found - wanted)
            row, f = map(int, np.unravel_index(gaps.argmax(), gaps.shape))
            if not gaps[row, f] <= self.slack:
                g = rows.start + row
                return (
                    f"at level {level}, <nu[{g}], xi[{f}]> = {found[row, f]:.10g}, but the error "
                    f"of function {f} under roll-in {g} is {wanted[row, f]:.10g}"
                ), [g, f]
        if nu.shape[1] > self.rank:
            return f"level {level} has {nu.shape[1]} coordinates, above M = {self.rank:g}", [0]
        norms = [np.linalg.norm(factor, axis=1) for factor in factors]
        g, f = (int(norm.argmax()) for norm in norms)
        if (product := norms[0][g] * norms[1][f]) > self.zeta * (1 + self.tolerance):
            return (
                f"at level {level}, |nu[{g}]| * |xi[{f}]| = {product:.10g}, "
                f"above zeta = {self.zeta:.10g}"
            ), [g, f]
        return None


def _factors(pair: Any, count: int) -> tuple[Array, Array] | None:
    try:
        nu, xi = map(numbers_in, pair)
    except (TypeError, ValueError):
        return None
    if nu is None or xi is None or nu.shape != xi.shape or nu.ndim != 2 or len(nu) != count:
        return None
    return (nu, xi) if np.isfinite(nu).all() and np.isfinite(xi).all() else None


def check_factorization(
    function: Callable[..., Any],
    *,
    model: Any = None,
    type: ErrorType = "v",
    rank: Limit = None,
    zeta: Limit = None,
    eta: float = 0,
    stationary: bool = False,
    tolerance: float = 1e-5,
    examples: int = 300,
    seed: int = 0,
    directory: Folder = None,
) -> None:
    """Raise `PartFailure` unless `function` returns a Bellman factorization (ν[N, M], ξ[N, M]).

    It takes `level`, and any of `start`, `transition`, `reward`, `emission`, `q`, `horizon` and
    `actions`. They are those of generated models, or of `model`: a dict of such arrays, a
    `Problem`, or what `load` takes. The last two are passed as `problem`. `rank` and `zeta` bound
    M and the norms, as numbers or as functions of the same arguments. `eta` is Definition 10's.
    """
    __tracebackhide__ = True
    checked_type(type)
    slack, allowance = checked_tolerance(tolerance), checked_tolerance(eta, "eta")
    problem, dense = (None, None) if model is None else _own(model)
    legend = LEGEND if problem is None else _OWN_LEGEND
    if dense is not None:
        legend = legend | {name: LEGEND[name] for name in dense.arguments()}
    subject = Subject(function, legend)
    if "level" not in subject.wants:
        raise InputError(subject.name, "it is not told the level", "Name a parameter level.")
    if problem is None and "emission" not in subject.wants:
        legend = {name: text for name, text in legend.items() if name != "emission"}
    limits = [_limit(rank, "rank", legend), _limit(zeta, "zeta", legend)]

    def claim(arguments: Mapping[str, Any]) -> _Claim:
        return _Claim(slack + allowance, slack, *(limit(arguments) for limit in limits))

    def question(case: PartCase) -> Question:
        drawn, level = model_of(case), int(case["level"].values)
        arguments = drawn.arguments() | {"level": level}

        def complaint(answer: Any, mistake: str) -> str | None:
            errors = definitions.errors(drawn, type, mistake)[level]
            found = claim(arguments).complaint(answer, level, errors.__getitem__, len(errors))
            return found[0] if found else None

        return Question(arguments, complaint, drawn.document, analyze_note(type, f"level {level}"))

    if problem is not None:
        _check_own(subject, problem, dense, type, claim, directory)
        return
    draw = model_drawer(subject, (1, 2, 3, 4), stationary)
    part = PartUnderTest(
        _name(type), _rule(type), LEGEND, definitions.ERROR_MISTAKES, draw, question
    )
    search(subject, part, examples=examples, seed=seed, directory=directory)


def _name(type: ErrorType) -> str:
    return f"the {type.upper()}-type Bellman factorization"


def _rule(type: ErrorType) -> str:
    return (
        "Definition 5: <nu[g], xi[f]> is the error of f under the roll-in g, and |nu[g]| * |xi[f]| "
        f"is at most zeta. The error is that of {error_rule(type)}"
    )


def _limit(given: Limit, place: str, legend: Mapping[str, str]) -> Callable[..., float]:
    if callable(given):
        subject = Subject(given, legend)
        return lambda arguments: checked_tolerance(subject(arguments), place)
    value = np.inf if given is None else checked_tolerance(given, place)
    return lambda arguments: value


def _own(model: Any) -> tuple[Problem, ArrayModel | None]:
    if isinstance(model, Problem):
        return model, None
    if isinstance(model, Mapping) and "format" not in model:
        dense = ArrayModel.of(model)
        try:
            return load(dense.document()), dense
        except InputError as error:
            raise error.within("model") from None
    if isinstance(model, str | os.PathLike | Mapping):
        return load(model), None
    raise InputError(
        "model", f"{short_repr(model)} is not known", "Give a dict of arrays, a Problem or a path."
    )


def _check_own(
    subject: Subject,
    problem: Problem,
    dense: ArrayModel | None,
    type: ErrorType,
    claim: Callable[[Mapping[str, Any]], _Claim],
    directory: Folder,
) -> None:
    __tracebackhide__ = True
    count = len(problem.table)
    shared = {"problem": problem} | (dense.arguments() if dense else {})
    calls = [shared | {"level": h} for h in range(problem.process.horizon)]
    answers = [subject(arguments) for arguments in calls]
    for h, true in enumerate(factorizations(problem.converted(exact=False), type=type)):
        truth = _rows(true.nu, true.xi)
        if (found := claim(calls[h]).complaint(answers[h], h, truth, count)) is None:
            continue
        # An error depends on two functions alone, so the others are left out of the file.
        finding, witnesses = found
        pair = Problem(problem.process, Table([q[witnesses] for q in problem.table.q]))
        where = f"level {h}, roll-in 0, function {len(witnesses) - 1}"
        try:
            content, note = dumps(pair), analyze_note(type, where)
        except InputError as error:
            content, note = "", f"The model could not be saved: {error}"
        raise failure(
            f"{subject.name} fails the check of {_name(type)}: {finding}.",
            _rule(type),
            _explanations(dense, type, answers, claim(calls[h]).slack) if dense else {},
            details=[f"The file has your model with the functions {witnesses}, in that order."],
            arguments=subject.taken(calls[h]),
            content=content,
            note=note,
            directory=directory,
        )


def _rows(nu: Array, xi: Array) -> Callable[[slice], Array]:
    return lambda rows: nu[rows] @ xi.T


def _explanations(dense: ArrayModel, type: str, answers: list[Any], slack: float) -> dict[str, str]:
    """The known mistakes that give these factors at every level, if the model is small."""
    count, _, contexts, actions = dense.q.shape
    pairs = [pair for answer in answers if (pair := _factors(answer, count))]
    entries = count**2 * len(dense.start) * contexts * actions
    if len(pairs) < len(answers) or entries * len(pairs) > _DIAGNOSED_ENTRIES:
        return {}
    found = np.array([nu @ xi.T for nu, xi in pairs])

    def fits(mistake: str) -> bool:
        return bool(np.abs(found - definitions.errors(dense, type, mistake)).max() <= slack)

    known = {} if fits("") else definitions.ERROR_MISTAKES
    return {name: meaning for name, meaning in known.items() if fits(name)}
