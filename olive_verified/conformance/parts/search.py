"""Look for a wrong answer, name the mistake behind it, shrink it, and report it."""

import json
import os
import shlex
import tempfile
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from olive_verified.conformance.parts.calls import Subject, written
from olive_verified.conformance.parts.cases import Draws, PartCase, shrunk
from olive_verified.files import write_atomically
from olive_verified.numbers import non_negative, parse_integer

Folder = str | os.PathLike[str] | None

_WRONG_WITNESSES = 6
"""Wrong answers that a known mistake is compared with, if the search finds so many."""
_EXPLAINED = 0.7


class PartFailure(AssertionError):
    """A part gave a wrong answer. The message says everything; the attributes are for programs."""

    def __init__(
        self,
        message: str,
        arguments: Mapping[str, Any] | None = None,
        mistakes: Sequence[str] = (),
        path: Path | None = None,
    ) -> None:
        super().__init__(message)
        self.arguments = dict(arguments or {})
        """`function(**arguments)` repeats the wrong answer."""
        self.mistakes = tuple(mistakes)
        """The names of the known mistakes that explain it."""
        self.path = path
        """The file that holds the case."""


@dataclass(frozen=True)
class Question:
    """One call of the function."""

    arguments: Mapping[str, Any]
    complaint: Callable[[Any, str], str | None]
    """What is wrong with an answer, if the named mistake ("" for none) were the truth."""
    problem: Callable[[], Mapping[str, Any]] | None = None
    note: str = ""
    """How to use the file, whose path stands for `{path}`."""


@dataclass(frozen=True)
class PartUnderTest:
    """What is checked."""

    name: str
    rule: str
    legend: Mapping[str, str]
    mistakes: Mapping[str, str]
    draw: Callable[[Draws], PartCase]
    question: Callable[[PartCase], Question | None]
    """None if the case would be unfair."""
    witnesses: int = 30
    """Cases of any kind that a known mistake is compared with the function on."""
    attempts: int = 400
    """Smaller cases that are tried."""


@dataclass(frozen=True)
class _Trial:
    question: Question
    answer: Any
    complaint: str | None
    error: Exception | None = None
    case: PartCase = field(default_factory=dict)

    def fits(self, mistake: str) -> bool:
        return self.error is None and self.question.complaint(self.answer, mistake) is None


def checked_tolerance(tolerance: float, place: str = "tolerance") -> float:
    """A user's tolerance, as a float."""
    return float(non_negative(tolerance, place))


def search(
    subject: Subject, part: PartUnderTest, *, examples: int, seed: int, directory: Folder
) -> None:
    """Raise `PartFailure` unless `subject` is right on `examples` cases."""
    __tracebackhide__ = True
    count, draws = parse_integer(examples, "examples"), Draws(parse_integer(seed, "seed", least=0))

    def attempt(case: PartCase) -> _Trial | None:
        question = part.question(case)
        if question is None:
            return None
        try:
            answer = subject(question.arguments)
        except Exception as error:
            return _Trial(question, None, f"it raised {type(error).__name__}: {error}", error, case)
        return _Trial(question, answer, question.complaint(answer, ""), None, case)

    def trials() -> Iterator[_Trial]:
        while True:
            if trial := attempt(part.draw(draws)):
                yield trial

    first = next((trial for trial in islice(trials(), count) if trial.complaint), None)
    if first is None:
        return
    witnesses = [first]
    if first.error is None:
        witnesses += islice(trials(), part.witnesses)
        missing = _WRONG_WITNESSES - sum(bool(trial.complaint) for trial in witnesses)
        more = (trial for trial in islice(trials(), count) if trial.complaint)
        witnesses += islice(more, max(missing, 0))
    mistakes = _likeliest(part, witnesses)
    smallest = next(t for t in witnesses if t.complaint and all(map(t.fits, mistakes)))

    def still_fails(case: PartCase) -> bool:
        nonlocal smallest
        trial = attempt(case)
        if trial is None or not trial.complaint or type(trial.error) is not type(smallest.error):
            return False
        if all(map(trial.fits, mistakes)):
            smallest = trial
        return smallest is trial

    shrunk(smallest.case, still_fails, part.attempts)
    raise _failure(subject, part, smallest, mistakes, directory) from smallest.error


def _likeliest(part: PartUnderTest, witnesses: list[_Trial]) -> list[str]:
    """The mistakes that best predict the answers, both right and wrong, if they do it well."""
    wrong = [index for index, trial in enumerate(witnesses) if trial.complaint]
    best: list[bool] = []
    names: list[str] = []
    for name in part.mistakes if len(wrong) > 1 else ():
        if not any(witnesses[index].fits(name) for index in wrong[:4]):
            continue
        fits = [trial.fits(name) for trial in witnesses]
        if min(np.mean(fits), np.mean([fits[index] for index in wrong])) < _EXPLAINED:
            continue
        if sum(fits) > sum(best):
            best, names = fits, [name]
        elif fits == best:
            names.append(name)
    return names


def _failure(
    subject: Subject, part: PartUnderTest, trial: _Trial, mistakes: list[str], directory: Folder
) -> PartFailure:
    question = trial.question
    arguments = subject.taken(question.arguments)
    call = ["The smallest failing call that was found:"]
    for name, value in arguments.items():
        text = f"np.array({written(value)})" if isinstance(value, np.ndarray) else written(value)
        call += [f"    # {part.legend[name]}", f"    {name} = {text}"]
    content = question.problem() if question.problem else _call_file(part, arguments)
    return failure(
        f"{subject.name} fails the check of {part.name}: {trial.complaint}.",
        part.rule,
        {name: part.mistakes[name] for name in mistakes},
        details=call,
        arguments=arguments,
        content=json.dumps(content, default=np.ndarray.tolist) + "\n",
        note=question.note or "The arguments are in {path}",
        directory=directory,
    )


def _call_file(part: PartUnderTest, arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {"format": "olive.call/1", "part": part.name, "arguments": arguments}


def failure(
    finding: str,
    rule: str,
    mistakes: Mapping[str, str],
    *,
    details: Sequence[str] = (),
    arguments: Mapping[str, Any] | None = None,
    content: str,
    note: str,
    directory: Folder,
) -> PartFailure:
    """The report of a failure, whose case `content` is saved in a new file."""
    prose = [finding, f"Rule: {rule}."]
    prose += [f"Likely mistake ({name}): {meaning}." for name, meaning in mistakes.items()]
    lines = [textwrap.fill(text, 100, subsequent_indent="  ") for text in prose] + list(details)
    path = None
    try:
        if directory is not None:
            Path(directory).mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(".json", "olive-failure-", directory)
        os.close(handle)
        write_atomically(name, content)
        path = Path(name)
        lines.append(note.replace("{path}", shlex.quote(name)))
    except (OSError, ValueError) as error:  # The finding matters more than its file.
        lines.append(f"The case could not be saved: {error}")
    return PartFailure("\n".join(lines), arguments, list(mistakes), path)
