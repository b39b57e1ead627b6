"""The phrases that the terminal, the report and the manual share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from olive_verified.ledger.catalogue import BUILT_IN, ERRATUM_KINDS, SEVERITIES, Claim
from olive_verified.ledger.records import (
    KINDS,
    UNSETTLED,
    Check,
    CheckOutcome,
    Count,
    Link,
    Role,
    Verdict,
)

if TYPE_CHECKING:
    from olive_verified.ledger.verdicts import Entry, Ledger

MEANINGS = {
    Verdict.PROVED: "for all values",
    Verdict.CERTIFIED: "rigorously, for listed instances",
    Verdict.TESTED: "on generated instances",
    Verdict.PARTIAL: "only parts of it can be checked",
    Verdict.CITED: "another work's theorem",
    Verdict.NOT_RUN: "a check that it needs did not run",
    Verdict.UNDECIDED: "a check that it needs gave no answer",
    Verdict.FAILED: "a check that it needs failed",
}

_IN_A_SENTENCE = {
    Verdict.PROVED: "proved for all values",
    Verdict.CERTIFIED: "certified for listed instances",
    Verdict.TESTED: "tested on generated instances",
    Verdict.PARTIAL: "checked in part only",
    Verdict.CITED: "cited from another work",
}

GRADES = {
    "error": "a bound or a step is wrong in ordinary cases",
    "slip": "a dropped sign, factor or hypothesis that no use suffers from",
    "edge-case": "wrong only for degenerate parameters, ties or counting",
}


def what_holds(ledger: "Ledger") -> list[str]:
    """Three sentences: on the claims that matter most, on them all, and on the errata."""
    return [_on_the_main_claim(ledger), _on_all_claims(ledger), _on_the_errata(ledger)]


def _on_the_main_claim(ledger: "Ledger") -> str:
    asked, main = ledger.ids, ledger.suite.main_claim
    name = main if main in (asked or ledger.claims) else asked[0] if len(asked) == 1 else None
    if name is None:
        own = [ledger[name] for name in asked or ledger.claims if not name.startswith(BUILT_IN)]
        own = [entry for entry in own if not entry.claim.cited]
        held = sum(entry.verdict in KINDS for entry in own)
        return f"This run confirmed {held} of {plural(len(own), 'claim')}, cited results aside."
    entry = ledger[name]
    lead = f"The main claim {name}" if name == main else f"The claim {name}"
    verdict = f"has the verdict {entry.verdict}:" if entry.verdict in UNSETTLED else "is"
    meaning = _IN_A_SENTENCE.get(entry.verdict, MEANINGS[entry.verdict])
    hope = f"; {optional_checks(ledger)}, not rechecked in this run, would make it "
    hope = f"{hope}{entry.not_rechecked}" if entry.not_rechecked else ""
    return f"{lead} (“{entry.claim.title}”) {verdict} {meaning}{hope}."


def _on_all_claims(ledger: "Ledger") -> str:
    counts = Counter(entry.verdict for entry in ledger.claims.values())
    totals = _listed([f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]])
    ending = (
        "every check that was asked for passed" if ledger.holds else status(ledger)[:-1].lower()
    )
    return f"In all, {plural(len(ledger.claims), 'claim')}: {totals}; {ending}."


def _on_the_errata(ledger: "Ledger") -> str:
    claims = [e.claim for name, e in ledger.claims.items() if not name.startswith(BUILT_IN)]
    errata = [(claim.id, e) for claim in claims for e in claim.errata if not e.artefact]
    if not errata:
        return "No fault is recorded in the statements as printed."
    found = []
    for grade in (*SEVERITIES, *ERRATUM_KINDS):
        if names := [name for name, erratum in errata if erratum.grade == grade]:
            noun = "false statement" if grade == ERRATUM_KINDS[0] else grade.replace("-", " ")
            where = f" (in {_listed(list(dict.fromkeys(names)))})" if grade == "error" else ""
            found.append(plural(len(names), noun) + where)
    return f"The printed text has {_listed(found)}; each verdict is about the corrected statement."


def status(ledger: "Ledger") -> str:
    """The exit status in words."""
    if ledger.holds:
        return "Every check that was asked for passed."
    return "A check failed." if ledger.failed else "Nothing failed, but this run is incomplete."


def standing(entry: "Entry") -> str:
    """The verdict, and the one that checks which did not run would give."""
    hope = f" (not rechecked: {entry.not_rechecked})" if entry.not_rechecked else ""
    return entry.verdict + hope


def optional_checks(ledger: "Ledger") -> str:
    """What to call the checks that run only on request."""
    in_coq = all("coq" in check.tools for check in ledger.checks if check.optional)
    return "the proofs in Coq" if in_coq else "the optional checks"


def plural(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def chapters(claims: Iterable[Claim]) -> dict[str, list[str]]:
    """The ids under their headings."""
    found: dict[str, list[str]] = defaultdict(list)
    for claim in claims:
        found[claim.chapter].append(claim.id)
    return found


def texts_read(claims: Iterable[Claim]) -> list[str]:
    """Which texts the errata of these claims were found in."""
    return list(dict.fromkeys(c.text_read for c in claims if c.errata and c.text_read))


def outcomes(checks: Sequence[Check]) -> str:
    """Such as "3 passed, 1 failed"."""
    counts = Counter(check.outcome for check in checks)
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in CheckOutcome if counts[outcome])


@dataclass(frozen=True)
class CheckGroup:
    """The cases of one test function that bear on a claim in the same way."""

    checks: Sequence[Check]

    @property
    def first(self) -> Check:
        return self.checks[0]

    @property
    def name(self) -> str:
        return self.first.id.partition("[")[0].rpartition("::")[2]

    @property
    def passed(self) -> bool:
        return all(check.outcome is CheckOutcome.PASSED for check in self.checks)

    @property
    def purpose(self) -> str:
        """What it does for the claim, and with which tools."""
        seen = sorted({tool for check in self.checks for tool in check.seen})
        tools = f" ({', '.join(seen)})" if seen else ""
        optional = ", optional" if self.first.optional else ""
        return "; ".join(map(_purpose, self.first.links)) + tools + optional

    @property
    def counts(self) -> list[str]:
        """How many of its generated cases were non-trivial, in each respect."""
        labelled: dict[str, list[Count]] = defaultdict(list)
        for check in self.checks:
            for label, count in check.counts.items():
                labelled[label].append(count)
        lines = []
        for label, counts in labelled.items():
            nontrivial, cases = map(sum, zip(*counts, strict=True))
            lines.append(f"{nontrivial:,} of {cases:,} cases: {label}")
        return lines


def grouped(checks: Iterable[Check]) -> list[CheckGroup]:
    """The checks with each parametrized test's cases together, and the evidence first."""
    groups: dict[tuple[str, tuple[Link, ...]], list[Check]] = defaultdict(list)
    for check in checks:
        groups[check.id.partition("[")[0], check.links].append(check)
    return sorted(map(CheckGroup, groups.values()), key=_first_role)


def _first_role(group: CheckGroup) -> int:
    return min((list(Role).index(link.role) for link in group.first.links), default=0)


def _purpose(link: Link) -> str:
    target = link.part or "the statement"
    return {
        Role.EVIDENCE: f"evidence for {target}: {link.kind}",
        Role.FALSE_NEIGHBOUR: f"rejects a false neighbour of {target}",
        Role.WITNESS: f"witness of the erratum {target}",
        Role.NON_TRIVIALITY: f"non-triviality of {target}",
    }[link.role]
