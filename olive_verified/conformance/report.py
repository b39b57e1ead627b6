"""The result of a check, as data. The JSON, the JUnit file and the text all come from it."""

from dataclasses import dataclass, field
from typing import Any, Literal
from xml.etree import ElementTree

from olive_verified import __version__
from olive_verified.conformance.adapters import Hello
from olive_verified.conformance.messages import PROTOCOL
from olive_verified.errors import printable

CaseStatus = Literal["passed", "failed", "skipped", "expected-failure"]


@dataclass(kw_only=True)
class Result:
    """What came of one case."""

    case: str
    about: str
    status: CaseStatus
    rule: str | None = None
    """The rule that was broken."""
    message: str = ""
    """The whole account of a failure, or the reason for a skip."""
    likely_mistakes: list[str] = field(default_factory=list)
    """The name of the known mistake that behaves in the same way, if several cases show it."""
    replay: str | None = None
    seconds: float = 0.0


@dataclass(kw_only=True)
class Report:
    """What came of a check."""

    adapter: Hello | None
    """None if it would not start."""
    suite: int
    seed: int
    results: list[Result] = field(default_factory=list)
    trouble: str | None = None
    """Why the check could not be carried out, or not to its end."""

    def having(self, status: CaseStatus) -> list[Result]:
        """The results with this status."""
        return [result for result in self.results if result.status == status]

    @property
    def failures(self) -> list[Result]:
        """The cases that failed, expected failures aside."""
        return self.having("failed")

    @property
    def verdict(self) -> Literal["passed", "failed", "undecided"]:
        """A check in which no case passed is not a pass."""
        if self.failures:
            return "failed"
        return "passed" if self.having("passed") and not self.trouble else "undecided"

    def to_dict(self) -> dict[str, Any]:
        """The report in the format `olive.report/1`."""
        keys = ("case", "rule", "message", "likely_mistakes", "replay")
        return {
            "format": "olive.report/1",
            "verdict": self.verdict,
            "passed": len(self.having("passed")),
            "failed": len(self.failures),
            "skipped": len(self.having("skipped")),
            "expected_failures": len(self.having("expected-failure")),
            "failures": [{key: getattr(result, key) for key in keys} for result in self.failures],
            "trouble": self.trouble,
            "adapter": self.adapter
            and {**vars(self.adapter), "supports": [*self.adapter.supports]},
            "version": __version__,
            "protocol": PROTOCOL,
            "suite": self.suite,
            "seed": self.seed,
            "cases": [dict(vars(result)) for result in self.results],
        }

    def to_junit(self) -> str:
        """The report as JUnit XML. Crashes and hangs are errors, and so is an undecided check."""
        suite = ElementTree.Element("testsuite", name="olive-verified check")

        def add(case: str, seconds: float, tag: str | None, summary: str, text: str) -> None:
            group, _, name = case.rpartition("/")
            element = ElementTree.SubElement(
                suite, "testcase", classname=group.replace("/", "."), name=name, time=f"{seconds}"
            )
            if tag is not None:
                ElementTree.SubElement(element, tag, message=_xml(summary)).text = _xml(text)

        for result in self.results:
            summary = result.message.partition("\n")[0]
            if result.status == "failed":
                tag = "error" if result.rule in ("crash", "timeout") else "failure"
            else:
                tag = "skipped"
            passed = result.status == "passed"
            add(result.case, result.seconds, None if passed else tag, summary, result.message)
        if self.trouble:
            add("check/completed", 0, "error", self.trouble.partition("\n")[0], self.trouble)
        suite.set("tests", str(len(suite)))
        for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped",) * 2):
            suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
        root = ElementTree.Element("testsuites")
        root.append(suite)
        ElementTree.indent(root)
        return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _xml(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
