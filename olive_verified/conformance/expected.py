"""The file of expected failures: case ids, each with its owner's reason."""

import json
import os
from collections.abc import Mapping

from olive_verified.conformance.report import Report
from olive_verified.errors import InputError
from olive_verified.files import read_text, write_atomically
from olive_verified.formats.document import Node, check_format, parse

FORMAT = "olive.expected-failures/1"


def read_expected_failures(path: str | os.PathLike[str]) -> dict[str, str]:
    """The reasons in the file at `path`, by case id."""
    text = read_text(path)
    try:
        check_format(root := Node(parse(text)), FORMAT)
        top = root.keyed("key", ["format", "cases"])
        return {case: reason.name() for case, reason in top["cases"].members().items()}
    except InputError as error:
        raise error.within(os.fspath(path)) from None


def write_expected_failures(
    path: str | os.PathLike[str], report: Report, earlier: Mapping[str, str]
) -> None:
    """List the cases that failed. Earlier entries keep their reasons, unless they now pass."""
    cases = dict(earlier)
    for result in report.results:
        if result.status == "passed" or result.rule == "unexpected-pass":
            cases.pop(result.case, None)
        elif result.status == "failed":
            cases.setdefault(result.case, result.message.partition("\n")[0])
    document = {"format": FORMAT, "cases": dict(sorted(cases.items()))}
    write_atomically(path, json.dumps(document, indent=2) + "\n")
