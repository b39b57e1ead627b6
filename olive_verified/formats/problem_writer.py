"""Writing the problem file."""

import json
import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from olive_verified.arrays import Array, scalar
from olive_verified.errors import InputError, short_repr, warn
from olive_verified.files import MAX_TEXT_BYTES, write_atomically
from olive_verified.formats.loading import kind_of
from olive_verified.formats.policy_file import policy_text
from olive_verified.formats.problem_file import FORBIDDEN, FORMAT
from olive_verified.numbers import MAX_DIGITS
from olive_verified.policy import Policy
from olive_verified.problem import Problem, check_problem
from olive_verified.processes.level import Level


def save(problem: Problem | Policy, path: str | os.PathLike[str]) -> None:
    """Write a problem or a policy, whole or not at all, if it could be read back."""
    if isinstance(problem, Policy):
        write_atomically(path, policy_text(problem))
        return
    if hasattr(problem, "policy"):
        raise InputError("problem", "a run cannot be saved", "Give its `policy`, if it has one.")
    check_problem(problem)
    check_destination(path)
    if problem.is_squeezed:
        warn("floats cannot hold the mapped rewards' differences: save it in exact arithmetic")
    write_atomically(path, dumps(problem))


def check_destination(path: str | os.PathLike[str]) -> None:
    """Refuse a name under which a problem file would be read as something else."""
    if kind_of(os.fspath(path)) != ".json":
        raise InputError(os.fspath(path), "this names another format", "End the name in .json.")


def dumps(problem: Problem) -> str:
    """The text of `problem`'s file, with a line for each state and each function."""
    process = problem.process
    _check_size(_least_size(problem))
    _check_readable(problem)
    size = 0

    def counted(lines: Iterable[str]) -> Iterator[str]:
        nonlocal size
        for line in lines:
            size += len(line)
            _check_size(size)
            yield line

    first = zip(process.levels[0].states, process.start.tolist(), strict=True)
    parts = {
        "format": _compact(FORMAT),
        "actions": _compact(process.actions),
        "start": _compact({state: p for state, p in first if p}),
    }
    if (problem.units.scale, problem.units.offset) != (1, 0):
        parts["reward_scale"] = _compact(problem.units.scale)
        parts["reward_offset"] = _compact(problem.units.offset)
    following = [level.states for level in process.levels[1:]]
    levels = [
        _block("{}", counted(_states(level, process.actions, next_states)), 2)
        for level, next_states in zip(process.levels, [*following, None], strict=True)
    ]
    parts["levels"] = _block("[]", levels, 1)
    if problem.functions is not None:
        parts["functions"] = _block("[]", counted(_functions(problem)), 1)
    if problem.features is not None:
        shared = len(set(zip(map(id, problem.features), _contexts(problem), strict=True))) == 1
        by_level = counted(map(_features, problem.features, _contexts(problem)))
        parts["features"] = next(by_level) if shared else _block("[]", by_level, 1)
    whole = _block("{}", [f'"{key}": {text}' for key, text in parts.items()], 0) + "\n"
    _check_size(len(whole.encode()))
    return whole


def _check_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise InputError(
            "the problem file",
            f"it would take at least {size / 2**20:,.1f} MiB, and only "
            f"{MAX_TEXT_BYTES / 2**20:g} MiB can be read back",
            "Lower `horizon=` or `functions=`, or use the source itself.",
        )


def _least_size(problem: Problem) -> int:
    """A lower bound on the file's bytes, from counts alone."""
    levels = problem.process.levels
    count = 0 if problem.functions is None else len(problem.functions)
    size = 0
    for h, level in enumerate(levels):
        first_views = level.emission.offsets[:-1]
        uses = np.bincount(level.law[first_views].reshape(-1), minlength=len(level.outcomes))
        width = len('{"p": 1}, ') + (level.reward != 0) * len(', "r": 1')
        if h + 1 < len(levels):
            names = np.array([len(name) for name in levels[h + 1].states])
            width += len(', "next": ""') + names[level.next_state]
        size += int(uses[level.outcomes.owner] @ width) + sum(map(len, level.states))
        by_context = len('"": []') + len("0, ") * level.actions
        size += count * (sum(map(len, level.contexts)) + by_context * len(level.contexts))
        if size > MAX_TEXT_BYTES * 100:
            break
    return size


def _check_readable(problem: Problem) -> None:
    process, units = problem.process, problem.units
    _check_names(process.actions, "actions")
    _check_numbers(np.array([units.scale, units.offset], dtype=process.start.dtype))
    _check_numbers(process.start)
    for level in dict.fromkeys(process.levels):
        _check_names(level.states, "states")
        _check_names(level.contexts, "contexts")
        for numbers in (level.emission.probability, level.outcomes.probability, level.reward):
            _check_numbers(numbers)
    if problem.functions is not None:
        _check_names(problem.functions.names or (), "functions")
        for values in problem.functions.q:
            _check_numbers(values)
    for features in {id(level): level for level in problem.features or ()}.values():
        _check_numbers(features)


def _check_names(names: Sequence[str], kind: str) -> None:
    seen = set()
    for name in names:
        if (composed := unicodedata.normalize("NFC", name)) in seen:
            raise InputError(kind, f"two are called {short_repr(name)}", "Rename one of the two.")
        seen.add(composed)


def _check_numbers(numbers: Array) -> None:
    if scalar(abs(numbers).max()) > 10**300:
        raise InputError("rewards", "one is beyond a problem file's limit of 1e300", "Lower it.")
    if numbers.dtype == object:
        bits = max(n.numerator.bit_length() + n.denominator.bit_length() for n in numbers.flat)
        if bits > 3.32 * (MAX_DIGITS - 4):
            raise InputError(
                "the problem file",
                f"a fraction is longer than the {MAX_DIGITS:,} characters that can be read back",
                "Lower `horizon=`, or leave out `exact=True`.",
            )


def _compact(value: object) -> str:
    def number(fraction: Fraction) -> int | str:
        return fraction.numerator if fraction in (0, 1) else str(fraction)

    text = json.dumps(value, default=number, ensure_ascii=False, allow_nan=False)
    # A lone surrogate in a name has no UTF-8 form, but this is its JSON escape.
    return text.encode(errors="backslashreplace").decode()


def _block(brackets: str, lines: Iterable[str], depth: int) -> str:
    indent = "  " * depth
    body = ",\n".join(f"{indent}  {line}" for line in lines)
    return f"{brackets[0]}\n{body}\n{indent}{brackets[1]}"


def _states(
    level: Level, actions: tuple[str, ...], following: tuple[str, ...] | None
) -> Iterator[str]:
    probability, reward = level.outcomes.probability.tolist(), level.reward.tolist()

    def outcome(index: int) -> dict[str, object]:
        written = {"p": probability[index]}
        if reward[index]:
            written["r"] = reward[index]
        if following is not None:
            written["next"] = following[level.next_state[index]]
        return written

    def step(view: int) -> dict[str, object]:
        offsets = level.outcomes.offsets
        return {
            action: FORBIDDEN
            if level.forbidden is not None and level.forbidden.flat[law]
            else [outcome(index) for index in range(offsets[law], offsets[law + 1])]
            for action, law in zip(actions, level.law[view], strict=True)
        }

    emitted = level.emission.probability.tolist()
    unseen = set(range(len(level.contexts))) - set(level.context.tolist())
    for index, name in enumerate(level.states):
        views = range(level.emission.offsets[index], level.emission.offsets[index + 1])
        contexts = {level.contexts[level.context[view]]: view for view in views}
        emit = {context: emitted[view] for context, view in contexts.items()}
        if index == 0:  # Functions have values for these too, so they must be named somewhere.
            emit |= {level.contexts[context]: 0 for context in sorted(unseen)}
        state: dict[str, object] = {} if emit == {name: 1} else {"emit": emit}
        if len({level.row[view] for view in views}) == 1:
            state["step"] = step(views[0])
        else:
            state["step_by_context"] = {context: step(view) for context, view in contexts.items()}
        yield f"{_compact(name)}: {_compact(state)}"


def _contexts(problem: Problem) -> list[tuple[str, ...]]:
    return [tuple(level.contexts) for level in problem.process.levels]


def _features(features: Array, contexts: Sequence[str]) -> str:
    _check_size(len("0, ") * features.size)
    return _compact(dict(zip(contexts, features.tolist(), strict=True)))


def _functions(problem: Problem) -> Iterator[str]:
    table = problem.table
    for index in range(len(table)):
        q = [
            dict(zip(level.contexts, values[index].tolist(), strict=True))
            for level, values in zip(problem.process.levels, table.q, strict=True)
        ]
        yield _compact({"name": table.names[index] if table.names else f"f{index}", "q": q})
