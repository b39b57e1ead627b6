"""The ways in: a command, Python functions, a Python script, and pytest tests of either."""

import math
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence

from olive_verified.conformance.adapters import (
    AlgorithmFunction,
    InProcess,
    ParamsFunction,
    ScriptFunction,
)
from olive_verified.conformance.cases import select
from olive_verified.conformance.cases.case import Case
from olive_verified.conformance.checker import Checker
from olive_verified.conformance.process import Subprocess
from olive_verified.conformance.report import Report
from olive_verified.errors import InputError, short_repr
from olive_verified.numbers import parse_integer

TIMEOUT = 20.0
STARTUP_TIMEOUT = 45.0
MAX_FAILURES = 20
_LONGEST_WAIT = 10**6


def check_command(
    command: Sequence[str | os.PathLike[str]],
    *,
    cases: Sequence[str] = (),
    seed: int = 0,
    max_failures: int | None = MAX_FAILURES,
    expected_failures: Mapping[str, str] | None = None,
    timeout: float = TIMEOUT,
    startup_timeout: float = STARTUP_TIMEOUT,
    trace: Callable[[str], None] | None = None,
    profile: str = "default",
) -> Report:
    """Check the adapter that `command`, a program and its arguments, starts.

    `cases` are ids, prefixes or patterns. The check stops after `max_failures` or at the first
    hang; None runs everything. `trace` is given each line that is exchanged. The profile "deep"
    adds the cases that are too large for every check.
    """
    if isinstance(command, str) or not command:
        raise InputError("command", "it is not a list of words", 'Write ["node", "adapter.js"].')
    words, seed = [os.fspath(word) for word in command], parse_integer(seed, "seed", least=0)
    options = ["--seed", str(seed)] if seed else []
    for option, seconds, default in (
        ("--timeout", timeout, TIMEOUT),
        ("--startup-timeout", startup_timeout, STARTUP_TIMEOUT),
    ):
        if math.isnan(seconds) or not 0 < seconds <= _LONGEST_WAIT:
            hint = f"Give seconds, above 0 and at most {_LONGEST_WAIT:,}."
            raise InputError(option, f"{short_repr(seconds)} is not allowed", hint)
        options += [option, f"{seconds:g}"] if seconds != default else []

    def replay(ids: Sequence[str]) -> str:
        chosen = [word for case in ids for word in ("--case", case)]
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        return join(["olive-verified", "check", *chosen, *options, "--", *words])

    selected = select(cases, profile)
    limit = None if max_failures is None else parse_integer(max_failures, "max_failures")
    with Subprocess(
        words, timeout=timeout, startup_timeout=startup_timeout, trace=trace
    ) as adapter:
        return Checker(
            adapter=adapter,
            seed=seed,
            max_failures=limit,
            expected=expected_failures or {},
            replay=replay,
        ).run(selected)


def check_functions(
    *,
    olive: AlgorithmFunction | None = None,
    oliver: AlgorithmFunction | None = None,
    params: ParamsFunction | None = None,
    max_episodes: int | None = None,
    cases: Sequence[str] = (),
    seed: int = 0,
    max_failures: int | None = MAX_FAILURES,
    expected_failures: Mapping[str, str] | None = None,
    profile: str = "default",
) -> Report:
    """Check Python functions, in this process and without a time limit.

    `olive(task, collect)` and `oliver(task, collect)` take the opening message, call
    `collect(episodes, function, uniform_level)` for each batch, and return a function's index or
    None. `params(sizes)` returns a mapping with phi, n_est, n_eval and n.
    """
    return Checker(
        adapter=InProcess(olive=olive, oliver=oliver, params=params, max_episodes=max_episodes),
        seed=parse_integer(seed, "seed", least=0),
        max_failures=None if max_failures is None else parse_integer(max_failures, "max_failures"),
        expected=expected_failures or {},
    ).run(select(cases, profile))


def check_script(
    olive: ScriptFunction,
    *,
    seed: int = 0,
    cases: Sequence[str] = (),
    max_failures: int | None = MAX_FAILURES,
    expected_failures: Mapping[str, str] | None = None,
    profile: str = "default",
) -> Report:
    """Check an OLIVE that plays its own episodes, in this process and without a time limit.

    `olive(env, task)` is called once a case, with a Gymnasium environment and the opening message,
    and returns a function's index or None. It is stopped at its first wrong step. The ids of its
    cases begin with "script/".
    """
    if not callable(olive):
        raise InputError("olive", f"{short_repr(olive)} is not a function", "Pass it uncalled.")
    selected = [case for case in select(cases, profile) if case.needs == ("script",)]
    if not selected:
        raise InputError("cases", "none of them is for scripts", 'Their ids begin with "script/".')
    return Checker(
        adapter=InProcess(script=olive, name="Python script"),
        seed=parse_integer(seed, "seed", least=0),
        max_failures=None if max_failures is None else parse_integer(max_failures, "max_failures"),
        expected=expected_failures or {},
    ).run(selected)


def conformance_tests(
    *,
    olive: AlgorithmFunction | None = None,
    oliver: AlgorithmFunction | None = None,
    params: ParamsFunction | None = None,
    max_episodes: int | None = None,
    cases: Sequence[str] = (),
    seed: int = 0,
    expected_failures: Mapping[str, str] | None = None,
    script: ScriptFunction | None = None,
    profile: str = "default",
) -> Callable[[Case], None]:
    """A pytest test for each case: write `test_olive = conformance_tests(olive=my_olive)`.

    The arguments are those of `check_functions`, and `script` is what `check_script` takes.
    """
    import pytest

    adapter = InProcess(
        olive=olive, oliver=oliver, params=params, script=script, max_episodes=max_episodes
    )
    supports, expected = set(adapter.start().supports), expected_failures or {}
    seed = parse_integer(seed, "seed", least=0)
    selected = [case for case in select(cases, profile) if supports.issuperset(case.needs)]
    if not selected:
        raise InputError(
            "conformance_tests", "no case would run", "Give a function, and cases that test it."
        )

    @pytest.mark.parametrize("case", selected, ids=lambda case: case.id)
    def test(case: Case) -> None:
        (result,) = Checker(adapter=adapter, seed=seed, expected=expected).run([case]).results
        if result.status == "failed":
            pytest.fail(result.message, pytrace=False)
        if result.status == "expected-failure":
            pytest.xfail(expected[case.id])
        if result.status == "skipped":
            pytest.skip(result.message)

    return test
