"""`olive-verified check`: test another implementation through the adapter protocol."""

import contextlib
import json as json_module
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from olive_verified.cli.output import Exit, JsonFlag, emit, note, say, table
from olive_verified.errors import InputError, UndecidedError
from olive_verified.files import write_atomically

if TYPE_CHECKING:
    from olive_verified.conformance.report import Report

_SHOWN_IN_FULL = 5


def _file(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="FILE", help=help)
    return option


def command(
    adapter: Annotated[
        list[str] | None,
        typer.Argument(metavar="-- COMMAND ...", help="What starts your adapter."),
    ] = None,
    case: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Run only this case, group or pattern. Repeatable."),
    ] = None,
    list_cases: Annotated[bool, typer.Option("--list", help="List the cases, and stop.")] = False,
    seed: Annotated[int, typer.Option(metavar="S", help="For generated cases and models.")] = 0,
    profile: Annotated[
        str, typer.Option(metavar="NAME", help="`deep` adds the cases too large for every run.")
    ] = "default",
    fail_fast: Annotated[bool, typer.Option("--fail-fast", help="Stop at one failure.")] = False,
    max_failures: Annotated[
        int, typer.Option(metavar="N", min=0, help="Stop after N failures; 0 runs every case.")
    ] = 20,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For each answer.")] = 20,
    startup_timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For hello.")] = 45,
    expected_failures: Annotated[Path | None, _file("Cases that are known to fail.")] = None,
    write_expected_failures: Annotated[
        Path | None, _file("Run every case, and list the failures there.")
    ] = None,
    report: Annotated[Path | None, _file("Also write the report as JSON.")] = None,
    junit: Annotated[Path | None, _file("Also write the report as JUnit XML.")] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show each message on stderr.")] = False,
    json: JsonFlag = False,
) -> None:
    """Find where your OLIVE departs from the paper.

    COMMAND starts an adapter, which wraps your code and speaks JSON lines. `olive-verified
    examples` writes one in Python and one in JavaScript to start from.
    """
    from olive_verified.conformance import expected
    from olive_verified.conformance.api import check_command

    if list_cases:
        _list(case or [], profile, json)
        return
    if not adapter:
        hint = "Write: check -- python3 adapter.py (`olive-verified examples` writes one)"
        raise InputError("check", "no command was given", hint)
    for path in (write_expected_failures, report, junit):
        if path is not None and (path.is_dir() or not path.parent.is_dir()):
            raise InputError(str(path), "cannot be written", "Name a file in an existing folder.")
    known = expected.read_expected_failures(expected_failures) if expected_failures else {}
    earlier = known
    if write_expected_failures is not None:
        max_failures = 0
        if write_expected_failures.exists():
            earlier = known | expected.read_expected_failures(write_expected_failures)

    with _unwinding_on_signals():
        outcome = check_command(
            adapter,
            cases=case or [],
            seed=seed,
            max_failures=1 if fail_fast else max_failures or None,
            expected_failures=known,
            timeout=timeout,
            startup_timeout=startup_timeout,
            profile=profile,
            trace=note if trace else None,
        )
    try:
        if json:
            emit(outcome.to_dict())
        else:
            _show(outcome)
    finally:  # Even if the reader of stdout has left, as `head` does.
        if report is not None:
            write_atomically(report, json_module.dumps(outcome.to_dict(), indent=2) + "\n")
        if junit is not None:
            write_atomically(junit, outcome.to_junit())
        if write_expected_failures is not None and outcome.adapter is not None:
            expected.write_expected_failures(write_expected_failures, outcome, earlier)
    if outcome.verdict == "undecided":
        raise UndecidedError(outcome.trouble)
    if outcome.verdict == "failed":
        raise typer.Exit(Exit.FAILED)


@contextlib.contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """The adapter has a process group of its own, so the checker must live to end it."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    previous = {
        number: signal.signal(number, lambda received, _: sys.exit(128 + received))
        for number in numbers
        if signal.getsignal(number) == signal.SIG_DFL
    }
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _list(patterns: list[str], profile: str, json: bool) -> None:
    from olive_verified.conformance.cases import select

    cases = select(patterns or ["params", "olive", "oliver"], profile)
    if json:
        for case in cases:
            emit({"case": case.id, "about": case.about, "needs": case.needs})
    else:
        table(None, [(case.id, case.about) for case in cases])
        if not patterns:
            say("\n`--list --case script` lists the cases for scripts.")


def _show(report: "Report") -> None:
    if report.adapter is None:
        return
    supports = report.adapter.supports
    say(f"Adapter: {report.adapter.name}. Supports: {', '.join(supports) or 'nothing'}.")
    for index, failure in enumerate(report.failures):
        if index <= _SHOWN_IN_FULL:
            say()
        say(f"FAILED {failure.case} [{failure.rule}]")
        if index < _SHOWN_IN_FULL:
            say("\n".join(f"  {line}" for line in failure.message.split("\n")))
    say()
    for reason, count in Counter(result.message for result in report.having("skipped")).items():
        say(f"Skipped {count}: {reason}.")
    if partly := [result for result in report.having("passed") if result.message]:
        cause = "exceed max_episodes" if report.adapter.max_episodes else "take too many pieces"
        say(f"Passed in part {len(partly)}: some of their runs {cause}.")
    if unsupported := [op for op in ("params", "olive", "oliver") if op not in supports]:
        say(f"Not checked: {', '.join(unsupported)}.")
    if report.trouble and report.failures:
        note(report.trouble)
    counts = report.to_dict()
    summary = ", ".join(f"{counts[key]} {key}" for key in ("passed", "failed", "skipped"))
    if counts["expected_failures"]:
        summary += f", {counts['expected_failures']} failed as expected"
    say(f"{summary} (suite {report.suite}, seed {report.seed}).")
