"""Running cases against an adapter, and explaining the failures."""

import contextlib
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from olive_verified.conformance.adapters import Adapter, Hello
from olive_verified.conformance.cases import CASES, SUITE
from olive_verified.conformance.cases.case import Case, Scenario
from olive_verified.conformance.diagnosis import is_small, likely_mistake
from olive_verified.conformance.dialogue import MAX_PIECES, Dialogue, TooManyPieces
from olive_verified.conformance.report import Report, Result
from olive_verified.conformance.rules import Broken, Violation
from olive_verified.conformance.scripts.dialogue import ScriptDialogue
from olive_verified.errors import UndecidedError, short_repr, warn

_INVESTIGATED = 2
"""How many failures are tried again in a fresh process, and shrunk. Each try is a restart."""

_SHRINKING_SECONDS = 3.0
_PROBING_SECONDS = 0.6
_PROBES = ("/all-ones", "/ladder", "/eta-alone", "/one-level", "/uneven-actions", "/one-episode")
"""The ends of the ids of the cases that best tell mistakes apart."""

_UNANSWERED = ("crash", "timeout")


def dialogue_of(scenario: Scenario) -> Dialogue:
    """The checker's side of `scenario`."""
    return Dialogue(scenario) if scenario.episodes is None else ScriptDialogue(scenario)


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
        self._in_small_pieces = 0
        """The runs of the current case that were left for that reason."""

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
        if report.adapter is None or "script" not in report.adapter.supports:
            # Scripts are opted into, so their cases are no news to another adapter.
            others = {case.id for case in cases if case.needs != ("script",)}
            report.results = [r for r in report.results if r.case in others or not others]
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
        self._in_small_pieces = 0
        outcome = self._play(scenarios, self._passed)
        if outcome is None:
            self._since_reset = [*earlier, case]
            if self._in_small_pieces:
                result.message = f"a batch would take more than {MAX_PIECES:,} pieces of that size"
            if self._in_small_pieces == len(scenarios):
                return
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
            dialogue = dialogue_of(scenario)
            try:
                self.adapter.play(dialogue)
            except Broken as broken:
                return broken.violation, dialogue
            except TooManyPieces:
                self._in_small_pieces += 1
                continue
            if passed is not None and is_small(dialogue):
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

    def _probe(self, cases: Sequence[Case]) -> dict[str, Dialogue]:
        """More failures, which tell apart the mistakes that a few would fit."""
        deadline, failed = time.monotonic() + _PROBING_SECONDS, dict[str, Dialogue]()
        with contextlib.suppress(UndecidedError):
            for case in sorted(cases, key=lambda case: not case.id.endswith(_PROBES)):
                if time.monotonic() > deadline:
                    break
                takes = self.adapter.start().takes
                scenarios = (s for s in case.scenarios(self.seed) if takes(s.largest_batch))
                if outcome := self._play(scenarios, self._passed):
                    if outcome[0].rule in _UNANSWERED:
                        break
                    failed[case.id] = outcome[1]
        return failed

    def _name_mistake(self, failures: list[_Failure], unplayed: Sequence[Case]) -> None:
        failed = {failure.result.case: failure.dialogue for failure in failures}
        op = failures[0].dialogue.scenario.opening["op"]
        if all(dialogue.heard for dialogue in failed.values()):
            cheap = (case for case in unplayed if not (case.deep or "/scale/" in case.id))
            failed |= self._probe([case for case in cheap if case.needs == (op,)])
        if mistake := likely_mistake(failed, self._passed):
            for failure in failures:
                failure.result.likely_mistakes = [mistake.name]
                failure.notes.append(f"Likely mistake ({mistake.name}): {mistake.description}")

    def _explain(self, unplayed: Sequence[Case]) -> None:
        # An adapter may have separate code for parameters, for batches and for scripts.
        for ops in (("params",), ("olive", "oliver"), ("script",)):
            failures = [
                failure
                for failure in self._failures
                if failure.dialogue.scenario.opening["op"] in ops
                and failure.violation.rule not in _UNANSWERED
            ]
            if failures:
                self._name_mistake(failures, unplayed)
        for failure in self._failures:
            result, scenario = failure.result, failure.dialogue.scenario
            lines = [failure.violation.message, f"Case: {result.about}{_setting(failure.dialogue)}"]
            if result.rule in _UNANSWERED and scenario.provider and scenario.largest_batch > 10**5:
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
