"""Checks of a user's average Bellman error and Bellman rank."""

from collections.abc import Callable
from typing import Any

from olive_verified.bellman.factorization import ErrorType, checked_type
from olive_verified.conformance.parts import definitions
from olive_verified.conformance.parts.calls import Subject, difference, numbers_in
from olive_verified.conformance.parts.cases import Draws, PartCase
from olive_verified.conformance.parts.models import LEGEND, draw_model, model_of
from olive_verified.conformance.parts.search import (
    Folder,
    PartUnderTest,
    Question,
    checked_tolerance,
    search,
)
from olive_verified.errors import InputError

_ERROR_LEGEND = LEGEND | {
    "f": "[H, X, K], the tested function",
    "roll_in": "[H, X], the roll-in policy's action at each level and context",
    "roll_in_q": "[H, X, K], a function whose greedy policy is the roll-in",
}
_RANK_LEGEND = LEGEND | {"errors": "[N, N], the errors at one level, indexed [roll-in, f]"}
_OVERALL_MISTAKES = {
    "sum-over-levels": "the levels' ranks are added up, but M is the largest of them",
    "least-level": "the least of the levels' ranks is taken, but M is the largest",
    "first-level-only": "only level 0 is looked at",
    "last-level-only": "only the last level is looked at",
}


def error_rule(type: ErrorType) -> str:
    """The definition of the error, in words."""
    source, actor = ("Definition 2", "f") if type == "v" else ("the Q-type error", "the roll-in")
    return (
        f"{source}: the mean of f(x_h, a_h) - r_h - max_a f(x_h+1, a), where the roll-in acts "
        f"before level h, {actor} picks a_h, and the last term is 0 on the last level"
    )


def analyze_note(type: ErrorType, where: str) -> str:
    """How to see the right answer of a saved problem."""
    return f"See {where} of: olive-verified analyze {{path}} --exact --matrices --type {type}"


def model_drawer(
    subject: Subject, functions: tuple[int, ...], stationary: bool
) -> Callable[[Draws], PartCase]:
    """Draws models with hidden states if `subject` takes an emission, and otherwise MDPs."""
    hidden = "emission" in subject.wants
    return lambda draws: draw_model(
        draws, functions=draws.among(functions), hidden=hidden, stationary=stationary
    )


def check_bellman_error(
    function: Callable[..., Any],
    *,
    type: ErrorType = "v",
    stationary: bool = False,
    tolerance: float = 1e-5,
    examples: int = 300,
    seed: int = 0,
    directory: Folder = None,
) -> None:
    """Raise `PartFailure` unless `function` computes the average Bellman error.

    It is given the arguments that it names: `start`, `transition`, `reward`, `emission`, `f`,
    `roll_in`, `roll_in_q`, `level`, `horizon`, `actions`. With `q` in place of `f` it returns the
    matrix [roll-in, f], and without `level` one answer for each level.
    """
    __tracebackhide__ = True
    checked_type(type)
    slack = checked_tolerance(tolerance)
    subject = Subject(function, _ERROR_LEGEND)
    single, one_level = "f" in subject.wants, "level" in subject.wants
    if not single and "q" not in subject.wants:
        raise InputError(subject.name, "it takes no function to test", "Name a parameter f or q.")
    axes = ([] if one_level else ["level"]) + ([] if single else ["roll-in", "function"])

    def question(case: PartCase) -> Question:
        model, level = model_of(case), int(case["level"].values)

        def complaint(answer: Any, mistake: str) -> str | None:
            errors = definitions.errors(model, type, mistake)
            errors = errors[:, -1, 0] if single else errors
            return difference(answer, errors[level] if one_level else errors, axes, slack)

        pair = {"f": model.q[0], "roll_in": model.q[-1].argmax(axis=-1), "roll_in_q": model.q[-1]}
        where = f"level {level}" if one_level else "the errors"
        where += f", roll-in {len(model.q) - 1}, function 0" if single else ""
        arguments = model.arguments() | pair | {"level": level}
        return Question(arguments, complaint, model.document, analyze_note(type, where))

    part = PartUnderTest(
        f"the {type.upper()}-type average Bellman error",
        error_rule(type),
        _ERROR_LEGEND,
        definitions.ERROR_MISTAKES,
        model_drawer(subject, (2,) if single else (1, 2, 3, 4), stationary),
        question,
    )
    search(subject, part, examples=examples, seed=seed, directory=directory)


def check_rank(
    function: Callable[..., Any],
    *,
    type: ErrorType = "v",
    stationary: bool = False,
    examples: int = 300,
    seed: int = 0,
    directory: Folder = None,
) -> None:
    """Raise `PartFailure` unless `function` computes the rank of the average Bellman errors.

    It is given the arguments that it names: `start`, `transition`, `reward`, `emission`, `q`,
    `level`, `errors`, `horizon`, `actions`. Without `level` or `errors` it returns a rank for each
    level, or the largest of them. A rank of 0 may be given as 1.
    """
    __tracebackhide__ = True
    checked_type(type)
    subject = Subject(function, _RANK_LEGEND)
    one_level = bool({"level", "errors"} & set(subject.wants))

    def question(case: PartCase) -> Question | None:
        model, level = model_of(case), int(case["level"].values)
        if not definitions.has_clear_ranks(model, type):
            return None

        def complaint(answer: Any, mistake: str) -> str | None:
            ranks, found = definitions.ranks(model, type, mistake), numbers_in(answer)
            if not one_level and found is not None and found.ndim:
                raised = [max(rank, 1) for rank in ranks]
                as_raised = difference(answer, raised, ["level"], 0)
                return as_raised and difference(answer, ranks, ["level"], 0)
            rank = ranks[level] if one_level else _overall(ranks, mistake)
            return difference(answer, max(rank, 1), [], 0) and difference(answer, rank, [], 0)

        errors = definitions.errors(model, type)[level]
        arguments = model.arguments() | {"level": level, "errors": errors}
        where = f"level {level}" if one_level else "the ranks"
        return Question(arguments, complaint, model.document, analyze_note(type, where))

    part = PartUnderTest(
        f"the {type.upper()}-type Bellman rank",
        "Definition 5: a level's rank is that of its matrix of average Bellman errors, with a row "
        "for each function's roll-in and a column for each function. M is the largest of them",
        _RANK_LEGEND,
        definitions.RANK_MISTAKES | ({} if one_level else _OVERALL_MISTAKES),
        model_drawer(subject, (1, 2, 3, 4, 5, 6, 8), stationary),
        question,
    )
    search(subject, part, examples=examples, seed=seed, directory=directory)


def _overall(ranks: list[int], mistake: str) -> int:
    instead = {
        "sum-over-levels": sum(ranks),
        "least-level": min(ranks),
        "first-level-only": ranks[0],
        "last-level-only": ranks[-1],
    }
    return instead.get(mistake, max(ranks))
