"""The rules of the ledger: from the outcomes of checks to the verdicts of claims."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from olive_verified.display import elements, html_table
from olive_verified.ledger import phrases
from olive_verified.ledger.catalogue import (
    Claim,
    Suite,
    built_in_root,
    load_suite,
    with_foundations,
)
from olive_verified.ledger.records import TOOLS, UNSETTLED, Check, CheckOutcome, Link, Role, Verdict

FORMAT = "olive.ledger/1"

_STRONGEST_FIRST = list(Verdict)
_SETBACKS = {
    CheckOutcome.FAILED: Verdict.FAILED,
    CheckOutcome.UNDECIDED: Verdict.UNDECIDED,
    CheckOutcome.TIMED_OUT: Verdict.UNDECIDED,
    CheckOutcome.SKIPPED: Verdict.NOT_RUN,
    CheckOutcome.NOT_RUN: Verdict.NOT_RUN,
}


@dataclass(frozen=True)
class ClaimPart:
    """A piece of a claim: `required`, `supporting`, or `unchecked` and so without a verdict."""

    name: str
    statement: str
    role: str
    verdict: Verdict | None


@dataclass(frozen=True)
class Entry:
    """A claim with its verdict. `reasons` say why that is weaker than its own evidence."""

    claim: Claim
    verdict: Verdict
    reasons: tuple[str, ...]
    parts: tuple[ClaimPart, ...]
    checks: tuple[Check, ...]
    """Each with only its links to this claim."""
    not_rechecked: Verdict | None = None
    """The stronger verdict that its optional checks would give. They did not run."""

    def __repr__(self) -> str:
        return f"<Entry {self.claim.id}: {phrases.standing(self)}>"

    @property
    def checked_by(self) -> tuple[str, ...]:
        """The tools that were seen to run for this claim itself."""
        return tuple(tool for tool in TOOLS if any(tool in check.seen for check in self.checks))

    def to_dict(self) -> dict[str, Any]:
        """One element of `claims` in `verify --json`."""
        claim = self.claim
        errata = [asdict(erratum) for erratum in claim.errata]
        gravest = next(iter(errata), None)
        keys = ("kind", "severity", "witness", "correction")
        return {
            "id": claim.id,
            "verdict": self.verdict,
            "checked_by": list(self.checked_by),
            "rests_on": list(claim.rests_on),
            "erratum": gravest and {key: gravest[key] for key in keys},
            "not_rechecked": self.not_rechecked,
            "title": claim.title,
            "statement": claim.statement,
            "source": claim.source,
            "reasons": list(self.reasons),
            "parts": [asdict(part) for part in self.parts],
            "errata": errata,
            "checks": [_check_json(check) for check in self.checks],
        }


@dataclass(frozen=True)
class Ledger:
    """What `verify` found: `ledger["lemma-1"].verdict`, `ledger.holds`."""

    claims: Mapping[str, Entry]
    checks: tuple[Check, ...]
    uncollected: Mapping[str, str]
    """The files of checks that could not be imported, and why."""
    profile: str
    seed: int | None
    ids: tuple[str, ...] = ()
    """The claims that were asked for, unless all were."""
    root: Path = field(default_factory=built_in_root)
    """The folder that the checks' files are relative to."""
    suite: Suite = field(default_factory=load_suite)

    def __repr__(self) -> str:
        width = max(map(len, self.claims), default=0)
        rows = (f"{name:{width}}  {phrases.standing(e)}" for name, e in self.claims.items())
        return "\n".join([self.suite.title, *phrases.what_holds(self), *rows])

    def _repr_html_(self) -> str:
        rows = (
            (name, phrases.standing(entry), entry.claim.grade, entry.claim.title)
            for name, entry in self.claims.items()
        )
        opening = elements("h3", self.suite.title) + elements("p", *phrases.what_holds(self))
        return opening + html_table(["Claim", "Verdict", "Erratum", "Title"], rows, most=None)

    def __getitem__(self, claim: str) -> Entry:
        return self.claims[claim]

    @property
    def failed(self) -> bool:
        """Whether some check failed."""
        return any(check.outcome is CheckOutcome.FAILED for check in self.checks)

    @property
    def holds(self) -> bool:
        """Whether every check that was asked for passed, and every claim earned a verdict."""
        return (
            bool(self.claims)
            and not self.uncollected
            and all(check.outcome is CheckOutcome.PASSED or check.excused for check in self.checks)
            and all(entry.verdict not in UNSETTLED for entry in self.claims.values())
        )

    def to_dict(self) -> dict[str, Any]:
        """What `verify --json` prints."""
        return {
            "format": FORMAT,
            "holds": self.holds,
            "title": self.suite.title,
            "summary": phrases.what_holds(self),
            "profile": self.profile,
            "seed": self.seed,
            "claims": [entry.to_dict() for entry in self.claims.values()],
            "other_checks": [_check_json(check) for check in self.checks if not check.links],
            "uncollected": dict(self.uncollected),
        }


def judge(
    claims: Mapping[str, Claim], checks: Sequence[Check], lost: Mapping[str, str] | None = None
) -> dict[str, Entry]:
    """Each claim's verdict. `lost` gives, for some claims, an uncollected file that names them."""
    entries = _entries(claims, checks, lost or {})
    unrun = (CheckOutcome.NOT_RUN, CheckOutcome.SKIPPED)
    hoped = [
        replace(check, outcome=CheckOutcome.PASSED)
        if check.optional and check.outcome in unrun
        else check
        for check in checks
    ]
    for name, entry in _entries(claims, hoped, lost or {}).items():
        if entry.verdict is not entries[name].verdict:
            entries[name] = replace(entries[name], not_rechecked=entry.verdict)
    return entries


def _entries(
    claims: Mapping[str, Claim], checks: Sequence[Check], lost: Mapping[str, str]
) -> dict[str, Entry]:
    alone = {name: _alone(claim, checks, lost.get(name)) for name, claim in claims.items()}
    entries = {}
    for name, entry in alone.items():
        beneath = [alone[other] for other in with_foundations(claims, entry.claim.rests_on)]
        limits = [
            (other.verdict, f"it rests on {other.claim.id}, whose verdict is {other.verdict}")
            for other in beneath
            if other.verdict is not Verdict.CITED
        ]
        entries[name] = _limited(entry, limits)
    return entries


def _alone(claim: Claim, all_checks: Sequence[Check], lost_file: str | None) -> Entry:
    """The verdict from the claim's own checks."""
    checks = tuple(
        replace(check, links=tuple(link for link in check.links if link.claim == claim.id))
        for check in all_checks
        if any(link.claim == claim.id for link in check.links)
    )
    groups = {"required": claim.parts, "supporting": claim.supporting}
    parts = [
        ClaimPart(name, text, role, _part_verdict(checks, name))
        for role, group in groups.items()
        for name, text in group.items()
    ]
    parts += [ClaimPart(name, text, "unchecked", None) for name, text in claim.unchecked.items()]

    limits = [(verdict, f"{check.id}: {check.outcome}") for check, verdict in _setbacks(checks)]
    limits += [(Verdict.NOT_RUN, gap) for gap in _gaps(claim, checks)]
    limits += [(Verdict.PARTIAL, f"its part {name} cannot be checked") for name in claim.unchecked]
    if lost_file is not None:
        limits.append((Verdict.NOT_RUN, f"{lost_file} names it and could not be collected"))
    # A part without evidence is among the gaps.
    kinds = [_best_evidence(checks, part) or Verdict.PROVED for part in _required(claim)]
    best = Verdict.CITED if _on_trust(claim, checks) else _weakest(kinds)
    return _limited(Entry(claim, best, (), tuple(parts), checks), limits)


def _on_trust(claim: Claim, checks: Sequence[Check]) -> bool:
    """Whether the claim is cited, and its checks do not earn it `proved`."""
    proved = _best_evidence(checks, None) is Verdict.PROVED and _has_neighbour(claim, checks)
    return claim.cited and not proved


def _has_neighbour(claim: Claim, checks: Sequence[Check]) -> bool:
    neighbours = _passed(checks, Role.FALSE_NEIGHBOUR)
    return any(link.part not in claim.supporting for link in neighbours)


def _limited(entry: Entry, limits: Sequence[tuple[Verdict, str]]) -> Entry:
    """The entry, no stronger than any of the limits, with the reasons that decide it."""
    verdict = _weakest([entry.verdict, *(limit for limit, _ in limits)])
    if verdict is entry.verdict:
        return entry
    reasons = tuple(reason for limit, reason in limits if limit is verdict)
    return replace(entry, verdict=verdict, reasons=reasons)


def _gaps(claim: Claim, checks: Sequence[Check]) -> Iterator[str]:
    """What the claim needs and has no passing check for."""
    if not claim.cited:
        for part in _required(claim):
            if _best_evidence(checks, part) is None:
                yield f"no evidence passed for {f'its part {part}' if part else 'its statement'}"
        if not _has_neighbour(claim, checks):
            yield "no false neighbour was rejected"
    shown = {link.part for link in _passed(checks, Role.WITNESS)}
    for erratum in claim.errata:
        if erratum.kind != "typo" and erratum.name not in shown:
            yield f"no witness passed for its erratum {erratum.name}"


def _setbacks(checks: Iterable[Check]) -> Iterator[tuple[Check, Verdict]]:
    """The checks that did not pass. An optional one matters only if it failed."""
    for check in checks:
        if check.outcome is CheckOutcome.FAILED or (
            check.outcome in _SETBACKS and not check.optional
        ):
            yield check, _SETBACKS[check.outcome]


def _part_verdict(checks: Sequence[Check], part: str) -> Verdict:
    own = [
        check
        for check in checks
        if any(link.part == part and link.role is not Role.WITNESS for link in check.links)
    ]
    setbacks = [verdict for _, verdict in _setbacks(own)]
    return _weakest([_best_evidence(own, part) or Verdict.NOT_RUN, *setbacks])


def _required(claim: Claim) -> list[str | None]:
    return [*claim.parts] or [None]


def _best_evidence(checks: Sequence[Check], part: str | None) -> Verdict | None:
    kinds = [link.kind for link in _passed(checks, Role.EVIDENCE) if link.part == part]
    return min(filter(None, kinds), key=_STRONGEST_FIRST.index, default=None)


def _passed(checks: Sequence[Check], role: Role) -> list[Link]:
    passed = (check for check in checks if check.outcome is CheckOutcome.PASSED)
    return [link for check in passed for link in check.links if link.role is role]


def _weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=_STRONGEST_FIRST.index)


def _check_json(check: Check) -> dict[str, Any]:
    return {
        "id": check.id,
        "file": check.file,
        "line": check.line,
        "outcome": check.outcome,
        "optional": check.optional,
        "tools": [tool for tool in TOOLS if tool in check.tools],
        "seen": [tool for tool in TOOLS if tool in check.seen],
        "roles": [{"role": k.role, "part": k.part, "kind": k.kind} for k in check.links],
        "counts": {label: count._asdict() for label, count in check.counts.items()},
        "details": check.details,
        "notes": list(check.notes),
        "seconds": check.seconds,
    }
