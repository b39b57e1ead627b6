"""Running cases against an adapter, and explaining the failures."""

import contextlib
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from olive_verified.conformance.adapters import Adapter, Hello
from olive_verified.conformance.cases import CASES, SUITE
from olive_verified.conformance.cases.case import Case, Scenario
from olive_verified.conformance.diagnosis import likely_mistakes
from olive_verified.conformance.dialogue import Dialogue
from olive_verified.conformance.report import Report, Result
from olive_verified.conformance.rules import Broken, Violation
from olive_verified.errors import UndecidedError, short_repr, warn

_INVESTIGATED = 2
"""How many failures are tried again in a fresh process, and shrunk. Each try is a restart."""

_SHRINKING_SECONDS = 3.0
_PROBING_SECONDS = 0.6
_PROBES = ("/all-ones", "/ladder", "/eta-alone", "/one-level", "/uneven-actions", "/one-episode")
"""The ends of the ids of the cases that best tell mistakes apart."""

_DIAGNOSED = 20


@dataclass
class _Failure:
    result: Result
    violation: Violation
    dialogue: Dialogue
    notes: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class Checker:
    """One check of one adapter."""

    adapter: Adapter
    seed: int = 0
    max_failures: int | None = None
    """Stop after so many failures, or at the first hang. None runs every case."""
    expected: Mapping[str, str] = field(default_factory=dict)
    replay: Callable[[Sequence[str]], str] | None = None
    """Words a way to run just these cases."""

    def __post_init__(self) -> None:
        self._passed: list[Dialogue] = []
        self._failures: list[_Failure] = []
        self._since_reset: list[Case] = []

    def run(self, cases: Sequence[Case]) -> Report:
        """The report on `cases`."""
        for stale in sorted(self.expected.keys() - {case.id for case in CASES}):
            warn(f"the expected failure {short_repr(stale)} is not the id of a case")
        report = Report(adapter=None, suite=SUITE, seed=self.seed)
        halt, played = None, 0
        for case in cases:
            result = Result(case=case.id, about=case.about, status="skipped", message=halt or "")
            report.results.append(result)
            if halt is None:
                began, played = time.monotonic(), played + 1
                try:
                    report.adapter = self.adapter.start()
                    self._judge(case, report.adapter, result)
                    halt = self._reason_to_halt(report, result)
                except UndecidedError as error:
                    report.trouble, halt = str(error), "the adapter would not start"
                    result.message = halt
                result.seconds = round(time.monotonic() - began, 4)
        self._explain(cases[played:] if report.adapter and not report.trouble else [])
        if report.verdict == "undecided" and report.trouble is None:
            report.trouble = "no case passed or failed, so nothing was shown"
        return report

    def _reason_to_halt(self, report: Report, last: Result) -> str | None:
        if self.max_failures is None or last.status != "failed":
            return None
        if last.rule == "timeout":
            return "the check stopped when the adapter hung"
        if (count := len(report.failures)) >= self.max_failures:
            return f"the check stopped after {count} failure{'s' * (count > 1)}"
        return None

    def _judge(self, case: Case, hello: Hello, result: Result) -> None:
        if missing := [op for op in case.needs if op not in hello.supports]:
            result.message = f'the adapter does not support "{missing[0]}"'
            return
        limit, offered = hello.max_episodes, list(case.scenarios(self.seed))
        scenarios = [scenario for scenario in offered if hello.takes(scenario.largest_batch)]
        if not scenarios:
            result.message = f"its batches are larger than the adapter's max_episodes, {limit}"
            return
        earlier, self._since_reset = self._since_reset, []
        outcome = self._play(scenarios, self._passed)
        if outcome is None:
            self._since_reset = [*earlier, case]
            result.status = "passed"
            if left_out := len(offered) - len(scenarios):
                result.message = f"{left_out} of its {len(offered)} runs exceed max_episodes"
            if case.id in self.expected and not case.seeded:
                result.status, result.rule = "failed", "unexpected-pass"
                result.message = "It passes, but is listed as an expected failure. Remove it there."
            return
        failure = _Failure(result, *outcome)
        result.rule = failure.violation.rule
        if case.id in self.expected:
            result.status = "expected-failure"
            result.message = f"Expected: {self.expected[case.id]}\n{failure.violation.message}"
            return
        result.status, result.replay = "failed", self._replay([case])
        self._failures.append(failure)
        if len(self._failures) <= _INVESTIGATED and result.rule != "timeout":
            self._investigate(case, scenarios, earlier, failure)

    def _play(
        self, scenarios: Iterable[Scenario], passed: list[Dialogue] | None = None
    ) -> tuple[Violation, Dialogue] | None:
        for scenario in scenarios:
            dialogue = Dialogue(scenario)
            try:
                self.adapter.play(dialogue)
            except Broken as broken:
                return broken.violation, dialogue
            if passed is not None:
                passed.append(dialogue)
        return None

    def _replay(self, cases: Sequence[Case]) -> str | None:
        return self.replay([case.id for case in cases]) if self.replay else None

    def _investigate(
        self, case: Case, scenarios: list[Scenario], earlier: list[Case], failure: _Failure
    ) -> None:
        if earlier and self.adapter.reset() and self._play(scenarios) is None:
            failure.notes.append(
                "Hint: the case passes in a fresh process. Either something is kept from one run "
                "to the next, or the implementation is random."
            )
            self.adapter.reset()
            pair = self._play([*earlier[-1].scenarios(self.seed), *scenarios])
            failure.result.replay = self._replay([*earlier[-1 if pair else 0 :], case])
            self.adapter.reset()
        elif case.shrink is not None:
            deadline = time.monotonic() + _SHRINKING_SECONDS

            def fails(scenario: Scenario) -> bool:
                outcome = self._play([scenario]) if time.monotonic() < deadline else None
                if outcome is None or outcome[0].rule != failure.violation.rule:
                    return False
                failure.violation, failure.dialogue = outcome
                failure.notes = ["The case was shrunk; these are the smallest run's numbers."]
                return True

            case.shrink(self.seed, fails)

    def _probe(self, cases: Sequence[Case]) -> list[Dialogue]:
        """More failures, which tell apart the mistakes that a single one would fit."""
        deadline, failed = time.monotonic() + _PROBING_SECONDS, list[Dialogue]()
        telling = (case for name in _PROBES for case in cases if case.id.endswith(name))
        scenarios = (scenario for case in telling for scenario in case.scenarios(self.seed))
        with contextlib.suppress(UndecidedError):
            for scenario in scenarios:
                if time.monotonic() > deadline:
                    break
                fits = self.adapter.start().takes(scenario.largest_batch)
                if fits and (outcome := self._play([scenario], self._passed)):
                    if outcome[0].rule in ("crash", "timeout") or not outcome[1].heard:
                        break
                    failed.append(outcome[1])
        return failed

    def _explain(self, unplayed: Sequence[Case]) -> None:
        spoken = [f for f in self._failures if f.violation.rule not in ("crash", "timeout")]
        spoken = [f for f in spoken if f.dialogue.heard][:_DIAGNOSED]
        failed = [failure.dialogue for failure in spoken]
        if len(spoken) == len(self._failures) == 1 and spoken[0].violation.rule != "protocol":
            op = failed[0].scenario.opening["op"]
            failed += self._probe([case for case in unplayed if case.needs == (op,)])
        for failure, mistakes in zip(spoken, likely_mistakes(failed, self._passed), strict=False):
            failure.result.likely_mistakes = [mistake.name for mistake in mistakes]
            label = "Likely mistake" if len(mistakes) == 1 else "Possible mistake"
            failure.notes += [f"{label} ({m.name}): {m.description}" for m in mistakes]
        for failure in self._failures:
            result, scenario = failure.result, failure.dialogue.scenario
            lines = [failure.violation.message, f"Case: {result.about}{_setting(failure.dialogue)}"]
            if result.rule in ("crash", "timeout") and scenario.largest_batch > 10**5:
                lines.append(
                    f"Hint: its batches have up to {scenario.largest_batch} episodes. Weight each "
                    "listed episode by its count, or declare max_episodes."
                )
            lines += failure.notes
            result.message = "\n".join(lines + [f"Replay: {result.replay}"] * bool(result.replay))


def _setting(dialogue: Dialogue) -> str:
    if dialogue.referee is None:
        return ""
    functions, opening = dialogue.referee.functions, dialogue.scenario.opening
    numbers = {"N": functions.count, "H": functions.horizon, "K": functions.actions}
    numbers |= {key: value for key, value in opening.items() if key not in ("op", "q")}
    return f"\nSetting: {', '.join(f'{key} = {value}' for key, value in numbers.items())}."
