"""The manual's table of claims: `python -m olive_verified.ledger.manual docs/claims.md`."""

import argparse
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from olive_verified.errors import InputError, UndecidedError
from olive_verified.files import write_atomically
from olive_verified.ledger.catalogue import ERRATUM_KINDS, SEVERITIES
from olive_verified.ledger.phrases import GRADES, MEANINGS, chapters, texts_read
from olive_verified.ledger.records import Verdict
from olive_verified.ledger.verdicts import Entry
from olive_verified.ledger.verification import expected_ledger

COMMAND = "python -m olive_verified.ledger.manual docs/claims.md"

_INTRODUCTION = f"""\
# Claims

Each verdict here is the one that the claim earns **if its checks pass**; `olive-verified verify`
runs them. "With Coq" is the stronger verdict under `verify --coq`. Verdicts are about the
statements as corrected by the [errata](#errata). [The ledger](ledger.md) gives the rules, and
`verify ID` a claim's statement, foundations, checks and every erratum in full.

This page is generated: `{COMMAND}`.
"""


def claims_page(entries: Mapping[str, Entry]) -> str:
    """The verdicts and the errata, in Markdown."""
    return "\n".join([_INTRODUCTION, *_verdicts(entries), *_errata(entries)])


def _verdicts(entries: Mapping[str, Entry]) -> Iterator[str]:
    plain = Counter(entry.verdict for entry in entries.values())
    in_coq = Counter(entry.not_rechecked or entry.verdict for entry in entries.values())
    totals = [
        (v, MEANINGS[v], str(plain[v]), str(in_coq[v])) for v in Verdict if v in plain + in_coq
    ]
    yield _table(("Verdict", "Meaning", "Claims", "With Coq"), totals)
    for heading, names in chapters(entry.claim for entry in entries.values()).items():
        yield f"## {heading}\n"
        chapter = [entries[name] for name in names]
        if all(entry.verdict is Verdict.CITED and not entry.not_rechecked for entry in chapter):
            yield (
                textwrap.fill(", ".join(f"`{name}`" for name in names), 100, break_on_hyphens=False)
                + ".\n"
            )
        else:
            yield _table(("Claim", "Title", "Verdict", "With Coq", "Erratum"), map(_row, chapter))


def _row(entry: Entry) -> Sequence[str]:
    claim = entry.claim
    grade = "**error**" if claim.grade == "error" else claim.grade or ""
    return f"`{claim.id}`", _text(claim.title), entry.verdict, entry.not_rechecked or "", grade


def _errata(entries: Mapping[str, Entry]) -> Iterator[str]:
    yield "## Errata\n"
    claims = [entry.claim for entry in entries.values()]
    yield from (f"{text}\n" for text in texts_read(claims))
    errata = [(f"`{c.id}`", e) for c in claims for e in c.errata if not e.artefact]
    for grade in (*SEVERITIES, *ERRATUM_KINDS):
        # Only errors need their witnesses here to be believed.
        keys = ["kind", "witness", "correction"] if grade == "error" else ["kind", "correction"]
        rows = [[n, *(_text(getattr(e, k)) for k in keys)] for n, e in errata if e.grade == grade]
        if rows:
            yield f"### {grade.capitalize()}{f': {GRADES[grade]}' if grade in GRADES else ''}\n"
            yield _table(["Claim", *map(str.capitalize, keys)], rows)
    if doubtful := [f"`{claim.id}`" for claim in claims if any(e.artefact for e in claim.errata)]:
        yield f"Faults that may come from our copy of the text alone: {', '.join(doubtful)}.\n"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _text(text: str) -> str:
    """Formulas are full of Markdown's signs. A "(" after "]" would look like a link."""
    return re.sub(r"[\\`*_\[\]<|~$&]|(?<=\])\(", r"\\\g<0>", text)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Write the manual's table of claims.")
    parser.add_argument("page", type=Path)
    parser.add_argument("--suite", type=Path)
    given = parser.parse_args(arguments)
    try:
        write_atomically(given.page, claims_page(expected_ledger(given.suite).claims))
    except (InputError, UndecidedError) as error:
        parser.exit(2 if isinstance(error, InputError) else 3, f"{error}\n")


if __name__ == "__main__":
    main()
