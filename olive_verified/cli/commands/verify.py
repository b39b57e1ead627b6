"""`verify`: check the paper's claims, or another suite's."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from olive_verified.cli.output import Exit, JsonFlag, emit, note, say, table
from olive_verified.cli.progress import progress
from olive_verified.errors import InputError

if TYPE_CHECKING:
    from olive_verified.ledger import Ledger


def command(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Claims to check and explain. Default: check all."),
    ] = None,
    suite: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Check the suite in this folder. `init` starts one."),
    ] = None,
    list_claims: Annotated[
        bool, typer.Option("--list", help="List the claims, and check nothing.")
    ] = False,
    coq: Annotated[
        bool, typer.Option("--coq", help="Also build and audit the proofs in Coq. Needs coqc.")
    ] = False,
    profile: Annotated[
        str, typer.Option(help="default, or deep: 100 times the cases, with a fresh seed.")
    ] = "default",
    seed: Annotated[
        int | None, typer.Option(help="Generate other cases than the fixed ones.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(help="Worker processes. Default: the cores, up to 4.")
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(help="Seconds for each check. Default: 120; 900 for Coq's; 12000 if deep."),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write the ledger as a page, DIR/index.html."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the paper's claims or your own, and what they rest on."""
    from olive_verified.ledger import verify
    from olive_verified.ledger.coq import why_unavailable
    from olive_verified.ledger.report import destination, write_report
    from olive_verified.ledger.text_report import troubles

    ids = list(dict.fromkeys(ids or ()))
    if report is not None:
        if list_claims:
            raise InputError("--report", "needs verdicts, and --list checks nothing", "Drop one.")
        destination(report)
    if list_claims:
        _list(ids, suite, as_json)
        return
    no_coq = why_unavailable() if coq else None
    if no_coq:
        note(f"The proofs in Coq cannot be checked: {no_coq}")
    with progress("Checking", "checked") as advance:
        ledger = verify(
            ids,
            suite=suite,
            profile=profile,
            seed=seed,
            jobs=jobs,
            time_limit=time_limit,
            optional=["coq"] if coq else [],
            progress=advance,
        )
    try:
        for text in troubles(ledger):
            (note if as_json else say)(text)
        if as_json:
            emit(ledger.to_dict())
        else:
            _show(ledger, ids)
    finally:  # Even if the reader of stdout has left, as `head` does.
        if report is not None:
            note(f"wrote {write_report(ledger, report)}")
    if no_coq or not ledger.holds:
        raise typer.Exit(Exit.FAILED if ledger.failed else Exit.UNDECIDED)


def _list(ids: list[str], suite: Path | None, as_json: bool) -> None:
    from olive_verified.ledger.catalogue import load_claims, with_foundations

    catalogue = load_claims(suite)
    claims = with_foundations(catalogue, ids or catalogue).values()
    rows = [(claim.id, claim.title, claim.source) for claim in claims]
    if as_json:
        emit({"claims": [dict(zip(("id", "title", "source"), row, strict=True)) for row in rows]})
    else:
        table(("claim", "title", "source"), rows)


def _show(ledger: "Ledger", ids: list[str]) -> None:
    from olive_verified.ledger.text_report import explain, summary

    for name in ids:
        say("\n".join(explain(ledger, name)) + "\n")
    entries = ledger.claims.values()
    columns: dict[str, list[str | None]] = {
        "claim": list(ledger.claims),
        "verdict": [entry.verdict for entry in entries],
        "checked by": [", ".join(entry.checked_by) or None for entry in entries],
        "erratum": [entry.claim.grade for entry in entries],
        "not rechecked": [e.not_rechecked and f"({e.not_rechecked})" for e in entries],
        "title": [entry.claim.title for entry in entries],
    }
    if not any(columns["not rechecked"]):
        del columns["not rechecked"]
    say(f"{ledger.suite.title}\n")
    table(list(columns), zip(*columns.values(), strict=True))
    say("\n" + "\n".join(summary(ledger)))
