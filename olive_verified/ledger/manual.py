"""The manual's table of claims: `python -m olive_verified.ledger.manual docs/claims.md`."""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from olive_verified.errors import InputError, UndecidedError
from olive_verified.files import write_atomically
from olive_verified.ledger.records import Verdict
from olive_verified.ledger.verdicts import Entry
from olive_verified.ledger.verification import expected_entries
from olive_verified.ledger.wording import MEANINGS, chapters, versions_read

COMMAND = "python -m olive_verified.ledger.manual docs/claims.md"

_INTRODUCTION = f"""\
# Claims

Each verdict here is the one that the claim earns **if its checks pass**. It is derived from the
checks' marks, without running them. `olive-verified verify` runs them, and exits with 0 only if all
pass, which confirms this table. Verdicts are about the statements as corrected by the
[errata](#errata); [the ledger](ledger.md) gives the rules, and `verify ID` the statement.
The optional [proofs in Coq](proofs.md#the-proofs-in-coq) are left out; `verify --coq` adds them.

This page is generated: `{COMMAND}`.
"""


def claims_page(entries: Mapping[str, Entry]) -> str:
    """The verdicts and the errata, in Markdown."""
    return "\n".join([_INTRODUCTION, *_verdicts(entries), *_errata(entries)])


def _verdicts(entries: Mapping[str, Entry]) -> Iterator[str]:
    counts = Counter(entry.verdict for entry in entries.values())
    totals = [(v, MEANINGS[v], str(counts[v])) for v in Verdict if counts[v]]
    yield _table(("Verdict", "Meaning", "Claims"), totals)
    for heading, names in chapters(entry.claim for entry in entries.values()).items():
        yield f"## {heading}\n"
        rows = [_row(entries[name]) for name in names]
        yield _table(("Claim", "Title", "Verdict", "Checked by", "Rests on", "Errata"), rows)


def _row(entry: Entry) -> Sequence[str]:
    claim = entry.claim
    return (
        f"`{claim.id}`",
        _text(claim.title),
        entry.verdict,
        ", ".join(entry.checked_by),
        ", ".join(f"`{other}`" for other in claim.rests_on),
        ", ".join(dict.fromkeys(e.kind for e in claim.errata if not e.artefact)),
    )


def _errata(entries: Mapping[str, Entry]) -> Iterator[str]:
    yield "## Errata\n"
    for text in versions_read(name for name, entry in entries.items() if entry.claim.errata):
        yield f"{text}\n"
    for artefact, heading in ((False, "In the text"), (True, "Possibly artefacts of extraction")):
        rows = [
            (
                f"`{name}`",
                erratum.kind,
                _text(erratum.witness),
                _text(erratum.correction),
                "**affected**" if erratum.affects_main_theorem else "not affected",
            )
            for name, entry in entries.items()
            for erratum in entry.claim.errata
            if erratum.artefact == artefact
        ]
        if rows:
            yield f"### {heading}\n"
            yield _table(("Claim", "Kind", "Witness", "Correction", "Main theorem"), rows)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _text(text: str) -> str:
    """Formulas are full of Markdown's signs. A "(" after "]" would look like a link."""
    return re.sub(r"[\\`*_\[\]<|~$&]|(?<=\])\(", r"\\\g<0>", text)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Write the manual's table of claims.")
    parser.add_argument("page", type=Path)
    try:
        page = parser.parse_args(arguments).page
        write_atomically(page, claims_page(expected_entries()))
    except (InputError, UndecidedError) as error:
        parser.exit(2 if isinstance(error, InputError) else 3, f"{error}\n")


if __name__ == "__main__":
    main()
