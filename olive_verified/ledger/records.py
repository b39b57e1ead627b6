"""The ledger's vocabulary, and the record of one check."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

TOOLS = ("sympy", "z3", "arb", "cvxpy", "hypothesis", "exact", "coq")

NOT_ASKED_FOR = "optional:"
"""An optional check that is skipped for a reason that begins so counts as not asked for."""

SCALES = {"default": 1, "deep": 100}
"""How many times its stated number of cases a check runs, in each profile."""


class Verdict(StrEnum):
    """What is known of a claim, as corrected. But for `cited`, the strongest comes first."""

    PROVED = "proved"
    CERTIFIED = "certified"
    TESTED = "tested"
    PARTIAL = "partial"
    CITED = "cited"
    NOT_RUN = "not-run"
    UNDECIDED = "undecided"
    FAILED = "failed"


KINDS = (Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED)
"""The kinds of evidence, strongest first."""

UNSETTLED = (Verdict.NOT_RUN, Verdict.UNDECIDED, Verdict.FAILED)
"""The verdicts of claims that a run did not confirm."""


class Role(StrEnum):
    """What a check does for a claim."""

    EVIDENCE = "evidence"
    FALSE_NEIGHBOUR = "false-neighbour"
    WITNESS = "witness"
    NON_TRIVIALITY = "non-triviality"


class CheckOutcome(StrEnum):
    """How a check ended. Only `passed` counts as evidence."""

    PASSED = "passed"
    FAILED = "failed"
    UNDECIDED = "undecided"
    TIMED_OUT = "timed-out"
    SKIPPED = "skipped"
    NOT_RUN = "not-run"


class Count(NamedTuple):
    """How many of a property's cases were non-trivial in one respect."""

    nontrivial: int
    cases: int


@dataclass(frozen=True)
class Link:
    """How a check bears on one claim. A witness's `part` is the name of an erratum."""

    claim: str
    part: str | None
    role: Role
    kind: Verdict | None = None
    tools: tuple[str, ...] = ()
    optional: bool = False
    reason: str | None = None
    """What the failure of a false neighbour must say."""


@dataclass(frozen=True)
class Check:
    """One pytest test and what became of it. `details` explains any outcome but `passed`."""

    id: str
    file: str
    line: int
    links: tuple[Link, ...] = ()
    outcome: CheckOutcome = CheckOutcome.NOT_RUN
    details: str = ""
    notes: tuple[str, ...] = ()
    """What the failure carried with it, such as the problem file of the failing case."""
    counts: dict[str, Count] = field(default_factory=dict)
    seconds: float = 0.0
    seen: tuple[str, ...] = ()
    """The tools that were seen to run."""

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Check":
        """The inverse of `dataclasses.asdict`, after a trip through JSON."""
        links = (Link(**link) for link in record["links"])
        return replace(
            cls(**record),
            links=tuple(
                replace(k, role=Role(k.role), kind=k.kind and Verdict(k.kind), tools=tuple(k.tools))
                for k in links
            ),
            outcome=CheckOutcome(record["outcome"]),
            notes=tuple(record["notes"]),
            counts={label: Count(*count) for label, count in record["counts"].items()},
            seen=tuple(record["seen"]),
        )

    @property
    def optional(self) -> bool:
        """Whether it needs a tool that users may lack, and so runs only on request."""
        return any(link.optional for link in self.links)

    @property
    def tools(self) -> set[str]:
        """The tools that its marks name."""
        return {tool for link in self.links for tool in link.tools}

    def is_wanted(self, optional: Collection[str]) -> bool:
        """Whether a run that asks for the `optional` tools includes it."""
        return not self.optional or not self.tools.isdisjoint(optional)

    @property
    def excused(self) -> bool:
        """Whether it is optional and nobody asked for it."""
        return self.optional and self.outcome is CheckOutcome.NOT_RUN
