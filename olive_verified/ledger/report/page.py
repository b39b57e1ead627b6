"""Filling the page's templates. Jinja escapes all text; only our style and script go in raw."""

import base64
import hashlib
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2

from olive_verified import __version__
from olive_verified.ledger import phrases
from olive_verified.ledger.catalogue import Claim, Erratum, Suite, built_in_root, suite_module
from olive_verified.ledger.records import UNSETTLED, CheckOutcome, Role, Verdict
from olive_verified.ledger.report import graph, layout
from olive_verified.ledger.report.listings import listings
from olive_verified.ledger.verdicts import Entry, Ledger

_TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class Finding:
    """An erratum, and the checks that should exhibit it."""

    claim: Claim
    erratum: Erratum
    witnesses: list[phrases.CheckGroup]


def render(ledger: Ledger) -> str:
    """The whole page."""
    suite = ledger.suite
    folders = [_TEMPLATES, suite.root / suite.figures] if suite.figures else [_TEMPLATES]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "ledger": ledger,
        "phrases": phrases,
        "listing": listings(ledger.root),
        "label": graph.label,
        "node_size": (layout.NODE_WIDTH, layout.NODE_HEIGHT),
        "plural": phrases.plural,
    }
    claims = {name: entry.claim for name, entry in ledger.claims.items()}
    counts = Counter(entry.verdict for entry in ledger.claims.values())
    script = (_TEMPLATES / "page.js").read_text(encoding="utf-8")
    return environment.get_template("page.html").render(
        version=__version__,
        style=(_TEMPLATES / "page.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        chapters=phrases.chapters(claims.values()),
        counts={verdict: counts[verdict] for verdict in Verdict if counts[verdict]},
        unsettled=[name for name in claims if ledger[name].verdict in UNSETTLED],
        troubles=[
            c for c in ledger.checks if c.outcome is not CheckOutcome.PASSED and not c.excused
        ],
        users={name: [c.id for c in claims.values() if name in c.rests_on] for name in claims},
        findings=[finding for name in claims for finding in _findings(ledger[name])],
        pictures=list(graph.pictures(claims, suite.main_claim)),
        figures=_attempt(lambda: _figures(suite)),
        command=_command(ledger),
    )


def _figures(suite: Suite) -> dict[str, tuple[str, object]]:
    """For each section of the suite's figures.html, its label and what it draws."""
    if suite.figures is None:
        return {}
    sections = suite_module(suite.root, ".".join(Path(suite.figures, "figures").parts)).SECTIONS
    return {name: (label, _attempt(compute)) for name, (label, compute) in sections.items()}


def _command(ledger: Ledger) -> str:
    """What repeats the run. Another suite's folder is the reader's to find."""
    words = ["olive-verified", "verify", *ledger.ids]
    words += ["--suite", "DIR"] if ledger.root != built_in_root().resolve() else []
    words += ["--coq"] if any("coq" in check.seen for check in ledger.checks) else []
    words += ["--profile", ledger.profile] if ledger.profile != "default" else []
    return " ".join(words if ledger.seed is None else [*words, "--seed", str(ledger.seed)])


def _findings(entry: Entry) -> Iterator[Finding]:
    for erratum in entry.claim.errata:
        witnesses = (
            check
            for check in entry.checks
            if any(link.role is Role.WITNESS and link.part == erratum.name for link in check.links)
        )
        yield Finding(entry.claim, erratum, phrases.grouped(witnesses))


def _attempt(figure: Callable[[], object]) -> object:
    """The figure, or why there is none: the page matters most when the code is broken."""
    try:
        return figure()
    except Exception as error:
        return "".join(traceback.format_exception_only(error))
