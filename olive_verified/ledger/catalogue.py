"""The claims, read from the TOML files of a folder."""

import difflib
import graphlib
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from olive_verified.errors import InputError, short_repr
from olive_verified.files import read_text
from olive_verified.ledger.isolation import checks_root
from olive_verified.ledger.records import Link, Role

CLAIMS = checks_root() / "claims"
FORMAT = "olive.claims/1"
ERRATUM_KINDS = ("false-as-printed", "gap", "typo")
"""Gravest first."""
SEVERITIES = ("error", "slip", "edge-case")
"""Gravest first."""

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_CLAIM_KEYS = {"title": str, "statement": str, "source": str}
_OPTIONAL_CLAIM_KEYS = {
    "rests_on": list,
    "cited": bool,
    "parts": dict,
    "supporting": dict,
    "unchecked": dict,
    "errata": dict,
}
_ERRATUM_KEYS = {"kind": str, "witness": str, "correction": str, "affects_main_theorem": bool}
_TYPE_NAMES = {str: "text", list: "a list", bool: "true or false", dict: "a table"}


@dataclass(frozen=True)
class Erratum:
    """A fault of the printed statement. An `artefact` may come from our copy of the text."""

    name: str
    kind: str
    witness: str
    correction: str
    affects_main_theorem: bool
    artefact: bool = False
    severity: str | None = None


@dataclass(frozen=True)
class Claim:
    """A statement. `parts` and `unchecked` make up the whole of it; `supporting` are extras."""

    id: str
    title: str
    statement: str
    source: str
    rests_on: tuple[str, ...] = ()
    cited: bool = False
    parts: Mapping[str, str] = field(default_factory=dict)
    supporting: Mapping[str, str] = field(default_factory=dict)
    unchecked: Mapping[str, str] = field(default_factory=dict)
    errata: tuple[Erratum, ...] = ()
    """Gravest first."""


def load_claims(folder: Path = CLAIMS) -> dict[str, Claim]:
    """Every claim in `folder` by id, in natural order. Dangling ids and cycles are errors."""
    claims = read_claims(folder)
    for claim in claims.values():
        for other in claim.rests_on:
            _find(claims, other, f"{claim.id}: rests_on")
    try:
        graphlib.TopologicalSorter({c.id: c.rests_on for c in claims.values()}).prepare()
    except graphlib.CycleError as error:
        cycle = " -> ".join(reversed(error.args[1]))
        raise InputError(cycle, "these claims rest on each other", "Break the cycle.") from None
    return claims


def read_claims(folder: Path = CLAIMS) -> dict[str, Claim]:
    """Like `load_claims`, without following `rests_on`."""
    claims: dict[str, Claim] = {}
    homes: dict[str, str] = {}
    for path in sorted(folder.glob("*.toml")):
        try:
            tables = tomllib.loads(read_text(path))
        except tomllib.TOMLDecodeError as error:
            raise InputError(path.name, f"this is not TOML ({error})") from None
        if tables.pop("format", None) != FORMAT:
            raise InputError(path.name, "unknown format", f'Begin with format = "{FORMAT}".')
        for name, table in tables.items():
            place = f"{path.name}: {name}"
            if name in claims:
                raise InputError(place, f"{homes[name]} declares it too", "Keep one of them.")
            claims[name], homes[name] = _claim(name, table, place), path.name
    return {name: claims[name] for name in sorted(claims, key=_natural)}


def with_foundations(claims: Mapping[str, Claim], ids: Iterable[str]) -> dict[str, Claim]:
    """The claims named, and all that they rest on."""
    waiting = [_find(claims, name, "claim") for name in ids]
    reached = set()
    while waiting:
        claim = waiting.pop()
        if claim.id not in reached:
            reached.add(claim.id)
            waiting += [claims[other] for other in claim.rests_on]
    return {name: claim for name, claim in claims.items() if name in reached}


def check_link(claims: Mapping[str, Claim], link: Link, place: str) -> None:
    """Refuse a check that names something undeclared."""
    claim = _find(claims, link.claim, place)
    if link.role is Role.WITNESS:
        noun, names = "erratum", [erratum.name for erratum in claim.errata]
        may_be_bare = False
    else:
        noun, names = "part", [*claim.parts, *claim.supporting]
        may_be_bare = link.role is not Role.EVIDENCE or not claim.parts
    if link.part in names or (link.part is None and may_be_bare):
        return
    cause = f"{claim.id} has no {noun} {short_repr(link.part)} that can be checked"
    if link.part is None:
        cause = f"the mark must say which {noun} of {claim.id} it means"
    choices = ", ".join(f"{claim.id}/{name}" for name in names)
    raise InputError(place, cause, f"Use one of {choices}." if names else "Declare it first.")


def _find(claims: Mapping[str, Claim], name: str, place: str) -> Claim:
    if name in claims:
        return claims[name]
    close = difflib.get_close_matches(name[:100].lower(), claims)
    hint = f"Did you mean {' or '.join(close)}? " if close else ""
    raise InputError(
        place, f"there is no claim {short_repr(name)}", f"{hint}`verify --list` shows them all."
    )


def _natural(name: str) -> list[str]:
    """Sorts lemma-2 before lemma-10."""
    return [word.zfill(9) if word.isdigit() else word for word in name.split("-")]


def _claim(name: str, table: Any, place: str) -> Claim:
    _check_keys(table, _CLAIM_KEYS, _OPTIONAL_CLAIM_KEYS, place)
    groups = {key: table.get(key, {}) for key in ("parts", "supporting", "unchecked")}
    for key, group in groups.items():
        _check_keys(group, dict.fromkeys(group, str), {}, f"{place}.{key}")
    part_names = [part for group in groups.values() for part in group]
    if len(set(part_names)) < len(part_names):
        raise InputError(place, "two parts have the same name", "Rename one.")
    rests_on, errata = table.get("rests_on", []), table.get("errata", {})
    for word in (name, *part_names, *errata, *rests_on):
        if not isinstance(word, str) or not _NAME.fullmatch(word):
            raise InputError(
                place, f"{short_repr(word)} is not a name", "Use small letters, digits and hyphens."
            )
    if table.get("cited") and (groups["parts"] or groups["unchecked"]):
        raise InputError(place, "a cited claim has only supporting parts", "Move them there.")
    found = [_erratum(key, entry, f"{place}.errata.{key}") for key, entry in errata.items()]
    return Claim(
        id=name,
        **_texts({key: table[key] for key in _CLAIM_KEYS}),
        parts=_texts(groups["parts"]),
        supporting=_texts(groups["supporting"]),
        unchecked=_texts(groups["unchecked"]),
        rests_on=tuple(dict.fromkeys(rests_on)),
        cited=table.get("cited", False),
        errata=tuple(sorted(found, key=lambda e: (ERRATUM_KINDS.index(e.kind), e.artefact))),
    )


def _erratum(name: str, table: Any, place: str) -> Erratum:
    _check_keys(table, _ERRATUM_KEYS, {"artefact": bool, "severity": str}, place)
    if table.get("severity", "error") not in SEVERITIES:
        raise InputError(
            place,
            f"{short_repr(table['severity'])} is no severity",
            f"Use {', '.join(SEVERITIES)}.",
        )
    if table["kind"] not in ERRATUM_KINDS:
        raise InputError(
            place, f"{short_repr(table['kind'])} is no kind", f"Use {', '.join(ERRATUM_KINDS)}."
        )
    return Erratum(name=name, **_texts(table))


def _texts(table: Mapping[str, Any]) -> dict[str, Any]:
    """The table with each text on one line, however the file wrapped it."""
    return {
        key: " ".join(value.split()) if isinstance(value, str) else value
        for key, value in table.items()
    }


def _check_keys(
    table: Any, required: Mapping[str, type], optional: Mapping[str, type], place: str
) -> None:
    if not isinstance(table, dict):
        raise InputError(place, f"expected a table, found {short_repr(table)}")
    types = {**required, **optional}
    for key, value in table.items():
        if key not in types:
            raise InputError(place, f"unknown key {short_repr(key)}", f"Use {', '.join(types)}.")
        if not isinstance(value, types[key]) or value == "":
            raise InputError(f"{place}.{key}", f"expected {_TYPE_NAMES[types[key]]}")
    for key in required:
        if key not in table:
            raise InputError(place, f"{key} is missing", "Add it.")
