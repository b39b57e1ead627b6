"""The ledger in words, as lines of plain text."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from olive_verified.ledger import phrases
from olive_verified.ledger.phrases import GRADES, MEANINGS, grouped, outcomes
from olive_verified.ledger.records import UNSETTLED, CheckOutcome, Verdict
from olive_verified.ledger.verdicts import Entry, Ledger

_WIDTH = 100


def explain(ledger: Ledger, name: str) -> Iterator[str]:
    """One claim: its statement, verdict, errata, parts, foundations and checks."""
    entry = ledger[name]
    claim = entry.claim
    yield _wrapped(f"{claim.id}: {claim.title}", 0)
    yield _wrapped(claim.statement, 2, hanging=0)
    if claim.errata:
        yield "  This is the statement as corrected by the errata below."
    yield _wrapped(f"Source: {claim.source}", 2)
    yield f"  Verdict: {entry.verdict} ({MEANINGS[entry.verdict]})"
    yield from (_wrapped(f"because {reason}", 4) for reason in entry.reasons)
    if entry.not_rechecked:
        checks = phrases.optional_checks(ledger)
        yield f"  Not rechecked in this run: {checks} would make it {entry.not_rechecked}."
    sections = {
        "Errata": _errata(entry, ledger.suite.main_claim is not None),
        "Parts": _parts(entry),
        "Rests on": (
            _wrapped(f"{other} [{ledger[other].verdict}]: {ledger[other].claim.title}", 4)
            for other in claim.rests_on
        ),
        "Checks": _checks(entry),
    }
    for heading, section in sections.items():
        if lines := list(section):
            yield from ("", f"  {heading}", *lines)


def troubles(ledger: Ledger) -> Iterator[str]:
    """Everything that did not pass, in full. Details are neither wrapped nor indented."""
    for file, reason in ledger.uncollected.items():
        yield f"=== not collected: {file}\n{reason}\n"
    troubled = (c for c in ledger.checks if c.outcome is not CheckOutcome.PASSED and not c.excused)
    # One broken fixture is one trouble, however many checks it stops.
    for details, checks in groupby(troubled, lambda check: check.details):
        for check in checks:
            claims = ", ".join(dict.fromkeys(link.claim for link in check.links)) or "no claim"
            yield f"=== {check.outcome}: {check.id} (line {check.line}; {claims})"
        yield f"{details}\n"


def summary(ledger: Ledger) -> Iterator[str]:
    """Why claims have no verdict, what the words mean, the totals, and what holds."""
    for name, entry in ledger.claims.items():
        if entry.verdict in UNSETTLED:
            first, *others = entry.reasons
            yield f"{name}: {first}" + (f" (and {len(others)} more)" if others else "")
    verdicts = Counter(entry.verdict for entry in ledger.claims.values())
    for verdict in Verdict:
        if verdicts[verdict]:
            yield f"{verdicts[verdict]:>4} {verdict}: {MEANINGS[verdict]}"
    grades = {entry.claim.grade for entry in ledger.claims.values()}
    yield from (f"     {grade}: {words}" for grade, words in GRADES.items() if grade in grades)
    if raised := sum(entry.not_rechecked is not None for entry in ledger.claims.values()):
        checks, count = phrases.optional_checks(ledger), phrases.plural(raised, "verdict")
        yield f"Not rechecked in this run, and not counted: {checks} would raise {count}."
    in_coq = [check for check in ledger.checks if check.optional and "coq" in check.tools]
    if in_coq and all(check.excused for check in in_coq):
        yield "The proofs in Coq are optional, and did not run. Add --coq to check them."
    repeat = f" Repeat with --profile {ledger.profile} --seed {ledger.seed}."
    yield f"Checks: {outcomes(ledger.checks) or 'none'}.{'' if ledger.seed is None else repeat}"
    yield ""
    yield from (_wrapped(sentence, 0, hanging=0) for sentence in phrases.what_holds(ledger))


def _parts(entry: Entry) -> Iterator[str]:
    for part in entry.parts:
        status = part.verdict or "cannot be checked"
        extra = ", supporting" if part.role == "supporting" else ""
        yield _wrapped(f"{part.name} [{status}{extra}]: {part.statement}", 4)


def _checks(entry: Entry) -> Iterator[str]:
    for group in grouped(entry.checks):
        yield f"    {group.first.file}:{group.first.line} {group.name}: {outcomes(group.checks)}"
        yield from (_wrapped(line, 6) for line in (group.purpose, *group.counts))


def _errata(entry: Entry, has_main_theorem: bool) -> Iterator[str]:
    for erratum in entry.claim.errata:
        labels = ", ".join(filter(None, (erratum.severity, erratum.kind)))
        remarks = [GRADES[erratum.severity]] if erratum.severity else []
        if erratum.affects_main_theorem:
            remarks.append("it bears on the main theorem")
        elif has_main_theorem:
            remarks.append("it does not affect the main theorem")
        if erratum.artefact:
            remarks.append("it may be an artefact of our copy of the text")
        yield _wrapped(f"{erratum.name} [{labels}]: {'; '.join(remarks)}".rstrip(": "), 4)
        yield _wrapped(f"Witness: {erratum.witness}", 6)
        yield _wrapped(f"Correction: {erratum.correction}", 6)
    yield from (_wrapped(text, 4, hanging=0) for text in phrases.texts_read([entry.claim]))


def _wrapped(text: str, indent: int, hanging: int = 2) -> str:
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hanging),
        break_long_words=False,
        break_on_hyphens=False,
    )
