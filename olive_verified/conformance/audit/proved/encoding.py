"""Runs as the whole numbers that `Reader.v` reads. No text of a user's reaches Coq."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from olive_verified.conformance.audit.proved.samples import Sample, SampledRun

_DIGIT_BITS = 14
_DIGITS_IN_WORD = 4


def words(runs: Sequence[SampledRun], tolerance: Fraction) -> list[int]:
    """Digits, packed four to a machine word, since Coq takes long over each literal."""
    groups = [list(group) for _, group in groupby(runs, key=lambda run: id(run.opening))]
    numbers = [*_fraction(tolerance), len(groups), *(n for group in groups for n in _group(group))]
    digits_of = functools.cache(_digits)
    digits = [digit for number in reversed(numbers) for digit in digits_of(number)]
    return [
        sum(digit << (_DIGIT_BITS + 1) * k for k, digit in enumerate(word))
        for word in (
            digits[i : i + _DIGITS_IN_WORD] for i in range(0, len(digits), _DIGITS_IN_WORD)
        )
    ]


def _digits(number: int) -> list[int]:
    """The highest bits come first, and the last digit is marked."""
    bits = f"{number:b}"
    bits = "0" * (-len(bits) % _DIGIT_BITS) + bits
    digits = [int(bits[i : i + _DIGIT_BITS][::-1], 2) for i in range(0, len(bits), _DIGIT_BITS)]
    digits[-1] |= 1 << _DIGIT_BITS
    return digits


def _group(runs: Sequence[SampledRun]) -> Iterator[int]:
    """Runs that share an opening message."""
    opening, functions = runs[0].opening, runs[0].functions
    denominator, scaled = _on_one_scale(set().union(*(run.numbers for run in runs)))
    yield from (denominator, functions.horizon, functions.actions, *_parameters(opening))
    yield functions.count
    for level in runs[0].levels:
        yield len(level)
        for count, row in level:
            yield from (count, *(n for value in row for n in scaled[value]))
    yield len(runs)
    for run in runs:
        yield len(run.samples)
        for sample in run.samples:
            yield from _sample(sample, scaled)
        if run.answer:
            yield from (1, _optional(run.answer.function))
        elif run.begun:
            yield from (2, *_sample(run.begun, scaled), run.pending.episodes if run.pending else 0)
        else:
            yield 0


def _on_one_scale(numbers: Iterable[float]) -> tuple[int, dict[float, tuple[int, int]]]:
    """A power of two d, and for each double the m and s that make it exactly m·2^s/d."""
    ratios = {number: float(number).as_integer_ratio() for number in numbers}
    denominator = max(own for _, own in ratios.values())
    return denominator, {
        number: (_signed(top), denominator.bit_length() - own.bit_length())
        for number, (top, own) in ratios.items()
    }


def _parameters(opening: Mapping[str, Any]) -> Iterator[int]:
    def exact(key: str) -> Fraction:
        return Fraction(float(opening[key]))

    epsilon, phi = exact("epsilon"), exact("phi")
    rank, theta, eta = 1, Fraction(0), Fraction(0)
    if opening["op"] == "oliver":
        rank, theta, eta = int(opening["rank"]), exact("theta"), exact("eta")
    if "stop_threshold" in opening:  # The same algorithm, at the ε whose threshold this is.
        epsilon, phi = exact("stop_threshold") * 8 / 5, phi + theta
        theta = eta = Fraction(0)
    yield rank
    for number in (epsilon, phi, theta, eta):
        yield from _fraction(number)
    yield from (int(opening[key]) for key in ("n_est", "n_eval", "n"))


def _sample(sample: Sample, scaled: Mapping[float, tuple[int, int]]) -> Iterator[int]:
    yield from (_optional(sample.function), _optional(sample.uniform_level), len(sample.entries))
    for entry in sample.entries:
        yield from (int(entry["count"]), len(entry["x"]))
        for x, a, r in zip(entry["x"], entry["a"], entry["r"], strict=True):
            yield from (int(x), int(a), *scaled[r])


def _fraction(number: Fraction) -> tuple[int, int]:
    return _signed(number.numerator), number.denominator


def _signed(number: int) -> int:
    return 2 * abs(number) + (number < 0)


def _optional(index: int | None) -> int:
    return 0 if index is None else index + 1
